"""Which node of a cluster has each owner, so that a batch can be one node's.

It is only a guess. A node answers "busy" for an owner whom it does not have, and the coordinator
then takes that append to the right one.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

import psycopg
from cachetools import TTLCache

from eventstore.errors import DatabaseUnavailableError
from eventstore.log.sql import SQL
from eventstore.postgres.connection import fetch
from eventstore.postgres.pool import Pool

Node = int | None
"""Citus' number for a worker. None for the database that the store is connected to."""

_OWNERS, _SECONDS = 200_000, 300


class _Home(NamedTuple):
    digest: bytes
    node: int


class Homes:
    def __init__(self, pool: Pool, new_pool: Callable[[], Pool]) -> None:
        self.pool = pool
        self._new_pool = new_pool
        # To the coordinator, like the first. Each connection then keeps to one worker, and one
        # that hangs takes none from the others.
        self._pools: dict[Node, Pool] = {}
        self._known: TTLCache[str, _Home] = TTLCache(_OWNERS, _SECONDS)

    def node_of(self, owner: str) -> Node:
        return home.node if (home := self._home(owner)) else None

    def digest_of(self, owner: str) -> bytes | None:
        return home.digest if (home := self._home(owner)) else None

    def pool_of(self, owner: str) -> Pool:
        return self._pools.get(self.node_of(owner), self.pool)

    def doubt(self, *owners: str) -> None:
        for owner in owners:
            self._known.pop(owner, None)

    async def find(self, owners: Iterable[str]) -> None:
        """Those that are not known. A failure is left to their appends to report."""
        if not (due := [owner for owner in owners if owner not in self._known]):
            return
        with suppress(psycopg.Error, DatabaseUnavailableError):
            rows = await self.pool.retrying(lambda one: fetch(one, SQL["homes"], due), 0)
            for owner, digest, node in rows:
                if node not in self._pools:
                    self._pools[node] = self._new_pool()
                    await self._pools[node].open()
                self._known[owner] = _Home(digest, node)

    async def close(self) -> None:
        for pool in self._pools.values():
            await pool.close()

    def _home(self, owner: str) -> _Home | None:
        return self._known.get(owner) if self._pools else None
