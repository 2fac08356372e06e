"""Rebuilding the indexes that archiving has left mostly empty.

Postgres reuses an index's page only once it has no entry left, and a task's landmarks keep one
in each of several. Without this, the indexes would grow by more than all that a task keeps.
"""

import asyncio
import time

import psycopg

from eventstore.archiving.sql import SQL
from eventstore.logs import logger
from eventstore.postgres.address import Address
from eventstore.postgres.connection import Connection, connect_without_timeouts, fetch

_FEWEST_PAGES = 128
_WAIT_SECONDS: float = 30
_PUT_OFF = "Indexes that archiving has emptied were not rebuilt. The next run tries again. %s"


async def rebuild_sparse_indexes(address: Address) -> None:
    """Writers go on meanwhile."""
    try:
        async with await connect_without_timeouts(address) as turn, turn.transaction():
            # Two at once would deadlock.
            if await fetch(turn, SQL["take_index_turn"]) == [(True,)]:
                async with await connect_without_timeouts(address) as connection:
                    await _rebuild(connection)
    except psycopg.Error as error:
        logger.warning(_PUT_OFF, address.explain(error))


async def _rebuild(connection: Connection) -> None:
    if connection.is_direct:
        await connection.execute(SQL["limit_waiting"])
    for statement, is_owner in await fetch(connection, SQL["index_work"], _FEWEST_PAGES):
        if not is_owner:
            logger.warning("To free disk, have the schema's owner run: %s", statement)
        elif pid := await _long_transaction(connection):
            logger.warning(_PUT_OFF, f"Postgres' process {pid} is in a long transaction.")
            return
        else:
            logger.info("Running %s", statement)
            await connection.execute(statement.encode())


async def _long_transaction(connection: Connection) -> int | None:
    """A rebuild would wait for it, and keep autovacuum away meanwhile."""
    deadline = time.monotonic() + _WAIT_SECONDS
    still_open = set(await fetch(connection, SQL["in_the_way"]))
    while still_open and time.monotonic() < deadline:
        await asyncio.sleep(0.05)
        still_open &= set(await fetch(connection, SQL["in_the_way"]))
    return int(min(still_open)[0]) if still_open else None
