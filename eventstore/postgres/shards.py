"""On Citus, taking a query to the shards of the owners that it is for.

Citus sends a query to one shard as it stands, whatever SQL it uses, if it can see that every table
is read for owners of that shard alone. So each table is given as those owners' rows of it.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from cachetools import TTLCache

from eventstore.postgres.connection import Connection
from eventstore.postgres.queries import Query
from eventstore.postgres.sql import SQL

Parameters = Sequence[Any] | Mapping[str, Any] | None

# The tables that are distributed, and the views of them. A test holds this to the catalog.
OWNED = re.compile(
    rb"(?<!::)eventstore\.(absences|affinities|contexts|events|files|leases|ledger|moves|parked"
    rb"|payloads|remote_children|request_digests|search|segment_contexts|tasks|unsealed"
    rb"|webhook_secrets|webhooks"
    rb"|lease_states|measured_tasks|orphans|placed|unredacted_moves|webhook_states)\b"
)


_REMEMBERED_OWNERS, _REMEMBERED_SECONDS = 200_000, 300


class Shards:
    def __init__(self) -> None:
        self._digests: TTLCache[str, bytes] = TTLCache(_REMEMBERED_OWNERS, _REMEMBERED_SECONDS)

    async def statements(
        self, connection: Connection, query: Query, parameters: Parameters
    ) -> list[bytes]:
        """One for each shard. Citus itself plans a query that names no owners."""
        whose = None if query.owner is None else parameters[query.owner]  # type: ignore[index]
        if whose is None:
            return [query.distributed]
        if isinstance(whose, bytes):
            return [_confined(query.distributed, [whose])]
        # A name gets another digest once it was erased. A function is right on any node.
        if (
            isinstance(whose, str)
            and whose in self._digests
            and not OWNED.search(query.distributed)
        ):
            return [_confined(query.distributed, [self._digests[whose]])]
        owners = {whose} if isinstance(whose, str) else set(whose)
        names = [owner for owner in owners if isinstance(owner, str)]
        digests = [owner for owner in owners if isinstance(owner, bytes)]
        shards: dict[int, list[bytes]] = defaultdict(list)
        found = await connection.execute(SQL["shards"], {"names": names, "digests": digests})
        for shard, digest in await found.fetchall():
            shards[shard].append(digest)
            if digest and isinstance(whose, str):
                self._digests[whose] = digest
        return [_confined(query.distributed, some) for some in shards.values()]


def _confined(query: bytes, digests: list[bytes]) -> bytes:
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
