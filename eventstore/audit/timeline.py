"""A task now or earlier, and the events of a task or a context: whole, or by pages."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field
from datetime import datetime

from eventstore.capacity.offload import offload
from eventstore.errors import (
    ContextNotFoundError,
    InvalidInputError,
    NotFoundError,
    TaskNotFoundError,
)
from eventstore.log import read
from eventstore.log.read import Reader, TaskLocation
from eventstore.log.read_folded import JSON, Folded, read_folded
from eventstore.model.damage import reading_payloads
from eventstore.model.document import Document
from eventstore.model.drafts import requested_task
from eventstore.model.events import Event
from eventstore.model.lifecycle import TaskState
from eventstore.model.limits import MAX_PAGE_SIZE, MAX_VERSION, check_range
from eventstore.model.pages import Page
from eventstore.model.protocol import Task
from eventstore.model.times import format_timestamp, in_utc


@dataclass(frozen=True)
class VersionedTask:
    task: Task
    version: int
    agent: str = field(default="", compare=False)
    """Whose it is. Empty if no agent has claimed it."""
    hidden: bool = field(default=False, compare=False)

    def to_json(self) -> Document:
        return {"task": self.task.to_json(), "version": self.version}


async def task_as_of(
    reader: Reader, owner: str, task_id: str, version: int | None, at: datetime | None
) -> VersionedTask:
    if version is not None and at is not None:
        raise InvalidInputError("Ask for a task at a version or at a time, not both.")
    if version is not None:
        check_range("version", version, 1, MAX_VERSION)
    at = at and in_utc(at)
    if at is None:
        found = await read_folded(reader, owner, task_id, JSON, version=version)
    else:
        head = await read.read_task(reader, owner, task_id, at=at)
        found = Folded(head, await offload(reader.work, head.task)) if head else None
    if found is None:
        if at and await read.read_task(reader, owner, task_id, after=None):
            raise NotFoundError(f"Task {task_id!r} did not exist at {format_timestamp(at)}.")
        request = None if at or version else await read.read_request(reader, owner, task_id)
        if request is None or not request.is_open:
            raise TaskNotFoundError(task_id, owner)
        submitted = {"state": TaskState.SUBMITTED}
        task = requested_task(task_id, request.context_id, request.message, submitted)
        return VersionedTask(Task.model_validate(task), 0, request.agent)
    head, task = found
    if version not in (None, head.version):
        raise NotFoundError(
            f"Task {task_id!r} has no version {version}; its latest is {head.version}."
        )
    with reading_payloads(task_id):
        valid = await offload(reader.work, lambda: Task.model_validate(task))
    return VersionedTask(valid, head.version, head.agent, head.hidden)


async def locate_task(reader: Reader, owner: str, task_id: str) -> TaskLocation:
    place = (await read.locate_tasks(reader, owner, [task_id])).get(task_id)
    if place is None:
        raise TaskNotFoundError(task_id, owner)
    return place


async def task_events(
    reader: Reader, owner: str, task_id: str, after: int = 0, page: int = read.PAGE_EVENTS
) -> AsyncGenerator[Event, None]:
    context_id, first, _ = await locate_task(reader, owner, task_id)
    after = max(after, first - 1)
    async for event in read.read_events(
        reader, owner, context_id, task_id=task_id, after=after, page=page
    ):
        yield event


async def context_events(
    reader: Reader, owner: str, context_id: str, after: int = 0, page: int = read.PAGE_EVENTS
) -> AsyncGenerator[Event, None]:
    event = None
    async for event in read.read_events(reader, owner, context_id, after=after, page=page):
        yield event
    if event is None and await event_at(reader, owner, context_id, 1) is None:
        raise ContextNotFoundError(context_id, owner)


async def event_at(reader: Reader, owner: str, context_id: str, sequence: int) -> Event | None:
    events = read.read_events(reader, owner, context_id, after=sequence - 1, page=1)
    async with aclosing(events):
        return await anext(events, None)


def events_of(
    reader: Reader,
    owner: str,
    task_id: str | None,
    context_id: str | None,
    after: int = 0,
    page: int = read.PAGE_EVENTS,
) -> AsyncGenerator[Event, None]:
    if task_id is not None and context_id is None:
        return task_events(reader, owner, task_id, after, page)
    if context_id is not None and task_id is None:
        return context_events(reader, owner, context_id, after, page)
    raise InvalidInputError("Name a task or a context: one of them, and not both.")


async def event_page(
    reader: Reader,
    owner: str,
    task_id: str | None,
    context_id: str | None,
    limit: int,
    cursor: str | None,
) -> Page[Event]:
    # One more than the page, to learn whether another follows.
    size = check_range("page size", limit, 1, MAX_PAGE_SIZE) + 1
    events = events_of(reader, owner, task_id, context_id, sequence_in(cursor), size)
    items, has_more = await read.take_page(events, limit, lambda event: event)
    return Page(items=items, next_cursor=str(items[-1].sequence) if has_more else None)


def sequence_in(cursor: str | None) -> int:
    """A timeline's cursor, like its stream's event id, is the last event's sequence number."""
    if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) <= 18):
        raise InvalidInputError(f"The cursor {cursor[:40]!r} is not one that this list gave.")
    return int(cursor or 0)
