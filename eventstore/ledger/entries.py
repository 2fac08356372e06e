"""Reading the ledger, and walking it while trusting nothing that Postgres computed."""

import asyncio
from collections.abc import AsyncIterator
from datetime import datetime
from typing import Any, NamedTuple

from cachetools import LRUCache

from eventstore.errors import RecordDamagedError
from eventstore.ledger import merkle
from eventstore.ledger.checks import BadEventError, envelope_problem
from eventstore.ledger.sql import SQL
from eventstore.model.chain import Envelope
from eventstore.postgres.database import Database

TILE_LEVEL = 8
"""The lowest level of the tree that Postgres keeps."""

_PAGE = {"count": 2000, "bytes": 8 * 1024 * 1024}
_KNOWN_SUBTREES = 10_000
_NO_END = 2**62


class Entry(NamedTuple):
    position: int | None
    """None if it is not sealed yet."""
    hash: bytes | None
    """None if the event is missing. The envelope then has only its place."""
    previous_hash: bytes | None
    previous_time: datetime | None
    previous_position: int | None
    state_before: str | None
    """As of the task's previous version, if that is an earlier event of this context."""
    salt: bytes | None
    body: str | None
    payload_version: int | None
    payload_files: list[bytes] | None
    envelope: Envelope


async def ledger_size(db: Database) -> int:
    return int((await db.rows(SQL["size"]))[0][0])


async def pages_by_position(
    db: Database, start: int, end: int, *, payloads: bool
) -> AsyncIterator[list[Entry]]:
    """Postgres reads the next page while the caller works on this one."""

    async def read(position: int) -> list[Entry]:
        return await _read(db, start=position, end=end, payloads=payloads) if position < end else []

    coming = asyncio.create_task(read(start))
    try:
        while page := await coming:
            coming = asyncio.create_task(read((page[-1].position or 0) + 1))
            # The caller may not wait for anything, so the query is given time to leave now.
            await asyncio.wait([coming], timeout=0.001)
            yield page
    finally:
        coming.cancel()


async def pages_of_context(
    db: Database, owner: bytes, context_id: str, size: int
) -> AsyncIterator[list[Entry]]:
    after = 0
    while page := await _read(db, start=after, end=size, owner=owner, context_id=context_id):
        yield page
        after = page[-1].envelope.sequence


async def the_rest(db: Database, start: int) -> list[Entry]:
    """Every event from a position on, the unsealed too, as of one moment."""
    return await _read(db, start=start, end=_NO_END, rest=True, count=None)


async def rest_of_context(db: Database, owner: bytes, context_id: str, after: int) -> list[Entry]:
    """A context's events after a sequence number, the unsealed too, as of one moment."""
    place = {"owner": owner, "context_id": context_id}
    return await _read(db, start=after, end=_NO_END, rest=True, count=None, **place)


async def frontier_at(db: Database, size: int) -> merkle.Frontier:
    """It rests on stored subtrees, so check what it leads to against a root that you trust."""
    return merkle.Frontier(size, [await _subtree(db, *s) for s in merkle.complete_spans(0, size)])


class StoredTree:
    """It remembers the subtrees that it has read, since many proofs have the upper ones."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._known: LRUCache[merkle.Span, bytes] = LRUCache(_KNOWN_SUBTREES)

    async def hashes(self, spans: list[merkle.Span]) -> list[bytes]:
        return [
            merkle.root_of([await self._complete(part) for part in merkle.complete_spans(*span)])
            for span in spans
        ]

    async def _complete(self, span: merkle.Span) -> bytes:
        if span not in self._known:
            self._known[span] = await _subtree(self._db, *span)
        return self._known[span]


async def event_hash_at(db: Database, position: int) -> bytes | None:
    rows = await db.rows(SQL["leaves"], (position, position + 1))
    return rows[0][0] if rows else None


async def _subtree(db: Database, start: int, end: int) -> bytes:
    level = (end - start).bit_length() - 1
    if level >= TILE_LEVEL:
        for (stored,) in await db.rows(SQL["node"], (level, start >> level)):
            return bytes(stored)
    else:
        frontier = merkle.Frontier()
        for (stored,) in await db.rows(SQL["leaves"], (start, end)):
            if stored is not None:
                frontier.add(merkle.leaf_hash(stored))
        if frontier.size == end - start:
            return frontier.root()
    raise RecordDamagedError(
        f"Something is missing from the ledger in positions {start:,} to {end - 1:,}. "
        "Run `eventstore verify`."
    )


async def _read(db: Database, **given: Any) -> list[Entry]:
    defaults = {**_PAGE, "owner": None, "context_id": None, "payloads": True, "rest": False}
    rows = await db.rows(SQL["entries"], {**defaults, **given})
    return [Entry(*row[:10], Envelope._make(row[10:])) for row in rows]  # type: ignore[call-arg]


def link_problem(entry: Entry, log_id: bytes) -> str | None:
    """Unless the event is whole, and follows the one before it in its context and in the ledger."""
    event = entry.envelope
    is_first = event.sequence == 1
    problem = envelope_problem(event, log_id if is_first else entry.previous_hash, entry.hash)
    if not problem and not is_first and entry.position is not None:
        before = entry.previous_position
        if before is None or before >= entry.position:
            return "the event before it in its context is not before it in the ledger"
    return problem


def check_link(entry: Entry, log_id: bytes) -> None:
    if problem := link_problem(entry, log_id):
        raise BadEventError(entry.envelope, entry.position, problem)


def add_leaf(frontier: merkle.Frontier, entry: Entry, log_id: bytes) -> list[bytes]:
    if entry.position != frontier.size:
        raise missing_position(frontier.size)
    check_link(entry, log_id)
    return frontier.add(merkle.leaf_hash(entry.hash or b""))


def missing_position(position: int) -> RecordDamagedError:
    return RecordDamagedError(f"The event at position {position:,} is missing from the ledger.")
