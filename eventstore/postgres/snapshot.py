"""Reading the database as of one moment, over many statements."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import psycopg

from eventstore.postgres.connection import Connection, connect_without_timeouts
from eventstore.postgres.database import Database, Parameters
from eventstore.postgres.pool import Pool
from eventstore.postgres.timed_read import read_within

# One at a time for each store, so that its connections stay within their budget.
_TURNS: WeakKeyDictionary[Pool, asyncio.Lock] = WeakKeyDictionary()


@asynccontextmanager
async def snapshot_of(db: Database) -> AsyncIterator[Database]:
    """Its `rows` see what was committed when the first of them began, and nothing later.

    It has a connection of its own: the pool's are for statements that can be repeated.
    """
    address = db.pool.address
    try:
        async with _TURNS.setdefault(db.pool, asyncio.Lock()):
            connection = await connect_without_timeouts(address)
            try:
                await connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield _Snapshot(db.pool, db.query_timeout, work=db.work, connection=connection)
            finally:
                await connection.close()
    except psycopg.Error as error:
        raise address.explain(error) from error


@dataclass(frozen=True, kw_only=True)
class _Snapshot(Database):
    connection: Connection
    one_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def rows(
        self, query: bytes, parameters: Parameters = None, *, prepare: bool = False
    ) -> list[tuple[Any, ...]]:
        cursor = self.connection.cursor(binary=True)
        execute = partial(cursor.execute, query, parameters)
        async with self.one_at_a_time:
            await read_within(self.query_timeout, self.connection, execute)
            return await cursor.fetchall()
