"""The stored tree, and walking the ledger while trusting nothing that Postgres computed."""

from itertools import islice

from cachetools import LRUCache

from eventstore.errors import RecordDamagedError
from eventstore.ledger import merkle
from eventstore.ledger.checks import BadEventError, envelope_problem
from eventstore.ledger.sql import SQL
from eventstore.log.archive.archive import Archive
from eventstore.log.archive.segment import Segment
from eventstore.log.read_ledger import Entry, hashes_at
from eventstore.model.chain import TILE
from eventstore.postgres.database import Database

_KNOWN_SUBTREES = 10_000


async def frontier_at(archive: Archive, size: int) -> merkle.Frontier:
    """It rests on stored subtrees, so check what it leads to against a root that you trust."""
    return merkle.Frontier(
        size, [await _subtree(archive, *s) for s in merkle.complete_spans(0, size)]
    )


class StoredTree:
    """It remembers the subtrees that it has read, since many proofs have the upper ones."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._known: LRUCache[merkle.Span, bytes] = LRUCache(_KNOWN_SUBTREES)

    async def hashes(self, spans: list[merkle.Span]) -> list[bytes]:
        return [
            merkle.root_of([await self._complete(part) for part in merkle.complete_spans(*span)])
            for span in spans
        ]

    async def _complete(self, span: merkle.Span) -> bytes:
        if span not in self._known:
            self._known[span] = await _subtree(self._archive, *span)
        return self._known[span]


async def check_tiles(archive: Archive, segment: Segment, tiles: list[bytes]) -> None:
    """The hashes in a segment's footer must lead to the subtrees that Postgres has kept."""
    rest = iter(tiles)
    for start, end in merkle.complete_spans(segment.first_position, segment.end_position):
        computed = merkle.subtree_hash(islice(rest, (end - start) // TILE))
        if computed != await _stored(archive.db, start, end):
            archive.cache.drop(segment)
            raise segment.damaged("events", "does not match the stored tree")


async def _stored(db: Database, start: int, end: int) -> bytes | None:
    level = (end - start).bit_length() - 1
    rows = await db.rows(SQL["node"], (level, start >> level))
    return bytes(rows[0][0]) if rows else None


async def _subtree(archive: Archive, start: int, end: int) -> bytes:
    if end - start < TILE:
        if len(hashes := await hashes_at(archive, start, end)) == end - start:
            return merkle.subtree_hash(map(merkle.leaf_hash, hashes))
    elif stored := await _stored(archive.db, start, end):
        return stored
    elif end <= await archive.size():
        segment, tiles = await archive.tiles_around(start)
        if end <= segment.end_position:
            await check_tiles(archive, segment, tiles)
            first = segment.first_position
            return merkle.subtree_hash(tiles[(start - first) // TILE : (end - first) // TILE])
    raise RecordDamagedError(
        f"Something is missing from the ledger in positions {start:,} to {end - 1:,}. "
        "Run `eventstore verify`."
    )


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
