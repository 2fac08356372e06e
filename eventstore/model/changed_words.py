"""Which words of a changed line differ from the line that took its place."""

import difflib
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from eventstore.model.differences import Line
from eventstore.model.patch import common_prefix

# Scripts without spaces are compared letter by letter.
_WORD = re.compile(r"[^\W\u0e00-\u109f\u3041-\u9fff]{1,80}|[ \t]+|.", re.DOTALL)
_PAIRS_OF_A_LINE, _PAIRS_IN_ALL = 250_000, 1_500_000

Span = tuple[int, int]


class Stretch(NamedTuple):
    segments: list[str]
    """What lies between its seams. The first is empty if it begins at one."""
    is_changed: bool


class ChangedWords:
    """For one page. Matching words takes the product of their numbers, so it has a budget.

    Past that, all between a line's first difference and its last counts as changed.
    """

    def __init__(self) -> None:
        self._pairs_left = _PAIRS_IN_ALL

    def spans(self, old: str, new: str) -> tuple[list[Span], list[Span]]:
        words = _WORD.findall(old), _WORD.findall(new)
        head = common_prefix(*words)
        tail = common_prefix(words[0][head:][::-1], words[1][head:][::-1])
        left, right = (some[head : len(some) - tail] for some in words)
        steps = [("replace", 0, len(left), 0, len(right))]
        if (pairs := len(left) * len(right)) <= min(_PAIRS_OF_A_LINE, self._pairs_left):
            self._pairs_left -= pairs
            steps = list(difflib.SequenceMatcher(None, left, right, autojunk=False).get_opcodes())
        olds, news = (list(accumulate(map(len, some), initial=0))[head:] for some in words)
        changes = [step[1:] for step in steps if step[0] != "equal"]
        return (
            [(olds[start], olds[end]) for start, end, _, _ in changes],
            [(news[start], news[end]) for _, _, start, end in changes],
        )

    def in_lines(self, lines: Sequence[Line]) -> Iterator[tuple[Line, list[Stretch]]]:
        """Removed lines are matched in order with those that were added in their place."""
        for _, some in groupby(lines, lambda line: line.change == "same"):
            block = list(some)
            spans: dict[int, list[Span]] = {}
            removed = [line for line in block if line.change == "removed"]
            added = [line for line in block if line.change == "added"]
            for old, new in zip(removed, added, strict=False):
                spans[id(old)], spans[id(new)] = self.spans(old.text, new.text)
            yield from (
                (one, stretches(one.text, spans.get(id(one), ()), one.seams)) for one in block
            )


def stretches(text: str, spans: Sequence[Span], seams: Sequence[int] = ()) -> list[Stretch]:
    """Where the other side has more, the changed stretch is empty."""
    found = []
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    for number, (start, end) in enumerate(pairwise(edges)):
        cuts = [start, *(seam for seam in seams if start <= seam < end), end]
        if start < end or number % 2:
            found.append(Stretch([text[a:b] for a, b in pairwise(cuts)], number % 2 == 1))
    return found
