"""Storing a file's steps. Each has a key, so a file can be imported again, or after a crash."""

import asyncio
import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import aclosing
from dataclasses import replace
from itertools import islice
from typing import IO, BinaryIO, NamedTuple

from cachetools import LRUCache

from eventstore.errors import ConflictError, InvalidInputError, TaskFinishedError
from eventstore.importing.merge import completed
from eventstore.importing.normalize import Normalizer, unpaged
from eventstore.importing.plan import IMPORTER, Planner, Step, Thread
from eventstore.importing.report import Report
from eventstore.importing.scan import scan
from eventstore.log.read import Recorded, known_keys, read_events, read_task, read_tasks
from eventstore.log.write import idempotency_of
from eventstore.model.document import Document, same, to_text
from eventstore.model.drafts import links_of, requested_task
from eventstore.model.events import Draft, EventType, Idempotency, Origin
from eventstore.model.fold import Fold, state_of
from eventstore.model.lifecycle import TERMINAL, TaskState
from eventstore.model.times import parse_timestamp
from eventstore.opened import Opened
from eventstore.projections.rebuild import Progress
from eventstore.store import EventStore, opened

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
    progress: Progress,
) -> Report:
    with tempfile.TemporaryFile("w+") as spool:
        report, threads = _plan(file, Report(name, skip_invalid), spool, is_rest_03=False)
        spool.seek(0)
        total = sum(1 for _ in spool)
        if not total:
            others = ", ".join(f"{what} ({n:,})" for what, n in report.skipped.items())
            raise InvalidInputError(
                f"{name}, line 1: nothing in it is an A2A task, update or message that can be "
                "imported. It takes SSE captures, JSON, JSON Lines and logs."
                + (f" It has only: {others}." if others else "")
            )
        storing = _Storing(await opened(store), Origin(owner, store.agent, IMPORTER), report)
        await storing.look_up(threads)
        done = 0
        for window in _windows(spool):
            await storing.store(window)
            progress(done := done + len(window), total)
    return report


def _plan(
    file: BinaryIO, report: Report, spool: IO[str], *, is_rest_03: bool
) -> tuple[Report, dict[str, Thread]]:
    normalizer = Normalizer(report, is_rest_03=is_rest_03)
    planner = Planner(report, lambda step: print(json.dumps(step), file=spool))
    values = ((line, value) for line, found in scan(file, report) for value in unpaged(found))
    for line, value in values:
        try:
            for item in normalizer.items(value):
                planner.add(line, item)
        except InvalidInputError as error:
            report.reject(line, error)
        except RecursionError:
            report.reject(line, "the JSON is nested too deeply")
    planner.finish()
    if normalizer.is_rest_03 and normalizer.left_data_wrapped:
        # The file gave its version away only after some data had gone by.
        for rewound in (file, spool):
            rewound.seek(0)
        spool.truncate()
        return _plan(file, Report(report.file, report.skip_invalid), spool, is_rest_03=True)
    return report, planner.threads


def _windows(spool: IO[str]) -> Iterator[list[Step]]:
    spool.seek(0)
    window: list[Step] = []
    size = 0
    for line in spool:
        window.append(Step(*json.loads(line)))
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


class _Storing:
    def __init__(self, inside: Opened, origin: Origin, report: Report) -> None:
        self._log, self._writer = inside.log, inside.writer
        self._origin = origin
        self._report = report
        self._contexts: dict[str, str] = {}
        """Of each task that is to be imported."""
        self._absent: set[str] = set()
        self._redacted: dict[str, bool] = {}
        self._polled: LRUCache[str, _Polled] = LRUCache(_POLLED_BYTES, lambda known: known.weight)

    async def look_up(self, threads: dict[str, Thread]) -> None:
        """Settle each task's context, and find what the database would refuse, before any write."""
        task_ids = iter(threads)
        while batch := list(islice(task_ids, _WINDOW)):
            found = await read_tasks(self._log.reads, self._origin.owner, batch, after=None)
            heads = {head.task_id: head for head in found}
            for task_id in batch:
                self._place(task_id, threads[task_id], heads.get(task_id))
        self._report.tasks = len(self._contexts)

    def _place(self, task_id: str, thread: Thread, head: Recorded | None) -> None:
        if head is None:
            self._absent.add(task_id)
            self._contexts[task_id] = thread.context_id or task_id
            if thread.context_id is None:
                self._report.assumed["A task without a context id is a context of its own"] += 1
        elif head.redacted or head.hidden:
            self._report.skipped["redacted or hidden task"] += 1
        elif head.agent != self._origin.agent:
            self._report.reject(thread.line, f"task {task_id!r} is here as agent {head.agent!r}'s")
        elif thread.context_id not in (None, head.context_id) and head.context_id != task_id:
            self._report.reject(
                thread.line, f"task {task_id!r} is here in context {head.context_id!r}"
            )
        else:
            self._contexts[task_id] = head.context_id

    async def store(self, window: list[Step]) -> None:
        keys = {step.key: self._idempotency(step) for step in window}
        known = await known_keys(self._log.reads, [chosen.key for chosen in keys.values()])
        by_context: dict[str, list[Step]] = defaultdict(list)
        for step in window:
            if step.task_id is None or step.task_id in self._contexts:
                context_id = self._context_of(step)
                self._report.contexts[context_id] = None
                if keys[step.key].key in known:
                    self._report.already_here += 1
                else:
                    by_context[context_id].append(step)

        async def in_order(steps: list[Step]) -> None:
            for step in steps:
                try:
                    await self._store(step, keys[step.key])
                except TaskFinishedError:
                    self._report.refused += 1
                except ConflictError as error:
                    raise ConflictError(
                        f"{self._report.file}, line {step.line}: {error}"
                    ) from error

        await asyncio.gather(*map(in_order, by_context.values()))

    def _idempotency(self, step: Step) -> Idempotency:
        chosen = idempotency_of(self._origin.owner, f"import {step.key}", None)
        assert chosen is not None
        return chosen

    def _context_of(self, step: Step) -> str:
        return self._contexts[step.task_id] if step.task_id else step.frame["message"]["contextId"]

    async def _store(self, step: Step, key: Idempotency) -> None:
        [(kind, body)] = step.frame.items()
        context_id, origin = self._context_of(step), self._origin
        if timestamp := body.get("status", {}).get("timestamp"):
            origin = replace(origin, source_at=parse_timestamp(timestamp))
        if step.task_id is None:
            await self._store_message(context_id, step.frame, key)
            return

        body = {**body, "contextId": context_id}
        is_new = step.task_id in self._absent
        self._absent.discard(step.task_id)
        if kind == "task":
            stored = {} if is_new else await self._stored(step.task_id)
            body = completed(body, stored, step.turns)
            if state_of(stored) in TERMINAL and same(body, stored):
                self._report.already_here += 1
                return
        elif is_new:
            self._report.assumed["A task whose opening frame is missing began as submitted"] += 1
            opening = requested_task(step.task_id, context_id, None, {"state": TaskState.SUBMITTED})
            await self._writer.create(origin, {"task": opening})
            self._report.events += 1
        await self._append(origin, kind, body, key)

    async def _stored(self, task_id: str) -> Document:
        """Reads only what is new since the last snapshot, or each poll would read all before it."""
        known = self._polled.pop(task_id, _Polled({}, 0, 0))
        found = await read_task(self._log.reads, self._origin.owner, task_id, after=known.version)
        if found is None or found.redacted:
            return found.task() if found else {}
        folded = Fold(known.task)
        for payload in found.payloads:
            folded.apply(payload)
        weight = min(len(to_text(folded.task)) + 2048, _POLLED_BYTES // 2)
        self._polled[task_id] = _Polled(folded.task, found.version, weight)
        return folded.task

    async def _store_message(self, context_id: str, frame: Document, key: Idempotency) -> None:
        # Redaction takes the keys too, so the redacted messages cannot be told from new ones.
        if context_id not in self._redacted:
            self._redacted[context_id] = await self._has_redacted_message(context_id)
        if self._redacted[context_id]:
            self._report.skipped["message in a redacted context"] += 1
            return
        draft = Draft(self._origin, EventType.CONTEXT_MESSAGE, context_id, None, {"frame": frame})
        await self._log.commit(replace(draft, links=links_of([frame["message"]]), idempotency=key))
        self._report.events += 1

    async def _has_redacted_message(self, context_id: str) -> bool:
        async with aclosing(read_events(self._log.reads, self._origin.owner, context_id)) as events:
            async for event in events:
                if event.type == EventType.CONTEXT_MESSAGE and event.payload is None:
                    return True
        return False

    async def _append(self, origin: Origin, kind: str, body: Document, key: Idempotency) -> None:
        try:
            outcome = await self._writer.append(
                origin, {kind: body}, idempotency=key, keep_unchanged=True
            )
        except InvalidInputError:
            if not body.get("append"):
                raise
            self._report.assumed["A chunk for an artifact that was never begun begins it"] += 1
            first = {name: value for name, value in body.items() if name != "append"}
            outcome = await self._writer.append(origin, {kind: first}, idempotency=key)
        self._report.events += outcome.verdict == "stored"
        self._report.already_here += outcome.verdict != "stored"
