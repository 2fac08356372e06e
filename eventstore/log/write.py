"""Writing A2A frames and snapshots, given as JSON."""

import hashlib

from eventstore.commands.cancel import canceled_before
from eventstore.errors import StaleVersionError, TaskFinishedError
from eventstore.log.append_codec import Outcome
from eventstore.log.log import Log
from eventstore.log.task_cache import AppendRequest, CachedTask, TaskCache
from eventstore.model import drafts
from eventstore.model.document import Document, canonical
from eventstore.model.events import Idempotency, Origin
from eventstore.model.fold import Fold
from eventstore.model.limits import MAX_VERSION, check_id, check_range


class Writer:
    """Checks a frame against its task, and appends it if the task is still as it was checked."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self.tasks = TaskCache()

    async def append(
        self,
        origin: Origin,
        frame: Document,
        *,
        expected_version: int | None = None,
        idempotency: Idempotency | None = None,
    ) -> Outcome:
        if expected_version is not None:
            check_range("expected version", expected_version, 0, MAX_VERSION)
        wish = AppendRequest(origin, frame, expected_version, idempotency)
        if (key := wish.key) is None:
            return await self.log.commit(wish.loose_draft())
        async with self.tasks.turn(key):
            known = self.tasks.take(key, whole="task" in frame)
            try:
                if not known.version or (expected_version or 0) > known.version:
                    await known.catch_up(self.log.reader, key)
                while (outcome := await self._try(known, wish)) is None:
                    await known.catch_up(self.log.reader, key)
                return outcome
            except TaskFinishedError as error:
                known.end(error.state, error.version)
                if not wish.is_cancel:
                    raise
                return canceled_before(error)
            finally:
                self.tasks.keep(key, known)

    async def create(self, origin: Origin, frame: Document) -> Outcome:
        """Store a Task frame if the task is new, and leave the task as it is otherwise."""
        task, payload = frame["task"], {"frame": frame}
        ids = task["id"], task.get("contextId", "")
        draft = drafts.change(origin, *ids, payload, task.get("status", {}), 0)
        try:
            outcome = await self.log.commit(draft)
        except StaleVersionError as error:
            return Outcome("unchanged", error.actual, None)
        known = CachedTask(Fold())
        known.advance([payload])
        self.tasks.keep((origin.owner, task["id"]), known)
        return outcome

    async def _try(self, known: CachedTask, wish: AppendRequest) -> Outcome | None:
        """None if the task has moved on from what is known of it."""
        draft, problem = known.draft(wish)
        try:
            outcome = await self.log.commit(draft)
        except StaleVersionError as error:
            if wish.is_stale_at(error.actual):
                expected = wish.expected_version or 0
                raise StaleVersionError(error.task_id, expected, error.actual) from None
            return None
        except TaskFinishedError as error:
            # An old snapshot changes nothing of an old task, and yet is a late write to record.
            if draft.payload is None and error.version > known.version:
                return None
            raise
        if problem and outcome.verdict == "unchanged":
            raise problem
        if draft.payload and outcome.verdict == "stored":
            known.advance([draft.payload])
        return outcome


def idempotency_of(owner: str, key: str | None, request: object) -> Idempotency | None:
    """Keys are per owner. Both hashes are stored with the payload, and go when it goes."""
    if key is None:
        return None
    scoped = canonical([owner, check_id("idempotency key", key)])
    return Idempotency(
        hashlib.sha256(scoped.encode()).digest()[:16],
        hashlib.sha256((scoped + canonical(request)).encode()).digest()[:16],
    )
