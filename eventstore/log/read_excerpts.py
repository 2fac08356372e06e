"""Reading parts of tasks, a page of payloads at a time. Only the files in those parts are read."""

from collections import deque
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from eventstore.capacity.budget import LARGE
from eventstore.capacity.offload import in_thread, offload
from eventstore.errors import RecordDamagedError
from eventstore.log.read_folded import LONG_TASK
from eventstore.log.read_tasks import TaskHead, parse_task, read_task
from eventstore.log.reader import Reader
from eventstore.log.sql import SQL
from eventstore.model.attachments import placeholders_in, spell
from eventstore.model.damage import reading_payloads
from eventstore.model.document import Document, from_text, to_bytes
from eventstore.model.excerpts import Excerpt
from eventstore.model.limits import check_name
from eventstore.model.patch import apply_patch

_PAGE_BYTES = 1024 * 1024


class Excerpted(NamedTuple):
    head: TaskHead
    task: Document | RecordDamagedError


@dataclass
class _Folding:
    """An excerpt as of a version. It is kept, as bytes, if it is of a long or much larger task."""

    task_id: str
    task: Document | bytes
    version: int = 0
    event_hash: bytes | None = None
    has_files: bool = False
    size: int = 0
    """That of the payloads which this read has gone through."""


async def read_excerpts(
    reader: Reader,
    owner: str,
    task_ids: Sequence[str],
    excerpt: Excerpt,
    is_wanted: Callable[[TaskHead], bool],
) -> AsyncGenerator[Excerpted, None]:
    """In the order of the ids, for a budgeted reader. A task that is not there is left out."""
    reading = _Reading(reader, check_name("owner", owner), excerpt)
    pending = deque([await reading.begin(check_name("task id", one)) for one in task_ids])
    while pending:
        rows = deque(await reading.next_pages(pending))
        while rows:
            row, folding = rows.popleft(), pending.popleft()
            head = (
                None if row[4] is None else await parse_task(reader, owner, (*row[4:-1], ""), None)
            )
            if head is None or head.redacted:
                reader.cache.drop(reading.key(folding.task_id))
            if head is None or not is_wanted(head):
                continue
            task = head.task() if head.redacted else None
            with suppress(RecordDamagedError):
                if task is None and await reading.advance(folding, row):
                    if folding.version < head.version:
                        # Its page has filled the answer, so this is the last row.
                        pending.appendleft(folding)
                        break
                    task = await reading.finish(folding)
            if found := Excerpted(head, task) if task else await reading.from_whole(head):
                yield found


class _Reading(NamedTuple):
    reader: Reader
    owner: str
    excerpt: Excerpt

    def key(self, task_id: str) -> tuple[Excerpt, str, str]:
        return self.excerpt, self.owner, task_id

    async def begin(self, task_id: str) -> _Folding:
        async with self.reader.cache.entry(self.key(task_id)) as kept:
            return _Folding(task_id, *kept or [{}])

    async def next_pages(self, tasks: Sequence[_Folding]) -> list[tuple[Any, ...]]:
        ids, afters = [one.task_id for one in tasks], [one.version for one in tasks]
        wanted = self.owner, ids, afters, self.excerpt.artifacts, _PAGE_BYTES
        return await self.reader.db.rows(SQL["read_task_pages"], wanted, prepare=True)

    async def advance(self, folding: _Folding, row: tuple[Any, ...]) -> bool:
        """False if the page does not follow from what has been folded."""
        through, after_hash, through_hash, size, *rest = row
        if through is None or after_hash != folding.event_hash:
            return False
        reader, so_far = self.reader._replace(placeholders=True), folding.task
        page = await parse_task(reader, self.owner, tuple(rest), None)
        if isinstance(so_far, bytes):
            await reader.work.reserve(len(so_far))

        def fold() -> Document:
            task = from_text(so_far) if isinstance(so_far, bytes) else so_far
            return self.excerpt.fold(task, page.payloads)

        with reading_payloads(folding.task_id):
            folding.task = await offload(reader.work, fold)
        has_moved = through > folding.version or through == page.version
        folding.version, folding.event_hash = through, through_hash
        folding.has_files |= page.has_files
        folding.size += size
        return has_moved and not page.redacted

    async def finish(self, folding: _Folding) -> Document | None:
        """None if a patch has brought back a message that was not kept."""
        assert isinstance(folding.task, dict)
        work, task = self.reader.work, self.excerpt.of(folding.task)
        if None in task.get("history", ()):
            return None
        is_long = folding.version >= LONG_TASK
        if folding.size >= (1 if is_long else LARGE):
            data = await offload(work, partial(to_bytes, folding.task))
            if is_long or len(data) < folding.size / 2:
                kept = data, folding.version, folding.event_hash, folding.has_files
                self.reader.cache.put(self.key(folding.task_id), kept, len(data))
        if folding.has_files:
            steps = []
            for path, file in await offload(work, partial(placeholders_in, task)):
                content = await self.reader.files.read(self.owner, file.entry)
                text = await in_thread(work, partial(spell, file.entry, content))
                steps.append({"path": path, "set": text})
            task = apply_patch(task, steps)
        return task

    async def from_whole(self, head: TaskHead) -> Excerpted | None:
        """When anything is amiss, the usual read tells damage from a redaction or a restore."""
        self.reader.cache.drop(self.key(head.task_id))
        try:
            if (whole := await read_task(self.reader, self.owner, head.task_id)) is None:
                return None
            return Excerpted(whole, self.excerpt.of(await offload(self.reader.work, whole.task)))
        except RecordDamagedError as error:
            return Excerpted(head, error)
