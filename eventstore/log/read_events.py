"""Reading a context's events, from the log."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Collection
from contextlib import aclosing
from typing import Any, TypeVar

from eventstore.capacity.budget import LARGE
from eventstore.capacity.offload import offload
from eventstore.log import read_archived
from eventstore.log.read_as_subject import as_shown, is_own, own_tasks
from eventstore.log.reader import PAGE_BYTES, PAGE_EVENTS, Reader
from eventstore.log.sql import SQL
from eventstore.model.document import from_text, to_text
from eventstore.model.events import Actor, Event
from eventstore.model.limits import MAX_PAGE_SIZE, check_name, check_range
from eventstore.model.placeholders import split_at_placeholders

T = TypeVar("T")
_EVENTS_PER_TURN = 50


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
        "subject": reader.subject,
    }
    async with aclosing(_event_rows(reader, query, after)) as rows:
        async for row in rows:
            if shown := row if reader.subject is None else await as_shown(reader, row):
                yield await event_from(reader, shown)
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
            own = None
            if reader.subject is not None:
                own = await own_tasks(reader, query["owner"], query["context_id"])
            async with aclosing(archived):
                async for row in archived:
                    if own is None or is_own(reader, row, own):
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
            if len(page) == limit or size >= PAGE_BYTES:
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


async def used_idempotency_keys(
    reader: Reader, owner: str, keys: list[bytes], task_ids: Collection[str]
) -> set[bytes]:
    """Those of these that were used, in Postgres or for one of these tasks."""
    used = {key for (key,) in await reader.db.rows(SQL["used_idempotency_keys"], [keys, owner])}
    for task in (await reader.archive.moved([(owner, one) for one in task_ids])).values():
        events = reader.archive.of_task(task)
        used |= {event.idempotency_key async for event in events} & set(keys)
    return used
