"""Which shard and which node of a cluster have each owner.

What is remembered is only a guess: shards move, and a name gets another digest once it was erased.
A node answers "busy" to an append for an owner whom it does not have, and a function reads the
right rows on any node.
"""

import asyncio
import time
from collections.abc import Collection, Iterable
from contextlib import suppress

from cachetools import TTLCache

from eventstore.errors import DatabaseError, InvalidInputError
from eventstore.model.limits import check_name
from eventstore.postgres.connection import Connection
from eventstore.postgres.pool import Pool
from eventstore.postgres.sql import SQL

Owner = str | bytes
"""A name, or its digest."""

Node = int | None
"""Citus' number for a worker. None for the database that the store is connected to."""

EVERY_NODE = -1

_OWNERS, _OWNER_SECONDS = 200_000, 300
_SHARD_SECONDS = 2
# A coordinator that hangs is not to be waited out twice.
_PATIENCE = 1


class Homes:
    def __init__(self, pool: Pool) -> None:
        """The pool is its own, so that it never waits behind what a worker holds up."""
        self._pool = pool
        # A shard goes by the first digest that was seen there.
        self._shards: dict[int, bytes] = {}
        self._near: TTLCache[Owner, bytes] = TTLCache(_OWNERS, _OWNER_SECONDS)
        self._nodes: dict[bytes, int] = {}
        self._nodes_due_at = 0.0
        self._wanted: set[Owner] = set()
        self._asking = asyncio.Lock()

    def near(self, owner: Owner) -> bytes | None:
        """A digest that leads to their shard. It is the same for all who are there."""
        return self._near.get(owner) if self._nodes else None

    def node_of(self, owner: Owner) -> Node:
        return self._nodes[near] if (near := self.near(owner)) else None

    def doubt(self, *owners: Owner) -> None:
        for owner in owners:
            self._near.pop(owner, None)

    async def node_for(self, owners: Collection[Owner] | None) -> Node:
        """The one that has them all, or else `EVERY_NODE`. None stands for all owners."""
        if not self._pool.is_distributed:
            return None
        if owners is None:
            return EVERY_NODE
        await self.find(owners)
        nodes = set(map(self.node_of, owners)) or {None}
        return nodes.pop() if len(nodes) == 1 else EVERY_NODE

    async def find(self, owners: Iterable[Owner]) -> None:
        """Those that are not known, in one query with what others wait for. A failure is left to
        the caller's own statement to report."""
        if not self._pool.is_distributed:
            return
        due = {owner for owner in owners if owner not in self._near and _can_be_sent(owner)}
        if time.monotonic() >= self._nodes_due_at:
            self._nodes_due_at = time.monotonic() + _SHARD_SECONDS
            due.update(self._nodes)
        if not due:
            return
        self._wanted |= due
        with suppress(DatabaseError, TimeoutError):
            async with asyncio.timeout(_PATIENCE), self._asking:
                if not self._wanted.isdisjoint(due):
                    wanted, self._wanted = self._wanted, set()
                    await self._pool.run(lambda one: self.by_shard(one, wanted), owner=None)

    async def by_shard(self, connection: Connection, owners: Collection[Owner]) -> list[set[bytes]]:
        """Their digests as they are now, those of each shard together."""
        names = [owner for owner in owners if isinstance(owner, str)]
        digests = [owner for owner in owners if isinstance(owner, bytes)]
        found = await connection.execute(SQL["homes"], {"names": names, "digests": digests})
        shards: dict[int, set[bytes]] = {}
        for name, digest, shard, node in await found.fetchall():
            shards.setdefault(shard, set()).add(digest)
            if digest:
                near = self._shards.setdefault(shard, digest)
                self._near[digest if name is None else name], self._nodes[near] = near, node
        return list(shards.values())

    async def open(self) -> None:
        if self._pool.is_distributed:
            await self._pool.open()

    async def close(self) -> None:
        await self._pool.close()


def _can_be_sent(owner: Owner) -> bool:
    """One caller's bad name must not fail the others' query."""
    try:
        return isinstance(owner, bytes) or check_name("owner", owner) == owner
    except InvalidInputError:
        return False
