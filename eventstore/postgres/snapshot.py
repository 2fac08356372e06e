"""Reading the database as of one moment, over many statements."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import psycopg
from psycopg.rows import tuple_row

from eventstore.postgres.connection import Connection, connect_without_timeouts
from eventstore.postgres.database import Database
from eventstore.postgres.pool import Pool
from eventstore.postgres.queries import Query
from eventstore.postgres.shards import Parameters
from eventstore.postgres.sql import SQL

# One at a time for each store, so that its connections stay within their budget.
_TURNS: WeakKeyDictionary[Pool, asyncio.Lock] = WeakKeyDictionary()


@asynccontextmanager
async def snapshot_of(db: Database) -> AsyncIterator[Database]:
    """Its `rows` see what was committed when the first of them began, and nothing later.

    On a cluster, that holds for each node from the first read that reaches it.

    It has a connection of its own: the pool's are for statements that can be repeated.
    """
    address = db.pool.address
    try:
        async with _TURNS.setdefault(db.pool, asyncio.Lock()):
            connection = await connect_without_timeouts(address)
            try:
                await connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                if db.is_distributed:
                    await connection.execute(SQL["one_connection_per_node"])
                yield _Snapshot(db.pools, db.query_timeout, work=db.work, connection=connection)
            finally:
                await connection.close()
    except psycopg.Error as error:
        raise address.explain(error) from error


@dataclass(frozen=True, kw_only=True)
class _Snapshot(Database):
    connection: Connection
    one_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def rows(
        self, query: Query, parameters: Parameters = None, *, prepare: bool = False
    ) -> list[tuple[Any, ...]]:
        async with self.one_at_a_time:
            return await self._fetch(self.connection, query, parameters, tuple_row, False)
