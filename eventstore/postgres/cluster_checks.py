"""What a database and its cluster need before a store is spread over them."""

import json
import time
from collections.abc import Iterator

from sqlalchemy import Connection

from eventstore.model.formatting import count
from eventstore.postgres.migration_session import POLL_SECONDS, execute
from eventstore.postgres.sql import SQL

OLDEST_CITUS = (13, 2)
_MOST_SKEW_SECONDS = 1
# For connections that were just closed to go.
_LEAVING_SECONDS = 2


def missing_in(connection: Connection) -> list[str]:
    """Each says what is wrong, and what to do about it."""
    [version] = execute(connection, SQL["citus_version"])
    if version is None:
        return [
            "Citus is not in this database. On every node, put `citus` first in "
            "shared_preload_libraries, and run `CREATE EXTENSION citus` in a database of this name."
        ]
    if tuple(map(int, version.split("-")[0].split("."))) < OLDEST_CITUS:
        return [f"It has Citus {version}, and needs {'.'.join(map(str, OLDEST_CITUS))} or later."]
    return [*_in_cluster(connection), *_in_store(connection)]


def _in_cluster(connection: Connection) -> Iterator[str]:
    is_worker, is_listed, has_room, copies, unsynced = execute(connection, SQL["cluster_layout"])
    if is_worker:
        yield "This is a worker. Put the coordinator's address in EVENTSTORE_DATABASE_URL."
        return
    if not is_listed:
        yield (
            "The workers do not know the coordinator. Run `SELECT "
            "citus_set_coordinator_host('HOST', PORT)`."
        )
    if not has_room:
        yield "There is no worker. Run `SELECT citus_add_node('HOST', PORT)` for each."
    if copies != 1:
        yield "citus.shard_replication_factor must be 1. Give each node a standby instead."
    for node in unsynced:
        yield (
            f"{node} has no copy of the metadata. Run `SELECT start_metadata_sync_to_all_nodes()`."
        )
    if is_listed:
        yield from _on_nodes(connection)


def _on_nodes(connection: Connection) -> Iterator[str]:
    asked_at, answers, answered_at = execute(connection, SQL["node_settings"])
    for node, has_answered, answer in answers:
        if not has_answered:
            yield f"{node} cannot be reached by this user: {answer}"
            continue
        wal_level, prepared, jit, encoding, at = json.loads(answer)
        if wal_level != "logical":
            yield (
                f"{node} needs `wal_level = logical`, so that shards can move while writers write."
            )
        if prepared == "0":
            yield f"{node} needs max_prepared_transactions above 0, such as twice max_connections."
        if jit != "off":
            yield f"{node} needs `jit = off`, or it takes seconds to compile some short queries."
        if encoding != "UTF8":
            yield f"The database on {node} has the encoding {encoding}, and needs UTF8."
        if (skew := max(asked_at - at, at - answered_at)) > _MOST_SKEW_SECONDS:
            yield (
                f"The clock of {node} is {skew:,.0f} s off the coordinator's. Run NTP on every "
                "node."
            )
    if all(has_answered for _, has_answered, _ in answers):
        for source, target in execute(connection, SQL["unreachable_nodes"])[0]:
            yield (
                f"{source} cannot log in to {target} as this user. Each node must reach every "
                "other."
            )


def _in_store(connection: Connection) -> Iterator[str]:
    owner, may_act_as_owner = execute(connection, SQL["table_owner"])
    if not may_act_as_owner:
        yield f"Only {owner!r}, who owns the tables, can distribute them."
    deadline = time.monotonic() + _LEAVING_SECONDS
    while (found := execute(connection, SQL["in_the_way"]))[1] and time.monotonic() < deadline:
        # A transaction sees the connections as they were when it first looked.
        connection.rollback()
        time.sleep(POLL_SECONDS)
    dependents, others = found
    for dependent in dependents:
        yield (
            f"The {dependent} uses the store's views or functions. Drop it, and make it again "
            "afterwards."
        )
    if others:
        yield (
            f"The store is in use, by {count(others, 'other connection')}. Stop its servers and "
            "commands."
        )
