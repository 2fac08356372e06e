"""Telling Postgres that this process lives.

It has a thread and a connection of its own, so it goes on while an executor blocks the event loop,
and queues behind no other statement.
"""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import psycopg

from eventstore.executions.sql import SQL
from eventstore.logs import logger
from eventstore.model.executions import Holder
from eventstore.postgres.address import Address
from eventstore.postgres.connection import Connection, configure, connect, fetch

BEATS_PER_LEASE = 5
_RETRY_PAUSE = 0.1


@dataclass(frozen=True)
class Beat:
    """Times are the database's."""

    at: datetime
    shortest_lease: timedelta
    pace: timedelta
    next_expiry: datetime | None
    """Of the other replicas' leases. It may have passed."""
    has_lost: bool
    has_absences: bool
    has_canceled: bool
    has_remote_children: bool
    steady_since: datetime
    """Since when this process has reached the database without a break.

    Another's silence counts only from then: before, the database may have been away for all. A step
    of its clock is a break too.
    """

    @classmethod
    def after(cls, previous: "Beat | None", row: tuple[Any, ...]) -> "Beat":
        at, shortest_lease, *_ = row
        is_steady = previous is not None and previous.at <= at <= previous.at + shortest_lease / 2
        return cls(*row, previous.steady_since if previous and is_steady else at)  # type: ignore[call-arg]

    @property
    def pause(self) -> float:
        """The next beat is early if a lease is about to expire."""
        is_ahead = self.next_expiry is not None and self.next_expiry > self.at
        until_expiry = self.next_expiry - self.at if self.next_expiry and is_ahead else self.pace
        return min(self.pace, until_expiry).total_seconds()


def beat_parameters(holder: Holder, agent: str, pace: float) -> tuple[Any, ...]:
    return holder.id, agent, timedelta(seconds=holder.lease), timedelta(seconds=pace)


class Heartbeat:
    def __init__(self, address: Address, holder: Holder, agent: str, pace: float) -> None:
        self._address = address
        self._holder = holder
        self._pace = pace
        self._parameters = beat_parameters(holder, agent, pace)
        self._connection: Connection | None = None
        self._latest: Beat | None = None
        self._stop = threading.Event()

    async def beats(self) -> AsyncGenerator[Beat | None, None]:
        """It beats until this is closed. A slow reader gets the latest; None is one that failed."""
        loop, has_news = asyncio.get_running_loop(), asyncio.Event()
        thread = threading.Thread(
            target=self._run,
            args=[lambda: loop.call_soon_threadsafe(has_news.set)],
            name="eventstore heartbeat",
            daemon=True,
        )
        thread.start()
        try:
            while True:
                await has_news.wait()
                has_news.clear()
                yield self._latest
        finally:
            self._stop.set()
            await asyncio.to_thread(thread.join, 2)

    def _run(self, tell: Callable[[], object]) -> None:
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            has_warned, pause = False, 0.0
            # `tell` raises once the server's event loop has closed.
            with suppress(RuntimeError):
                while not self._stop.wait(pause):
                    try:
                        [row] = runner.run(self._fetch(SQL["beat"], *self._parameters))
                        self._latest = Beat.after(self._latest, row)
                        has_warned, pause = False, self._latest.pause
                    except psycopg.Error as error:
                        if not has_warned:
                            logger.warning("The heartbeat failed: %s", self._address.explain(error))
                        pause = min(pause * 2 if has_warned else _RETRY_PAUSE, self._pace)
                        self._latest, has_warned = None, True
                    tell()
            runner.run(self._leave())

    async def _fetch(self, query: bytes, *parameters: Any) -> list[tuple[Any, ...]]:
        is_new = self._connection is None
        connection = self._connection = self._connection or await connect(self._address)
        # A connection that hangs is given up while there is still time to make another.
        timer = asyncio.get_running_loop().call_later(
            max(self._holder.lease / 3, 1), connection.cut
        )
        try:
            if is_new:
                await configure(connection)
            return await fetch(connection, query, *parameters)
        except psycopg.Error:
            self._connection = None
            await connection.close()
            raise
        finally:
            timer.cancel()

    async def _leave(self) -> None:
        if connection := self._connection:
            with suppress(psycopg.Error):
                await self._fetch(SQL["forget_replica"], self._holder.id)
            await connection.close()
