"""Copying a deployment's tasks out of the SDK's tables.

A task's logged events are replayed, and its row is then applied as a snapshot, so the copy ends up
as the source has it whatever the log left out. Each event notes how far into the source's log it
reaches, which is how a second run knows where to go on.
"""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from a2a.types import a2a_pb2 as pb
from google.protobuf.json_format import ParseError
from google.protobuf.message import DecodeError

from eventstore.a2a.to_json import frame_json
from eventstore.errors import ConflictError, InvalidInputError
from eventstore.log.read_events import read_latest_event
from eventstore.log.read_tasks import is_same_agent
from eventstore.model.append_request import AppendRequest
from eventstore.model.document import Document
from eventstore.model.events import Actor, Origin
from eventstore.model.fold import state_of
from eventstore.model.lifecycle import TERMINAL, TaskState
from eventstore.model.times import parse_timestamp
from eventstore.projections.rebuild import Progress
from eventstore.sdk_import.tables import SourceTask, sdk_tables
from eventstore.store import EventStore, open_log

_IMPORTER = Actor("import", "a2a-sdk")


@dataclass
class ImportReport:
    imported: int = 0
    already_here: int = 0
    events: int = 0
    events_passed_over: int = 0
    """Logged events that do not fit: an ending that the SDK let a task come back from, say."""
    failures: list[dict[str, str]] = field(default_factory=list)


async def import_sdk(
    store: EventStore, url: str, *, table: str, event_table: str | None, progress: Progress
) -> ImportReport:
    report = ImportReport()

    async def copy_in_order(sources: list[SourceTask]) -> None:
        for source in sources:
            try:
                await _Copy(store, source, report).run()
            except (ValueError, TypeError, ParseError, DecodeError, ConflictError) as error:
                cause = " ".join(str(error).split())[:300]
                report.failures.append({"taskId": source.row["id"], "cause": cause})

    with sdk_tables(url, table, event_table) as tables:
        done, total = 0, tables.count()
        progress(done, total)
        for page in tables.pages():
            contexts = groupby(page, key=lambda source: source.row["context_id"])
            await asyncio.gather(*(copy_in_order(list(sources)) for _, sources in contexts))
            progress(done := done + len(page), total)
    return report


class _Copy:
    def __init__(self, store: EventStore, source: SourceTask, report: ImportReport) -> None:
        self._store = store
        self._source = source
        self._report = report
        self._version = 0
        self._position = 0

    async def run(self) -> None:
        # Everything is parsed before anything is stored, so a damaged task leaves no part behind.
        final = frame_json(self._source.task())
        logged = [(position, _frame(data)) for position, data in self._source.events]
        reader = (await open_log(self._store)).reader
        key = self._source.owner, final["task"]["id"]
        if latest := await read_latest_event(reader, *key):
            if not await is_same_agent(reader, *key, latest.agent, self._store.agent):
                raise InvalidInputError(f"It is here already, as a task of agent {latest.agent!r}.")
            if latest.actor != _IMPORTER or latest.state in TERMINAL:
                # It has lived on here since, and the source's copy is the older one.
                self._report.already_here += 1
                return
            self._version, self._position = latest.version or 0, latest.more["sourceSequence"]
        before = self._version
        for position, frame in self._to_replay(logged, final["task"]):
            try:
                await self._append(position, frame)
            except InvalidInputError:
                if not self._version:
                    raise
                self._report.events_passed_over += 1
        await self._append(max([self._position, *(position for position, _ in logged)]), final)
        self._report.events += self._version - before
        self._report.imported += self._version > before
        self._report.already_here += self._version == before

    def _to_replay(
        self, logged: list[tuple[int, Document]], task: Document
    ) -> Iterator[tuple[int, Document]]:
        fresh = [(position, frame) for position, frame in logged if position > self._position]
        for number, (position, frame) in enumerate(fresh, start=1):
            [(kind, body)] = frame.items()
            if state_of(body) in TERMINAL:
                # The row makes the ending, since nothing could be corrected after one.
                self._report.events_passed_over += number < len(fresh)
                continue
            if not self._version and kind != "task":
                opening = {"id": task["id"], "contextId": task.get("contextId", "")}
                opening |= {"history": task["history"][:1]} if "history" in task else {}
                yield 0, {"task": {**opening, "status": {"state": TaskState.SUBMITTED}}}
            yield position, frame

    async def _append(self, position: int, frame: Document) -> None:
        [body] = frame.values()
        origin = Origin(
            self._source.owner, self._store.agent, _IMPORTER, more={"sourceSequence": position}
        )
        if timestamp := body.get("status", {}).get("timestamp"):
            origin = replace(origin, source_at=parse_timestamp(timestamp))
        appender = (await open_log(self._store)).appender
        outcome = await appender.append(AppendRequest(origin, frame, self._version))
        self._version = outcome.version


def _frame(data: bytes) -> Document:
    response = pb.StreamResponse.FromString(data)
    kind = response.WhichOneof("payload")
    if kind is None:
        raise InvalidInputError("An entry of the event log is empty.")
    return frame_json(getattr(response, kind))
