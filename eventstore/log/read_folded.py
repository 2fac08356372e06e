"""Reading a whole task. A long one is folded onto its snapshot, where this process has one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from eventstore.capacity.offload import offload
from eventstore.log.read_tasks import TaskHead, parse_task
from eventstore.log.reader import Reader
from eventstore.log.sql import SQL
from eventstore.model.damage import reading_payloads
from eventstore.model.document import Document, from_text, to_bytes
from eventstore.model.fold import Fold
from eventstore.model.limits import check_name

T = TypeVar("T")

LONG_TASK = 32
"""The number of versions from which a snapshot is kept."""


@dataclass(frozen=True, eq=False)
class Form(Generic[T]):
    """A type that tasks are wanted in. A snapshot is bytes, so no reader can change it."""

    build: Callable[[Document], T]
    dump: Callable[[T], bytes | None]
    resume: Callable[[bytes, list[Document]], T | None]
    """From a snapshot and the later payloads. None has the task read from its start."""


def _resume_json(snapshot: bytes, payloads: list[Document]) -> Document:
    folded = Fold(from_text(snapshot))
    for payload in payloads:
        folded.apply(payload)
    return folded.task


JSON: Form[Document] = Form(lambda task: task, to_bytes, _resume_json)


class Folded(NamedTuple, Generic[T]):
    head: TaskHead
    task: T


class _Snapshot(NamedTuple):
    version: int
    event_hash: bytes
    data: bytes


async def read_folded(
    reader: Reader, owner: str, task_id: str, form: Form[T], *, version: int | None = None
) -> Folded[T] | None:
    key = form, check_name("owner", owner), check_name("task id", task_id)

    async def read(after: int) -> tuple[TaskHead | None, bytes | None, bytes | None]:
        wanted = {"owner": owner, "task_id": task_id, "after": after, "version": version}
        rows = await reader.db.rows(SQL["read_after"], {**wanted, "long": LONG_TASK}, prepare=True)
        for base_hash, head_hash, *row in rows:
            head = await parse_task(reader, owner, tuple(row), after, version=version)
            # The hash is of the row's version. If the task has moved, that may be an earlier one.
            return head, base_hash, head_hash if head.version == row[3] else None
        return None, None, None

    snapshot: _Snapshot | None
    async with reader.cache.entry(key) as snapshot:
        size = 0
        task, is_earlier = None, snapshot and version is not None and version < snapshot.version
        if snapshot and not is_earlier:
            head, base_hash, head_hash = await read(snapshot.version)
            if head and not head.redacted and base_hash == snapshot.event_hash:
                if reader.db.is_budgeted:
                    await reader.work.reserve(len(snapshot.data))
                size += len(snapshot.data) + head.size
                with reading_payloads(task_id):
                    task = await offload(
                        reader.work, partial(form.resume, snapshot.data, head.payloads), size
                    )
        if task is None:
            snapshot = None
            head, _, head_hash = await read(0)
        if head is None or head.redacted:
            reader.cache.drop(key)
        if head is None:
            return None
        if task is None:
            size, whole = head.size, head
            with reading_payloads(task_id):
                task = await offload(reader.work, lambda: form.build(whole.task()), size)
        if head_hash and not head.redacted and not is_earlier:
            is_same = snapshot and not head.payloads
            data = (
                snapshot.data
                if snapshot and is_same
                else await offload(reader.work, partial(form.dump, task), size)
            )
            if data is not None:
                reader.cache.put(key, _Snapshot(head.version, head_hash, data), len(data))
        return Folded(head, task)
