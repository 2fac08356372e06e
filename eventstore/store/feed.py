"""Following events as they come: all of them in the ledger's order, or one task's."""

import base64
import re
from collections.abc import AsyncGenerator, Collection
from contextlib import ExitStack
from functools import partial

from eventstore.audit.timeline import event_at, locate_task, sequence_in
from eventstore.capacity.background import wait_at_most
from eventstore.errors import InvalidInputError
from eventstore.ledger.sql import SQL
from eventstore.log.log import Log
from eventstore.log.notifications import FEED
from eventstore.log.read_events import event_from, read_events, take_page
from eventstore.log.read_feed import read_feed
from eventstore.log.read_ledger import hashes_at
from eventstore.log.read_tasks import ending_sequence
from eventstore.log.reader import STREAM_PAGE_BYTES
from eventstore.model.events import Event, EventType, Record
from eventstore.model.lifecycle import TERMINAL
from eventstore.model.limits import check_id, check_name
from eventstore.projections.lists import TaskHeader, task_header
from eventstore.store.connection import Connected

# Only a change to a task sends a notification. An unversioned event is found this much later.
_POLL_SECONDS = 5


class FeedItem(Record):
    position: int
    cursor: str
    """Where to go on from, after this event."""
    event: Event


class Activity(Record):
    """The open tasks as they stood after exactly the events before the cursor."""

    tasks: list[TaskHeader]
    cursor: str


class FeedPage(Record):
    items: list[FeedItem]
    next_cursor: str | None
    """Where to go on from, now or later. None only if there has been no event and no cursor."""


class TaskSubscription:
    """Iterate over it for the task's events, through the one that ends or hides the task."""

    def __init__(self, events: AsyncGenerator[Event, None] | None) -> None:
        self.has_ended = events is None
        """Whether that last event was at or before the cursor, so that none will come."""
        self._events = events or _no_events()

    def __aiter__(self) -> AsyncGenerator[Event, None]:
        return self._events

    async def aclose(self) -> None:
        await self._events.aclose()


class Following(Connected):
    async def feed(
        self,
        cursor: str | None = None,
        *,
        consumer: str | None = None,
        owner: str | None = "",
        types: Collection[str] | None = None,
        follow: bool = True,
    ) -> AsyncGenerator[FeedItem, None]:
        """All events in one order: from the cursor, or else the consumer's, or else the start.

        `owner=None` reads every owner's. Unless `follow` is off, it waits for more.
        """
        log = await self._open()
        if cursor is None and consumer is not None:
            saved = await log.db.rows(SQL["saved_cursor"], [check_id("consumer", consumer)])
            cursor = saved[0][0] if saved else None
        start, known_as = await _read_cursor(log, cursor) if cursor else (0, b"")
        types = [types] if isinstance(types, str) else types
        kinds = None if types is None else [check_id("event type", str(kind)) for kind in types]
        read_page = partial(
            read_feed, log.reader, owner=owner and check_name("owner", owner), types=kinds
        )
        await log.sealer.drain()
        with ExitStack() as stack:
            watch = stack.enter_context(log.notifications.watch(*FEED, None)) if follow else None
            while True:
                if watch:
                    watch.woken.clear()
                rows, end = await read_page(start, known_as=known_as)
                for row in rows:
                    known_as = b"" if owner is None else row["owner_digest"]
                    yield FeedItem(
                        position=row["position"],
                        cursor=_cursor(row["position"] + 1, bytes.fromhex(row["hash"]), known_as),
                        event=await event_from(log.reader, row),
                    )
                if end > start:
                    start = end
                    continue
                if watch is None:
                    return
                if not await wait_at_most(watch.woken, log.poll_interval):
                    # The last writer may have died before it sealed what it wrote.
                    await log.sealer.sweep(log.poll_interval / 2)

    async def feed_page(
        self,
        cursor: str | None = None,
        *,
        owner: str | None = "",
        types: Collection[str] | None = None,
        limit: int = 200,
    ) -> FeedPage:
        """The feed's next events, and the cursor to ask with next time."""
        feed = self.feed(cursor, owner=owner, types=types, follow=False)
        items, _ = await take_page(feed, limit, lambda item: item.event)
        return FeedPage(items=items, next_cursor=items[-1].cursor if items else cursor)

    async def check_cursor(self, cursor: str) -> None:
        """Raise `InvalidInputError` unless the feed can go on from this cursor."""
        await _read_cursor(await self._open(), cursor)

    async def save_cursor(self, consumer: str, cursor: str | None) -> None:
        """Keep a consumer's place in the feed. It only moves forward; None forgets it."""
        log = await self._open()
        position = None if cursor is None else (await _read_cursor(log, cursor))[0]
        await log.db.write(SQL["save_cursor"], (check_id("consumer", consumer), position, cursor))

    async def follow_task(
        self, task_id: str, *, owner: str = "", cursor: str | None = None
    ) -> TaskSubscription:
        """A task's events as they come, from its first or after a cursor of `event_page`'s."""
        log = await self._open()
        after = sequence_in(cursor)
        context_id, first, _ = await locate_task(log.reader, owner, task_id)
        if after:
            last = await event_at(log.reader._replace(with_files=False), owner, context_id, after)
            if last is None or last.task_id != task_id:
                raise InvalidInputError(f"Task {task_id!r} has no event with the id {after}.")
            ending = await ending_sequence(log.reader, owner, task_id)
            if ending is not None and ending <= after:
                return TaskSubscription(None)
        return TaskSubscription(_follow(log, owner, task_id, context_id, max(after, first - 1)))

    async def activity(self, *, owner: str | None = "") -> Activity:
        """The open tasks, and the cursor from which the feed tells what happens to them next."""
        log = await self._open()
        await log.sealer.drain()
        rows = await log.db.records(
            SQL["activity"], {"owner": owner and check_name("owner", owner)}
        )
        size = rows[0]["size"]
        return Activity(
            tasks=[task_header(row) for row in rows if row["task_id"] is not None],
            cursor=_cursor(size, await _anchor(log, size) or b"", rows[0]["known_as"] or b""),
        )


def _cursor(position: int, anchor: bytes, known_as: bytes) -> str:
    """A piece of the last event's hash keeps it from being used on another history.

    One owner's feed also carries the owner's digest, by which it can go on to the redactions once
    the name is erased.
    """
    return (
        base64.urlsafe_b64encode(position.to_bytes(7) + anchor[:8] + known_as).decode().rstrip("=")
    )


async def _anchor(log: Log, position: int) -> bytes | None:
    hashes = await hashes_at(log.untimed.archive, position - 1, position) if position else [log.id]
    return hashes[0] if hashes else None


async def _read_cursor(log: Log, cursor: str) -> tuple[int, bytes]:
    if not re.fullmatch(r"[\w-]{20}|[\w-]{42}", cursor, re.ASCII):
        raise InvalidInputError(f"The feed cursor {cursor[:40]!r} is garbled.")
    decoded = base64.urlsafe_b64decode(cursor + "==")
    position, known_as = int.from_bytes(decoded[:7]), decoded[15:]
    anchor = await _anchor(log, position)
    if anchor is None or _cursor(position, anchor, known_as) != cursor:
        raise InvalidInputError(
            f"The feed cursor {cursor!r} is not of this log. It is garbled or another log's, or "
            "the database was restored from a backup that is older than the cursor."
        )
    return position, known_as


async def _follow(
    log: Log, owner: str, task_id: str, context_id: str, after: int
) -> AsyncGenerator[Event, None]:
    reader = log.reader._replace(page_bytes=STREAM_PAGE_BYTES)
    with log.notifications.watch(owner, task_id, 0) as watch:
        while True:
            watch.woken.clear()
            watch.inbox.clear()
            events = read_events(reader, owner, context_id, task_id=task_id, after=after)
            async for event in events:
                after, watch.version = event.sequence, event.version or watch.version
                yield event
                if event.state in TERMINAL or event.type == EventType.HIDDEN:
                    return
            await wait_at_most(watch.woken, _POLL_SECONDS)


async def _no_events() -> AsyncGenerator[Event, None]:
    for event in list[Event]():
        yield event
