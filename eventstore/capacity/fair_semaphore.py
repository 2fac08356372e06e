"""A semaphore at which owners take turns."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager

from eventstore.errors import OverloadedError


class FairSemaphore:
    """A free slot goes to the waiting owner who holds the fewest, and among those to each in turn.

    No owner holds more than `each`. By default that leaves one slot for the others, unless the
    owner is None, which stands for all who are not told apart.
    """

    def __init__(self, slots: int, each: int | None = None) -> None:
        self._free = slots
        self._each = each or max(slots - 1, 1)
        self._for_unknown = each or slots
        self._held: Counter[Hashable] = Counter()
        self._waiting: dict[Hashable, deque[asyncio.Future[None]]] = {}

    def _has_room_for(self, owner: Hashable) -> bool:
        most = self._for_unknown if owner is None else self._each
        return self._free > 0 and self._held[owner] < most

    def try_acquire(self, owner: Hashable) -> bool:
        if not self._has_room_for(owner):
            return False
        self._free -= 1
        self._held[owner] += 1
        return True

    async def acquire(self, owner: Hashable) -> None:
        if self.try_acquire(owner):
            return
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(owner, deque()).append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.release(owner)
            elif turn in self._waiting.get(owner, ()):
                self._waiting[owner].remove(turn)
                if not self._waiting[owner]:
                    del self._waiting[owner]
            raise

    @asynccontextmanager
    async def turn(self, owner: Hashable) -> AsyncIterator[None]:
        await self.acquire(owner)
        try:
            yield
        finally:
            self.release(owner)

    def release(self, owner: Hashable) -> None:
        self._free += 1
        self._held[owner] -= 1
        if not self._held[owner]:
            del self._held[owner]
        if owner in self._waiting:
            # To the back of the line.
            self._waiting[owner] = self._waiting.pop(owner)
        while self._waiting:
            chosen = min(self._waiting, key=self._held.__getitem__)
            if not self._has_room_for(chosen):
                return
            turn = self._waiting[chosen].popleft()
            if not self._waiting[chosen]:
                del self._waiting[chosen]
            if not turn.cancelled():
                self.try_acquire(chosen)
                turn.set_result(None)


class Line:
    """Where requests of one kind wait for their turn, and only so long.

    Each node of a cluster has slots of its own, since those who wait for one keep theirs.
    """

    def __init__(self, name: str, slots: int, each: int, seconds: float) -> None:
        self._name = name
        self._turns = defaultdict[Hashable, FairSemaphore](lambda: FairSemaphore(slots, each))
        self._seconds = seconds

    @asynccontextmanager
    async def turn(self, owner: Hashable, node: Hashable = None) -> AsyncIterator[None]:
        turns = self._turns[node]
        if not turns.try_acquire(owner):
            try:
                async with asyncio.timeout(self._seconds):
                    await turns.acquire(owner)
            except TimeoutError:
                raise OverloadedError(self._name, self._seconds) from None
        try:
            yield
        finally:
            turns.release(owner)
