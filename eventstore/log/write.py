"""Writing A2A frames and snapshots, given as JSON."""

import asyncio
import hashlib
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from cachetools import LRUCache

from eventstore.errors import (
    InvalidInputError,
    StaleVersionError,
    TaskFinishedError,
)
from eventstore.log.endings import canceled_before
from eventstore.log.log import Log
from eventstore.log.read import read_task
from eventstore.log.wire import Outcome
from eventstore.model import drafts
from eventstore.model.document import Document, canonical, to_text
from eventstore.model.events import Draft, EventType, Idempotency, Origin
from eventstore.model.fold import Fold, state_of
from eventstore.model.lifecycle import TERMINAL, TaskState
from eventstore.model.limits import MAX_VERSION, check_id, check_range
from eventstore.model.offers import payload_for

CACHE_BYTES = 64 * 1024 * 1024


def cache_weight(size: int) -> int:
    """What a task of this size counts for. The largest must fit, or each chunk would load it."""
    return min(size + 2048, CACHE_BYTES // 2)


@dataclass(slots=True)
class _Known:
    """A task as of a version. That never goes out of date; it can only fall behind."""

    fold: Fold
    version: int = 0
    size: int = 0

    def ended(self, state: str, version: int) -> "_Known":
        """Without its content, which a late update does not need, and which may be redacted."""
        ids: Document = {
            key: self.fold.task[key] for key in ("id", "contextId") if key in self.fold.task
        }
        return _Known(Fold({**ids, "status": {"state": state}}), version)

    def advance(self, payloads: list[Document]) -> None:
        for payload in payloads:
            self.fold.apply(payload)
        self.version += len(payloads)
        self.size += len(to_text(payloads))


class Writer:
    """Checks a frame against its task, and appends it if the task is still as it was checked."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._tasks: LRUCache[tuple[str, str], _Known] = LRUCache(
            CACHE_BYTES, getsizeof=lambda known: cache_weight(known.size)
        )
        self._turns: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def append(
        self,
        origin: Origin,
        frame: Document,
        *,
        expected_version: int | None = None,
        idempotency: Idempotency | None = None,
        keep_unchanged: bool = False,
    ) -> Outcome:
        """`keep_unchanged` stores even a snapshot that changes nothing, so that its key is kept."""
        [(kind, body)] = frame.items()
        if expected_version is not None:
            check_range("expected version", expected_version, 0, MAX_VERSION)
        if kind == "message" and not body.get("taskId"):
            context_id = check_id(
                "contextId of a message without a task", body.get("contextId", "")
            )
            draft = Draft(origin, EventType.CONTEXT_MESSAGE, context_id, None, {"frame": frame})
            return await self._log.commit(
                replace(draft, links=drafts.links_of([body]), idempotency=idempotency)
            )

        key = origin.owner, check_id("task id", body.get("id" if kind == "task" else "taskId", ""))
        async with self._turns.setdefault(key, asyncio.Lock()):
            known = self._tasks.pop(key, None) or _Known(Fold())
            if kind == "task" and state_of(known.fold.task) in TERMINAL:
                known = _Known(Fold())
            try:
                if not known.version or (expected_version or 0) > known.version:
                    await self._catch_up(key, known)
                while True:
                    outcome = await self._try(
                        known, origin, frame, expected_version, idempotency, keep_unchanged
                    )
                    if outcome is not None:
                        return outcome
                    await self._catch_up(key, known)
            except TaskFinishedError as error:
                known = known.ended(error.state, error.version)
                if state_of(body) != TaskState.CANCELED:
                    raise
                return canceled_before(error)
            finally:
                if (state := state_of(known.fold.task)) in TERMINAL:
                    known = known.ended(state, known.version)
                if "id" in known.fold.task:
                    self._tasks[key] = known

    async def create(self, origin: Origin, frame: Document) -> Outcome:
        """Store a Task frame if the task is new, and leave the task as it is otherwise."""
        task, payload = frame["task"], {"frame": frame}
        ids = task["id"], task.get("contextId", "")
        draft = drafts.change(origin, *ids, payload, task.get("status", {}), 0)
        try:
            outcome = await self._log.commit(draft)
        except StaleVersionError as error:
            return Outcome("unchanged", error.actual, None)
        if outcome.state not in TERMINAL:
            known = _Known(Fold())
            known.advance([payload])
            self._tasks[origin.owner, task["id"]] = known
        return outcome

    async def _try(
        self,
        known: _Known,
        origin: Origin,
        frame: Document,
        expected_version: int | None,
        idempotency: Idempotency | None,
        keep_unchanged: bool,
    ) -> Outcome | None:
        """None if the task has moved on from what is known of it."""
        [(kind, body)] = frame.items()
        task_id = body["id" if kind == "task" else "taskId"]
        context_id = body.get("contextId") or known.fold.task.get("contextId", "")
        if context_id and kind != "message":
            frame = {kind: {**body, "contextId": context_id}}
        up_to_date = None if expected_version is None else expected_version == known.version
        must_match = expected_version is not None and state_of(body) != TaskState.CANCELED

        # Even a write that is bound to fail goes to Postgres, which looks at the key first, then
        # at finality, then at the version.
        problem = None
        try:
            payload, status = payload_for(known.fold, frame, up_to_date=up_to_date)
            if payload is None and keep_unchanged:
                payload = {"patch": []}
        except InvalidInputError as error:
            problem, payload, status = error, None, {}
        expected = known.version
        if must_match and not up_to_date and state_of(known.fold.task) not in TERMINAL:
            expected = 0 if known.version else MAX_VERSION
        draft = drafts.change(origin, task_id, context_id, payload, status, expected)
        try:
            outcome = await self._log.commit(replace(draft, idempotency=idempotency))
        except StaleVersionError as error:
            if must_match and expected_version != error.actual:
                raise StaleVersionError(task_id, expected_version or 0, error.actual) from None
            return None
        except TaskFinishedError as error:
            # An old snapshot changes nothing of an old task, and yet is a late write to record.
            if payload is None and error.version > known.version:
                return None
            raise
        if problem and outcome.verdict == "unchanged":
            raise problem
        if payload and outcome.verdict == "stored":
            known.advance([payload])
        return outcome

    async def _catch_up(self, key: tuple[str, str], known: _Known) -> None:
        recorded = await read_task(self._log.reads, *key, after=known.version)
        if recorded is not None and recorded.redacted:
            known.fold, known.version = Fold(recorded.task()), recorded.version
        elif recorded is not None:
            known.advance(recorded.payloads)


def idempotency_of(owner: str, key: str | None, request: object) -> Idempotency | None:
    """Keys are per owner. Both hashes are stored with the payload, and go when it goes."""
    if key is None:
        return None
    scoped = canonical([owner, check_id("idempotency key", key)])
    return Idempotency(
        hashlib.sha256(scoped.encode()).digest()[:16],
        hashlib.sha256((scoped + canonical(request)).encode()).digest()[:16],
    )
