"""What a writer remembers of its tasks, so that a write need not read the whole task first."""

import asyncio
from dataclasses import dataclass, replace
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache

from eventstore.errors import InvalidInputError
from eventstore.log.read import Reader, read_task
from eventstore.model import drafts
from eventstore.model.decide import payload_for
from eventstore.model.document import Document, to_text
from eventstore.model.events import Draft, Idempotency, Origin
from eventstore.model.fold import Fold, state_of
from eventstore.model.lifecycle import TERMINAL, TaskState
from eventstore.model.limits import MAX_VERSION, check_id

CACHE_BYTES = 64 * 1024 * 1024

Key = tuple[str, str]
"""An owner and a task id."""


def cache_weight(size: int) -> int:
    """What a task of this size counts for. The largest must fit, or each chunk would load it."""
    return min(size + 2048, CACHE_BYTES // 2)


class AppendRequest(NamedTuple):
    """A frame, and the terms on which it is to be stored."""

    origin: Origin
    frame: Document
    expected_version: int | None = None
    idempotency: Idempotency | None = None

    @property
    def key(self) -> Key | None:
        """None for a message without a task."""
        [(kind, body)] = self.frame.items()
        if kind == "message" and not body.get("taskId"):
            return None
        task_id = body.get("id" if kind == "task" else "taskId", "")
        return self.origin.owner, check_id("task id", task_id)

    @property
    def is_cancel(self) -> bool:
        return state_of(*self.frame.values()) == TaskState.CANCELED

    def is_stale_at(self, version: int) -> bool:
        return self.expected_version not in (None, version) and not self.is_cancel

    def loose_draft(self) -> Draft:
        draft = drafts.context_message(self.origin, self.frame["message"])
        return replace(draft, idempotency=self.idempotency)


@dataclass(slots=True)
class CachedTask:
    """A task as of a version. That never goes out of date; it can only fall behind."""

    fold: Fold
    version: int = 0
    size: int = 0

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

    async def catch_up(self, reader: Reader, key: Key) -> None:
        recorded = await read_task(reader, *key, after=self.version)
        if recorded is not None and recorded.redacted:
            self.fold, self.version = Fold(recorded.task()), recorded.version
        elif recorded is not None:
            version = max(self.version, recorded.version)
            self.advance(recorded.payloads)
            self.version = version

    def draft(self, wish: AppendRequest) -> tuple[Draft, InvalidInputError | None]:
        """A draft that holds only if the task is still at this version, and what is wrong with it.

        Even a write that is bound to fail goes to Postgres, which looks at the key first, then at
        finality, then at the version.
        """
        frame, expected = wish.frame, wish.expected_version
        [(kind, body)] = frame.items()
        task_id = body["id" if kind == "task" else "taskId"]
        context_id = body.get("contextId") or self.fold.task.get("contextId", "")
        if context_id and kind != "message":
            frame = {kind: {**body, "contextId": context_id}}
        problem = None
        try:
            up_to_date = None if expected is None else expected == self.version
            payload, status = payload_for(self.fold, frame, up_to_date=up_to_date)
        except InvalidInputError as error:
            problem, payload, status = error, None, {}
        based_on = self.version
        if wish.is_stale_at(self.version) and not self.has_ended:
            based_on = 0 if self.version else MAX_VERSION
        draft = drafts.change(wish.origin, task_id, context_id, payload, status, based_on)
        keeps_key = wish.idempotency is not None and problem is None
        return replace(draft, idempotency=wish.idempotency, keeps_key=keeps_key), problem


class TaskCache:
    """A task is taken out while it is written, by whoever has its turn."""

    def __init__(self) -> None:
        self._tasks: LRUCache[Key, CachedTask] = LRUCache(
            CACHE_BYTES, getsizeof=lambda known: cache_weight(known.size)
        )
        self._turns: WeakValueDictionary[Key, asyncio.Lock] = WeakValueDictionary()

    def turn(self, key: Key) -> asyncio.Lock:
        return self._turns.setdefault(key, asyncio.Lock())

    def take(self, key: Key, *, whole: bool) -> CachedTask:
        """`whole` is for a snapshot, which has to be compared with an ended task's content."""
        known = self._tasks.pop(key, None)
        return CachedTask(Fold()) if known is None or (whole and known.has_ended) else known

    def keep(self, key: Key, known: CachedTask) -> None:
        if known.has_ended:
            known.end(state_of(known.fold.task), known.version)
        if "id" in known.fold.task:
            self._tasks[key] = known
