"""A line in which requests of one kind wait for their turn."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager

from eventstore.capacity.fair_semaphore import FairSemaphore
from eventstore.errors import OverloadedError


class Line:
    def __init__(self, name: str, slots: int, each: int, seconds: float) -> None:
        self._name = name
        self._turns = FairSemaphore(slots, each)
        self._seconds = seconds

    @asynccontextmanager
    async def turn(self, owner: Hashable) -> AsyncIterator[None]:
        if not self._turns.try_acquire(owner):
            try:
                async with asyncio.timeout(self._seconds):
                    await self._turns.acquire(owner)
            except TimeoutError:
                raise OverloadedError(self._name, self._seconds) from None
        try:
            yield
        finally:
            self._turns.release(owner)
