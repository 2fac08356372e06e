"""Reading tasks and events. All of it comes from the log, none from the projections."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Collection, Iterator, Sequence
from contextlib import aclosing, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple, TypeVar

from eventstore.capacity.budget import LARGE, Work
from eventstore.capacity.offload import offload
from eventstore.log import read_archived
from eventstore.log.archive.archive import Archive
from eventstore.log.files import FileStore
from eventstore.log.read_archived import Only, missing_payloads
from eventstore.log.read_cache import ReadCache
from eventstore.log.sql import SQL
from eventstore.model.chunk_runs import SEPARATOR, parse_payloads
from eventstore.model.damage import reading_payloads
from eventstore.model.document import Document, from_text, to_text
from eventstore.model.events import FORMAT, Actor, Event
from eventstore.model.fold import fold
from eventstore.model.lifecycle import TERMINAL
from eventstore.model.limits import MAX_PAGE_SIZE, MAX_PAYLOAD_BYTES, check_name, check_range
from eventstore.model.placeholders import split_at_placeholders
from eventstore.model.times import format_timestamp
from eventstore.postgres.database import Database

T = TypeVar("T")

PAGE_EVENTS = 1000
_EVENTS_PER_TURN = 50
_PAGE_BYTES = 4 * 1024 * 1024
STREAM_PAGE_BYTES = 256 * 1024
"""A stream holds its page for as long as its reader takes, and there may be thousands."""


REDACTED = {"eventstore/redacted": True}
"""The metadata of a task whose content is gone."""


class Reader(NamedTuple):
    """What reading an event takes: its rows, its large files, and the archive."""

    db: Database
    files: FileStore
    archive: Archive
    cache: ReadCache
    with_files: bool = True
    """Off, events come as they are stored: large files are named in them, and not read."""
    with_archive: bool = True
    """Off, the events of a task that has moved are only its landmarks, most without payloads."""
    placeholders: bool = False
    """On, each large file has a placeholder in its place, and is not read."""
    page_bytes: int = _PAGE_BYTES
    largest_payload: int = MAX_PAYLOAD_BYTES
    """An event with a larger one comes without it."""
    only: Only | None = None
    """An outline leaves out what a task did between its first version and its ending."""

    @property
    def work(self) -> Work:
        return self.db.work

    def doing(self, work: Work) -> "Reader":
        db = replace(self.db, work=work)
        return self._replace(db=db, files=self.files.on(db), archive=self.archive.on(db))

    @contextmanager
    def step(self, owner: str | None = None) -> Iterator["Reader"]:
        """One whose memory is freed at the end. It takes this owner's turns, if it has none yet."""
        with Work(owner, self.work) as work:
            yield self.doing(work)

    async def attach(self, owner: str, payload: Document) -> Document | None:
        return await self.files.attach(owner, payload, placeholders=self.placeholders)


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


async def read_events(
    reader: Reader,
    owner: str,
    context_id: str,
    *,
    task_id: str | None = None,
    after: int = 0,
    page: int = PAGE_EVENTS,
    steps_of: str | None = None,
) -> AsyncGenerator[Event, None]:
    """A context's events in order, a page at a time, holding no connection in between.

    With `steps_of`, only the events of that request's steps.
    """
    query = {
        "owner": check_name("owner", owner),
        "context_id": check_name("context id", context_id),
        "task_id": task_id,
        "count": page,
        "bytes": reader.page_bytes,
        "largest": reader.largest_payload,
        "only": reader.only,
        "steps_of": steps_of,
    }
    async with aclosing(_event_rows(reader, query, after)) as rows:
        async for row in rows:
            yield await event_from(reader, row)
            # A page of small events is too much to parse at one go, too.
            if row["sequence"] % _EVENTS_PER_TURN == 0:
                await asyncio.sleep(0)


async def _event_rows(
    reader: Reader, query: dict[str, Any], after: int
) -> AsyncGenerator[dict[str, Any], None]:
    # The steps of a request that can still run have not left Postgres.
    may_have_moved = reader.with_archive and query["steps_of"] is None
    while rows := await reader.db.records(SQL["events"], {**query, "after": after}):
        if may_have_moved and after < (through := rows[0]["moved_through"] or 0):
            context = rows[0]["owner_digest"], query["context_id"]
            filters = {name: query[name] for name in ("task_id", "only", "largest")}
            archived = read_archived.event_rows(reader.archive, context, after, through, **filters)
            async with aclosing(archived):
                async for row in archived:
                    yield row
            after = through
            later = [row for row in rows if row["sequence"] > through]
        else:
            later = rows
        for row in later:
            yield row
        if len(rows) == rows[0]["found"] < query["count"]:
            return
        after = max(after, rows[-1]["sequence"])


async def take_page(
    items: AsyncGenerator[T, None], limit: int, event_of: Callable[[T], Event]
) -> tuple[list[T], bool]:
    """The first items, fewer if they are large, and whether more follow."""
    check_range("page size", limit, 1, MAX_PAGE_SIZE)
    page: list[T] = []
    size = 0
    async with aclosing(items):
        async for item in items:
            if len(page) == limit or size >= _PAGE_BYTES:
                return page, True
            page.append(item)
            size += _size_with_files(event_of(item))
    return page, False


async def read_latest_event(reader: Reader, owner: str, task_id: str) -> Event | None:
    """The event that made the task's current version."""
    wanted = check_name("task id", task_id), check_name("owner", owner)
    for context_id, sequence in await reader.db.rows(SQL["latest_event"], wanted):
        events = read_events(reader, owner, context_id, task_id=task_id, after=sequence - 1, page=1)
        async with aclosing(events):
            return await anext(events)
    return None


async def ending_sequence(reader: Reader, owner: str, task_id: str) -> int | None:
    """Where the task ended or was hidden, if it has."""
    [(sequence,)] = await reader.db.rows(SQL["ending"], {"owner": owner, "task_id": task_id})
    return int(sequence) if sequence else None


async def event_from(reader: Reader, row: dict[str, Any]) -> Event:
    """It takes the payload's text out of the row, which may be kept for long."""
    body, payload = row.pop("body"), None
    if body:
        payload = await offload(reader.work, lambda: from_text(body), len(body))
    if payload and reader.with_files:
        payload = await reader.attach(row["owner"], payload)
    return Event.model_validate(
        {
            **row,
            "actor": Actor(row["actor_kind"], row["actor"] or ""),
            "links": from_text(row["links"] or "{}"),
            "more": from_text(row["more"] or "{}"),
            "payload": payload,
            **({"damaged": True} if body == "" else {}),
        }
    )


def _size_with_files(event: Event) -> int:
    """The recorded size leaves large files out."""
    if event.payload_size >= LARGE:
        return event.payload_size
    parts = split_at_placeholders(to_text(event.payload))
    return sum(len(part) if isinstance(part, str) else part.entry["size"] for part in parts)


async def locate_tasks(
    reader: Reader, owner: str, task_ids: Sequence[str]
) -> dict[str, TaskLocation]:
    ids = [check_name("task id", task_id) for task_id in task_ids]
    rows = await reader.db.rows(
        SQL["locate_tasks"], {"owner": check_name("owner", owner), "task_ids": ids}
    )
    return {task_id: TaskLocation(*place) for task_id, *place in rows}


async def used_idempotency_keys(
    reader: Reader, owner: str, keys: list[bytes], task_ids: Collection[str]
) -> set[bytes]:
    """Those of these that were used, in Postgres or for one of these tasks."""
    used = {key for (key,) in await reader.db.rows(SQL["used_idempotency_keys"], [keys, owner])}
    for task in (await reader.archive.moved([(owner, one) for one in task_ids])).values():
        events = reader.archive.of_task(task)
        used |= {event.idempotency_key async for event in events} & set(keys)
    return used


async def owners_of(
    reader: Reader, task_id: str | None, context_id: str | None, *, only: str | None = None
) -> list[str]:
    wanted = {"task_id": task_id, "context_id": context_id, "only": only}
    return [name for (name,) in await reader.db.rows(SQL["owners_of"], wanted)]


async def owner_digest(db: Database, owner: str) -> bytes | None:
    rows = await db.rows(SQL["owner"], [check_name("owner", owner)])
    return bytes(rows[0][0]) if rows else None
