"""Which shard and which node of a cluster have each owner.

What is remembered is only a guess: shards move, and a name gets another digest once it was erased.
A node answers "busy" to an append for an owner whom it does not have, and a function reads the
right rows on any node.
"""

import asyncio
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import NamedTuple

from cachetools import TTLCache

from eventstore.errors import DatabaseError
from eventstore.postgres.connection import Connection
from eventstore.postgres.pool import Pool
from eventstore.postgres.sql import SQL

Owner = str | bytes
"""A name, or its digest."""

Node = int | None
"""Citus' number for a worker. None for the database that the store is connected to."""

_OWNERS, _SECONDS = 200_000, 300


class Home(NamedTuple):
    node: int
    near: bytes
    """A digest that leads to the shard. It is the same for all who are there."""


class Homes:
    def __init__(self, pool: Pool) -> None:
        """The pool is its own, so that it never waits behind what a worker holds up."""
        self._pool = pool
        self._known: TTLCache[Owner, Home] = TTLCache(_OWNERS, _SECONDS)
        self._near: dict[int, bytes] = {}
        self._wanted: set[Owner] = set()
        self._asking = asyncio.Lock()

    def of(self, owner: Owner) -> Home | None:
        return self._known.get(owner) if self._near else None

    def node_of(self, owner: Owner) -> Node:
        return home.node if (home := self.of(owner)) else None

    def doubt(self, *owners: Owner) -> None:
        for owner in owners:
            self._known.pop(owner, None)

    async def find(self, owners: Iterable[Owner]) -> None:
        """Those that are not known, with those whom others wait for. A failure is left to the
        caller's own statement to report."""
        if not (due := {owner for owner in owners if owner not in self._known}):
            return
        self._wanted |= due
        async with self._asking:
            if self._wanted.isdisjoint(due):
                return
            wanted, self._wanted = self._wanted, set()
            with suppress(DatabaseError):
                await self._pool.open()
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
                near = self._near.setdefault(shard, digest)
                self._known[digest if name is None else name] = Home(node, near)
        return list(shards.values())

    async def close(self) -> None:
        await self._pool.close()
