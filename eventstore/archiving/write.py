"""Writing a segment: to its files, back again, and then onto the ledger."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, closing, suppress
from functools import partial
from typing import IO, Any

from eventstore.archiving.copies import (
    SegmentCopy,
    downloaded,
    pieces_of,
    scratch_files,
    sha256_of,
    spans_of,
)
from eventstore.archiving.sql import SQL
from eventstore.archiving.turn import Turn, lost_turn
from eventstore.capacity.offload import in_thread
from eventstore.errors import EventStoreError, RecordDamagedError
from eventstore.ledger.checks import BadEventError
from eventstore.log.archive import columns
from eventstore.log.archive.archive import Archive
from eventstore.log.archive.segment import Archived, Kind, Segment
from eventstore.model.chain import Envelope
from eventstore.model.events import EventType

_GROUP_ROWS = 2048
_GROUP_BYTES = 4 * 1024 * 1024


async def write_segment(turn: Turn, segment: Segment) -> int:
    """Gives the size of its files."""
    archive = turn.log.bulk.archive
    if await archive.db.write(SQL["begin_segment"], segment) != [(True,)]:
        raise lost_turn()
    try:
        with scratch_files() as files:
            await _write_files(archive, segment, files)
            size = sum(file.tell() for file in files.values())
            for kind, file in files.items():
                await turn.confirm()
                await archive.places[segment.location].put(segment.file(kind), pieces_of(file))
            written = {kind: sha256_of(file) for kind, file in files.items()}
        async with downloaded(archive, segment) as copy:
            await _check(copy, written)
    except EventStoreError:
        # Only while it is still this process's. Otherwise the next turn does it.
        await turn.confirm()
        with suppress(EventStoreError):
            await turn.clear_abandoned()
        raise
    await turn.record(EventType.ARCHIVE_WRITTEN, facts_of(segment, written))
    return size


def facts_of(segment: Segment, hashes: dict[Kind, bytes]) -> dict[str, Any]:
    """What the ledger says of its files. Their place may change, and is left out."""
    place = {"firstPosition": segment.first_position, "endPosition": segment.end_position}
    return {"segment": segment.name, **place} | {f"{k}Sha256": h.hex() for k, h in hashes.items()}


async def stored_rows(archive: Archive, segment: Segment, rows: range, size: int) -> list[Any]:
    wanted = {"start": rows.start, "stop": rows.stop, "bytes": size}
    return await archive.db.rows(SQL["rows"], segment._asdict() | wanted)


async def _write_files(archive: Archive, segment: Segment, files: dict[Kind, IO[bytes]]) -> None:
    spans, last = await spans_of(archive, segment), b""
    writers = {kind: columns.writer(kind, file) for kind, file in files.items()}

    def write(rows: list[Any]) -> None:
        nonlocal last
        events = []
        for _, position, own, salt, body, key, _, *fields in rows:
            envelope = Envelope._make(fields)
            span = spans[envelope.owner, envelope.context_id]
            previous = span.previous_hash if envelope.sequence == span.first_sequence else last
            events.append(Archived(position, previous or b"", own, envelope, salt, body, key))
            last = own
        for kind, table in columns.tables_of(events).items():
            writers[kind].write_table(table)

    with closing(writers["events"]), closing(writers["payloads"]):
        tiles = await archive.db.rows(SQL["tile_hashes"], segment._asdict())
        columns.add_tile_hashes(writers["events"], (tile for (tile,) in tiles))
        async with aclosing(_row_groups(archive, segment)) as groups:
            async for rows in groups:
                await in_thread(archive.db.work, partial(write, rows))


async def _row_groups(archive: Archive, segment: Segment) -> AsyncGenerator[list[Any], None]:
    """Postgres reads the next while the caller works on this one."""

    def read(row: int) -> asyncio.Task[list[Any]]:
        rows = range(row, row + _GROUP_ROWS)
        return asyncio.create_task(stored_rows(archive, segment, rows, _GROUP_BYTES))

    done, coming = 0, read(0)
    try:
        while rows := await coming:
            done += len(rows)
            if rows[-1][0] != done - 1:
                break
            coming = read(done)
            yield rows
    finally:
        coming.cancel()
    if rows or done != segment.end_position - segment.first_position:
        raise _refusal(segment, "Events are missing from the database.")


async def _check(copy: SegmentCopy, written: dict[Kind, bytes]) -> None:
    for kind, digest in written.items():
        if copy.sha256[kind] != digest:
            raise _refusal(copy.segment, f"The {kind} file came back changed.")

    def check(events: list[Archived]) -> None:
        for event in events:
            if problem := copy.payload_problem(event):
                raise BadEventError(event.envelope, event.position, problem)

    try:
        async for events in copy.groups():
            await in_thread(copy.archive.db.work, partial(check, events))
    except BadEventError as error:
        raise _refusal(copy.segment, str(error)) from error
    except RecordDamagedError as error:
        raise _refusal(copy.segment, "Its events do not have their hashes.") from error


def _refusal(segment: Segment, cause: str) -> RecordDamagedError:
    return RecordDamagedError(
        f"Nothing was archived from position {segment.first_position:,} on, since it would not "
        f"verify. {cause} Run `eventstore verify`."
    )
