"""Which text parts are pieces of one text, and which stand apart. A2A itself does not say."""

import re
from collections.abc import Iterable
from itertools import groupby, pairwise

from eventstore.model.protocol import Message, Part, joined_text

SHORTEST_RUN = 8
"""Of an agent's messages, for them to be shown as one."""
_TOKEN_CHARACTERS = 16
# Thai to Myanmar, Khmer, kana and Han.
_UNSPACED_LETTER = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3041-\u9fff]")


def breaks_among(texts: list[str | None]) -> list[int]:
    """Of parts that came together, the numbers of the texts that stand apart from the one before.

    They run on only where their own spacing keeps them apart, or if they are plainly the tokens of
    a stream. Even then 12 and 34 do not become 1234.
    """
    are_tokens = _are_tokens([text or "" for text in texts])
    return [
        number
        for number, (before, after) in enumerate(pairwise(texts), start=1)
        if before is not None and after is not None and not _is_spaced(before, after)
        if not are_tokens or digits_meet(before, after)
    ]


def run_on(parts: list[Part], breaks: Iterable[int]) -> list[Part]:
    """The parts as they are read: texts in a row are one, but for the breaks."""
    read: list[Part] = []
    for start, end in pairwise([0, *breaks, len(parts)]):
        for is_text, alike in groupby(parts[start:end], lambda part: part.text is not None):
            run = list(alike)
            read += [Part(text=joined_text(run))] if is_text else run
    return read


def by_attempt(parts: list[Part], breaks: list[int], resumed_at: list[int]) -> list[list[Part]]:
    """`run_on`, for the parts of each attempt that went on from a lost one."""
    return [
        run_on(parts[start:end], [at - start for at in breaks if start < at < end])
        for start, end in pairwise([0, *resumed_at, len(parts)])
    ]


def are_streamed_tokens(messages: list[Message]) -> bool:
    """Whether these are one text, sent bit by bit. Reports of progress and bare numbers are not."""
    texts = [part.text or "" for message in messages for part in message.parts]
    return len(texts) == len(messages) and _are_tokens(texts)


def digits_meet(before: str | None, after: str | None) -> bool:
    return (before or "")[-1:].isdigit() and (after or "")[:1].isdigit()


def _are_tokens(texts: list[str]) -> bool:
    if len(texts) < SHORTEST_RUN or sum(map(len, texts)) > _TOKEN_CHARACTERS * len(texts):
        return False
    is_spaced = any(_is_spaced(*pair) for pair in pairwise(texts))
    return is_spaced or any(map(_UNSPACED_LETTER.match, texts))


def _is_spaced(before: str, after: str) -> bool:
    return before[-1:].isspace() or after[:1].isspace()
