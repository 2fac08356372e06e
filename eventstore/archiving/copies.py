"""A segment's files on this machine, and holding them to what Postgres knows of the segment.

The copies have no names, so a process that is killed leaves no content behind.
"""

import hashlib
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, aclosing, asynccontextmanager, contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice
from typing import IO, Any, NamedTuple

from eventstore.archiving.sql import SQL
from eventstore.capacity.offload import in_thread
from eventstore.errors import InvalidInputError
from eventstore.ledger import checks, merkle
from eventstore.ledger.entries import check_tiles
from eventstore.log.archive import columns
from eventstore.log.archive.archive import Archive, ContextKey, context_of, coverage_of, is_redacted
from eventstore.log.archive.ranges import decoding
from eventstore.log.archive.segment import KINDS, Archived, Kind, Segment
from eventstore.model.attachments import PIECE_BYTES
from eventstore.model.chain import TILE
from eventstore.model.coverage import Coverage


class Span(NamedTuple):
    """A context's events in a segment."""

    owner: bytes
    context_id: str
    segment: int
    first_row: int
    first_sequence: int
    last_sequence: int
    first_position: int
    last_position: int
    last_recorded_at: datetime
    last_hash: bytes
    previous_hash: bytes | None
    previous_time: datetime | None


async def spans_of(archive: Archive, segment: Segment) -> dict[ContextKey, Span]:
    rows = await archive.db.rows(SQL["spans"], segment._asdict())
    return {(span.owner, span.context_id): span for span in map(Span._make, rows)}


@contextmanager
def scratch_files() -> Iterator[dict[Kind, IO[bytes]]]:
    try:
        with ExitStack() as stack:
            yield {kind: stack.enter_context(tempfile.TemporaryFile()) for kind in KINDS}
    except OSError as error:
        raise InvalidInputError(
            f"Cannot write temporary files (TMPDIR): {error.strerror or error}."
        ) from None


def pieces_of(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    yield from iter(partial(file.read, PIECE_BYTES), b"")


def sha256_of(file: IO[bytes]) -> bytes:
    digest = hashlib.sha256()
    for piece in pieces_of(file):
        digest.update(piece)
    return digest.digest()


@dataclass
class SegmentCopy:
    archive: Archive
    segment: Segment
    files: dict[Kind, IO[bytes]]
    sha256: dict[Kind, bytes]
    spans: dict[ContextKey, Span]
    redactions: dict[ContextKey, Coverage]
    """Read after the files, so they account for every payload that a rewrite has removed."""

    async def groups(self) -> AsyncIterator[list[Archived]]:
        """Each row group's events, with whatever payloads the file has.

        It raises unless they are the ledger's events. Only its end proves that of all of them.
        """
        db, walk = self.archive.db, _Walk(self.segment, self.spans)
        with decoding(self.segment, "events"):
            envelopes = columns.reader(self.files["events"])
            tiles = columns.tile_hashes(envelopes.metadata)
        groups = self._read(envelopes, walk)
        while events := await in_thread(db.work, lambda: next(groups, None)):
            yield events
        if await in_thread(db.work, walk.tiles) != tiles:
            raise self.segment.damaged("events", "does not match the stored tree")
        await check_tiles(self.archive, self.segment, tiles)

    def payload_problem(self, event: Archived) -> str | None:
        if event.body is None:
            return None if is_redacted(event, self.redactions) else checks.PAYLOAD_MISSING
        return checks.payload_problem(event.envelope, event.salt, event.body)

    def _read(self, envelopes: Any, walk: "_Walk") -> Iterator[list[Archived]]:
        with decoding(self.segment, "payloads"):
            payloads = columns.reader(self.files["payloads"])
            if payloads.num_row_groups != envelopes.num_row_groups:
                raise ValueError("its row groups are not those of its envelopes")
        for group in range(envelopes.num_row_groups):
            with decoding(self.segment, "events"):
                table = envelopes.read_row_group(group, use_threads=False)
                events = columns.Envelopes(table).at(rows := range(len(table)))
                walk.add(events)
            with decoding(self.segment, "payloads"):
                bodies = payloads.read_row_group(group, use_threads=False)
                if not bodies.select(columns.PLACE_COLUMNS).equals(
                    table.select(columns.PLACE_COLUMNS)
                ):
                    raise ValueError("its rows are not those of its envelopes")
                events = columns.with_payloads(events, bodies, rows)
            yield events


@asynccontextmanager
async def downloaded(archive: Archive, segment: Segment) -> AsyncIterator[SegmentCopy]:
    with scratch_files() as files:
        for kind, file in files.items():
            async with aclosing(archive.places[segment.location].get(segment.file(kind))) as pieces:
                async for piece in pieces:
                    file.write(piece)
            if not file.tell():
                raise segment.damaged(kind, "is missing")
        hashes = await in_thread(
            archive.db.work, lambda: {kind: sha256_of(file) for kind, file in files.items()}
        )
        spans = await spans_of(archive, segment)
        yield SegmentCopy(
            archive, segment, files, hashes, spans, await coverage_of(archive.db, spans)
        )


class _Walk:
    """Through a segment's rows: each context's chain goes on from the last segment, to its end."""

    def __init__(self, segment: Segment, spans: dict[ContextKey, Span]) -> None:
        self._segment, self._spans = segment, spans
        self._hashes: dict[int, bytes] = {}
        """By position."""
        self._contexts = 0
        self._last: Archived | None = None

    def add(self, events: list[Archived]) -> None:
        for event in events:
            if not self._follows(event) or event.position in self._hashes:
                raise self._differs()
            self._hashes[event.position] = event.hash

    def tiles(self) -> list[bytes]:
        positions = range(self._segment.first_position, self._segment.end_position)
        is_whole = self._last is None and self._contexts == len(self._spans)
        if not is_whole or self._hashes.keys() != set(positions):
            raise self._differs()
        leaves = (merkle.leaf_hash(self._hashes[position]) for position in positions)
        return [merkle.subtree_hash(islice(leaves, TILE)) for _ in positions[::TILE]]

    def _follows(self, event: Archived) -> bool:
        sequence, last = event.envelope.sequence, self._last
        if (span := self._spans.get(context_of(event))) is None:
            return False
        if last is None:
            self._contexts += 1
            start = self._segment.first_position, len(self._hashes), sequence, event.position
            expected = span.segment, span.first_row, span.first_sequence, span.first_position
            follows = start == expected and event.previous_hash == span.previous_hash
        else:
            is_next = (context_of(last), last.envelope.sequence + 1) == (span[:2], sequence)
            follows = (
                is_next and event.previous_hash == last.hash and event.position > last.position
            )
        if sequence < span.last_sequence:
            self._last = event
            return follows
        self._last = None
        end = event.position, event.envelope.recorded_at, event.hash
        return follows and end == (span.last_position, span.last_recorded_at, span.last_hash)

    def _differs(self) -> Exception:
        return self._segment.damaged("events", "does not have the events that the database lists")
