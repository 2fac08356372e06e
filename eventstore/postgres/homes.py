"""Which shard and which node of a cluster have each owner, and which node can take a write alone.

What is remembered is only a guess: shards move, and a name gets another digest once it was erased.
A node answers "busy" to an append for an owner whom it does not have, and a function reads the
right rows on any node.
"""

import asyncio
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import partial

from cachetools import TTLCache

from eventstore.errors import DatabaseError, InvalidInputError
from eventstore.model.events import Origin
from eventstore.model.limits import check_name
from eventstore.postgres.connection import Connection, fetch
from eventstore.postgres.pool import Pool
from eventstore.postgres.sql import SQL

Owner = str | bytes
"""A name, or its digest."""

Node = int | None
"""Citus' number for a worker. None for the database that the store is connected to."""

EVERY_NODE = -1

_OWNERS, _OWNER_SECONDS = 200_000, 300
_SHARD_SECONDS = 2
# A coordinator that hangs or is down is not to be waited out twice.
_LOOKUP_SECONDS = 1
_PAUSE_SECONDS = 1


@dataclass(frozen=True, slots=True)
class Name:
    """A subject's or an actor's. To enter it takes every node."""

    owner: str | None
    """None for one that all owners share."""
    text: str


Need = Owner | Name


class Homes:
    def __init__(self, pool: Pool) -> None:
        """The pool is its own, so that it never waits behind what a worker holds up."""
        self._pool = pool
        self.is_distributed = pool.is_distributed
        # A shard goes by the first digest that was seen there.
        self._shards: dict[int, bytes] = {}
        self._near: TTLCache[Owner, bytes] = TTLCache(_OWNERS, _OWNER_SECONDS)
        self._nodes: dict[bytes, int] = {}
        self._nodes_due_at = 0.0
        self._paused_until = 0.0
        self._entered: TTLCache[Name, bool] = TTLCache(_OWNERS, _OWNER_SECONDS)
        self._wanted: set[Need] = set()
        self._asking = asyncio.Lock()

    def near(self, owner: Owner) -> bytes | None:
        """A digest that leads to their shard. It is the same for all who are there."""
        return self._near.get(owner) if self._nodes else None

    def node_of(self, owner: Owner) -> Node:
        return self._nodes[near] if (near := self.near(owner)) else None

    def doubt(self, *owners: Owner) -> None:
        for owner in owners:
            self._near.pop(owner, None)

    def needs_of(self, origins: Iterable[Origin]) -> frozenset[Need]:
        """The names that these writes use, as `enter_actor` and `enter_subject` have them."""
        if not self.is_distributed:
            return frozenset()
        needs: set[Need] = set()
        for origin in origins:
            owner, actor = origin.owner, origin.actor
            used = (owner, origin.subject), (owner if actor.kind == "client" else None, actor.id)
            needs |= {owner, *(Name(under, text) for under, text in used if text and text != under)}
        return frozenset(needs)

    def node_with(self, needs: Collection[Need]) -> Node:
        """The one that has all these owners, if the names are entered too. Else `EVERY_NODE`."""
        if not self.is_distributed:
            return None
        if not all(map(self._is_known, needs)):
            return EVERY_NODE
        nodes = {self.node_of(need) for need in needs if not isinstance(need, Name)} or {None}
        return nodes.pop() if len(nodes) == 1 else EVERY_NODE

    async def node_for(self, needs: Collection[Need] | None) -> Node:
        """The same, after looking them up. None stands for all owners."""
        if needs is None:
            return EVERY_NODE if self.is_distributed else None
        await self.find(needs)
        return self.node_with(needs)

    def _is_known(self, need: Need) -> bool:
        return need in (self._entered if isinstance(need, Name) else self._near)

    async def find(self, needs: Iterable[Need]) -> None:
        """Those that are not known, together with what others wait for. A failure is left to the
        caller's own statement to report."""
        if not self.is_distributed or time.monotonic() < self._paused_until:
            return
        due = {need for need in needs if not self._is_known(need) and _can_be_sent(need)}
        if time.monotonic() >= self._nodes_due_at:
            self._nodes_due_at = time.monotonic() + _SHARD_SECONDS
            due.update(self._nodes)
        if not due:
            return
        self._wanted |= due
        try:
            async with asyncio.timeout(_LOOKUP_SECONDS), self._asking:
                if not self._wanted.isdisjoint(due):
                    wanted, self._wanted = self._wanted, set()
                    await self._pool.run(partial(self._look_up, wanted), owner=None)
        except TimeoutError:
            pass
        except DatabaseError:
            self._paused_until = time.monotonic() + _PAUSE_SECONDS

    async def _look_up(self, needs: set[Need], connection: Connection) -> None:
        if owners := [need for need in needs if not isinstance(need, Name)]:
            await self.by_shard(connection, owners)
        if names := [need for need in needs if isinstance(need, Name)]:
            wanted = [name.owner for name in names], [name.text for name in names]
            for owner, text in await fetch(connection, SQL["entered_names"], *wanted):
                self._entered[Name(owner, text)] = True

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
        if self.is_distributed:
            await self._pool.open()

    async def close(self) -> None:
        await self._pool.close()


def _can_be_sent(need: Need) -> bool:
    """One caller's bad name must not fail the others' query. A write's have been checked."""
    try:
        return isinstance(need, bytes | Name) or check_name("owner", need) == need
    except InvalidInputError:
        return False
