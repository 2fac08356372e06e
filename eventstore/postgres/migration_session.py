"""The connection that Alembic migrates on: one migration at a time, which gives way to others.

Behind a pooler it keeps no setting and no lock in a session, so it works there too.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from sqlalchemy import Connection, NullPool, create_engine, event
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from eventstore.errors import DatabaseUnavailableError
from eventstore.postgres.address import Address
from eventstore.postgres.connection import connect_blocking
from eventstore.postgres.sql import SQL

logger = logging.getLogger("eventstore.migrate")

POLL_SECONDS = 0.2
_GIVE_UP_SECONDS = 600.0
_REPORT_SECONDS = 5.0
_APPLICATION_NAME = "a2a-eventstore migrate"
_CONTENTION = psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected


@contextmanager
def connected(address: Address) -> Iterator[Connection]:
    """Errors inside it become the store's own."""
    engine = create_engine(
        "postgresql+psycopg://",
        creator=lambda: _connect(address),
        isolation_level="READ COMMITTED",
        poolclass=NullPool,
    )
    try:
        with engine.connect() as connection:
            yield connection
    except (SQLAlchemyError, psycopg.Error) as error:
        # On a connection that was cut, tidying up after a statement raises too.
        cause: BaseException | None = error
        while cause is not None and not isinstance(cause, psycopg.Error):
            cause = cause.__cause__ or cause.__context__
        if cause is None:
            raise
        raise address.explain(cause) from error


def execute(connection: Connection, statements: bytes, *parameters: object) -> list[Any]:
    """Gives the first row. Without parameters, no sign in the text means anything to the driver."""
    result = connection.exec_driver_sql(
        statements.decode(), parameters, execution_options={"no_parameters": not parameters}
    )
    return list(result.first() or ()) if result.returns_rows else []


@contextmanager
def migrating(connection: Connection, address: Address) -> Iterator[None]:
    @event.listens_for(connection, "begin")
    def with_short_waits(beginning: Connection) -> None:
        execute(beginning, SQL["lift_timeouts"], True)
        execute(beginning, SQL["begin_migrating"])
        if execute(beginning, SQL["is_distributed"]) == [True]:
            execute(beginning, SQL["begin_on_cluster"])

    is_over = threading.Event()
    with _only_migration(address):
        threading.Thread(target=_report_waits, args=(address, is_over), daemon=True).start()
        try:
            yield
        finally:
            is_over.set()


def retrying(attempt: Callable[[], None]) -> None:
    """Between tries, those who queued behind the lock catch up."""
    deadline, pause = time.monotonic() + _GIVE_UP_SECONDS, 0.1
    while time.monotonic() < deadline:
        try:
            return attempt()
        except DBAPIError as error:
            if not isinstance(error.orig, _CONTENTION):
                raise
        time.sleep(pause)
        pause = min(pause * 2, 2)
    raise DatabaseUnavailableError(
        f"The upgrade did not get its lock in {_GIVE_UP_SECONDS:g} s. End the transaction that "
        "holds it, such as a dump, and run `eventstore migrate` again."
    )


def _connect(address: Address) -> psycopg.Connection[Any]:
    connection = connect_blocking(address.named(_APPLICATION_NAME))
    connection.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
    [(pid, *_)] = connection.execute(SQL["backend"])
    # An index is built outside any transaction, so only the session's settings count for it.
    if pid == connection.pgconn.backend_pid:
        connection.execute(SQL["lift_timeouts"], [False])
    connection.commit()
    return connection


@contextmanager
def _only_migration(address: Address) -> Iterator[None]:
    """The lock is held by an idle transaction on a connection of its own.

    Neither its holder nor those who wait for it may keep a snapshot, or an index build would wait
    for them for ever. So it is polled for, and the last statement has no parameters.
    """

    def try_lock() -> bool:
        holder.rollback()
        holder.execute(SQL["lift_timeouts"], [True])
        return holder.execute(SQL["try_lock_upgrade"]).fetchone() == (True,)

    with _connect(address) as holder:
        if not try_lock():
            logger.info("Waiting for another migration to finish.")
            while not try_lock():
                time.sleep(POLL_SECONDS)
        yield


def _report_waits(address: Address, is_over: threading.Event) -> None:
    """Name the transactions that are still open from one look to the next."""
    before: set[tuple[int, str]] = set()
    while not is_over.wait(_REPORT_SECONDS):
        with suppress(psycopg.Error), _connect(address) as connection:
            now = set(connection.execute(SQL["open_transactions"], [_APPLICATION_NAME]))
            if pids := sorted(str(pid) for pid, _ in before & now):
                logger.warning(
                    "The upgrade may be waiting for a long transaction, in Postgres process %s.",
                    ", ".join(pids),
                )
            before = now
