"""Creating the schema, and upgrading it while servers use it.

A new schema is made in one transaction. An upgrade goes a step at a time, and records each in the
table `migration_progress`, so a run that was interrupted goes on where it stopped. It keeps no
state in a session, so it works through a pooler too.
"""

import asyncio
import logging
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TypeVar

import psycopg
from psycopg import sql

from eventstore.errors import DatabaseError, DatabaseUnavailableError, SchemaIncompatibleError
from eventstore.postgres.address import Address
from eventstore.postgres.connection import Connection, connect, connect_without_timeouts, fetch
from eventstore.postgres.migration_steps import SCHEMA_VERSION, Step, steps_of
from eventstore.postgres.schema import read_identity
from eventstore.postgres.sql import SQL

logger = logging.getLogger("eventstore.migrate")

T = TypeVar("T")

_APPLICATION_NAME = "a2a-eventstore migrate"
# Writers queue behind a statement that waits for a table. They give up on a lock after 200 ms.
_LOCK_TIMEOUT = "100ms"
# Longer than `deadlock_timeout`, after which Postgres stops an autovacuum that is in the way.
_VACUUM_LOCK_TIMEOUT = "5s"
# If this process freezes while it holds a lock, Postgres frees it before any writer gives up.
_IDLE_TIMEOUT = "10s"
_GIVE_UP_SECONDS = 600.0
_POLL_SECONDS = 0.2
_REPORT_SECONDS = 5.0


async def migrate(address: Address) -> bool:
    """Bring the schema up to date. True if there was anything to do."""
    address = address.named(_APPLICATION_NAME)
    try:
        async with await connect_without_timeouts(address) as connection:
            await connection.set_isolation_level(psycopg.IsolationLevel.READ_COMMITTED)
            await _check_server(connection, address)
            if await _create(connection):
                return True
            if await _version(connection, address) >= SCHEMA_VERSION:
                return False
            async with _only_upgrader(address):
                current = await _version(connection, address)
                for version in range(current + 1, SCHEMA_VERSION + 1):
                    await _upgrade(connection, address, version)
                return current < SCHEMA_VERSION
    except psycopg.Error as error:
        raise address.explain(error) from error


async def _check_server(connection: Connection, address: Address) -> None:
    [(version, encoding)] = await fetch(connection, SQL["server"])
    if version < 150000 or encoding != "UTF8":
        raise SchemaIncompatibleError(
            f"The store needs Postgres 15 or later and the UTF8 encoding; {address.label} "
            f"has Postgres {version // 10000} and {encoding}."
        )


async def _version(connection: Connection, address: Address) -> int:
    return (await read_identity(connection, address))[1]


async def _create(connection: Connection) -> bool:
    """False if there is a schema already."""
    async with connection.transaction():
        await connection.execute(SQL["lift_timeouts"], [True])
        await connection.execute(SQL["lock_creation"])
        if await fetch(connection, SQL["has_schema"]) == [(True,)]:
            return False
        await connection.execute(SQL["create_schema"])
        for version in range(1, SCHEMA_VERSION + 1):
            # The tables are empty, and nobody else sees them yet.
            for step in steps_of(version):
                if not step.is_backfill:
                    await connection.execute(step.sql.replace("INDEX CONCURRENTLY", "INDEX"))
        await connection.execute(SQL["set_version"], [SCHEMA_VERSION])
    return True


@asynccontextmanager
async def _only_upgrader(address: Address) -> AsyncIterator[None]:
    """The lock is held by an idle transaction on a connection of its own.

    Neither its holder nor those who wait for it may keep a snapshot, or an index build would wait
    for them for ever. So it is polled for, and the last statement has no parameters.
    """
    async with await connect(address) as holder:
        await holder.set_isolation_level(psycopg.IsolationLevel.READ_COMMITTED)
        is_first_try = True
        while True:
            async with holder.transaction():
                await holder.execute(SQL["lift_timeouts"], [True])
                if await fetch(holder, SQL["try_lock_upgrade"]) == [(True,)]:
                    yield
                    return
            if is_first_try:
                logger.info("Waiting for another migration to finish.")
            is_first_try = False
            await asyncio.sleep(_POLL_SECONDS)


async def _upgrade(connection: Connection, address: Address, version: int) -> None:
    [(owner, may_act_as_owner)] = await fetch(connection, SQL["table_owner"])
    if not may_act_as_owner:
        raise DatabaseError(
            f"Only {owner!r}, who owns the tables in {address.label}, can upgrade them."
        )
    async with _transaction(connection):
        await connection.execute(SQL["create_progress"])
    for step in steps_of(version):
        [(is_done, after)] = await fetch(connection, SQL["begin_step"], step.name)
        if is_done:
            continue
        logger.info("Running %s", step.name)
        reporting = asyncio.create_task(_report_long_transactions(address, step))
        try:
            if step.is_index:
                await _retrying(step.name, partial(_build_index, connection, step))
            elif step.is_backfill:
                await _backfill(connection, step, after)
            else:
                await _retrying(step.name, partial(_run_step, connection, step))
        finally:
            reporting.cancel()
            await asyncio.wait([reporting])

    async def finish() -> None:
        async with _transaction(connection):
            await connection.execute(SQL["set_version"], [version])
            await connection.execute(SQL["drop_progress"])

    await _retrying(f"The last step of {version:04}", finish)


@asynccontextmanager
async def _transaction(connection: Connection) -> AsyncIterator[None]:
    async with connection.transaction():
        await connection.execute(SQL["lift_timeouts"], [True])
        await connection.execute(SQL["set_lock_timeout"], [_LOCK_TIMEOUT])
        await connection.execute(SQL["set_idle_timeout"], [_IDLE_TIMEOUT])
        await connection.execute(SQL["act_as_owner"])
        yield


async def _run_step(connection: Connection, step: Step) -> None:
    async with _transaction(connection):
        # A vacuum of a large table would outlast any number of short tries. This lock makes it
        # give way, and holds up no reader or writer.
        await connection.execute(SQL["set_lock_timeout"], [_VACUUM_LOCK_TIMEOUT])
        altered = re.findall(r"^ALTER TABLE eventstore\.(\w+)", step.sql, re.MULTILINE)
        for (table,) in await fetch(connection, SQL["existing_tables"], altered):
            await connection.execute(_naming("lock_out_vacuum", table))
        await connection.execute(SQL["set_lock_timeout"], [_LOCK_TIMEOUT])
        # The step comes last, so that its locks are held for just one more round trip.
        await connection.execute(SQL["save_step"], (True, None, step.name))
        await connection.execute(step.sql)


async def _build_index(connection: Connection, step: Step) -> None:
    [name] = re.findall(r"INDEX CONCURRENTLY (\w+)", step.sql)
    # Postgres goes on with a build whose client was killed.
    while (found := await fetch(connection, SQL["index_state"], name)) == [("building",)]:  # noqa: ASYNC110
        await asyncio.sleep(_POLL_SECONDS)
    if found == [("invalid",)]:
        await connection.execute(_naming("drop_index", name))
    if found != [("valid",)]:
        await connection.execute(step.sql)
    await connection.execute(SQL["save_step"], (True, None, step.name))


async def _backfill(connection: Connection, step: Step, after: str | None) -> None:
    async def batch() -> str | None:
        async with _transaction(connection):
            row = await (await connection.execute(step.sql, {"after": after})).fetchone()
            position = None if row is None or row[0] is None else str(row[0])
            await connection.execute(SQL["save_step"], (position is None, position, step.name))
        return position

    while (after := await _retrying(step.name, batch)) is not None:
        pass


async def _retrying(what: str, attempt: Callable[[], Awaitable[T]]) -> T:
    """Between tries, those who queued behind the lock catch up."""
    deadline, pause = time.monotonic() + _GIVE_UP_SECONDS, 0.1
    while True:
        try:
            return await attempt()
        except (psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected):
            if time.monotonic() >= deadline:
                raise DatabaseUnavailableError(
                    f"{what} did not get its lock in {_GIVE_UP_SECONDS:g} s. End the transaction "
                    "that holds it, such as a dump, and run `eventstore migrate` again."
                ) from None
        await asyncio.sleep(pause)
        pause = min(pause * 2, 2)


async def _report_long_transactions(address: Address, step: Step) -> None:
    """Name the transactions that are still open from one look to the next."""
    before: set[tuple[object, ...]] = set()
    while True:
        await asyncio.sleep(_REPORT_SECONDS)
        with suppress(psycopg.Error):
            async with await connect(address) as connection:
                now = set(await fetch(connection, SQL["open_transactions"], _APPLICATION_NAME))
            if pids := sorted(str(pid) for pid, _ in before & now):
                logger.warning(
                    "%s may be waiting for a long transaction, in Postgres process %s.",
                    step.name,
                    ", ".join(pids),
                )
            before = now


def _naming(query: str, name: str) -> sql.Composed:
    return sql.SQL(SQL[query].decode()).format(sql.Identifier("eventstore", name))
