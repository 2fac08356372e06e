"""A pool of connections that rides out an outage and never leaks one."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from copy import copy
from enum import IntEnum
from functools import partial
from typing import Any, TypeVar

import psycopg
from psycopg.errors import IdleSessionTimeout, ReadOnlySqlTransaction, SerializationFailure
from psycopg.pq import TransactionStatus
from psycopg_pool import AsyncConnectionPool, PoolClosed, PoolTimeout

from eventstore.capacity.fair_semaphore import FairSemaphore
from eventstore.errors import DatabaseUnavailableError, OverloadedError
from eventstore.postgres.address import Address, is_connection_failure, is_outage
from eventstore.postgres.connection import Connection, Server, configure, connect, fetch
from eventstore.postgres.schema import LogIdentity
from eventstore.postgres.sql import SQL
from eventstore.postgres.watchdog import Sighting, Watchdog
from eventstore.postgres.worker_errors import NodeDownError, on_a_cluster

T = TypeVar("T")

_PROBE_SECONDS = 5
_BORROW_SECONDS = 1
# Left to itself the pool backs off for minutes. While anyone waits, it tries this often.
_RECONNECT_SECONDS = 0.3
# psycopg's pool hands its connections out in turn, which leaves each one's caches cold, so the last
# few that were used are kept out of it. That makes one writer's appends, and reads of short tasks,
# 16% faster at least. `./run bench pool` measures it.
_WARM = 3
# To stop a statement takes a new connection, and most end sooner by themselves.
_ABANDONED_SECONDS = 0.1
NODE_PAUSE = 0.25
# Citus has many words for a connection that breaks, and no SQLSTATE. A repeat shows if that was it.
_DOUBTS = 2
WAIT_SECONDS: float = 30
"""For how long a call waits for a connection while Postgres is well."""


class Priority(IntEnum):
    """Work takes any free connection of its priority or below, and waits only for its own."""

    READ = 0
    WRITE = 1
    CANCEL = 2


class _Connector(Connection):
    """psycopg's pool takes a class to connect with, and this lets it take a function."""

    @classmethod
    async def connect(  # type: ignore[override]
        cls, conninfo: str, *, by: Callable[[], Awaitable[Connection]], **_: Any
    ) -> Connection:
        return await by()


class Pool:
    def __init__(
        self,
        address: Address,
        identity: LogIdentity,
        size: int,
        outage_timeout: float,
        *,
        longest: float | None = None,
        reserved: int = 0,
    ) -> None:
        """After `longest` seconds on one connection, work counts as having lost it.

        Each priority above reads has `reserved` connections more.
        """
        self._turns = [FairSemaphore(size), FairSemaphore(reserved), FairSemaphore(reserved)]
        self._outage: psycopg.Error | None = None
        """Why the latest attempt failed, if that was for the database."""
        self._connect_error: psycopg.Error | None = None
        """Why the latest new connection failed. psycopg's pool only logs that."""
        self._watchdog = Watchdog(self._activity, self._limit)
        self._longest = longest
        self.address = address
        self.size = size
        self._log_id = identity.id
        self.is_distributed = identity.is_distributed
        self.outage_timeout = outage_timeout
        self._warm: list[Connection] = []
        self._borrowers = 0
        self._abandoned: set[asyncio.Task[Any]] = set()
        self._pool: AsyncConnectionPool[Connection] = AsyncConnectionPool(
            connection_class=_Connector,
            kwargs={"by": self._connect},
            # With less, `check` would not try again after a failed connection.
            min_size=1,
            max_size=size + 2 * reserved,
            open=False,
            configure=configure,
            reconnect_timeout=_RECONNECT_SECONDS,
            reconnect_failed=self._reconnect_if_wanted,
        )

    async def _connect(self) -> Connection:
        try:
            connection = await connect(self.address)
        except psycopg.Error as error:
            self._connect_error = error
            raise
        self._connect_error = None
        return connection

    async def _reconnect_if_wanted(self, pool: AsyncConnectionPool[Connection]) -> None:
        if self._borrowers:
            await pool.check()

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._abandoned.discard(task)
        if not task.cancelled():
            task.exception()

    async def _borrow(self) -> Connection:
        self._borrowers += 1
        try:
            return await self._pool.getconn(timeout=_BORROW_SECONDS)
        except PoolTimeout:
            if self._connect_error is None:
                raise
            raise copy(self._connect_error) from self._connect_error
        finally:
            self._borrowers -= 1

    def _may_stay_warm(self, connection: Connection) -> bool:
        is_sound = connection.pgconn.transaction_status == TransactionStatus.IDLE
        is_wanted = self._borrowers or self._pool.closed
        return is_sound and not is_wanted and len(self._warm) < _WARM

    async def _activity(self, pids: list[int]) -> Sighting:
        [(active, log_id, *server)] = await self._probe(SQL["activity"], pids)
        return Sighting(Server(*server), set(active), log_id == self._log_id)

    async def _limit(self, waited: float) -> float | None:
        """Citus waits without end for a worker that hangs, and does not say who waits for it."""
        if self._longest is None and self.is_distributed and waited > self.outage_timeout:
            try:
                with suppress(psycopg.Error):
                    await self._probe(SQL["greet_workers"])
            except TimeoutError:
                return self.outage_timeout
        return self._longest

    async def new_sessions_can_write(self) -> bool:
        """A session that began while the database was read-only stays so, and cannot tell."""
        try:
            return await self._probe(SQL["is_writable"]) == [(True,)]
        except (psycopg.Error, TimeoutError):
            return False

    async def _probe(self, query: bytes, *parameters: Any) -> list[tuple[Any, ...]]:
        """Ask on a new connection, outside the pool."""
        # A slow password function must not pass for a server that does not answer.
        address = await self.address.with_password()

        async def ask() -> list[tuple[Any, ...]]:
            async with await connect(address) as connection:
                return await fetch(connection, query, *parameters)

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

    async def run(
        self,
        work: Callable[[Connection], Awaitable[T]],
        *,
        owner: Hashable,
        priority: Priority = Priority.READ,
        is_read: bool = False,
    ) -> T:
        """Run `work`, which must be safe to repeat, in this owner's turn.

        It raises the store's own errors. If the caller leaves, a read is stopped in Postgres, and
        other work is seen through.
        """
        deadline = time.monotonic() + self.outage_timeout
        while True:
            try:
                return await self._run_in_turn(work, owner, priority, is_read)
            except psycopg.Error as error:
                if not isinstance(error, NodeDownError) or time.monotonic() >= deadline:
                    raise self.address.explain(error) from error
            # Without a turn, which those who need other nodes can have meanwhile.
            await asyncio.sleep(NODE_PAUSE)

    async def _run_in_turn(
        self,
        work: Callable[[Connection], Awaitable[T]],
        owner: Hashable,
        priority: Priority,
        is_read: bool,
    ) -> T:
        # A cancellation that lands while a connection is changing hands loses it for good, and web
        # servers cancel a client's task at every await once it has left. So the work runs in a
        # task that is never canceled, and is only told to stop.
        is_wanted = True
        running: asyncio.Timeout | None = None

        async def unless_abandoned(connection: Connection) -> T:
            nonlocal running
            if not is_wanted:
                raise asyncio.CancelledError
            try:
                # When this is made to expire, psycopg asks Postgres to cancel the statement.
                async with asyncio.timeout(None) as running:
                    return await work(connection)
            finally:
                running = None

        deadline = time.monotonic() + self.outage_timeout
        turn = await self._take_turn(owner, priority, deadline)
        if self._outage is None:
            deadline = time.monotonic() + self.outage_timeout
        task = asyncio.create_task(self.retrying(unless_abandoned, deadline))
        task.add_done_callback(lambda _: turn.release(owner))
        try:
            return await asyncio.shield(task)
        except asyncio.CancelledError:
            is_wanted = False
            if is_read and running is not None and not running.expired():
                running.reschedule(asyncio.get_running_loop().time() + _ABANDONED_SECONDS)
            self._abandoned.add(task)
            task.add_done_callback(self._forget)
            raise

    async def _take_turn(
        self, owner: Hashable, priority: Priority, outage_deadline: float
    ) -> FairSemaphore:
        """To wait for a busy pool is no outage, unless those ahead are waiting out one."""
        for turn in self._turns[: priority + 1]:
            if turn.try_acquire(owner):
                return turn
        limit, loop = WAIT_SECONDS, asyncio.get_running_loop()
        overloaded_at = time.monotonic() + limit
        looking: asyncio.TimerHandle

        def look() -> None:
            nonlocal looking
            now = time.monotonic()
            if now >= (outage_deadline if self._outage else overloaded_at):
                waiting.reschedule(0)
            else:
                looking = loop.call_later(_BORROW_SECONDS, look)

        looking = loop.call_later(min(self.outage_timeout, limit), look)
        try:
            async with asyncio.timeout(None) as waiting:
                await turn.acquire(owner)
        except TimeoutError:
            if self._outage:
                raise self.address.explain(self._outage) from self._outage
            raise OverloadedError("the database's connections", limit) from None
        finally:
            looking.cancel()
        return turn

    async def retrying(self, work: Callable[[Connection], Awaitable[T]], deadline: float) -> T:
        """Repeat `work` on new connections for as long as they fail, up to the deadline.

        It does not wait for a worker that is down: that is a `NodeDownError`.
        """
        began, pause, doubts = time.monotonic(), 0.0, 0
        if self.is_distributed:
            work, doubts = partial(on_a_cluster, work), _DOUBTS
        while True:
            connection = None
            try:
                connection = self._warm.pop() if self._warm else await self._borrow()
                self._outage = None
                self._watchdog.watch(connection)
                try:
                    return await work(connection)
                except ReadOnlySqlTransaction:
                    # This session may stay read-only after the database takes writes again.
                    await connection.close()
                    raise
                finally:
                    self._watchdog.release(connection)
                    if self._may_stay_warm(connection):
                        self._warm.append(connection)
                    else:
                        await self._pool.putconn(connection)
            except NodeDownError:
                raise
            except PoolClosed:
                raise DatabaseUnavailableError("The store was closed.") from None
            except psycopg.Error as error:
                # What happened to an idle connection says nothing of the database now.
                was_pooled = connection is not None and connection.opened_at < began
                if was_pooled and isinstance(error, IdleSessionTimeout | ReadOnlySqlTransaction):
                    continue
                if doubts and isinstance(error, psycopg.errors.InternalError_):
                    doubts -= 1
                    continue
                if is_connection_failure(error):
                    self._outage = error
                # A standby cancels a read that is in the way of what it has to replay.
                is_transient = is_outage(error) or isinstance(error, SerializationFailure)
                if not is_transient or time.monotonic() >= deadline:
                    raise
            await asyncio.sleep(pause)
            pause = min(pause * 2 + 0.005, 0.25)
