"""One connection to Postgres, and what is known of its other end."""

import asyncio
import logging
import os
import socket
import time
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import psycopg

from eventstore.postgres.address import Address
from eventstore.postgres.sql import SQL

# A pooler may send each statement to another server connection, where nothing is prepared.
_OPTIONS: dict[str, Any] = {"autocommit": True, "prepare_threshold": None}
_ONLY_WHEN_ASKED = 2**62
_KEPT_BUFFER_BYTES = 12 * 1024 * 1024


class Server(NamedTuple):
    """Times are seconds since 1970, by the server's clock."""

    started_at: float
    """Tells apart the servers that one address may lead to."""
    seen_at: float
    is_primary: bool


class Connection(psycopg.AsyncConnection[tuple[Any, ...]]):
    is_direct = False
    """Whether it is to Postgres itself, and not to a pooler."""
    server: Server
    """As it was when this connection opened."""
    opened_at = 0.0
    is_retired = False
    unfinished_commit: str | None = None
    """Citus' warning that a worker did not confirm a commit, which may be finished much later."""

    def heed(self, notice: psycopg.errors.Diagnostic) -> None:
        if (notice.message_primary or "").startswith("failed to commit"):
            self.unfinished_commit = notice.message_primary

    @cached_property
    def append_cursor(self) -> psycopg.AsyncCursor[tuple[Any, ...]]:
        """A new cursor for each append would look up its adapters anew. This one holds on to its
        last parameters, as libpq's buffer does anyway."""
        return psycopg.AsyncRawCursor(self)

    async def retire_if_swollen(self, carried: int) -> None:
        """libpq never shrinks its buffers, so one that has carried much at once is closed."""
        if carried > _KEPT_BUFFER_BYTES:
            await self.retire()

    async def retire(self) -> None:
        self.is_retired = True
        await self.close()

    def cut(self) -> None:
        """Whoever waits on it then finds it closed by the other end."""
        with (
            suppress(OSError, psycopg.Error),
            socket.socket(fileno=os.dup(self.fileno())) as copy,
        ):
            copy.shutdown(socket.SHUT_RDWR)


def _is_news(record: logging.LogRecord) -> bool:
    """psycopg's pool warns of each connection that comes back closed, even on purpose."""
    return not any(isinstance(arg, Connection) and arg.is_retired for arg in record.args or ())


logging.getLogger("psycopg.pool").addFilter(_is_news)


async def connect(address: Address) -> Connection:
    return await Connection.connect((await address.with_password()).conninfo, **_OPTIONS)


def connect_blocking(address: Address) -> psycopg.Connection[Any]:
    """With a password function, it is only for a thread that runs no event loop."""
    if address.password:
        address = asyncio.run(address.with_password())
    return psycopg.connect(address.conninfo, prepare_threshold=None)


async def configure(connection: Connection) -> None:
    connection.opened_at = time.monotonic()
    connection.add_notice_handler(connection.heed)
    await connection.execute(SQL["needed_settings"])
    [(pid, *server)] = await fetch(connection, SQL["backend"])
    connection.server = Server(*server)
    connection.is_direct = pid == connection.pgconn.backend_pid
    if connection.is_direct:
        # Lists must be planned with their values each time, so nothing is prepared by itself.
        connection.prepare_threshold = _ONLY_WHEN_ASKED
        await connection.execute(SQL["no_jit"])


async def connect_without_timeouts(address: Address) -> Connection:
    """For a session that idles or works for long. Behind a pooler, it can have no settings."""
    connection = await connect(address)
    try:
        await configure(connection)
        if connection.is_direct:
            await connection.execute(SQL["lift_timeouts"], [False])
    except BaseException:
        await connection.close()
        raise
    return connection


async def fetch(connection: Connection, query: bytes, *parameters: Any) -> list[tuple[Any, ...]]:
    return await (await connection.execute(query, parameters or None)).fetchall()
