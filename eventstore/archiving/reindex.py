"""Rebuilding the indexes that archiving has left mostly empty.

Postgres reuses an index's page only once it has no entry left, and a task's landmarks keep one
in each of several. Without this, the indexes would grow by more than all that a task keeps.
"""

import psycopg

from eventstore.archiving.sql import SQL
from eventstore.logs import logger
from eventstore.postgres.address import Address
from eventstore.postgres.connection import connect_without_timeouts, fetch

_FEWEST_PAGES = 128


async def rebuild_sparse_indexes(address: Address) -> None:
    """Writers go on meanwhile. If it fails, the next run tries again."""
    tried = set[str]()
    try:
        async with await connect_without_timeouts(address) as connection:
            if connection.is_direct:
                await connection.execute(SQL["limit_waiting"])
            # Each time anew, since another archiver may have begun.
            while due := [
                row
                for row in await fetch(connection, SQL["index_work"], _FEWEST_PAGES)
                if row[0] not in tried
            ]:
                statement, is_owner = due[0]
                tried.add(statement)
                if is_owner:
                    await connection.execute(statement.encode())
                else:
                    logger.warning("To free disk, have the schema's owner run: %s", statement)
    except psycopg.Error as error:
        logger.warning(
            "The indexes that archiving has emptied were not rebuilt. The next run tries again. %s",
            address.explain(error),
        )
