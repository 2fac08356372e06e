"""Which appends go together, and when.

Two batches are in flight, each in a lane, so Python prepares one while Postgres commits the other.
An idle lane sends at once; nothing waits on a timer.

On a cluster, each node has lanes of its own, and a batch has only that node's owners. An append
with a new name needs every node, so such appends have lanes of their own too.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable

from eventstore.capacity.background import Background
from eventstore.log.append_queue import Append, AppendQueue, Batch, Chain
from eventstore.postgres.homes import EVERY_NODE, Homes, Node

LANES = 2

# Each context in a batch takes a lock, and Postgres sizes its lock table for 64 per connection.
_BATCH_APPENDS = 64
# On a cluster, whoever enters a name keeps all others from doing so until the commit.
_NEW_NAMES = 4
_REVIEW_SECONDS = 1


class Lanes:
    def __init__(
        self,
        queue: AppendQueue,
        homes: Homes,
        send: Callable[[Batch, Node], Awaitable[None]],
        sending: Background,
    ) -> None:
        self._queue = queue
        self._homes = homes
        self._send = send
        self._sending = sending
        self._running = Counter[Node]()
        self._reviewing = Background()

    def admit(self, append: Append) -> None:
        self._queue.add(append)
        if (node := self._homes.node_with(append.needs)) == EVERY_NODE:
            append.is_being_looked_up = True
            self._sending.start(self._look_up(append))
        else:
            self._open(node)
        if self._homes.is_distributed and not self._reviewing.tasks:
            self._reviewing.start(self._review())

    def resume(self, chain: Chain) -> None:
        """For a context that was released outside a lane."""
        if line := self._queue.waiting.get(chain):
            self._open(self._homes.node_with(line[0].needs))

    async def close(self) -> None:
        await self._reviewing.stop()

    def _open(self, node: Node) -> None:
        if self._running[node] < LANES and self._queue.waiting:
            self._running[node] += 1
            self._sending.start(self._run(node))

    async def _run(self, node: Node) -> None:
        try:
            while True:
                if self._homes.is_distributed:
                    await self._route()
                if not (batch := self._take(node)):
                    break
                await self._send(batch, node)
        finally:
            self._running[node] -= 1
        if self._homes.is_distributed:
            self._open_missing()

    def _take(self, node: Node) -> Batch:
        # Half at most, or writers in step with each other would leave the second lane empty.
        share = max(4, (self._queue.count + 1) // LANES)
        room = min(share, _NEW_NAMES if node == EVERY_NODE else _BATCH_APPENDS)
        node_with = self._homes.node_with
        return self._queue.take(
            room, lambda append: not append.is_being_looked_up and node_with(append.needs) == node
        )

    async def _look_up(self, append: Append) -> None:
        """Its names may be new only to this process."""
        node = await self._homes.node_for(append.needs)
        append.is_being_looked_up = False
        self._open(node)

    async def _review(self) -> None:
        """Lanes that hang hand nothing on, though a shard has moved or a name has been entered."""
        while self._queue.count:
            await asyncio.sleep(_REVIEW_SECONDS)
            await self._route()

    async def _route(self) -> None:
        lines = self._queue.waiting.values()
        await self._homes.find(need for line in lines for need in line[0].needs)
        self._open_missing()

    def _open_missing(self) -> None:
        ready = (append for append in self._queue.next_up() if not append.is_being_looked_up)
        for node in {self._homes.node_with(append.needs) for append in ready}:
            if not self._running[node]:
                self._open(node)
