"""What a writer remembers of its tasks, so that a write need not read the whole task first."""

import asyncio
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from cachetools import LRUCache

from eventstore.errors import (
    EventStoreError,
    InvalidInputError,
    StaleVersionError,
    TaskFinishedError,
)
from eventstore.log.read import Reader, read_task
from eventstore.model import drafts
from eventstore.model.append_request import AppendRequest, TaskKey
from eventstore.model.decide import payload_for
from eventstore.model.document import Document, to_text
from eventstore.model.events import Draft
from eventstore.model.fold import Fold, state_of
from eventstore.model.lifecycle import TERMINAL

CACHE_BYTES = 64 * 1024 * 1024


def cache_weight(size: int) -> int:
    """What a task of this size counts for. The largest must fit, or each chunk would load it."""
    return min(size + 2048, CACHE_BYTES // 2)


@dataclass(slots=True)
class CachedTask:
    """A task as of a version."""

    fold: Fold
    version: int = 0
    size: int = 0
    needs_reload: bool = False
    """Whether it may hold what the log does not, such as frames of a batch before its commit."""

    @property
    def has_ended(self) -> bool:
        return state_of(self.fold.task) in TERMINAL

    def end(self, state: str, version: int) -> None:
        """Drop its content, which a late update does not need, and which may be redacted."""
        ids = {key: value for key, value in self.fold.task.items() if key in ("id", "contextId")}
        self.fold, self.version, self.size = Fold({**ids, "status": {"state": state}}), version, 0

    def advance(self, payloads: list[Document]) -> None:
        for payload in payloads:
            self.fold.apply(payload)
        self.version += len(payloads)
        self.size += len(to_text(payloads))

    async def catch_up(self, reader: Reader, key: TaskKey) -> None:
        if self.needs_reload:
            self.fold, self.version, self.size, self.needs_reload = Fold(), 0, 0, False
        head = await read_task(reader, *key, after=self.version)
        self.needs_reload = True
        if head is not None and head.redacted:
            self.fold, self.version = Fold(head.task()), head.version
        elif head is not None:
            version = max(self.version, head.version)
            self.advance(head.payloads)
            self.version = version
        self.needs_reload = False

    def draft(self, request: AppendRequest) -> Draft:
        """A draft that Postgres stores only if the task is still at this version."""
        frame = request.frame
        [(kind, body)] = frame.items()
        task_id = body["id" if kind == "task" else "taskId"]
        context_id = body.get("contextId") or self.fold.task.get("contextId", "")
        if context_id and kind != "message":
            frame = {kind: {**body, "contextId": context_id}}
        error: EventStoreError | None = None
        try:
            up_to_date = request.has_seen(self.version)
            payload, status = payload_for(self.fold, frame, up_to_date=up_to_date)
        except InvalidInputError as invalid:
            error, payload, status = invalid, None, {}
        draft = drafts.change(request.origin, task_id, context_id, payload, status, self.version)
        if self.has_ended:
            error = TaskFinishedError(task_id, state_of(self.fold.task), self.version)
        elif request.is_stale_at(self.version):
            error = StaleVersionError(task_id, request.expected_version or 0, self.version)
        if error:
            return replace(draft, idempotency=request.idempotency, error=error)
        if request.idempotency:
            return replace(draft, idempotency=request.idempotency, keeps_key=True)
        return draft


class TaskCache:
    """A task is taken out while it is written, by whoever holds its lock."""

    def __init__(self) -> None:
        self._tasks: LRUCache[TaskKey, CachedTask] = LRUCache(
            CACHE_BYTES, getsizeof=lambda task: cache_weight(task.size)
        )
        self._locks: WeakValueDictionary[TaskKey, asyncio.Lock] = WeakValueDictionary()

    def lock(self, key: TaskKey) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())

    def take(self, key: TaskKey, *, needs_content: bool) -> CachedTask:
        """An ended task is cached without its content, which a snapshot is compared with."""
        task = self._tasks.pop(key, None)
        return CachedTask(Fold()) if task is None or (needs_content and task.has_ended) else task

    def put(self, key: TaskKey, task: CachedTask) -> None:
        if task.has_ended:
            task.end(state_of(task.fold.task), task.version)
        if "id" in task.fold.task and not task.needs_reload:
            self._tasks[key] = task
