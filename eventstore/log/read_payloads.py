"""Going through the payloads of many tasks, with only a few tasks' in memory at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from eventstore.capacity.budget import Work
from eventstore.capacity.offload import offload
from eventstore.log.sql import SQL
from eventstore.model.damage import SHAPE_ERRORS
from eventstore.model.document import Document, from_text
from eventstore.postgres.database import Database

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
    db: Database, refs: Sequence[TaskRef], use: Callable[[int, list[StoredPayload]], T]
) -> list[T | None]:
    """`use` gets each one's index, and the payloads that are left, without their large files.

    The result is None for one that is damaged.
    """
    sizes = await db.rows(SQL["payload_sizes"], _columns(refs)) if refs else []
    db = replace(db, is_budgeted=True, work=Work(outer=db.work))
    results: list[T | None] = []
    for batch in _batches([size for (size,) in sizes]):
        with db.work:
            rows = await db.rows(SQL["payloads_of"], _columns(refs[batch.start : batch.stop]))
            results += await offload(db.work, partial(_use_each, use, batch, rows))
            del rows
    return results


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
