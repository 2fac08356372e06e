"""Reading some row groups of a segment's file where it lies: its footer, and then just those."""

import io
from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from eventstore.capacity.budget import Work
from eventstore.capacity.offload import in_thread
from eventstore.errors import BucketError, EventStoreError
from eventstore.log.archive import columns
from eventstore.log.archive.segment import Kind, Segment
from eventstore.log.bucket import Range
from eventstore.log.places import Place
from eventstore.model.damage import SHAPE_ERRORS

T = TypeVar("T")

_TAIL_BYTES = 64 * 1024
_ATTEMPTS = 10


@contextmanager
def decoding(segment: Segment, kind: Kind) -> Iterator[None]:
    try:
        yield
    except (EventStoreError, MemoryError):
        raise
    except (pa.ArrowException, OSError, OverflowError, *SHAPE_ERRORS) as error:
        raise segment.damaged(kind, f"cannot be read ({str(error).strip()[:200]})") from error


class SegmentFile:
    def __init__(self, place: Place, segment: Segment, kind: Kind, work: Work) -> None:
        self._place, self._segment, self._kind, self._work = place, segment, kind, work
        self._tail: Range | None = None
        self._footer: Any = None
        self.starts: list[int] = []
        """The first row of each row group, and then the number of rows. `open` sets it."""

    async def open(self) -> None:
        while self._tail is None:
            tail = await self._read(-_TAIL_BYTES)
            size = int.from_bytes(tail.data[-8:-4], "little") + 8
            if size > len(tail.data) and tail.start and tail.data.endswith(b"PAR1"):
                tail = await self._read(-2 * size)
            with decoding(self._segment, self._kind):
                footer = pq.read_metadata(pa.BufferReader(tail.data))
            groups = (footer.row_group(n).num_rows for n in range(footer.num_row_groups))
            self._tail, self._footer, self.starts = tail, footer, [0, *accumulate(groups)]
        if self.starts[-1] != self._segment.end_position - self._segment.first_position:
            raise self._segment.damaged(self._kind, "is another segment's")

    def tile_hashes(self) -> list[bytes]:
        with decoding(self._segment, self._kind):
            return columns.tile_hashes(self._footer)

    def group_of(self, row: int) -> int:
        return bisect(self.starts, row) - 1

    async def decode(self, groups: range, use: Callable[[Any], T]) -> T:
        """`use` is given their table, in a thread."""
        for _ in range(_ATTEMPTS):
            await self.open()
            tail, footer = self._tail, self._footer
            assert tail is not None
            with decoding(self._segment, self._kind):
                start, end = _extent(footer, groups)
            found = tail if start >= tail.start else await self._read(start, end)
            if found.version == tail.version:
                break
            # A redaction has just put another in its place.
            self._tail = None
        else:
            raise BucketError(f"The archive at {self._place.url} keeps changing. Try again.")

        def decode() -> T:
            with decoding(self._segment, self._kind):
                file = columns.reader(_Window(found), footer)
                return use(file.read_row_groups(groups, use_threads=False))

        return await in_thread(self._work, decode)

    async def _read(self, start: int, end: int | None = None) -> Range:
        try:
            found = await self._place.read(self._segment.file(self._kind), start, end)
        except BucketError as error:
            raise BucketError(
                f"This needs the archive, which cannot be read now. {error}"
            ) from error
        if found is None:
            raise self._segment.damaged(self._kind, "is missing")
        return found


def _extent(footer: Any, groups: range) -> tuple[int, int]:
    def start_of(chunk: Any) -> int:
        return int(chunk.dictionary_page_offset or chunk.data_page_offset)

    last = footer.row_group(groups[-1]).column(footer.num_columns - 1)
    first = footer.row_group(groups[0]).column(0)
    return start_of(first), start_of(last) + last.total_compressed_size


class _Window(io.BytesIO):
    """A range of a file, at its offsets in that file."""

    def __init__(self, piece: Range) -> None:
        super().__init__(piece.data)
        self._start = piece.start

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        within = max(offset - self._start, 0) if whence == io.SEEK_SET else offset
        return super().seek(within, whence) + self._start

    def tell(self) -> int:
        return super().tell() + self._start
