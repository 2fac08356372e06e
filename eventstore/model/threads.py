"""Which of an agent's messages are one text. A2A has no `append` for messages, so agents stream
through them in several ways: token by token, then once more whole, or as the whole text so far.
"""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import groupby, pairwise
from typing import NamedTuple

from eventstore.model.document import Document
from eventstore.model.lifecycle import RESTING
from eventstore.model.protocol import Message, Part, Role, joined_text
from eventstore.model.reading import Block, breaks_among, mark, read

# Other ids, such as "1", are given to one message after another.
_UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)
_FEWEST_DRAFTS = 3


class Joint(StrEnum):
    """How a message stands to the one before."""

    APART = "apart"
    CONTINUES = "continues"
    MAY_CONTINUE = "may-continue"
    RESTATES = "restates"
    """It has all of the text so far."""


class Sent(NamedTuple):
    message: Message
    state: str | None = None
    """Of the status that had it."""
    metadata: Document | None = None
    """Of the update that had it."""
    attempt: int | None = None
    """The same for all that one execution sent."""


class Said(NamedTuple):
    """The messages that are read as one."""

    numbers: range
    blocks: list[Block]
    is_restated: bool


def sent_with(payload: Document, message: Document) -> Sent:
    """One of a payload's messages, with what its frame says of it."""
    frame = payload.get("frame", {})
    update = frame.get("statusUpdate", {})
    status = (frame.get("task") or update).get("status", {})
    if status.get("message") is not message:
        return Sent(Message.model_validate(message))
    return Sent(Message.model_validate(message), status.get("state"), update.get("metadata"))


def joints(messages: Sequence[Sent]) -> list[Joint]:
    texts = [joined_text(sent.message.parts) for sent in messages]
    found = [Joint.APART] * len(messages)
    for run, joint in _runs(messages):
        found[run.start + 1 : run.stop] = [joint] * (len(run) - 1)
        worded = [number for number in run if texts[number]]
        said = [texts[number] for number in worded]
        is_marked = joint is Joint.CONTINUES and _marked_stream(messages[run.start])
        if drafts := not is_marked and _drafts(said):
            for number, is_draft in zip(worded[1:], drafts, strict=True):
                found[number] = Joint.RESTATES if is_draft else Joint.APART
        elif worded[1:] and _is_whole_copy([messages[n] for n in worded], said):
            found[worded[-1]] = Joint.RESTATES
    for number, sent in enumerate(messages):
        if _is_closing(sent) and (start := _repeated(messages, texts, found, number)) is not None:
            found[start], found[number] = Joint.APART, Joint.RESTATES
    return found


def thread(messages: Sequence[Message], found: Sequence[Joint]) -> Iterator[Said]:
    starts = [number for number, joint in enumerate(found) if joint is Joint.APART]
    for start, end in pairwise([*starts, len(messages)]):
        whole = max((n for n in range(start, end) if found[n] is Joint.RESTATES), default=start)
        parts: list[Part] = []
        breaks: set[int] = set()
        unsure: set[int] = set()
        for number in range(whole, end):
            added = messages[number].parts
            breaks.update(breaks_among([part.text is not None for part in added], len(parts)))
            if found[number] is Joint.MAY_CONTINUE:
                unsure.update(range(len(parts), len(parts) + len(added)))
            parts += added
        blocks = read(parts, breaks, unsure)
        kept = [block for block in blocks if isinstance(block, Part)]
        for message in messages[start:whole]:
            blocks += [part for part in message.parts if part.text is None and part not in kept]
        yield Said(range(start, end), blocks, whole > start)


def _runs(messages: Sequence[Sent]) -> Iterator[tuple[range, Joint]]:
    """Those that share a stream's name continue each other. Others in a row may."""
    for speaker, same in groupby(range(len(messages)), lambda n: _speaker(messages[n])):
        streams = [list(some) for _, some in groupby(same, lambda n: _stream(messages[n]) or n)]
        for is_loose, alike in groupby(streams, lambda some: _is_loose(messages, some)):
            if speaker is not None and is_loose:
                numbers = [number for (number,) in alike]
                yield range(numbers[0], numbers[-1] + 1), Joint.MAY_CONTINUE
            elif speaker is not None:
                yield from ((range(some[0], some[-1] + 1), Joint.CONTINUES) for some in alike)


def may_join(sent: Sent) -> bool:
    """Whether it can be read as one with the messages around it."""
    return sent.message.role == Role.AGENT and not _is_closing(sent)


def _speaker(sent: Sent) -> tuple[object, ...] | None:
    """None for a message that is whole as it is."""
    return (sent.attempt, _mark(sent, "author")) if may_join(sent) else None


def _marked_stream(sent: Sent) -> object:
    if (is_partial := _mark(sent, "partial")) is not None:
        return "partial" if is_partial else None
    return _mark(sent, "event_id")


def _stream(sent: Sent) -> object:
    name = sent.message.message_id
    is_named = name not in (sent.message.task_id, sent.message.context_id) and _UUID.search(name)
    return _marked_stream(sent) or (is_named and name)


def _is_loose(messages: Sequence[Sent], numbers: list[int]) -> bool:
    """Data without text, such as a tool's call or its result, ends what was being said."""
    sent = messages[numbers[0]]
    kinds = {kind for part in sent.message.parts for kind in part.model_fields_set}
    is_data = "data" in kinds and "text" not in kinds
    return len(numbers) == 1 and not is_data and _mark(sent, "partial") is None


def _drafts(texts: list[str]) -> list[bool]:
    """If each is the whole of a text so far: whether it is a later draft of the one before.

    Tokens may begin with the one before by chance, but not as a rule.
    """
    follows = [later.startswith(earlier) for earlier, later in pairwise(texts)]
    starts = [0, *(number for number, is_draft in enumerate(follows, 1) if not is_draft)]
    if not starts[1:]:
        return follows if len(texts) >= _FEWEST_DRAFTS and texts[0] != texts[-1] else []
    drafts = [len(set(texts[start:end])) for start, end in pairwise([*starts, len(texts)])]
    is_rule = max(drafts) >= _FEWEST_DRAFTS and sum(drafts) >= 2 * len(drafts)
    return follows if is_rule else []


def _is_whole_copy(sent: list[Sent], texts: list[str]) -> bool:
    """Two equal tokens are no copy, but ADK sends even one token again."""
    *tokens, last = texts
    event = _mark(sent[-1], "event_id")
    is_due = len(tokens) > 1 or (event is not None and event == _mark(sent[0], "event_id"))
    return is_due and _mark(sent[-1], "partial") is not True and last == "".join(tokens)


def _repeated(
    messages: Sequence[Sent], texts: list[str], found: list[Joint], number: int
) -> int | None:
    """The first of the messages just before this one, whose text it repeats."""
    rest, is_restated = len(texts[number]), False
    for earlier in range(number - 1, -1, -1) if rest else ():
        if not may_join(messages[earlier]) or messages[earlier].attempt != messages[number].attempt:
            return None
        if not is_restated:
            if not texts[number].endswith(texts[earlier], 0, rest):
                return None
            rest -= len(texts[earlier])
        is_restated |= found[earlier] is Joint.RESTATES
        is_first = found[earlier] is Joint.APART
        if not rest and (is_first or (not is_restated and found[earlier] is Joint.MAY_CONTINUE)):
            return earlier
        if is_first:
            return None
    return None


def _is_closing(sent: Sent) -> bool:
    """What an agent says as it stops, or asks, is a message of its own."""
    is_whole = sent.state in RESTING or _mark(sent, "partial") is False
    return is_whole and sent.message.role == Role.AGENT


def _mark(sent: Sent, name: str) -> object:
    first = sent.message.parts[0].metadata if sent.message.parts else None
    holders = (metadata for metadata in (first, sent.message.metadata, sent.metadata) if metadata)
    return next((found for one in holders if (found := mark(one, name)) is not None), None)
