"""Giving committed events their positions. Any process that writes does it, for all of them."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress

from eventstore.errors import DatabaseError
from eventstore.log.sql import SQL
from eventstore.postgres.pool import Pool

logger = logging.getLogger("eventstore")

_PACE = 0.1
# For what a process left behind when it died.
_POLL = 5
_RUNS = 2000
_CLOSE_TIMEOUT = 5


class Sealer:
    def __init__(self, pool: Pool, on_sealed: Callable[[], None]) -> None:
        self._pool = pool
        self._on_sealed = on_sealed
        self._poked = asyncio.Event()
        self._running: asyncio.Task[None] | None = None
        self._may_seal: bool | None = None
        self._swept_at = 0.0

    def poke(self) -> None:
        self._poked.set()
        if self._running is None:
            self._running = asyncio.create_task(self._run())

    async def drain(self) -> None:
        """Seal all that is committed by now. A role or a server that cannot write skips it."""
        if self._may_seal is None:
            [(self._may_seal,)] = await self._pool.rows(SQL["may_run"], ["eventstore.seal"])
        while self._may_seal and await self._seal(wait=True) == _RUNS:
            pass

    async def sweep(self, at_most_every: float) -> None:
        """Drain, unless one of the many who may ask has just done so."""
        if time.monotonic() - self._swept_at >= at_most_every:
            self._swept_at = time.monotonic()
            await self.drain()

    async def close(self) -> None:
        if self._running is None:
            return
        self._running.cancel()
        await asyncio.wait([self._running])
        # What is left stays queued for the next writer.
        with suppress(DatabaseError, TimeoutError):
            await asyncio.wait_for(self.drain(), min(_CLOSE_TIMEOUT, self._pool.outage_timeout + 1))

    async def _seal(self, *, wait: bool) -> int | None:
        sealed: int | None = (await self._pool.rows(SQL["seal"], (_RUNS, wait)))[0][0]
        if sealed:
            self._on_sealed()
        return sealed

    async def _run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL):
                    await self._poked.wait()
            self._poked.clear()
            try:
                while (sealed := await self._seal(wait=False)) == _RUNS:
                    pass
                if sealed is None:
                    # The sealer that has the lock may have looked before our events committed.
                    self._poked.set()
            except DatabaseError as error:
                logger.warning("Events are stored, but wait for their positions: %s", error)
            await asyncio.sleep(_PACE)
