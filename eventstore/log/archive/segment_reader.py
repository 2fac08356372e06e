"""One segment's events: a context's rows, or a range of positions."""

from collections.abc import AsyncGenerator, Callable, Collection, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from eventstore.capacity.background import all_of
from eventstore.capacity.budget import Work
from eventstore.capacity.offload import in_thread
from eventstore.log.archive.columns import Envelopes, with_payloads
from eventstore.log.archive.ranges import SegmentFile, decoding
from eventstore.log.archive.segment import SEGMENT_BYTES, Archived, Segment
from eventstore.log.places import Place

_ENVELOPE_BYTES = 700


class SegmentReader:
    """It reads only the row groups that it needs."""

    def __init__(self, place: Place, segment: Segment, work: Work) -> None:
        self.segment, self._work = segment, work
        self._events = SegmentFile(place, segment, "events", work)
        self._payloads = SegmentFile(place, segment, "payloads", work)

    async def rows(self, rows: range, *, payloads: bool) -> AsyncGenerator[list[Archived], None]:
        """A row group at a time."""
        files = [self._events, self._payloads][: 1 + payloads]
        await all_of(*(file.open() for file in files))
        starts = self._events.starts
        if not 0 <= rows.start < rows.stop <= starts[-1]:
            raise self.segment.damaged("events", "has no such rows")
        for group in range(self._events.group_of(rows[0]), self._events.group_of(rows[-1]) + 1):
            first, end = starts[group : group + 2]
            own = range(max(rows.start, first) - first, min(rows.stop, end) - first)
            uses: list[Callable[[Any], Any]] = [partial(_envelopes_at, own), _as_it_is]
            one = range(group, group + 1)
            events, *tables = await all_of(
                *(file.decode(one, use) for file, use in zip(files, uses, strict=False))
            )
            with decoding(self.segment, "payloads"):
                events = with_payloads(events, tables[0], own) if tables else events
            yield events

    async def grouping(self) -> Callable[[int], int]:
        """Which row group a row is in."""
        await all_of(self._events.open(), self._payloads.open())
        return self._events.group_of

    async def picked(self, rows: Sequence[int]) -> dict[int, Archived]:
        """Some rows of one row group, with their payloads. It needs `grouping` first."""
        if not 0 <= rows[0] <= rows[-1] < self._events.starts[-1]:
            raise self.segment.damaged("events", "has no such rows")
        group = self._events.group_of(rows[0])
        one, own = range(group, group + 1), [row - self._events.starts[group] for row in rows]
        events = await self._events.decode(one, partial(_envelopes_at, own))
        events = await self._payloads.decode(one, partial(with_payloads, events, rows=own))
        return dict(zip(rows, events, strict=True))


class LoadedSegment(SegmentReader):
    """For going through much of it. Its files are sorted by context, so a page of the feed is
    spread over all their row groups."""

    def __init__(self, place: Place, segment: Segment) -> None:
        super().__init__(place, segment, Work())
        self._bodies: Any = None

    @property
    def size(self) -> int:
        """The most memory that it will take."""
        fits = self.segment.payload_bytes <= SEGMENT_BYTES
        return len(self._row_at) * _ENVELOPE_BYTES + fits * self.segment.payload_bytes

    async def load(self) -> None:
        await self._events.open()
        await self._events.decode(range(len(self._events.starts) - 1), self._take_in)

    def tile_hashes(self) -> list[bytes]:
        return self._events.tile_hashes()

    def _take_in(self, table: Any) -> None:
        self._envelopes = Envelopes(table)
        positions = table["position"].to_pylist()
        if sorted(positions) != list(range(self.segment.first_position, self.segment.end_position)):
            raise self.segment.damaged("events", "is another segment's")
        self._row_at = sorted(range(len(positions)), key=positions.__getitem__)
        self._sizes: list[int] = table["payload_size"].to_pylist()
        self._owners = [bytes.fromhex(owner) for owner in table["owner"].to_pylist()]

    async def rows(self, rows: range, *, payloads: bool) -> AsyncGenerator[list[Archived], None]:
        for _, some in groupby(rows, self._events.group_of):
            yield await self._at(list(some), payloads=payloads)

    async def positions(
        self, wanted: range, *, payload_bytes: int | None, owners: Collection[bytes] | None
    ) -> tuple[list[Archived], int]:
        """The first of them, up to about that many bytes, and the position to go on from."""
        rows, size, position = list[int](), 0, wanted.start
        while position < min(wanted.stop, self.segment.end_position):
            row = self._row_at[position - self.segment.first_position]
            if owners is None or self._owners[row] in owners:
                size += self._sizes[row]
                if rows and payload_bytes is not None and size > payload_bytes:
                    break
                rows.append(row)
            position += 1
        events = await self._at(sorted(rows), payloads=payload_bytes is not None) if rows else []
        return sorted(events), position

    async def _at(self, rows: Sequence[int], *, payloads: bool) -> list[Archived]:
        def envelopes() -> list[Archived]:
            with decoding(self.segment, "events"):
                return self._envelopes.at(rows)

        events = await in_thread(self._work, envelopes)
        if not payloads:
            return events
        file = self._payloads
        await file.open()
        if self.segment.payload_bytes <= SEGMENT_BYTES:
            if self._bodies is None:
                self._bodies = await file.decode(range(len(file.starts) - 1), _as_one_chunk)
            with decoding(self.segment, "payloads"):
                return with_payloads(events, self._bodies, rows)
        found: list[Archived] = []
        for group, some in groupby(rows, file.group_of):
            own = [row - file.starts[group] for row in some]
            theirs = events[len(found) : len(found) + len(own)]
            use = partial(with_payloads, theirs, rows=own)
            found += await file.decode(range(group, group + 1), use)
        return found


def _envelopes_at(rows: Sequence[int], table: Any) -> list[Archived]:
    return Envelopes(table).at(rows)


def _as_it_is(table: Any) -> Any:
    return table


def _as_one_chunk(table: Any) -> Any:
    return table.combine_chunks()
