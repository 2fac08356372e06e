"""A pool of connections that rides out an outage and never leaks one."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, TypeVar

import psycopg
from psycopg.pq import TransactionStatus
from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool, PoolClosed

from eventstore.errors import DatabaseUnavailableError, QueryTimeoutError
from eventstore.postgres.address import Address, is_connection_failure
from eventstore.postgres.calls import Connection
from eventstore.postgres.queries import load_queries
from eventstore.postgres.watchdog import Watchdog

T = TypeVar("T")
Parameters = Sequence[Any] | Mapping[str, Any] | None

_SQL = load_queries(__package__)
# Prepared statements would tie a client to one server connection, which poolers do not allow.
_OPTIONS: dict[str, Any] = {"autocommit": True, "prepare_threshold": None}


_PROBE_SECONDS = 5
_WARM = 3


async def connect(address: Address) -> Connection:
    return await Connection.connect(address.conninfo, **_OPTIONS)


class Pool:
    def __init__(
        self,
        address: Address,
        size: int,
        outage_timeout: float,
        *,
        query_timeout: float | None = None,
        longest: float | None = None,
    ) -> None:
        """After `longest` seconds on one connection, work counts as having lost it."""
        self._watchdog = Watchdog(self._active, longest)
        self.address = address
        self._query_timeout = query_timeout
        self.outage_timeout = outage_timeout
        # The pool hands its connections out in turn, which costs time and leaves each one's caches
        # cold. The last few that were used are kept out of it.
        self._warm: list[Connection] = []
        self._borrowers = 0
        self._abandoned: set[asyncio.Task[Any]] = set()
        self._pool: AsyncConnectionPool[Connection] = AsyncConnectionPool(
            address.conninfo,
            connection_class=Connection,
            kwargs=_OPTIONS,
            min_size=1,
            max_size=size,
            open=False,
            configure=_configure,
            # Left to itself the pool backs off for minutes. Callers that wait ask again sooner.
            reconnect_timeout=1,
        )

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._abandoned.discard(task)
        if not task.cancelled():
            task.exception()

    async def _borrow(self) -> Connection:
        self._borrowers += 1
        try:
            return await self._pool.getconn(timeout=1)
        finally:
            self._borrowers -= 1

    def _may_stay_warm(self, connection: Connection) -> bool:
        is_sound = connection.pgconn.transaction_status == TransactionStatus.IDLE
        is_wanted = self._borrowers or self._pool.closed
        return is_sound and not is_wanted and len(self._warm) < _WARM

    async def _active(self, pids: list[int]) -> set[int]:
        async def ask() -> set[int]:
            async with await connect(self.address) as connection:
                return {pid async for (pid,) in await connection.execute(_SQL["active"], [pids])}

        # Not awaited once it is canceled: psycopg would wait for a server that does not answer.
        asking = asyncio.create_task(ask())
        asking.add_done_callback(self._forget)
        try:
            await asyncio.wait([asking], timeout=_PROBE_SECONDS)
            if not asking.done() or isinstance(
                asking.exception(), psycopg.errors.ConnectionTimeout
            ):
                raise TimeoutError
            return asking.result()
        finally:
            asking.cancel()

    async def open(self) -> None:
        await self._pool.open()

    async def close(self) -> None:
        await self._pool.close()
        while self._warm:
            await self._pool.putconn(self._warm.pop())
        if self._abandoned:
            await asyncio.wait(self._abandoned, timeout=5)
        await self._watchdog.close()

    async def rows(self, query: bytes, parameters: Parameters = None) -> list[tuple[Any, ...]]:
        async def work(connection: Connection) -> list[tuple[Any, ...]]:
            return await (await connection.execute(query, parameters, binary=True)).fetchall()

        return await self.run(work)

    async def call(self, query: bytes, *parameters: bytes) -> bytes:
        return await self.run(lambda connection: connection.call(query, *parameters))

    async def records(self, query: bytes, parameters: Parameters = None) -> list[dict[str, Any]]:
        async def work(connection: Connection) -> list[dict[str, Any]]:
            cursor = connection.cursor(binary=True, row_factory=dict_row)
            return await (await cursor.execute(query, parameters)).fetchall()

        return await self.run(work)

    async def run(self, work: Callable[[Connection], Awaitable[T]]) -> T:
        """Run `work`, which must be safe to repeat, and raise the store's own errors."""
        # A cancellation that lands while a connection is changing hands loses it for good, and web
        # servers cancel a client's task at every await once it has left. So the work runs in a
        # task that is never canceled, and is only told not to start.
        is_wanted = True

        async def unless_abandoned(connection: Connection) -> T:
            if not is_wanted:
                raise asyncio.CancelledError
            if self._query_timeout is None:
                return await work(connection)
            # psycopg then cancels it in Postgres. `statement_timeout` would not survive a pooler.
            try:
                async with asyncio.timeout(self._query_timeout):
                    return await work(connection)
            except TimeoutError:
                raise QueryTimeoutError(self._query_timeout) from None

        deadline = time.monotonic() + self.outage_timeout
        task = asyncio.create_task(self.retrying(unless_abandoned, deadline))
        try:
            return await asyncio.shield(task)
        except asyncio.CancelledError:
            is_wanted = False
            self._abandoned.add(task)
            task.add_done_callback(self._forget)
            raise
        except psycopg.Error as error:
            raise self.address.explain(error) from error

    async def retrying(self, work: Callable[[Connection], Awaitable[T]], deadline: float) -> T:
        """Repeat `work` on new connections for as long as they fail, up to the deadline."""
        pause = 0.0
        while True:
            try:
                connection = self._warm.pop() if self._warm else await self._borrow()
                self._watchdog.watch(connection, is_direct=connection.is_direct)
                try:
                    return await work(connection)
                finally:
                    self._watchdog.release(connection)
                    if self._may_stay_warm(connection):
                        self._warm.append(connection)
                    else:
                        await self._pool.putconn(connection)
            except PoolClosed:
                raise DatabaseUnavailableError("The store was closed.") from None
            except psycopg.Error as error:
                # A standby cancels a read that is in the way of what it has to replay.
                is_passing = isinstance(error, psycopg.errors.SerializationFailure)
                if not (is_passing or is_connection_failure(error)) or time.monotonic() >= deadline:
                    raise
            await asyncio.sleep(pause)
            pause = min(pause * 2 + 0.005, 0.25)


async def _configure(connection: Connection) -> None:
    await connection.execute(_SQL["read_committed"])
    backend = await (await connection.execute(_SQL["backend"])).fetchone()
    connection.is_direct = backend == (connection.pgconn.backend_pid,)
