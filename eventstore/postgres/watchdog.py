"""Cutting connections that hang, so that their work is repeated on new ones.

TCP's keep-alives notice a peer that has vanished, but not a proxy that takes bytes and passes none
on. A plain timeout could not tell that from a long query, so this asks Postgres.
"""

import asyncio
import os
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import psycopg

_PERIOD = 1.0

Probe = Callable[[list[int]], Awaitable[set[int]]]
"""Which of these server processes are running a statement."""


@dataclass(slots=True)
class _Wait:
    began: float
    is_direct: bool
    strikes: int = 0


class Watchdog:
    def __init__(self, probe: Probe, longest: float | None) -> None:
        """After `longest` seconds, a connection is cut whatever Postgres says."""
        self._probe = probe
        self._longest = longest
        self._waits: dict[psycopg.AsyncConnection[Any], _Wait] = {}
        self._running: asyncio.Task[None] | None = None

    def watch(self, connection: psycopg.AsyncConnection[Any], *, is_direct: bool) -> None:
        self._waits[connection] = _Wait(time.monotonic(), is_direct)
        if self._running is None:
            self._running = asyncio.create_task(self._run())

    def release(self, connection: psycopg.AsyncConnection[Any]) -> None:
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

    async def _examine(self, slow: dict[psycopg.AsyncConnection[Any], _Wait]) -> None:
        pids = {connection: connection.pgconn.backend_pid for connection in slow}
        try:
            active = await self._probe(list(pids.values()))
        except TimeoutError:
            active = None
        except psycopg.Error:
            # It answered, if only that it has no connection to spare.
            active = set(pids.values())
        for connection, wait in slow.items():
            # Behind a pooler, nothing says which server process has our statement.
            is_stuck = active is None or (wait.is_direct and pids[connection] not in active)
            # Twice, because an answer may have been on its way.
            wait.strikes = wait.strikes + 1 if is_stuck else 0
            is_overdue = self._longest is not None and time.monotonic() - wait.began > self._longest
            if (wait.strikes >= 2 or is_overdue) and self._waits.get(connection) is wait:
                _cut(connection)


def _cut(connection: psycopg.AsyncConnection[Any]) -> None:
    """Whoever waits on it then finds it closed by the other end."""
    with (
        suppress(OSError, psycopg.Error),
        socket.socket(fileno=os.dup(connection.fileno())) as copy,
    ):
        copy.shutdown(socket.SHUT_RDWR)
