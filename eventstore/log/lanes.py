"""The appends that wait for a commit: which go together, and when.

Two batches are in flight, each in a lane, so Python prepares one while Postgres commits the other.
An idle lane sends at once; nothing waits on a timer. A context has one group of appends under way
at a time, which keeps them in order.

On a cluster, each node has lanes of its own, and a batch has only that node's owners. An append
with a new name needs every node, so such appends have lanes of their own too.
"""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import cache

from eventstore.capacity.background import Background
from eventstore.model.events import Draft
from eventstore.model.verdicts import Outcome
from eventstore.postgres.homes import EVERY_NODE, Homes, Need, Node

LANES = 2

# Each context in a batch takes a lock, and Postgres sizes its lock table for 64 per connection.
_BATCH_APPENDS = 64
# On a cluster, whoever enters a name keeps all others from doing so until the commit.
_NEW_NAMES = 4
_BATCH_BYTES = 1024 * 1024
_REVIEW_SECONDS = 1

Chain = tuple[str, str]
"""An owner and a context id."""


@dataclass(slots=True)
class Append:
    """One draft, or several of one context that are not to be parted. Each comes with its text."""

    encoded: list[tuple[Draft, bytes]]
    chain: Chain
    needs: frozenset[Need]
    size: int
    answer: asyncio.Future[list[Outcome]]
    deadline: float
    is_held_up: bool = False
    """By an outage or a lock. Until then, each answer of its node to others moves its deadline."""

    @property
    def has_outcomes(self) -> bool:
        return self.answer.done() and not (self.answer.cancelled() or self.answer.exception())


Batch = dict[Chain, list[Append]]


class Lanes:
    def __init__(
        self, homes: Homes, send: Callable[[Batch, Node], Awaitable[None]], sending: Background
    ) -> None:
        """Each context of a batch is under way until `send`, or what it starts, releases it."""
        self._homes = homes
        self._send = send
        self._sending = sending
        self._lines: dict[Chain, deque[Append]] = {}
        """Each of these contexts is being looked up, is ready for one node, or is under way."""
        self._ready = defaultdict[Node, deque[Chain]](deque)
        self._running = Counter[Node]()
        self._reviewing = Background()
        self.count = 0
        """Of the appends that wait or are under way, as `size` is."""
        self.size = 0

    def admit(self, append: Append) -> None:
        self.count += 1
        self.size += append.size
        if append.chain in self._lines:
            self._lines[append.chain].append(append)
        else:
            self._lines[append.chain] = deque([append])
            self._place(append.chain)
        if self._homes.is_distributed and not self._reviewing.tasks:
            self._reviewing.start(self._review())

    def waiting_in(self, chain: Chain) -> Iterable[Append]:
        return self._lines[chain]

    def release(self, chain: Chain, group: list[Append]) -> None:
        line, gone = self._lines[chain], list(group)
        while line and line[0].answer.done():
            gone.append(line.popleft())
        self.count -= len(gone)
        self.size -= sum(append.size for append in gone)
        if line:
            # At the back, so that one busy context cannot starve the others.
            self._place(chain)
        else:
            del self._lines[chain]

    async def close(self) -> None:
        await self._reviewing.stop()

    def _needs_of(self, chain: Chain) -> frozenset[Need]:
        return self._lines[chain][0].needs

    def _place(self, chain: Chain) -> None:
        if (node := self._homes.node_with(self._needs_of(chain))) == EVERY_NODE:
            self._sending.start(self._look_up(chain))
        else:
            self._make_ready(chain, node)

    async def _look_up(self, chain: Chain) -> None:
        """Its names may be new only to this process."""
        self._make_ready(chain, await self._homes.node_for(self._needs_of(chain)))

    def _make_ready(self, chain: Chain, node: Node) -> None:
        self._ready[node].append(chain)
        if self._running[node] < LANES:
            self._running[node] += 1
            self._sending.start(self._run(node))

    async def _run(self, node: Node) -> None:
        try:
            while batch := self._take(node):
                await self._send(batch, node)
                if self._homes.is_distributed:
                    # Others may wait for the names that these have entered.
                    sent = (one for group in batch.values() for one in group if one.has_outcomes)
                    await self._homes.find(need for one in sent for need in one.needs)
        finally:
            self._running[node] -= 1

    def _take(self, node: Node) -> Batch:
        # Half at most, or writers in step with each other would leave the second lane empty.
        share = max(4, (self.count + 1) // LANES)
        room = min(share, _NEW_NAMES if node == EVERY_NODE else _BATCH_APPENDS)
        ready, space = self._ready[node], _BATCH_BYTES
        batch: Batch = {}
        while ready and room:
            line = self._lines[ready[0]]
            # An append that is larger than a batch goes alone.
            if batch and line[0].size > space:
                break
            taken: list[Append] = []
            while line and room and self._homes.node_with(line[0].needs) == node:
                if taken and line[0].size > space:
                    break
                taken.append(line.popleft())
                room -= 1
                space -= taken[-1].size
            if taken:
                batch[ready.popleft()] = taken
            else:
                self._place(ready.popleft())
        return batch

    async def _review(self) -> None:
        """Lanes that hang hand nothing on, though a shard has moved or a name has been entered."""
        while self.count:
            await asyncio.sleep(_REVIEW_SECONDS)
            waiting = (chain for ready in self._ready.values() for chain in ready)
            await self._homes.find(frozenset[Need]().union(*map(self._needs_of, waiting)))
            chains = [chain for ready in self._ready.values() for chain in ready]
            self._ready.clear()
            node_with = cache(self._homes.node_with)
            for chain in chains:
                if self._lines[chain][0].answer.done():
                    # Its caller has left, and the next in line may need another node.
                    self.release(chain, [])
                else:
                    self._make_ready(chain, node_with(self._needs_of(chain)))
