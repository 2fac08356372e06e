"""Cutting connections that hang, so that their work is repeated on new ones.

TCP's keep-alives notice a peer that has vanished, but not a proxy that takes bytes and passes none
on. A plain timeout could not tell that from a long query, so this asks Postgres.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple

import psycopg

from eventstore.postgres.connection import Connection, Server

_PERIOD = 1.0


class Sighting(NamedTuple):
    server: Server
    active_pids: set[int]
    has_our_log: bool


Probe = Callable[[list[int]], Awaitable[Sighting]]
"""Which of these server processes are running a statement."""

Limit = Callable[[float], Awaitable[float | None]]
"""Given the longest wait, the seconds after which a connection is cut even if it runs one."""


@dataclass(slots=True)
class _Wait:
    began: float
    strikes: int = 0


class Watchdog:
    def __init__(self, probe: Probe, limit: Limit) -> None:
        self._probe = probe
        self._limit = limit
        self._waits: dict[Connection, _Wait] = {}
        self._running: asyncio.Task[None] | None = None

    def watch(self, connection: Connection) -> None:
        self._waits[connection] = _Wait(time.monotonic())
        if self._running is None:
            self._running = asyncio.create_task(self._run())

    def release(self, connection: Connection) -> None:
        del self._waits[connection]

    async def close(self) -> None:
        if self._running is not None:
            self._running.cancel()
            await asyncio.wait([self._running])

    async def _run(self) -> None:
        while True:
            await asyncio.sleep(_PERIOD)
            now = time.monotonic()
            slow = {
                c: w for c, w in self._waits.items() if now - w.began > _PERIOD and not c.closed
            }
            if slow:
                await self._examine(slow)

    async def _examine(self, slow: dict[Connection, _Wait]) -> None:
        pids = {connection: connection.pgconn.backend_pid for connection in slow}
        activity, is_silent = None, False
        try:
            activity = await self._probe(list(pids.values()))
        except TimeoutError:
            is_silent = True
        except psycopg.Error:
            # It answered, if only that it has no connection to spare.
            pass
        longest = await self._limit(time.monotonic() - min(wait.began for wait in slow.values()))
        for connection, wait in slow.items():
            # It takes two strikes, because an answer may have been on its way.
            if is_silent:
                wait.strikes += 1
            elif activity is None or not connection.is_direct:
                # Behind a pooler, nothing says which server process has our statement.
                wait.strikes = 0
            elif activity.server.started_at == connection.server.started_at:
                wait.strikes = 0 if pids[connection] in activity.active_pids else wait.strikes + 1
            elif activity.has_our_log and _has_replaced(activity.server, connection.server):
                wait.strikes += 1
            # Otherwise a load balancer sent the question to another server, which cannot know.
            is_overdue = longest is not None and time.monotonic() - wait.began > longest
            if (wait.strikes >= 2 or is_overdue) and self._waits.get(connection) is wait:
                connection.cut()


def _has_replaced(other: Server, ours: Server) -> bool:
    """After a restart or a failover. A log has one primary, and may have any number of standbys."""
    return other.is_primary if ours.is_primary else other.started_at > ours.seen_at
