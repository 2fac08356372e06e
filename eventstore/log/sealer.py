"""Giving committed events their positions. Any process that writes does it, for all of them."""

import asyncio
import time
from contextlib import suppress

from eventstore.capacity.background import wait_at_most
from eventstore.errors import DatabaseError
from eventstore.log.notifications import Notifications
from eventstore.log.sql import SQL
from eventstore.logs import logger
from eventstore.postgres.database import Database

_PACE = 0.1
# For what a process left behind when it died.
_POLL = 5
_RUNS = 2000
# There, a seal's statements are planned for every shard, however few runs it takes.
_RUNS_ON_A_CLUSTER = 20_000
_CLOSE_TIMEOUT = 5


class Sealer:
    def __init__(self, db: Database, notifications: Notifications) -> None:
        self._db = db
        self._notifications = notifications
        self._runs = _RUNS_ON_A_CLUSTER if db.is_distributed else _RUNS
        self._poked = asyncio.Event()
        self._running: asyncio.Task[None] | None = None
        self._swept_at = 0.0
        self._is_closed = False

    def poke(self) -> None:
        self._poked.set()
        if self._running is None and not self._is_closed:
            self._running = asyncio.create_task(self._run())

    async def drain(self) -> None:
        """Seal all that is committed by now. A role or a server that cannot write skips it."""
        if await self._db.may_run("eventstore.seal"):
            while (await self._seal(wait=True) or 0) >= self._runs:
                pass

    async def sweep(self, at_most_every: float) -> None:
        """Drain, unless one of the many who may ask has just done so."""
        if time.monotonic() - self._swept_at >= at_most_every:
            self._swept_at = time.monotonic()
            await self.drain()

    async def close(self) -> None:
        self._is_closed = True
        if self._running is None:
            return
        self._running.cancel()
        await asyncio.wait([self._running])
        await self.flush()

    async def flush(self) -> None:
        """Drain, but not for long. What is left stays queued for the next writer."""
        with suppress(DatabaseError, TimeoutError):
            await asyncio.wait_for(
                self.drain(), min(_CLOSE_TIMEOUT, self._db.pool.outage_timeout + 1)
            )

    async def _seal(self, *, wait: bool) -> int | None:
        wanted = {
            "runs": self._runs,
            "wait": wait,
            "notification": self._notifications.feed_notification,
        }
        sealed: int | None = (await self._db.write(SQL["seal"], wanted))[0][0]
        if sealed and sealed < self._runs and self._db.is_distributed:
            # There, positions can be read only once the next seal has seen them on every node.
            await self._db.write(SQL["seal"], wanted | {"runs": 0, "wait": True})
        if sealed:
            self._notifications.wake_feed()
        return sealed

    async def _run(self) -> None:
        while True:
            await wait_at_most(self._poked, _POLL)
            self._poked.clear()
            try:
                while ((sealed := await self._seal(wait=False)) or 0) >= self._runs:
                    pass
                if sealed is None:
                    # The sealer that has the lock may have looked before our events committed.
                    self._poked.set()
            except DatabaseError as error:
                logger.warning("Events are stored, but wait for their positions: %s", error)
            await asyncio.sleep(_PACE)
