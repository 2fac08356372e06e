"""Going through the payloads of many tasks, with only a few tasks' in memory at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from eventstore.capacity.background import all_of
from eventstore.capacity.budget import Work
from eventstore.capacity.offload import offload
from eventstore.errors import RecordDamagedError
from eventstore.log.archive.archive import Archive, MovedTask
from eventstore.log.sql import SQL
from eventstore.model.damage import SHAPE_ERRORS
from eventstore.model.document import Document, from_text

T = TypeVar("T")

_BATCH_BYTES = 512 * 1024


class TaskRef(NamedTuple):
    """A task's events or, with an empty task id, those of a context that have no task."""

    owner_digest: bytes
    context_id: str
    task_id: str
    first: int = 0
    last: int = 2**62
    """The sequence numbers that are wanted."""


class StoredPayload(NamedTuple):
    sequence: int
    version: int | None
    payload: Document


async def map_payloads(
    archive: Archive, refs: Sequence[TaskRef], use: Callable[[int, list[StoredPayload]], T]
) -> list[T | None]:
    """`use` gets each one's index, and the payloads that are left, without their large files.

    The result is None for one that is damaged.
    """
    sizes = await archive.db.rows(SQL["payload_sizes"], _columns(refs)) if refs else []
    db = replace(archive.db, is_budgeted=True, work=Work(outer=archive.db.work))
    results: list[T | None] = []
    for batch in _batches([size for _, size in sizes]):
        with db.work:
            some = refs[batch.start : batch.stop]
            rows = await db.rows(SQL["payloads_of"], _columns(some))
            rows = await _with_archived(archive.on(db), some, rows)
            results += await offload(db.work, partial(_use_each, use, batch, rows))
            del rows
    return results


async def _with_archived(
    archive: Archive, refs: Sequence[TaskRef], rows: list[tuple[Any, ...]]
) -> list[tuple[Any, ...]]:
    async def archived(index: int, task: MovedTask) -> list[tuple[Any, ...]]:
        ref = refs[index]
        span = task._replace(first=max(task.first, ref.first), last=min(task.last, ref.last))
        try:
            return [
                (index + 1, e.envelope.sequence, e.envelope.version, e.body if e.is_sound else "")
                async for e in archive.of_task(span)
                if e.body is not None
            ]
        except RecordDamagedError:
            # A pass over the log goes on, as it does past a damaged payload.
            if archive.is_bulk:
                return [(index + 1, task.first, None, "")]
            raise

    moved = await archive.moved([(ref.owner_digest, ref.task_id) for ref in refs])
    work = [partial(archived, index, task) for index, task in moved.items() if task.bytes]
    if not work:
        return rows
    found = (
        [await one() for one in work] if archive.is_bulk else await all_of(*(one() for one in work))
    )
    return sorted({row[:2]: row for row in chain(rows, *found)}.values(), key=lambda row: row[:2])


def _columns(refs: Sequence[TaskRef]) -> list[list[Any]]:
    return [list(column) for column in zip(*refs, strict=True)]


def _batches(sizes: list[int]) -> Iterator[range]:
    start = total = 0
    for index, size in enumerate(sizes):
        if total and total + size > _BATCH_BYTES:
            yield range(start, index)
            start, total = index, 0
        total += size
    if sizes:
        yield range(start, len(sizes))


def _use_each(
    use: Callable[[int, list[StoredPayload]], T], batch: range, rows: list[tuple[Any, ...]]
) -> list[T | None]:
    by_task: list[list[tuple[Any, ...]]] = [[] for _ in batch]
    for row in rows:
        by_task[row[0] - 1].append(row)
    results: list[T | None] = []
    for index, own in zip(batch, by_task, strict=True):
        try:
            stored = [StoredPayload(at, version, from_text(body)) for _, at, version, body in own]
            results.append(use(index, stored))
        except SHAPE_ERRORS:
            results.append(None)
    return results
