"""On Citus, taking a query to the shards of the owners that it is for.

Citus sends a query to one shard as it stands, whatever SQL it uses, if it can see that every table
is read for owners of that shard alone. So each table is given as those owners' rows of it.
"""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from eventstore.postgres.connection import Connection
from eventstore.postgres.homes import EVERY_NODE, Homes, Owner
from eventstore.postgres.pool import Pool
from eventstore.postgres.pools import Pools
from eventstore.postgres.queries import Query

Parameters = Sequence[Any] | Mapping[str, Any] | None

# The tables that are distributed, and the views of them. A test holds this to the catalog.
OWNED = re.compile(
    rb"(?<!::)eventstore\.(absences|affinities|contexts|events|files|leases|ledger|moves|parked"
    rb"|payloads|remote_children|request_digests|search|segment_contexts|tasks|unsealed"
    rb"|webhook_secrets|webhooks"
    rb"|lease_states|measured_tasks|orphans|placed|unredacted_moves|webhook_states)\b"
)


async def pool_for(pools: Pools, query: Query, parameters: Parameters, caller: Hashable) -> Pool:
    """A query that does not say whose rows it reads is taken to be for its caller's."""
    whose = _whose(query, parameters)
    if whose is not None:
        return await pools.near(*_owners(whose))
    if OWNED.search(query.distributed):
        return await pools.of(EVERY_NODE)
    return await pools.of(pools.homes.node_of(caller) if isinstance(caller, str) else None)


async def statements(
    homes: Homes, connection: Connection, query: Query, parameters: Parameters, *, prepare: bool
) -> tuple[list[bytes], bool]:
    """One for each shard, and whether they are worth preparing.

    Citus itself plans a query that names no owners.
    """
    text, whose = query.distributed, _whose(query, parameters)
    if whose is None:
        return [text], False
    if isinstance(whose, bytes):
        return [_confined(text, [whose])], False
    # A function is right on any node, so a guess will do. A shard's owners then share a plan.
    if isinstance(whose, str) and not OWNED.search(text) and (near := homes.near(whose)):
        return [_confined(text, [near])], prepare
    shards = await homes.by_shard(connection, _owners(whose))
    return [_confined(text, digests) for digests in shards], False


def _whose(query: Query, parameters: Parameters) -> Owner | Iterable[Owner] | None:
    return None if query.owner is None else parameters[query.owner]  # type: ignore[index]


def _owners(whose: Owner | Iterable[Owner]) -> set[Owner]:
    return {whose} if isinstance(whose, str | bytes) else set(whose)


def _confined(query: bytes, digests: Iterable[bytes]) -> bytes:
    listed = b", ".join(b"E'\\\\x%b'::bytea" % digest.hex().encode() for digest in digests)
    tables = b"".join(
        b", %b AS NOT MATERIALIZED (SELECT * FROM eventstore.%b WHERE owner IN (%b))"
        % (table, table, listed)
        for table in sorted({b"absences", *OWNED.findall(query)})
    )
    # The last condition is always true. It takes a query that only calls functions to that node
    # too.
    return (
        b"WITH owners_here AS (SELECT unnest(ARRAY[%b]))%b SELECT * FROM (%b) asked"
        b" WHERE NOT EXISTS (SELECT 1 FROM absences WHERE task_id = '')"
    ) % (listed, tables, OWNED.sub(rb"\1", query))
