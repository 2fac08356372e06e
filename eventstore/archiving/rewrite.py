"""Bringing redactions to the archive, by writing payload files anew.

A file keeps its name, so no query engine sees two of it, and a database that was restored from a
backup still finds it.
"""

from contextlib import closing, suppress
from functools import partial
from typing import IO, Any

from eventstore.archiving.sql import SQL
from eventstore.archiving.turn import Turn, archive_turn
from eventstore.capacity.offload import in_thread
from eventstore.errors import BucketError, RecordDamagedError
from eventstore.log.archive.archive import is_redacted
from eventstore.log.archive.segment import Archived, Segment
from eventstore.log.log import Log
from eventstore.log.places import Place
from eventstore.model.events import Actor, EventType


async def rewrite_due(log: Log, actor: Actor, owners: list[bytes | None]) -> None:
    """Those that these owners' redactions have made due. None is every owner.

    One that fails does not hold up the others. Its error is raised at the end.
    """
    wanted = [None if None in owners else owners]
    failed: dict[int, BucketError | RecordDamagedError] = {}
    away: set[str] = set()
    while owners:
        rows = await log.bulk.db.rows(SQL["segments_due"], wanted)
        if not (due := [(first, place) for first, place in rows if first not in failed]):
            break
        for first_position, place in due:
            try:
                if place in away:
                    raise BucketError(f"{place} is away.")
                await _finish(log, actor, first_position)
            except (BucketError, RecordDamagedError) as error:
                failed[first_position] = error
                # Each try would wait for its timeouts.
                if place and place not in away and not await _answers(log.archive.places[place]):
                    away.add(place)
        # Later redactions are their own erasures' to finish. This takes those of any owner.
        wanted = [[]]
    for first_position, cause in failed.items():
        kind = BucketError if isinstance(cause, BucketError) else RecordDamagedError
        raise kind(
            "An erasure is not finished: what was redacted can no longer be read through the "
            f"store, but may still be in the archive's files, such as payloads/{first_position:012}"
            f"-*. {cause} Then run this again."
        ) from cause


async def _answers(place: Place) -> bool:
    with suppress(BucketError):
        await place.read("payloads/_probe", 0)
        return True
    return False


async def _finish(log: Log, actor: Actor, first_position: int) -> None:
    async with archive_turn(log, actor) as turn:
        for ids, *segment in await log.bulk.db.rows(SQL["rewrite_due"], [first_position]):
            # An earlier attempt at this segment was cleared before this one was begun.
            with suppress(BucketError):
                await turn.clear_abandoned()
            await _rewrite(turn, Segment(*segment), ids)
            return
        # It was never filed, or another process has rewritten it meanwhile.
        await turn.clear_abandoned()


async def doubt_segments(log: Log) -> None:
    """Make all due that have a context with a redaction."""
    await log.bulk.db.write(SQL["doubt_segments"])


async def _rewrite(turn: Turn, segment: Segment, ids: list[int]) -> None:
    # Only now is pyarrow loaded.
    from eventstore.archiving.copies import downloaded, pieces_of, scratch_files, sha256_of
    from eventstore.archiving.write import facts_of
    from eventstore.log.archive import columns

    archive = turn.log.bulk.archive
    place, name = archive.places[segment.location], segment.file("payloads")

    def write(writer: Any, events: list[Archived]) -> None:
        left = [e.without_payload() if is_redacted(e, copy.redactions) else e for e in events]
        writer.write_table(columns.tables_of(left)["payloads"])

    with scratch_files() as files:
        file: IO[bytes] = files["payloads"]
        async with downloaded(archive, segment) as copy:
            with closing(columns.writer("payloads", file)) as writer:
                async for events in copy.groups():
                    await in_thread(archive.db.work, partial(write, writer, events))
        digest = sha256_of(file)
        # First, so that the file in place is always one that the ledger has.
        await turn.record(EventType.ARCHIVE_REWRITTEN, facts_of(segment, {"payloads": digest}))
        if digest != copy.sha256["payloads"]:
            await turn.confirm()
            await place.put(name, pieces_of(file))
    await place.delete_old_versions(name)
    await archive.db.write(SQL["end_rewrite"], (segment.name, digest, ids))
