"""Storing a file's steps. Each has a key, so a file can be imported again, or after a crash."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import AbstractContextManager, aclosing
from dataclasses import replace
from itertools import islice, starmap
from typing import IO, BinaryIO, NamedTuple

from cachetools import LRUCache

from eventstore.capacity.background import all_of
from eventstore.errors import ConflictError, InvalidInputError, TaskFinishedError
from eventstore.importing.merge import caught_up, completed, is_behind, says_the_same
from eventstore.importing.pairing import Cancels
from eventstore.importing.plan import IMPORTER, PlannedTask, PlannedWrite
from eventstore.importing.read import read_plan
from eventstore.importing.report import Loss, Report
from eventstore.importing.scratch import Scratch, scratch_for
from eventstore.log.log import Log
from eventstore.log.read_events import read_events, used_idempotency_keys
from eventstore.log.read_tasks import TaskHead, is_same_agent, parse_task, read_task, task_rows
from eventstore.model.append_request import AppendRequest, idempotency_of
from eventstore.model.document import Document, same, to_text
from eventstore.model.drafts import Cause, context_message, requested_task
from eventstore.model.events import EventType, Idempotency, Origin
from eventstore.model.fold import Fold, state_of
from eventstore.model.lifecycle import TERMINAL, TaskState
from eventstore.model.times import parse_timestamp
from eventstore.model.verdicts import Verdict
from eventstore.projections.rebuild import Progress
from eventstore.store import EventStore, open_log

_WINDOW = 500
_WINDOW_CHARACTERS = 8 * 1024 * 1024
_POLLED_BYTES = 8 * 1024 * 1024


async def import_file(
    store: EventStore,
    file: BinaryIO,
    name: str,
    *,
    owner: str,
    skip_invalid: bool,
    phase: Callable[[str], AbstractContextManager[Progress]],
    subject: str | None = None,
) -> Report:
    with scratch_for(name) as scratch:
        with phase("Reading") as progress:
            report, plan = read_plan(file, Report(name, skip_invalid), scratch, progress)
        origin = Origin(owner, store.agent, IMPORTER, subject)
        importer = _Importer(await open_log(store), origin, report, scratch, plan.cancels)
        with phase("Importing") as progress:
            await importer.look_up(plan.tasks)
            if plan.is_mixed:
                await importer.find_stored(plan.steps)
            done = 0
            for window in _windows(plan.steps):
                await importer.store(window)
                progress(done := done + len(window), plan.count)
    return report


def _windows(spool: IO[str]) -> Iterator[list[PlannedWrite]]:
    window: list[PlannedWrite] = []
    size = 0
    for line in spool:
        window.append(PlannedWrite.parse(line))
        size += len(line)
        if len(window) == _WINDOW or size >= _WINDOW_CHARACTERS:
            yield window
            window, size = [], 0
    if window:
        yield window


class _Polled(NamedTuple):
    task: Document
    version: int
    weight: int


class _Importer:
    def __init__(
        self, log: Log, origin: Origin, report: Report, scratch: Scratch, cancels: Cancels
    ) -> None:
        self._log = log
        self._cancels = cancels
        self._origin = origin
        self._report = report
        self._contexts: MutableMapping[str, str] = scratch.table()
        """Of each task that is to be imported."""
        self._absent: MutableMapping[str, bool] = scratch.table()
        self._ended: MutableMapping[str | None, bool] = scratch.table()
        """Tasks of which an earlier import may have stored all but the nested frames."""
        self._ahead: MutableMapping[str, str] = scratch.table()
        """By thread: the key of its last step that is stored, until the import comes to that."""
        self._counted: MutableMapping[str, bool] = scratch.table()
        self._redacted: MutableMapping[str, bool] = scratch.table()
        self._polled: LRUCache[str, _Polled] = LRUCache(_POLLED_BYTES, lambda polled: polled.weight)

    async def look_up(self, tasks: Mapping[str, PlannedTask]) -> None:
        """Settle each task's context, and find what the database would refuse, before any write."""
        task_ids = iter(tasks)
        while batch := list(islice(task_ids, _WINDOW)):
            reader, owner = self._log.bulk, self._origin.owner
            rows = await task_rows(reader, owner, batch, after=None)
            heads = {row[0]: await parse_task(reader, owner, row, None) for row in rows}
            for task_id in batch:
                await self._place(task_id, tasks[task_id], heads.get(task_id))
            for head in heads.values():
                if head.state == TaskState.CANCELED and head.task_id in self._contexts:
                    await self._check_cause(head)
        self._report.tasks = len(self._contexts)

    async def _place(self, task_id: str, planned: PlannedTask, head: TaskHead | None) -> None:
        if head is None:
            self._absent[task_id] = True
            self._contexts[task_id] = planned.context_id or task_id
            if planned.context_id is None:
                self._report.assumed["A task without a context id is a context of its own"] += 1
        elif head.redacted or head.hidden:
            self._report.warn(Loss.REDACTED_TASK, planned.place)
        elif not await is_same_agent(
            self._log.bulk, self._origin.owner, task_id, head.agent, self._origin.agent
        ):
            self._report.reject(
                planned.place, f"task {task_id!r} is here as agent {head.agent!r}'s"
            )
        elif planned.context_id not in (None, head.context_id) and head.context_id != task_id:
            self._report.reject(
                planned.place, f"task {task_id!r} is here in context {head.context_id!r}"
            )
        else:
            self._contexts[task_id] = head.context_id
            if planned.is_mixed and head.state in TERMINAL:
                self._ended[task_id] = True

    async def _check_cause(self, head: TaskHead) -> None:
        metadata = self._cancels.metadata_for(head.task_id)
        if metadata and self._cancels.has_ending(head.task_id):
            owner, before = self._origin.owner, head.version - 1
            last = await read_task(self._log.bulk, owner, head.task_id, after=before)
            if last and not any(same(p.get("metadata"), metadata) for p in last.payloads):
                self._report.warn(Loss.LATE_CAUSE, self._cancels.place_of(head.task_id))

    async def find_stored(self, spool: IO[str]) -> None:
        """An earlier import may have had only the bare frames. None must follow its next."""
        for window in _windows(spool):
            stored = await self._stored_keys(window)
            self._ahead.update({step.thread: step.key for step in window if step.key in stored})
        spool.seek(0)

    async def _stored_keys(self, window: list[PlannedWrite]) -> set[str]:
        keys = {self._idempotency(step).key: step.key for step in window}
        task_ids = {step.task_id for step in window if step.task_id}
        used = await used_idempotency_keys(self._log.bulk, self._origin.owner, list(keys), task_ids)
        return {keys[key] for key in used}

    async def store(self, window: list[PlannedWrite]) -> None:
        stored = await self._stored_keys(window)
        by_context: dict[str, list[PlannedWrite]] = defaultdict(list)
        for step in window:
            if context_id := self._context_of(step):
                if context_id not in by_context and context_id not in self._counted:
                    self._counted[context_id] = True
                    self._report.count_context(context_id)
                if step.key in stored:
                    self._report.already_here += 1
                    if self._ahead.get(step.thread) == step.key:
                        del self._ahead[step.thread]
                elif step.is_nested and (step.task_id in self._ended or step.thread in self._ahead):
                    self._report.warn(Loss.MISSED, step.place)
                else:
                    by_context[context_id].append(step)

        async def in_order(context_id: str, steps: list[PlannedWrite]) -> None:
            for step in steps:
                try:
                    await self._store(step, context_id, self._idempotency(step))
                except TaskFinishedError:
                    self._report.warn(Loss.LATE, step.place)
                except (ConflictError, InvalidInputError) as error:
                    kind = ConflictError if isinstance(error, ConflictError) else InvalidInputError
                    raise kind(
                        f"{self._report.file}, {step.place}: {error} "
                        "Part of this file may be stored; importing it again doubles nothing."
                    ) from error

        # Every context finishes first, or the others would write on behind the error.
        await all_of(*starmap(in_order, by_context.items()))

    def _idempotency(self, step: PlannedWrite) -> Idempotency:
        chosen = idempotency_of(self._origin.owner, f"import {step.key}", None)
        assert chosen is not None
        return chosen

    def _context_of(self, step: PlannedWrite) -> str | None:
        """None for a task that is skipped."""
        if step.task_id is None:
            return str(step.frame["message"]["contextId"])
        return self._contexts.get(step.task_id)

    async def _store(self, step: PlannedWrite, context_id: str, key: Idempotency) -> None:
        [(kind, body)] = step.frame.items()
        origin = self._origin
        if timestamp := body.get("status", {}).get("timestamp"):
            origin = replace(origin, source_at=parse_timestamp(timestamp))
        if step.task_id is None:
            await self._store_message(context_id, step, key)
            return

        body = {**body, "contextId": context_id}
        is_new = self._absent.pop(step.task_id, False)
        if kind == "task":
            stored = {} if is_new else await self._stored(step.task_id)
            body = completed(body, stored, step.turns)
            if stored and not step.turns and is_behind(body, stored, step.timing):
                body = caught_up(body, stored)
                if says_the_same(body, stored):
                    self._report.skipped["older snapshot"] += 1
                    return
            if state_of(stored) in TERMINAL and says_the_same(body, stored):
                self._report.already_here += 1
                return
        elif is_new:
            self._report.assumed["A task whose opening frame is missing began as submitted"] += 1
            opening = requested_task(step.task_id, context_id, None, {"state": TaskState.SUBMITTED})
            await self._log.appender.create(AppendRequest(origin, {"task": opening}))
            self._report.events += 1
        cause = None
        if state_of(body) == TaskState.CANCELED:
            metadata = self._cancels.metadata_for(step.task_id)
            cause = replace(Cause.declared_in(metadata), metadata=metadata)
        await self._append(AppendRequest(origin, {kind: body}, idempotency=key, cause=cause))

    async def _stored(self, task_id: str) -> Document:
        """Reads only what is new since the last snapshot, or each poll would read all before it."""
        cached = self._polled.pop(task_id, _Polled({}, 0, 0))
        found = await read_task(self._log.bulk, self._origin.owner, task_id, after=cached.version)
        if found is None or found.redacted:
            return found.task() if found else {}
        folded = Fold(cached.task)
        for payload in found.payloads:
            folded.apply(payload)
        weight = min(len(to_text(folded.task)) + 2048, _POLLED_BYTES // 2)
        self._polled[task_id] = _Polled(folded.task, found.version, weight)
        return folded.task

    async def _store_message(self, context_id: str, step: PlannedWrite, key: Idempotency) -> None:
        # Redaction takes the keys too, so the redacted messages cannot be told from new ones.
        if context_id not in self._redacted:
            self._redacted[context_id] = await self._has_redacted_message(context_id)
        if self._redacted[context_id]:
            self._report.warn(Loss.REDACTED_MESSAGE, step.place)
            return
        draft = context_message(self._origin, step.frame["message"])
        await self._log.commit(replace(draft, idempotency=key))
        self._report.events += 1

    async def _has_redacted_message(self, context_id: str) -> bool:
        async with aclosing(read_events(self._log.bulk, self._origin.owner, context_id)) as events:
            async for event in events:
                if event.type == EventType.CONTEXT_MESSAGE and not (event.payload or event.damaged):
                    return True
        return False

    async def _append(self, request: AppendRequest) -> None:
        [(kind, body)] = request.frame.items()
        try:
            outcome = await self._log.appender.append(request)
        except InvalidInputError:
            if not body.get("append"):
                raise
            self._report.assumed["A chunk for an artifact that was never begun begins it"] += 1
            first = {name: value for name, value in body.items() if name != "append"}
            outcome = await self._log.appender.append(request._replace(frame={kind: first}))
        self._report.events += outcome.verdict is Verdict.STORED
        self._report.already_here += outcome.verdict is not Verdict.STORED
