"""Running statements on a pool, each in a transaction of its own."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from psycopg.rows import RowFactory, dict_row, tuple_row

from eventstore.capacity.budget import NOBODY, Work
from eventstore.postgres.connection import Connection
from eventstore.postgres.pool import Pool, Priority
from eventstore.postgres.pools import Pools
from eventstore.postgres.queries import Query
from eventstore.postgres.shards import Parameters, pool_for, statements
from eventstore.postgres.sql import SQL
from eventstore.postgres.timed_read import read_within


@dataclass(frozen=True)
class Database:
    pools: Pools
    query_timeout: float | None = None
    """For `rows` and `records`. It never stops a `write`."""
    priority: Priority = Priority.READ
    is_budgeted: bool = False
    """Whether large answers wait for room in the memory budget."""
    work: Work = NOBODY

    @property
    def pool(self) -> Pool:
        return self.pools.main

    @property
    def is_distributed(self) -> bool:
        return self.pools.main.is_distributed

    async def rows(
        self, query: Query, parameters: Parameters = None, *, prepare: bool = False
    ) -> list[tuple[Any, ...]]:
        """`prepare` is for a frequent statement whose plan does not depend on its values."""
        return await self._read(query, parameters, tuple_row, prepare)

    async def records(self, query: Query, parameters: Parameters = None) -> list[dict[str, Any]]:
        return await self._read(query, parameters, dict_row, False)

    async def write(self, query: Query, parameters: Parameters = None) -> list[tuple[Any, ...]]:
        async def work(connection: Connection) -> list[tuple[Any, ...]]:
            text = query.distributed if self.is_distributed else query
            cursor = await connection.execute(text, parameters, binary=True, prepare=False)
            return await cursor.fetchall()

        pool = await self._pool_for(query, parameters)
        return await pool.run(work, owner=self.work.owner, priority=self.priority)

    async def may_run(self, function: str) -> bool:
        """Whether a function that writes can run now. An auditor's role and a standby cannot."""
        [(has_privilege, is_writable)] = await self.rows(SQL["may_run"], [function])
        return bool(has_privilege and (is_writable or await self.pool.new_sessions_can_write()))

    async def _pool_for(self, query: Query, parameters: Parameters) -> Pool:
        if not self.is_distributed:
            return self.pool
        return await pool_for(self.pools, query, parameters, self.work.owner)

    async def _read(
        self, query: Query, parameters: Parameters, as_row: RowFactory[Any], prepare: bool
    ) -> list[Any]:
        async def fetch(connection: Connection) -> tuple[list[Any], int]:
            rows = await self._fetch(connection, query, parameters, as_row, prepare)
            size = _text_size(map(dict.values, rows) if as_row is dict_row else rows)
            await connection.retire_if_swollen(size)
            return rows, size

        async def read() -> tuple[list[Any], int]:
            pool = await self._pool_for(query, parameters)
            return await pool.run(
                fetch, owner=self.work.owner, priority=self.priority, is_read=True
            )

        rows, size = await read()
        if not self.is_budgeted or self.work.try_reserve(size):
            return rows
        # Those who wait for room hold nothing meanwhile.
        del rows
        await self.work.reserve(size)
        return (await read())[0]

    async def _fetch(
        self,
        connection: Connection,
        query: Query,
        parameters: Parameters,
        as_row: RowFactory[Any],
        prepare: bool,
    ) -> list[Any]:
        async def rows_of(text: bytes, prepare: bool) -> list[Any]:
            cursor = connection.cursor(binary=True, row_factory=as_row)
            execute = partial(cursor.execute, text, parameters, prepare=prepare)
            await read_within(self.query_timeout, connection, execute)
            return await cursor.fetchall()

        if not self.is_distributed:
            return await rows_of(query, prepare)
        texts, prepare = await statements(
            self.pools.homes, connection, query, parameters, prepare=prepare
        )
        rows = [row for text in texts for row in await rows_of(text, prepare)]
        if len(texts) > 1:
            rows.sort(key=lambda row: next(iter(row.values() if as_row is dict_row else row)))
        return rows


def _text_size(rows: Iterable[Iterable[Any]]) -> int:
    return sum([len(value) for row in rows for value in row if type(value) is str])
