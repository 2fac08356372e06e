"""What a writer remembers of its tasks, so that a write need not read the whole task first."""

import asyncio
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakValueDictionary

from cachetools import LRUCache

from eventstore.capacity.budget import LARGE, Work
from eventstore.capacity.fair_semaphore import FairSemaphore
from eventstore.capacity.offload import offload
from eventstore.errors import (
    EventStoreError,
    InvalidInputError,
    StaleVersionError,
    TaskFinishedError,
)
from eventstore.log.read_tasks import TaskHead, parse_task, task_rows
from eventstore.log.reader import Reader
from eventstore.model import drafts
from eventstore.model.append_request import AppendRequest, TaskKey
from eventstore.model.damage import reading_payloads
from eventstore.model.decide import payload_for
from eventstore.model.document import Document
from eventstore.model.events import Draft
from eventstore.model.fold import Fold, state_of
from eventstore.model.footprint import footprint, retained
from eventstore.model.lifecycle import TERMINAL
from eventstore.model.merging import is_patched, merged_payload
from eventstore.model.snapshots import patched_to
from eventstore.model.usage import reports_in

CACHE_BYTES = 64 * 1024 * 1024
ENTRY_BYTES = 2048
LARGEST_ENTRY = CACHE_BYTES // 2
# Less than the largest, so that a task at the limit is not measured again after each write.
_LARGEST_MEASURED = LARGEST_ENTRY * 3 // 4


@dataclass(slots=True)
class CachedTask:
    """A task as of a version."""

    fold: Fold
    version: int = 0
    size: int = 0
    """The most memory that it takes."""
    needs_reload: bool = False
    """Whether it may hold what the log does not, such as frames of a batch before its commit."""
    is_outline: bool = False
    """Whether content is left out. That is enough for updates, and not for snapshots."""

    @property
    def has_ended(self) -> bool:
        return state_of(self.fold.task) in TERMINAL

    def end(self, state: str, version: int) -> None:
        """Drop its content, which a late update does not need, and which may be redacted."""
        self.fold, self.version = Fold({**self._ids, "status": {"state": state}}), version
        self.size, self.is_outline = 0, True

    def advance(self, payloads: list[Document]) -> None:
        for payload in payloads:
            self.fold.apply(payload)
            self.size += footprint(retained(payload), LARGEST_ENTRY - self.size)
        self.version += len(payloads)

    def shrink(self) -> None:
        """If it is too large for the cache, keep only what the next update is checked against."""
        if self.size < LARGEST_ENTRY:
            return
        task = self.fold.task
        # What has been replaced since was still counted.
        self.size = footprint(task, _LARGEST_MEASURED)
        if self.size >= _LARGEST_MEASURED:
            status = {key: v for key, v in task["status"].items() if key in ("state", "timestamp")}
            named = [{"artifactId": a.get("artifactId", "")} for a in task.get("artifacts", ())]
            status |= {"message": {}} if "message" in task["status"] else {}
            # Merged statuses say where in the history their messages go.
            history: list[Document] = [{}] * len(task.get("history", ()))
            self.fold = Fold(
                {**self._ids, "status": status, "artifacts": named, "history": history}
            )
            self.size, self.is_outline = footprint(self.fold.task, CACHE_BYTES), True

    async def take_in(self, work: Work, head: TaskHead, *, lacks_files: bool) -> None:
        """The payloads after its version."""
        self.needs_reload = True
        if head.redacted:
            self.fold, self.version = Fold(head.task()), head.version
        else:
            version = max(self.version, head.version)
            with reading_payloads(head.task_id):
                await offload(work, partial(self.advance, head.payloads), head.size)
            self.version = version
            self.is_outline |= lacks_files and head.has_files
        self.needs_reload = False

    @property
    def _ids(self) -> Document:
        return {key: value for key, value in self.fold.task.items() if key in ("id", "contextId")}

    def draft(self, request: AppendRequest) -> Draft:
        """A draft that Postgres stores only if the task is still at this version."""
        frame = request.frame
        [(kind, body)] = frame.items()
        task_id = body["id" if kind == "task" else "taskId"]
        context_id = body.get("contextId") or self.fold.task.get("contextId", "")
        if not context_id and kind == "task" and not self.version:
            # Tasks without one would all share the empty context.
            context_id = task_id
        if context_id and kind != "message":
            frame = {kind: {**body, "contextId": context_id}}
        error: EventStoreError | None = None
        try:
            up_to_date = request.has_seen(self.version)
            payload, status = payload_for(self.fold, frame, up_to_date=up_to_date)
            if request.then is not None and payload and not self.has_ended:
                payload = patched_to(self.fold.task, payload, request.then)
            if request.merged:
                payload = merged_payload(self.fold.task, [frame, *request.merged])
                status = request.merged[-1][kind].get("status", status)
        except InvalidInputError as invalid:
            error, payload, status = invalid, None, {}
        reports = self._usage_reports(request) if payload else None
        ids = task_id, context_id
        draft = drafts.change(request.origin, *ids, payload, status, self.version, reports)
        if self.has_ended:
            error = TaskFinishedError(task_id, state_of(self.fold.task), self.version)
        elif request.is_stale_at(self.version):
            error = StaleVersionError(task_id, request.expected_version or 0, self.version)
        if error:
            return replace(draft, idempotency=request.idempotency, error=error)
        if request.cause:
            draft = drafts.with_cause(draft, request.cause)
        if request.idempotency:
            return replace(draft, idempotency=request.idempotency, keeps_key=True)
        return draft

    def _usage_reports(self, request: AppendRequest) -> list[Document]:
        frames = [request.frame, *request.merged]
        if request.then is not None:
            frames.append({"task": request.then})
        # A whole task has again what it had.
        return reports_in(frames, self.fold.task if "task" in frames[-1] else None)


class TaskCache:
    """A task is taken out while it is written, by whoever holds its lock."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        # Not the memory budget: a request that holds some of that may wait for this task's lock.
        self._large_loads = FairSemaphore(2, 1)
        self._tasks: LRUCache[TaskKey, CachedTask] = LRUCache(
            CACHE_BYTES, getsizeof=lambda task: task.size + ENTRY_BYTES
        )
        self._locks: WeakValueDictionary[TaskKey, asyncio.Lock] = WeakValueDictionary()

    def lock(self, key: TaskKey) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())

    def take(self, key: TaskKey, *, needs_content: bool) -> CachedTask:
        task = self._tasks.pop(key, None)
        return CachedTask(Fold()) if task is None or (needs_content and task.is_outline) else task

    async def catch_up(self, key: TaskKey, task: CachedTask, *, needs_content: bool) -> None:
        """Large tasks are loaded in turn, since a small write is enough to ask for one."""
        if task.needs_reload or (task.is_outline and needs_content):
            task.fold, task.version, task.size, task.is_outline = Fold(), 0, 0, False
        task.needs_reload = False
        owner, task_id = key
        lacks_files = not (needs_content or self._reader.placeholders)
        reader = self._reader.doing(Work(owner))
        reader = reader._replace(placeholders=True) if lacks_files else reader
        read = partial(task_rows, reader, owner, [task_id], after=task.version)
        rows = await read()
        is_large = bool(rows) and len(rows[0][-1] or "") >= LARGE
        must_wait = is_large and not self._large_loads.try_acquire(owner)
        if must_wait:
            del rows
            await self._large_loads.acquire(owner)
        try:
            for row in await read() if must_wait else rows:
                head = await parse_task(reader, owner, row, task.version)
                task.needs_reload = task.is_outline and any(map(is_patched, head.payloads))
                if not task.needs_reload:
                    await task.take_in(reader.work, head, lacks_files=lacks_files)
            if not needs_content:
                task.shrink()
        finally:
            if is_large:
                self._large_loads.release(owner)
        if task.needs_reload:
            await self.catch_up(key, task, needs_content=needs_content)

    def put(self, key: TaskKey, task: CachedTask) -> None:
        if task.needs_reload or "id" not in task.fold.task:
            return
        if task.has_ended:
            task.end(state_of(task.fold.task), task.version)
        task.shrink()
        if task.size < LARGEST_ENTRY:
            self._tasks[key] = task
