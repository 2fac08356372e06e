"""Telling what went wrong on a cluster's worker, where Citus gives no SQLSTATE for it."""

import re
from collections.abc import Awaitable, Callable
from typing import TypeVar

import psycopg
from psycopg import errors

from eventstore.postgres.address import is_connection_failure
from eventstore.postgres.connection import Connection

T = TypeVar("T")


class NodeDownError(psycopg.OperationalError):
    """A cluster's coordinator answered, and could not reach a worker."""


_BY_WORDS: dict[str, type[psycopg.Error]] = {
    # A worker was lost.
    "failure on connection marked as essential|could not commit transaction|connection not open"
    "|could not receive query results|could not connect to any active placements|cannot connect to"
    "|failed to prepare transaction|failed to COPY to shard|failed to complete COPY"
    "|terminating connection": NodeDownError,
    # A shard has moved.
    "shard for the given value does not exist|could not find valid entry for shard"
    r'|relation "eventstore\.\w+_\d+" does not exist': NodeDownError,
    # Of an error in a COPY, which is how it inserts many rows, Citus passes on only the words.
    "duplicate key value": errors.UniqueViolation,
    "canceling statement due to lock timeout": errors.LockNotAvailable,
    "deadlock detected|canceling the transaction since it was involved": errors.DeadlockDetected,
    "could not extend file": errors.DiskFull,
    "out of (shared )?memory": errors.OutOfMemory,
    "cannot execute .* in a read-only transaction": errors.ReadOnlySqlTransaction,
}


async def on_a_cluster(work: Callable[[Connection], Awaitable[T]], connection: Connection) -> T:
    """Run `work`, and raise what went wrong on a worker as the error that it is."""
    connection.unfinished_commit = None
    try:
        result = await work(connection)
    except psycopg.Error as error:
        if (kind := _kind_of(error)) and not isinstance(error, kind):
            raise kind(error.diag.message_primary or "") from error
        raise
    if connection.unfinished_commit:
        # Its repeat waits for the locks that the commit still holds there.
        raise NodeDownError(connection.unfinished_commit)
    return result


def _kind_of(error: psycopg.Error) -> type[psycopg.Error] | None:
    if is_connection_failure(error):
        is_passed_on = "while executing command on" in (error.diag.context or "")
        return NodeDownError if is_passed_on or error.sqlstate == "08006" else None
    words = error.diag.message_primary or ""
    return next((kind for start, kind in _BY_WORDS.items() if re.match(start, words)), None)
