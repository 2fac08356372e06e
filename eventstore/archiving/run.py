"""One run of the archiver. It can be stopped at any point, and run again."""

import secrets
from datetime import datetime
from typing import NamedTuple

from eventstore.archiving.listing import missing_segments, unknown_segments
from eventstore.archiving.reindex import rebuild_sparse_indexes
from eventstore.archiving.rewrite import rewrite_due
from eventstore.archiving.sql import SQL
from eventstore.archiving.turn import Turn, archive_turn
from eventstore.capacity.background import all_of
from eventstore.errors import BucketError, DatabaseError, InvalidInputError
from eventstore.log.archive.archive import Archive
from eventstore.log.archive.segment import KINDS, SEGMENT_BYTES, SEGMENT_EVENTS, Segment
from eventstore.log.log import Log
from eventstore.model.ages import Age, cutoff
from eventstore.model.chain import TILE
from eventstore.model.events import Actor, Instant, Record
from eventstore.model.formatting import count
from eventstore.model.times import in_utc
from eventstore.projections.rebuild import Progress
from eventstore.search.index import catch_up

_PROBE = "_probe"


class ArchiveReport(Record):
    dry_run: bool
    to: str
    cutoff: Instant
    """What was recorded before this time goes, in whole blocks of 256 events."""
    events: int
    tasks: int
    """Those that ended among these events."""
    segments: int
    """Each is two Parquet files."""
    bytes: int | None
    """The size of those files. None in a dry run."""


class _Planned(NamedTuple):
    start: int
    end: int
    payload_bytes: int
    endings: int


async def archive_history(
    log: Log,
    actor: Actor,
    older_than: Age | datetime,
    location: str,
    *,
    dry_run: bool,
    progress: Progress | None,
) -> ArchiveReport:
    archive = log.bulk.archive
    [(now,)] = await archive.db.rows(SQL["now"])
    before = in_utc(older_than) if isinstance(older_than, datetime) else cutoff(now, older_than)
    if not (dry_run or await archive.db.may_run("eventstore.begin_segment")):
        raise DatabaseError(
            "Nothing was archived: that takes the tables' owner or the redactor's role, on the "
            "primary. After an upgrade, run `eventstore roles` again."
        )
    await _check_place(archive, location)
    await log.sealer.drain()
    plan: list[_Planned] = []
    while planned := await _plan(archive, plan[-1].end if plan else await archive.size(), before):
        plan.append(planned)
    size = None
    if not dry_run:
        if plan:
            await _probe(archive, location)
            # Now, so that search has no need of the archive to find what is live.
            await catch_up(log, seconds=None)
        plan, size = await _follow(log, actor, plan, before, location, progress)
        await rewrite_due(log, actor, [None])
        await rebuild_sparse_indexes(log.db.pool.address)
    return ArchiveReport(
        dry_run=dry_run,
        to=location,
        cutoff=before,
        events=sum(one.end - one.start for one in plan),
        tasks=sum(one.endings for one in plan),
        segments=len(plan),
        bytes=size,
    )


async def _follow(
    log: Log,
    actor: Actor,
    plan: list[_Planned],
    before: datetime,
    location: str,
    progress: Progress | None,
) -> tuple[list[_Planned], int]:
    """Gives what this process wrote of it, and the size of that. Another may write the rest."""
    # Only now is pyarrow loaded.
    from eventstore.archiving.move import move_segment
    from eventstore.archiving.write import write_segment

    archive, by_start = log.bulk.archive, {one.start: one for one in plan}
    first, end = (plan[0].start, plan[-1].end) if plan else (0, 0)
    written: list[_Planned] = []
    size = 0

    async def write(turn: Turn, one: _Planned) -> None:
        nonlocal size
        name = f"{one.start:012}-{one.end - 1:012}-{secrets.token_hex(4)}"
        size += await write_segment(turn, Segment(name, location, *one[:3]))
        written.append(one)

    while True:
        async with archive_turn(log, actor) as turn:
            await turn.clear_abandoned()
            start = await archive.size()
            if progress:
                progress(min(start, end) - first, end - first)
            # Postgres deletes one segment's rows while this process writes the next.
            unmoved = map(Segment._make, await archive.db.rows(SQL["unmoved"]))
            planned = by_start.get(start) or await _plan(archive, start, before, end)
            work = [move_segment(turn, segment) for segment in unmoved]
            work += [write(turn, planned)] if planned else []
            if not work:
                return written, size
            await all_of(*work)


async def _plan(
    archive: Archive, start: int, before: datetime, end: int = 2**62
) -> _Planned | None:
    """The segment that begins at a position."""
    wanted = {"start": start, "end": min(end, start + SEGMENT_EVENTS), "before": before}
    end, size, endings = start, 0, 0
    for is_old, tile_bytes, tile_endings in await archive.db.rows(SQL["tiles"], wanted):
        if not is_old or (size and size + tile_bytes > SEGMENT_BYTES):
            break
        end, size, endings = end + TILE, size + tile_bytes, endings + tile_endings
    return _Planned(start, end, size, endings) if end > start else None


async def _check_place(archive: Archive, location: str) -> None:
    for (used,) in await archive.db.rows(SQL["locations"]):
        if f"{location}/".startswith(tuple(f"{used}/{own}/" for own in (*KINDS, "files"))):
            raise InvalidInputError(
                f"Nothing was archived: {location} is among the files of the archive at {used}. "
                "Name that, or another folder."
            )
    if unknown := await unknown_segments(archive, location):
        raise InvalidInputError(
            f"Nothing was archived: {location} has {count(len(unknown), 'file')} that this "
            f"database does not know, such as {unknown[0]}. If they are another store's, name "
            "another folder. If the database was restored from a backup, move them away: "
            "`eventstore verify` lists them."
        )
    if missing := await missing_segments(archive, location):
        raise BucketError(
            f"Nothing was archived: {location} lacks {count(len(missing), 'file')} that was "
            f"written there, such as {missing[0]}. Mount it, put them back from a backup, or "
            "name another folder."
        )


async def _probe(archive: Archive, location: str) -> None:
    """No content goes to a place from which it could not be read, or erased."""
    place = archive.places[location]
    await place.put(_PROBE, [b"eventstore"])
    await place.read(_PROBE, 0)
    await place.delete(_PROBE)
