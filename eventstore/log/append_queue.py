"""The appends that wait for a commit, in one line for each context."""

import asyncio
from collections import deque
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from eventstore.model.events import Draft
from eventstore.model.verdicts import Outcome
from eventstore.postgres.homes import Need

_BATCH_BYTES = 1024 * 1024

Chain = tuple[str, str]
"""An owner and a context id."""


@dataclass(slots=True)
class Append:
    """One draft, or several of one context that are not to be parted. Each comes with its text."""

    encoded: list[tuple[Draft, bytes]]
    chain: Chain
    needs: Collection[Need]
    size: int
    deadline: float
    answer: asyncio.Future[list[Outcome]]
    is_being_looked_up: bool = False


Batch = dict[Chain, list[Append]]


class AppendQueue:
    def __init__(self) -> None:
        self.waiting: dict[Chain, deque[Append]] = {}
        # A context has one group of appends under way at a time, which keeps them in order.
        self._under_way: set[Chain] = set()
        self.count = 0
        """Of those that wait and those that are under way, as `size` is."""
        self.size = 0

    def add(self, append: Append) -> None:
        self.waiting.setdefault(append.chain, deque()).append(append)
        self.count += 1
        self.size += append.size

    def next_up(self) -> Iterator[Append]:
        return (line[0] for chain, line in self.waiting.items() if chain not in self._under_way)

    def take(self, room: int, belongs: Callable[[Append], bool]) -> Batch:
        """At most `room` appends. Their contexts are then under way until they are released."""
        space = _BATCH_BYTES
        batch: Batch = {}
        for chain, line in self.waiting.items():
            if chain in self._under_way or not belongs(line[0]):
                continue
            taken: list[Append] = []
            # An append that is larger than a batch goes alone.
            while line and room and (line[0].size <= space or space == _BATCH_BYTES):
                taken.append(line.popleft())
                room -= 1
                space -= taken[-1].size
                if line and not belongs(line[0]):
                    break
            if not taken:
                break
            batch[chain] = taken
        for chain in batch:
            self._under_way.add(chain)
            # To the back, so that one busy context cannot starve the others.
            if rest := self.waiting.pop(chain):
                self.waiting[chain] = rest
        return batch

    def release(self, chain: Chain, group: list[Append]) -> None:
        self._under_way.discard(chain)
        self.count -= len(group)
        self.size -= sum(append.size for append in group)
