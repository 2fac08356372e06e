"""A task now or earlier, and the events of a task or a context: whole, by pages, or live."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass
from datetime import datetime

from eventstore.errors import (
    ContextNotFoundError,
    InvalidInputError,
    NotFoundError,
    TaskNotFoundError,
)
from eventstore.log import read
from eventstore.log.log import Log
from eventstore.log.read import Reader, TaskLocation
from eventstore.model.drafts import requested_task
from eventstore.model.events import Event, EventType
from eventstore.model.lifecycle import TERMINAL, TaskState
from eventstore.model.limits import MAX_VERSION, check_range
from eventstore.model.protocol import Task
from eventstore.model.times import format_timestamp, in_utc
from eventstore.projections.lists import Page

# Only a change to the task sends a hint. A note or a request beside it is found this much later.
_LOOK_AGAIN = 5


@dataclass(frozen=True)
class VersionedTask:
    task: Task
    version: int


async def task_as_of(
    reader: Reader, owner: str, task_id: str, version: int | None, at: datetime | None
) -> VersionedTask:
    if version is not None and at is not None:
        raise InvalidInputError("Ask for a task at a version or at a time, not both.")
    if version is not None:
        check_range("version", version, 1, MAX_VERSION)
    at = at and in_utc(at)
    recorded = await read.read_task(reader, owner, task_id, version=version, at=at)
    if recorded is None:
        if at and await read.read_task(reader, owner, task_id, after=None):
            raise NotFoundError(f"Task {task_id!r} did not exist at {format_timestamp(at)}.")
        request = None if at or version else await read.read_request(reader, owner, task_id)
        if request is None or not request.is_open:
            raise TaskNotFoundError(task_id, owner)
        submitted = {"state": TaskState.SUBMITTED}
        task = requested_task(task_id, request.context_id, request.message, submitted)
        return VersionedTask(Task.model_validate(task), 0)
    if version not in (None, recorded.version):
        raise NotFoundError(
            f"Task {task_id!r} has no version {version}; its latest is {recorded.version}."
        )
    return VersionedTask(Task.model_validate(recorded.task()), recorded.version)


async def locate_task(reader: Reader, owner: str, task_id: str) -> TaskLocation:
    place = (await read.locate_tasks(reader, owner, [task_id])).get(task_id)
    if place is None:
        raise TaskNotFoundError(task_id, owner)
    return place


async def task_events(
    reader: Reader, owner: str, task_id: str, after: int = 0
) -> AsyncGenerator[Event, None]:
    context_id, first = await locate_task(reader, owner, task_id)
    after = max(after, first - 1)
    async for event in read.read_events(reader, owner, context_id, task_id=task_id, after=after):
        yield event


async def context_events(
    reader: Reader, owner: str, context_id: str, after: int = 0
) -> AsyncGenerator[Event, None]:
    event = None
    async for event in read.read_events(reader, owner, context_id, after=after):
        yield event
    if event is None and await event_at(reader, owner, context_id, 1) is None:
        raise ContextNotFoundError(context_id, owner)


async def event_at(reader: Reader, owner: str, context_id: str, sequence: int) -> Event | None:
    events = read.read_events(reader, owner, context_id, after=sequence - 1, page=1)
    async with aclosing(events):
        return await anext(events, None)


def pager(
    events_of: Callable[[Reader, str, str, int], AsyncGenerator[Event, None]],
    reader: Reader,
    owner: str,
    name: str,
) -> Callable[[int, str | None], Awaitable[Page[Event]]]:
    """From `task_events` or `context_events`, a function of a page's size and cursor."""

    async def page(limit: int, cursor: str | None) -> Page[Event]:
        events = events_of(reader, owner, name, sequence_in(cursor))
        items, has_more = await read.take_page(events, limit, lambda event: event)
        return Page(items=items, next_cursor=str(items[-1].sequence) if has_more else None)

    return page


def sequence_in(cursor: str | None) -> int:
    """A timeline's cursor, like its stream's event id, is the last event's sequence number."""
    if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) <= 18):
        raise InvalidInputError(f"The cursor {cursor[:40]!r} is not one that this list gave.")
    return int(cursor or 0)


async def follow_task(
    log: Log, owner: str, task_id: str, after: int
) -> AsyncGenerator[Event, None] | None:
    """The task's events after a sequence number, through its ending. None if that is behind."""
    context_id, first = await locate_task(log.reader, owner, task_id)
    if after:
        last = await event_at(log.reader._replace(with_files=False), owner, context_id, after)
        if last is None or last.task_id != task_id:
            raise InvalidInputError(f"Task {task_id!r} has no event with the id {after}.")
        if after >= (await read.ending_sequence(log.reader, owner, task_id) or after + 1):
            return None
    return _follow(log, owner, task_id, context_id, max(after, first - 1))


async def _follow(
    log: Log, owner: str, task_id: str, context_id: str, after: int
) -> AsyncGenerator[Event, None]:
    with log.notifications.watch(owner, task_id, 0) as watch:
        while True:
            watch.woken.clear()
            watch.inbox.clear()
            events = read.read_events(log.reader, owner, context_id, task_id=task_id, after=after)
            async for event in events:
                after, watch.version = event.sequence, event.version or watch.version
                yield event
                if event.state in TERMINAL or event.type == EventType.HIDDEN:
                    return
            with suppress(TimeoutError):
                async with asyncio.timeout(_LOOK_AGAIN):
                    await watch.woken.wait()
