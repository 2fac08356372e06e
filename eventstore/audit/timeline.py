"""The events of a task or a context: whole, or by pages."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from eventstore.errors import ContextNotFoundError, InvalidInputError, TaskNotFoundError
from eventstore.log.read_events import read_events, take_page
from eventstore.log.read_tasks import TaskLocation, locate_tasks
from eventstore.log.reader import PAGE_EVENTS, Reader
from eventstore.model.events import Event, Page
from eventstore.model.limits import MAX_PAGE_SIZE, check_range


async def locate_task(reader: Reader, owner: str, task_id: str) -> TaskLocation:
    place = (await locate_tasks(reader, owner, [task_id])).get(task_id)
    if place is None:
        raise TaskNotFoundError(task_id, owner)
    return place


async def event_at(reader: Reader, owner: str, context_id: str, sequence: int) -> Event | None:
    """One that Postgres has whole is not looked for in the archive."""

    async def first_from(source: Reader) -> Event | None:
        events = read_events(source, owner, context_id, after=sequence - 1, page=1)
        async with aclosing(events):
            return await anext(events, None)

    event = await first_from(reader._replace(with_archive=False))
    is_whole = event and event.sequence == sequence and event.payload is not None
    return event if is_whole or not reader.with_archive else await first_from(reader)


async def events_of(
    reader: Reader,
    owner: str,
    task_id: str | None,
    context_id: str | None,
    after: int = 0,
    page: int = PAGE_EVENTS,
) -> AsyncGenerator[Event, None]:
    if task_id is not None and context_id is None:
        context_id, first, _ = await locate_task(reader, owner, task_id)
        after = max(after, first - 1)
    elif task_id is not None or context_id is None:
        raise InvalidInputError("Name a task or a context: one of them, and not both.")
    event = None
    async for event in read_events(
        reader, owner, context_id, task_id=task_id, after=after, page=page
    ):
        yield event
    if event is None and await event_at(reader, owner, context_id, 1) is None:
        raise ContextNotFoundError(context_id, owner)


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
    items, has_more = await take_page(events, limit, lambda event: event)
    return Page(items=items, next_cursor=str(items[-1].sequence) if has_more else None)


def sequence_in(cursor: str | None) -> int:
    """A timeline's cursor, like its stream's event id, is the last event's sequence number."""
    if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) <= 18):
        raise InvalidInputError(f"The cursor {cursor[:40]!r} is not one that this list gave.")
    return int(cursor or 0)
