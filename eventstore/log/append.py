"""Appending A2A frames and snapshots, given as JSON, with optimistic concurrency.

A frame is drafted against the cached task, and Postgres stores it only if the task is still at that
version. If it has moved on, the cache catches up and the frame is drafted again.
"""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from typing import cast

from eventstore.capacity.budget import LARGE, Work
from eventstore.capacity.offload import offload, size_of
from eventstore.errors import StaleVersionError, TaskFinishedError
from eventstore.log.commit import Committer
from eventstore.log.reader import Reader
from eventstore.log.task_cache import CachedTask, TaskCache
from eventstore.model import drafts
from eventstore.model.append_request import AppendRequest, TaskKey, naming_frame
from eventstore.model.document import Document
from eventstore.model.events import Draft
from eventstore.model.fold import Fold
from eventstore.model.lifecycle import TERMINAL, TaskState
from eventstore.model.limits import MAX_BATCH_CONTEXTS, check_range
from eventstore.model.verdicts import Outcome, Verdict, raise_if_refused

Tasks = dict[TaskKey, CachedTask]


class Appender:
    def __init__(self, reader: Reader, committer: Committer) -> None:
        self._committer = committer
        self._cache = TaskCache(reader)

    async def append(self, request: AppendRequest) -> Outcome:
        """One frame. It shares its commit with whatever else is waiting."""
        try:
            [outcome] = await self._append([request], atomic=False)
        except TaskFinishedError as error:
            # Some SDKs load the task, add a chunk and save it whole. If the copy shows the cancel,
            # its writer has been told, and the chunk is on record as refused.
            if request.is_cancel and error.state == TaskState.CANCELED:
                return Outcome(Verdict.UNCHANGED, error.version, error.state)
            raise
        return outcome

    async def append_all(self, requests: list[AppendRequest]) -> list[Outcome]:
        """Several frames, in a transaction of their own: all are stored, or none."""
        return await self._append(requests, atomic=True)

    async def append_run(self, requests: list[AppendRequest], seen: int) -> list[Outcome]:
        """One task's frames in one commit. A Task among them must be the first, and new.

        It gives the outcomes of those up to the first that was not stored. Send the rest again one
        by one, with the same keys. `seen` is a version that the task is known to have reached.
        """
        key = cast(TaskKey, requests[0].task_key)
        is_new = "task" in requests[0].frame
        async with self._cache.lock(key):
            task = CachedTask(Fold()) if is_new else self._cache.take(key, needs_content=False)
            if not is_new and task.version < max(seen, 1):
                await self._cache.catch_up(key, task, needs_content=False)
            run: list[Draft] = []
            for request in requests:
                run.append(draft := replace(task.draft(request), follows=bool(run)))
                task.advance([draft.payload] if draft.payload and not draft.error else [])
            outcomes = await self._committer.commit_run(run)
            if all(outcome.verdict is Verdict.STORED for outcome in outcomes):
                self._cache.put(key, task)
            return list(takewhile(lambda one: one.is_stored, outcomes))

    async def create(self, request: AppendRequest) -> Outcome:
        """Store a Task frame if the task is new, and leave the task as it is otherwise."""
        origin, frame = request.origin, request.frame
        task, payload = frame["task"], {"frame": frame}
        ids = task["id"], task.get("contextId", "")
        draft = drafts.change(origin, *ids, payload, task.get("status", {}), expected_version=0)
        draft = replace(draft, idempotency=request.idempotency)
        outcome = await self._committer.commit(draft)
        if outcome.verdict in (Verdict.STALE, Verdict.UNCHANGED):
            return Outcome(Verdict.UNCHANGED, outcome.version, None)
        raise_if_refused(draft, outcome)
        cached = CachedTask(Fold())
        cached.advance([payload])
        self._cache.put((origin.owner, task["id"]), cached)
        return outcome

    async def _append(self, requests: list[AppendRequest], *, atomic: bool) -> list[Outcome]:
        keys = [request.task_key for request in requests]
        compared = {key for key, r in zip(keys, requests, strict=True) if r.needs_content}
        async with AsyncExitStack() as stack:
            tasks: Tasks = {}
            for key in sorted(set(filter(None, keys))):
                await stack.enter_async_context(self._cache.lock(key))
                tasks[key] = self._cache.take(key, needs_content=key in compared)
                stack.callback(lambda key: self._cache.put(key, tasks[key]), key)
            expected = requests[0].expected_version or 0
            behind = [key for key, task in tasks.items() if task.version < max(expected, 1)]
            size = size_of([r.frame for r in requests]) if compared or atomic else 0
            is_guess = bool(behind) and not atomic and size < LARGE and requests[0].may_create
            while True:
                for key in () if is_guess else behind:
                    await self._cache.catch_up(key, tasks[key], needs_content=key in compared)
                draft = partial(_Attempt, self._committer, tasks, requests, keys, atomic, is_guess)
                try:
                    attempt = await offload(Work(requests[0].origin.owner), draft, size)
                except asyncio.CancelledError:
                    # The thread goes on with these copies.
                    for key in tasks:
                        tasks[key] = CachedTask(Fold())
                    raise
                if outcomes := await attempt.commit():
                    return outcomes
                behind, is_guess = list(tasks), False


@dataclass(eq=False)
class _Attempt:
    """The requests, drafted against the cached tasks as they are now."""

    _committer: Committer
    _tasks: Tasks
    _requests: list[AppendRequest]
    _keys: list[TaskKey | None]
    _is_atomic: bool
    _is_guess: bool
    """A Task that is not in the cache is nearly always new, so it is sent without a read."""

    def __post_init__(self) -> None:
        self._versions = {key: task.version for key, task in self._tasks.items()}
        self._unapplied: dict[TaskKey, Document] = {}
        """Each task's last payload, which its cached copy has not taken in."""
        self._drafts: list[Draft] = []
        for index, (key, request) in enumerate(zip(self._keys, self._requests, strict=True)):
            with naming_frame(index if self._is_atomic else None):
                self._drafts.append(self._draft(key, request))

    def _draft(self, key: TaskKey | None, request: AppendRequest) -> Draft:
        if key is None:
            draft = drafts.context_message(request.origin, request.frame["message"])
            return replace(draft, idempotency=request.idempotency)
        task = self._tasks[key]
        if earlier := self._unapplied.pop(key, None):
            task.needs_reload = True
            task.advance([earlier])
        draft = task.draft(request)
        # An update to a task that does not exist will be refused, and cannot be folded.
        if draft.payload and not draft.error and (task.fold.task or "task" in request.frame):
            self._unapplied[key] = draft.payload
        return replace(draft, is_guess=True) if self._is_guess else draft

    async def commit(self) -> list[Outcome] | None:
        """None if a task's cached copy was not its latest version, and nothing was stored."""
        contexts = [draft.context_id for draft in self._drafts]
        check_range("number of contexts", len(set(contexts)), 1, MAX_BATCH_CONTEXTS)
        # Contexts are locked in one order, so that two batches cannot wait for each other.
        order = sorted(range(len(contexts)), key=contexts.__getitem__)
        sent = [self._drafts[index] for index in order]
        if self._is_atomic:
            answers = await self._committer.commit_all(sent)
        else:
            answers = [await self._committer.commit(*sent)]
        outcomes = [outcome for _, outcome in sorted(zip(order, answers, strict=True))]
        for index, outcome in enumerate(outcomes):
            if not outcome.is_accepted:
                earlier = [
                    n for n in order[: order.index(index)] if self._keys[n] == self._keys[index]
                ]
                stored_before = sum(outcomes[n].verdict is Verdict.STORED for n in earlier)
                with naming_frame(index if self._is_atomic else None):
                    await self._raise_unless_outdated(index, outcome, stored_before)
                return None
        self._update_cache(outcomes)
        return outcomes

    async def _raise_unless_outdated(
        self, index: int, outcome: Outcome, stored_before: int
    ) -> None:
        """`stored_before` counts the versions that the rolled-back batch had given that task."""
        key, request, draft = self._keys[index], self._requests[index], self._drafts[index]
        version = outcome.version - stored_before
        has_moved = key is not None and version != self._versions[key]
        # The log can have less than the cache: its owner was erased, or a failover lost commits.
        has_less = key is not None and version < self._versions[key]
        is_open_again = outcome.verdict is Verdict.INVALID and isinstance(
            draft.error, TaskFinishedError
        )
        if (
            key
            and (has_less or is_open_again)
            and outcome.verdict not in (Verdict.KEY_REUSED, Verdict.FINISHED, Verdict.LOST)
        ):
            self._tasks[key].needs_reload = True
            return
        if outcome.verdict is Verdict.STALE:
            if request.is_stale_at(outcome.version):
                expected = request.expected_version or 0
                raise StaleVersionError(draft.task_id or "", expected, outcome.version)
            if has_moved:
                return
        if key and outcome.verdict is Verdict.FINISHED:
            # A late write goes on record. A rollback or a missing payload has kept this one off.
            if has_moved and (self._is_atomic or draft.payload is None):
                self._tasks[key].needs_reload |= has_less
                return
            if not stored_before:
                self._tasks[key].end(outcome.state or "", outcome.version)
                if self._is_atomic:
                    await self._committer.commit(replace(draft, idempotency=None))
        raise_if_refused(draft, outcome)

    def _update_cache(self, outcomes: list[Outcome]) -> None:
        pairs = list(zip(self._keys, outcomes, strict=True))
        not_stored = {
            key: outcome for key, outcome in pairs if outcome.verdict is not Verdict.STORED
        }
        for key, task in self._tasks.items():
            if key not in not_stored:
                task.needs_reload = False
                task.advance([self._unapplied[key]])
            elif (outcome := not_stored[key]).state in TERMINAL:
                task.end(outcome.state, outcome.version)
