"""Telling what went wrong on a cluster's worker, where Citus gives no SQLSTATE for it."""

import re

import psycopg
from psycopg import errors

from eventstore.postgres.address import is_connection_failure


class NodeDownError(psycopg.OperationalError):
    """A cluster's coordinator answered, and could not reach a worker."""


_LOST_WORKER = (
    "failure on connection marked as essential|could not commit transaction|connection not open"
    "|could not receive query results|could not establish any connections"
    "|could not connect to any active placements|cannot connect to|failed to prepare transaction"
    "|failed to COPY to shard|failed to complete COPY"
)
_MOVED_SHARD = (
    "shard for the given value does not exist|could not find valid entry for shard"
    r'|relation "eventstore\.\w+_\d+" does not exist'
)
# Of an error in a COPY, which is how it inserts many rows, Citus passes on only the words.
_BY_WORDS: dict[str, type[psycopg.Error]] = {
    "duplicate key value": errors.UniqueViolation,
    "canceling statement due to lock timeout": errors.LockNotAvailable,
    "deadlock detected|canceling the transaction since it was involved": errors.DeadlockDetected,
    "could not extend file": errors.DiskFull,
    "out of (shared )?memory": errors.OutOfMemory,
    "cannot execute .* in a read-only transaction": errors.ReadOnlySqlTransaction,
    "terminating connection": NodeDownError,
}


def from_worker(error: psycopg.Error) -> psycopg.Error | None:
    """The error to raise in its place, unless it says what it is already."""
    words = error.diag.message_primary or ""
    is_passed_on = "while executing command on" in (error.diag.context or "")
    if (
        error.sqlstate == "08006"
        or (is_passed_on and is_connection_failure(error))
        or re.match(f"{_LOST_WORKER}|{_MOVED_SHARD}", words)
    ):
        return NodeDownError(words)
    if not isinstance(error, errors.InternalError_):
        return None
    return next((kind(words) for start, kind in _BY_WORDS.items() if re.match(start, words)), None)
