"""Every event, in the ledger's order, from a cursor."""

import asyncio
import base64
import re
from collections.abc import AsyncGenerator, Collection
from contextlib import ExitStack, suppress

from eventstore.errors import InvalidInputError
from eventstore.ledger.entries import event_hash_at
from eventstore.ledger.sql import SQL
from eventstore.log.log import Log
from eventstore.log.notifications import FEED
from eventstore.log.read import STREAM_PAGE_BYTES, event_from, take_page
from eventstore.model.events import Event, Record
from eventstore.model.limits import check_id, check_name
from eventstore.projections.lists import TaskHeader, task_header

_PAGE = {"count": 1000, "bytes": STREAM_PAGE_BYTES}


class FeedItem(Record):
    position: int
    cursor: str
    """Where to go on from, after this event."""
    event: Event


class Activity(Record):
    """The open tasks as they stood after exactly the events before the cursor."""

    tasks: list[TaskHeader]
    cursor: str


async def read_feed(
    log: Log,
    *,
    cursor: str | None,
    consumer: str | None,
    owner: str | None,
    types: Collection[str] | None,
    follow: bool,
) -> AsyncGenerator[FeedItem, None]:
    if cursor is None and consumer is not None:
        saved = await log.db.rows(SQL["saved_cursor"], [check_id("consumer", consumer)])
        cursor = saved[0][0] if saved else None
    start, known_as = await _read_cursor(log, cursor) if cursor else (0, b"")
    types = [types] if isinstance(types, str) else types
    filters = {
        "owner": owner and check_name("owner", owner),
        "types": None if types is None else [check_id("event type", str(kind)) for kind in types],
    }
    await log.sealer.drain()
    with ExitStack() as stack:
        watch = stack.enter_context(log.notifications.watch(*FEED, None)) if follow else None
        while True:
            if watch:
                watch.woken.clear()
            place = {"start": start, "known_as": known_as}
            rows = await log.reader.db.records(SQL["feed"], {**filters, **_PAGE, **place})
            for row in rows:
                start = row["position"] + 1
                if row["hash"] is not None:
                    known_as = b"" if owner is None else row["owner_digest"]
                    after = _cursor(start, bytes.fromhex(row["hash"]), known_as)
                    yield FeedItem(
                        position=start - 1, cursor=after, event=await event_from(log.reader, row)
                    )
            if rows:
                continue
            if watch is None:
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(log.poll_interval):
                    await watch.woken.wait()
                    continue
            # The last writer may have died before it sealed what it wrote.
            await log.sealer.sweep(log.poll_interval / 2)


class FeedPage(Record):
    items: list[FeedItem]
    next_cursor: str | None
    """Where to go on from, now or later. None only if there has been no event and no cursor."""


async def read_feed_page(
    log: Log, *, cursor: str | None, owner: str | None, types: Collection[str] | None, limit: int
) -> FeedPage:
    feed = read_feed(log, cursor=cursor, consumer=None, owner=owner, types=types, follow=False)
    items, _ = await take_page(feed, limit, lambda item: item.event)
    return FeedPage(items=items, next_cursor=items[-1].cursor if items else cursor)


async def check_cursor(log: Log, cursor: str) -> None:
    await _read_cursor(log, cursor)


async def save_cursor(log: Log, consumer: str, cursor: str | None) -> None:
    position = None if cursor is None else (await _read_cursor(log, cursor))[0]
    await log.db.write(SQL["save_cursor"], (check_id("consumer", consumer), position, cursor))


async def read_activity(log: Log, owner: str | None) -> Activity:
    await log.sealer.drain()
    rows = await log.db.records(SQL["activity"], {"owner": owner and check_name("owner", owner)})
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
    return await event_hash_at(log.untimed.db, position - 1) if position else log.id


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
