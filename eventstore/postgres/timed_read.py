"""A read that Postgres itself stops at its time limit. A pooler may drop a request to cancel it."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable

import psycopg
from psycopg.abc import PQGen

from eventstore.errors import QueryTimeoutError
from eventstore.postgres.connection import Connection
from eventstore.postgres.sql import SQL

# For Postgres' answer to arrive, before the connection is taken to hang.
_GRACE_SECONDS = 1
_MOST_MILLISECONDS = 2**31 - 1


class _Pipeline(psycopg.AsyncPipeline):
    """psycopg's own sends a Flush after its last Sync, and has no public way not to.

    A pooler may take that for the start of more work, and keep a server connection for it. Postgres
    stops counting the session as idle.
    """

    def _exit_gen(self) -> PQGen[None]:
        return self._sync_gen()


async def read_within(
    seconds: float | None, connection: Connection, execute: Callable[[], Awaitable[object]]
) -> None:
    """`execute` sends one statement, whose rows can be fetched afterwards. Nothing else may use
    the connection meanwhile.

    The limit goes in one pipeline with it. So the two share a round trip and a transaction, and a
    pooler gives them the same server connection, on which no setting is left.
    """
    if seconds is None:
        await execute()
        return
    limit = math.ceil(min(seconds * 1000, _MOST_MILLISECONDS))
    deadline = time.monotonic() + seconds
    hanging = asyncio.get_running_loop().call_later(seconds + _GRACE_SECONDS, connection.cut)
    try:
        connection._pipeline = _Pipeline(connection)
        async with connection.pipeline():
            await connection.execute(SQL["time_out"], {"limit": limit}, prepare=True)
            await execute()
    except BaseException as error:
        # After a pipeline has failed, psycopg may be wrong about what it has prepared.
        await connection.retire()
        if not isinstance(error, psycopg.OperationalError) or time.monotonic() < deadline:
            raise
    finally:
        hanging.cancel()
    if time.monotonic() >= deadline:
        raise QueryTimeoutError(seconds)
