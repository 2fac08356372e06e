"""Which node of a cluster has each owner, so that a batch can be one node's.

It is only a guess. A node answers "busy" for an owner whom it does not have, and the coordinator
then takes that append to the right one.
"""

import time
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import psycopg
from cachetools import LRUCache

from eventstore.errors import DatabaseUnavailableError
from eventstore.log.sql import SQL
from eventstore.postgres.connection import fetch
from eventstore.postgres.pool import Pool

Node = int | None
"""Citus' number for a worker. None for the database that the store is connected to."""

_OWNERS = 200_000
# So long after a shard has moved, its appends go straight to its new node again.
_KEPT_SECONDS = 5


class _Home(NamedTuple):
    digest: bytes
    node: int
    found_at: float


class Homes:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._known = LRUCache[str, _Home](_OWNERS)

    def node_of(self, owner: str) -> Node:
        return self._known[owner].node if owner in self._known else None

    def digest_of(self, owner: str) -> bytes | None:
        return self._known[owner].digest if owner in self._known else None

    async def find(self, owners: Iterable[str]) -> None:
        """Those that are not known, or not lately. A failure is left to their appends to report."""
        now, known = time.monotonic(), self._known
        due = [o for o in owners if o not in known or known[o].found_at < now - _KEPT_SECONDS]
        if not due:
            return
        with suppress(psycopg.Error, DatabaseUnavailableError):
            rows = await self._pool.retrying(lambda one: fetch(one, SQL["homes"], due), now)
            for owner in due:
                known.pop(owner, None)
            known.update({owner: _Home(digest, node, now) for owner, digest, node in rows})
