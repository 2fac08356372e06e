"""Reading tasks. All of it comes from the log, none from the projections."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

from eventstore.capacity.offload import offload
from eventstore.log import read_archived
from eventstore.log.read_archived import missing_payloads
from eventstore.log.reader import PAGE_EVENTS, STREAM_PAGE_BYTES, Reader
from eventstore.log.sql import SQL
from eventstore.model.chunk_runs import SEPARATOR, parse_payloads
from eventstore.model.damage import reading_payloads
from eventstore.model.document import Document, from_text, to_text
from eventstore.model.events import FORMAT
from eventstore.model.fold import fold
from eventstore.model.lifecycle import TERMINAL
from eventstore.model.limits import check_name
from eventstore.model.times import format_timestamp

REDACTED = {"eventstore/redacted": True}
"""The metadata of a task whose content is gone."""


@dataclass(frozen=True, slots=True)
class TaskHead:
    """A task's head, and those of its payloads that were asked for."""

    task_id: str
    context_id: str
    agent: str
    version: int
    state: str
    status_at: datetime | None
    hidden: bool
    redacted: bool
    payloads: list[Document]
    """To be folded. A run of chunks may come as one."""
    size: int = 0
    """That of their text and their files."""
    has_files: bool = False

    def task(self) -> Document:
        if self.redacted:
            return self.without_content(REDACTED)
        with reading_payloads(self.task_id):
            return fold(self.payloads)

    def without_content(self, metadata: Document) -> Document:
        return bare_task(self.task_id, self.context_id, self.state, self.status_at, metadata)


def bare_task(
    task_id: str, context_id: str, state: str, at: datetime | None, metadata: Document
) -> Document:
    """What the envelopes alone tell of a task."""
    status = {"state": state, **({"timestamp": format_timestamp(at)} if at else {})}
    return {"id": task_id, "contextId": context_id, "status": status, "metadata": dict(metadata)}


class Change(NamedTuple):
    version: int
    state: str
    agent: str
    payload: Document
    request: str | None
    """The request that it answers, if a handler wrote it and it ends or interrupts the task."""


class Changes(NamedTuple):
    changes: list[Change]
    is_over: bool
    """Whether nothing more will be added: the task has ended, is hidden, or is another agent's."""
    has_more: bool


class TaskLocation(NamedTuple):
    context_id: str
    sequence: int
    subject: str | None


class LastRequest(NamedTuple):
    """The last request that named a task."""

    context_id: str
    agent: str
    id: str | None
    message: Document | None
    is_open: bool
    """Whether the agent still owes a request its status or its reply."""


async def task_rows(
    reader: Reader,
    owner: str,
    task_ids: Sequence[str],
    *,
    after: int | None,
    version: int | None = None,
    at: datetime | None = None,
) -> list[tuple[Any, ...]]:
    ids = [check_name("task id", task_id) for task_id in task_ids]
    return await reader.db.rows(
        SQL["read_tasks"], (check_name("owner", owner), ids, after, version, at), prepare=True
    )


async def parse_task(
    reader: Reader,
    owner: str,
    row: tuple[Any, ...],
    after: int | None,
    *,
    version: int | None = None,
    at: datetime | None = None,
) -> TaskHead:
    """The arguments are those that the row was read with."""
    found, state, redacted, bodies = row[3], row[4], row[7], row[-1]
    is_short = after is not None and not redacted and _count(bodies) < found - after
    # Of a task that has moved, Postgres has only some versions.
    if is_short or (state not in TERMINAL and (at or (version or 0) > found)):
        row = await read_archived.task_row(reader.archive, owner, row, after, version, at) or row
    *head, format_version, bodies = row
    if format_version > FORMAT:
        raise reader.db.pool.address.too_new()
    size = len(bodies or "")
    with reading_payloads(head[0]):
        payloads, count = await offload(reader.work, lambda: parse_payloads(bodies or ""), size)
        recorded = TaskHead(*head, payloads, size)  # type: ignore[call-arg]
        with_files = [index for index, payload in enumerate(payloads) if payload.get("files")]
    if after is not None and not recorded.redacted and count != max(recorded.version - after, 0):
        raise missing_payloads(recorded.task_id)
    for index in with_files:
        size += sum(entry["size"] for entry in payloads[index]["files"])
        whole = await reader.attach(owner, payloads[index])
        if whole is None:
            return replace(recorded, redacted=True, payloads=[])
        payloads[index] = whole
    return replace(recorded, size=size, has_files=True) if with_files else recorded


def _count(bodies: str | None) -> int:
    return bodies.count(SEPARATOR) + 1 if bodies else 0


async def read_task(
    reader: Reader,
    owner: str,
    task_id: str,
    *,
    after: int | None = 0,
    version: int | None = None,
    at: datetime | None = None,
) -> TaskHead | None:
    """With its payloads above version `after`, or with none for None."""
    rows = await task_rows(reader, owner, [task_id], after=after, version=version, at=at)
    if not rows:
        return None
    return await parse_task(reader, owner, rows[0], after, version=version, at=at)


async def read_request(reader: Reader, owner: str, task_id: str) -> LastRequest | None:
    rows = await reader.db.rows(SQL["last_request"], {"owner": owner, "task_id": task_id})
    for context_id, agent, request_id, body, is_open in rows:
        with reading_payloads(task_id):
            stored = (
                await offload(reader.work, partial(from_text, body), len(body)) if body else None
            )
        payload = stored and await reader.attach(owner, stored)
        message = payload["request"]["message"] if payload else None
        return LastRequest(context_id, agent, request_id, message, is_open)
    return None


async def is_same_agent(reader: Reader, owner: str, task_id: str, stored: str, writer: str) -> bool:
    """The empty name stands for whichever agent has claimed the task."""
    wanted = to_text({"task_id": task_id, "agent": writer}), stored, owner
    return stored == writer or await reader.db.rows(SQL["is_same_agent"], wanted) == [(True,)]


async def read_changes(
    reader: Reader, owner: str, task_id: str, after: int, *, agent: str | None
) -> Changes:
    """The next page of a task's versions. With `agent`, another agent's task has none."""
    wanted = (check_name("owner", owner), check_name("task id", task_id), agent)
    with reader.step(owner) as reader:
        rows = await reader.db.rows(
            SQL["changes"], (*wanted, after, PAGE_EVENTS, STREAM_PAGE_BYTES), prepare=True
        )
        if not rows:
            # A task that has had a version is missed only once its owner is erased.
            return Changes([], is_over=after > 0, has_more=False)
        versions = [row[2:] for row in rows if row[2] is not None]
        if any(row[0] != number or not row[2] for number, row in enumerate(versions, after + 1)):
            page = after, PAGE_EVENTS, STREAM_PAGE_BYTES
            archived = await read_archived.version_rows(reader.archive, owner, task_id, *page)
            versions = archived or versions

        def parse() -> list[Change]:
            return [
                Change(version, state, agent or "", from_text(body or "{}"), request)
                for version, state, body, request in versions
            ]

        with reading_payloads(task_id):
            changes = await offload(reader.work, parse, sum(len(row[2] or "") for row in versions))
    latest, is_over, *_ = rows[0]
    return Changes(changes, bool(is_over), has_more=bool(changes) and changes[-1].version < latest)


async def ending_sequence(reader: Reader, owner: str, task_id: str) -> int | None:
    """Where the task ended or was hidden, if it has."""
    [(sequence,)] = await reader.db.rows(SQL["ending"], {"owner": owner, "task_id": task_id})
    return int(sequence) if sequence else None


async def locate_tasks(
    reader: Reader, owner: str, task_ids: Sequence[str]
) -> dict[str, TaskLocation]:
    ids = [check_name("task id", task_id) for task_id in task_ids]
    rows = await reader.db.rows(
        SQL["locate_tasks"], {"owner": check_name("owner", owner), "task_ids": ids}
    )
    places = {task_id: TaskLocation(*place) for task_id, *place in rows}
    return {
        name: place for name, place in places.items() if reader.subject in (None, place.subject)
    }
