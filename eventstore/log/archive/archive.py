"""The archive, as the log's readers ask it.

A reader asks Postgres first, and then whether what it wanted has moved: rows only ever leave, so
in that order none is missed. Redactions are applied as events are read, before any file has been
rewritten.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator, Awaitable, Collection, Iterable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from eventstore.errors import BucketError, RecordDamagedError
from eventstore.log.archive.segment import Archived, Segment
from eventstore.log.archive.sql import SQL
from eventstore.log.places import Places
from eventstore.log.read_cache import ReadCache
from eventstore.model.coverage import Coverage, RedactionClaim
from eventstore.postgres.database import Database

# pyarrow takes a tenth of a second and 50 MB to load, so it is loaded when a file is first read.
if TYPE_CHECKING:
    from eventstore.log.archive.segment_reader import LoadedSegment, SegmentReader

T = TypeVar("T")

_SEGMENTS_AT_ONCE = 4
_SOON_SECONDS = 5

ContextKey = tuple[bytes, str]
"""An owner's digest, and a context's id."""


class MovedTask(NamedTuple):
    owner: bytes
    context_id: str
    task_id: str
    first: int
    last: int
    """The sequence numbers between which its events have left Postgres."""
    bytes: int
    """Of the payloads that left, and are not redacted."""


@dataclass(frozen=True)
class Archive:
    db: Database
    places: Places
    cache: ReadCache
    """Of whole segments."""
    is_bulk: bool = False
    """For a pass over the log, which reads each segment once and not once for each context."""

    def on(self, db: Database) -> "Archive":
        return replace(self, db=db)

    def in_bulk(self) -> "Archive":
        return replace(self, is_bulk=True)

    async def size(self) -> int:
        """The number of the ledger's positions that it has."""
        return int((await self.db.rows(SQL["size"]))[0][0])

    async def is_used(self) -> bool:
        """Whether any table or act speaks of an archive."""
        return bool((await self.db.rows(SQL["is_used"]))[0][0])

    async def extent(self, context: ContextKey, below: int = 2**62) -> tuple[int, int | None]:
        """A context's last sequence number here, and one from which to look for a position."""
        wanted = {"owner": context[0], "context_id": context[1], "below": below}
        [(through, after)] = await self.db.rows(SQL["extent"], wanted)
        return through, after

    async def moved(
        self, tasks: Sequence[tuple[bytes | str, str]], *, at: datetime | None = None
    ) -> dict[int, MovedTask]:
        """By their indexes. Each is given as its owner's digest or name, and its id.

        With `at`, only those that were under way then.
        """
        wanted = {
            "digests": [owner if isinstance(owner, bytes) else None for owner, _ in tasks],
            "names": [owner if isinstance(owner, str) else None for owner, _ in tasks],
            "owners": [owner for owner, _ in tasks],
            "task_ids": [task_id for _, task_id in tasks],
            "at": at,
        }
        rows = await self.db.rows(SQL["moved"], wanted) if tasks else []
        return {index: MovedTask(*task) for index, *task in rows}

    async def of_task(
        self, task: MovedTask, *, after: int = 0, payloads: bool = True
    ) -> AsyncGenerator[Archived, None]:
        context, start = (task.owner, task.context_id), max(after, task.first - 1)
        pages = self.of_context(context, start, task.last, task_id=task.task_id, payloads=payloads)
        async with aclosing(pages):
            async for page in pages:
                for event in page:
                    yield event

    async def of_context(
        self,
        context: ContextKey,
        after: int,
        through: int,
        *,
        task_id: str | None = None,
        payloads: bool = True,
    ) -> AsyncGenerator[list[Archived], None]:
        """Its events between two sequence numbers, in pages of a few megabytes at most."""
        wanted, previous = {"owner": context[0], "context_id": context[1], "through": through}, None
        while after < through:
            places = await self.db.rows(SQL["places"], wanted | {"after": after})
            if not places or places[0][1] > after + 1:
                raise _unlisted(f"event {after + 1} of context {context[1]!r}")
            for row, first, last, last_hash, *fields in places:
                if not first <= after + 1 <= through:
                    break
                reader = await self._reader(segment := Segment(*fields))
                last = min(last, through)
                rows = range(row + after + 1 - first, row + last + 1 - first)
                async with aclosing(reader.rows(rows, payloads=payloads)) as pages:
                    async for page in pages:
                        _check_page(segment, page, context, after, previous, {last: last_hash})
                        after, previous = after + len(page), page[-1].hash
                        own = [one for one in page if task_id in (None, one.envelope.task_id)]
                        if own:
                            yield await self._as_redacted(own) if payloads else own

    async def scattered(
        self, wanted: Sequence[tuple[ContextKey, int, bytes | None]]
    ) -> dict[int, Archived]:
        """Single events by their indexes, each given by its context, sequence and any known hash.

        It is for a list, which had better do without them than wait for a bucket that hangs.
        """
        if not wanted:
            return {}
        columns = zip(*((*context, sequence) for context, sequence, _ in wanted), strict=True)
        by_segment: dict[Segment, dict[int, int]] = defaultdict(dict)
        for index, row, *fields in await self.db.rows(SQL["rows"], list(map(list, columns))):
            by_segment[Segment(*fields)][row] = index
        found: dict[int, Archived] = {}
        slots = asyncio.Semaphore(_SEGMENTS_AT_ONCE)

        async def read(segment: Segment, indexes: dict[int, int]) -> None:
            async with slots:
                reader = await self._reader(segment)
                for _, rows in groupby(sorted(indexes), await _soon(reader.grouping())):
                    for row, event in (await _soon(reader.picked(list(rows)))).items():
                        context, sequence, known = wanted[indexes[row]]
                        _check_page(
                            segment, [event], context, sequence - 1, None, {sequence: known}
                        )
                        found[indexes[row]] = event

        try:
            async with asyncio.TaskGroup() as reading:
                for segment, indexes in by_segment.items():
                    reading.create_task(read(segment, indexes))
        except ExceptionGroup as failed:
            raise failed.exceptions[0] from None
        return dict(zip(found, await self._as_redacted(list(found.values())), strict=True))

    async def at_positions(
        self, wanted: range, *, payload_bytes: int | None, owners: Collection[bytes] | None = None
    ) -> tuple[list[Archived], int]:
        """The first of them, and the position to go on from. Payloads come only if given a size."""
        loaded = await self._loaded(await self._segment_at(wanted.start))
        events, end = await loaded.positions(wanted, payload_bytes=payload_bytes, owners=owners)
        return events if payload_bytes is None else await self._as_redacted(events), end

    async def tiles_around(self, position: int) -> tuple[Segment, list[bytes]]:
        """Its segment, and what that one's footer gives as the hashes of its tiles."""
        segment = await self._segment_at(position)
        return segment, (await self._loaded(segment)).tile_hashes()

    async def as_rows(self, events: Sequence[Archived]) -> list[dict[str, Any]]:
        """As `event_from` takes them. A payload that fails its digest comes empty."""
        digests = {d for *_, e, _, _, _ in events for d in (e.owner, e.actor, e.subject) if d}
        names = dict[bytes | None, str](await self.db.rows(SQL["names"], [list(digests)]))
        return [
            one.envelope._asdict()
            | {
                name: names.get(getattr(one.envelope, name))
                for name in ("owner", "actor", "subject")
            }
            | {"position": one.position, "hash": one.hash.hex(), "owner_digest": one.envelope.owner}
            | {"body": one.body if one.body is None or one.is_sound else ""}
            for one in events
        ]

    async def _as_redacted(self, events: list[Archived]) -> list[Archived]:
        if self.db.is_budgeted:
            await self.db.work.reserve(sum(len(event.body or "") for event in events))
        redactions = await coverage_of(self.db, {context_of(event) for event in events})
        return [
            event.without_payload() if is_redacted(event, redactions) else event for event in events
        ]

    async def _segment_at(self, position: int) -> Segment:
        rows = await self.db.rows(SQL["segment_at"], [position])
        if not rows or position >= (segment := Segment(*rows[0])).end_position:
            raise _unlisted(f"position {position:,}")
        return segment

    async def _reader(self, segment: Segment) -> "SegmentReader":
        from eventstore.log.archive.segment_reader import SegmentReader

        if self.is_bulk:
            return await self._loaded(segment)
        return SegmentReader(self.places[segment.location], segment, self.db.work)

    async def _loaded(self, segment: Segment) -> "LoadedSegment":
        from eventstore.log.archive.segment_reader import LoadedSegment

        loaded: LoadedSegment | None
        async with self.cache.entry(segment) as loaded:
            if loaded is None:
                loaded = LoadedSegment(self.places[segment.location], segment)
                await loaded.load()
                self.cache.put(segment, loaded, loaded.size)
            return loaded


async def coverage_of(db: Database, contexts: Iterable[ContextKey]) -> dict[ContextKey, Coverage]:
    """Of those that have any redaction."""
    claims: dict[ContextKey, list[RedactionClaim]] = defaultdict(list)
    wanted = [list(column) for column in zip(*contexts, strict=True)]
    for owner, context_id, *claim in await db.rows(SQL["redactions"], wanted) if wanted else ():
        claims[owner, context_id].append(RedactionClaim._make(claim))
    return {context: Coverage(found) for context, found in claims.items()}


def context_of(event: Archived) -> ContextKey:
    return event.envelope.owner, event.envelope.context_id


def is_redacted(event: Archived, redactions: dict[ContextKey, Coverage]) -> RedactionClaim | None:
    coverage = redactions.get(context_of(event))
    return coverage.of_payload(event.envelope) if coverage else None


async def _soon(reading: Awaitable[T]) -> T:
    try:
        return await asyncio.wait_for(reading, _SOON_SECONDS)
    except TimeoutError:
        raise BucketError(f"The archive did not answer within {_SOON_SECONDS} s.") from None


def _check_page(
    segment: Segment,
    page: list[Archived],
    context: ContextKey,
    after: int,
    previous: bytes | None,
    hashes: dict[int, bytes | None],
) -> None:
    """Its chain must lead to a hash that Postgres has, so the right to write to the bucket is not
    enough to change what is read."""
    for sequence, event in enumerate(page, start=after + 1):
        is_in_place = (context_of(event), event.envelope.sequence) == (context, sequence)
        is_linked = previous in (None, event.previous_hash)
        if not (is_in_place and is_linked and hashes.get(sequence) in (None, event.hash)):
            raise segment.damaged("events", "does not have the events that were written to it")
        previous = event.hash


def _unlisted(what: str) -> RecordDamagedError:
    return RecordDamagedError(
        f"The database does not say which of the archive's files has {what}. "
        "Run `eventstore verify`."
    )
