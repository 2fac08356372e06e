"""Running statements on a pool, each in a transaction of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from psycopg.rows import dict_row

from eventstore.postgres.connection import Connection
from eventstore.postgres.pool import Pool
from eventstore.postgres.sql import SQL

Parameters = Sequence[Any] | Mapping[str, Any] | None


@dataclass(frozen=True)
class Database:
    pool: Pool
    query_timeout: float | None = None
    """For `rows` and `records`. It never stops a `write`."""

    async def rows(
        self, query: bytes, parameters: Parameters = None, *, prepare: bool = False
    ) -> list[tuple[Any, ...]]:
        """`prepare` is for a frequent statement whose plan does not depend on its values."""

        async def work(connection: Connection) -> list[tuple[Any, ...]]:
            cursor = await connection.execute(query, parameters, binary=True, prepare=prepare)
            return await cursor.fetchall()

        return await self.pool.run(work, self.query_timeout)

    async def records(self, query: bytes, parameters: Parameters = None) -> list[dict[str, Any]]:
        async def work(connection: Connection) -> list[dict[str, Any]]:
            cursor = connection.cursor(binary=True, row_factory=dict_row)
            return await (await cursor.execute(query, parameters)).fetchall()

        return await self.pool.run(work, self.query_timeout)

    async def write(self, query: bytes, parameters: Parameters = None) -> list[tuple[Any, ...]]:
        return await Database(self.pool).rows(query, parameters)

    async def may_run(self, function: str) -> bool:
        """Whether a function that writes can run now. An auditor's role and a standby cannot."""
        [(has_privilege, is_writable)] = await self.rows(SQL["may_run"], [function])
        return bool(has_privilege and (is_writable or await self.pool.new_sessions_can_write()))
