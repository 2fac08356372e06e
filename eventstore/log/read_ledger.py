"""Reading events by their positions in the ledger, with all that their checks need."""

import asyncio
import json
from collections.abc import AsyncIterator
from datetime import datetime
from typing import Any, NamedTuple

from eventstore.log.archive.archive import Archive, ContextKey
from eventstore.log.archive.segment import Archived
from eventstore.log.sql import SQL
from eventstore.model.chain import Envelope
from eventstore.postgres.database import Database

_PAGE = {"count": 2000, "bytes": 8 * 1024 * 1024}
_NO_END = 2**62


class Entry(NamedTuple):
    position: int | None
    """None if it is not sealed yet."""
    hash: bytes | None
    """None if the event is missing. The envelope then has only its place."""
    previous_hash: bytes | None
    previous_time: datetime | None
    previous_position: int | None
    state_before: str | None
    """As of the task's previous version, if that is an earlier event of this context."""
    salt: bytes | None
    body: str | None
    payload_version: int | None
    payload_files: list[bytes] | None
    envelope: Envelope


async def ledger_size(db: Database) -> int:
    return int((await db.rows(SQL["size"]))[0][0])


async def pages_by_position(
    archive: Archive, start: int, end: int, *, payloads: bool
) -> AsyncIterator[list[Entry]]:
    """The next page is read while the caller works on this one."""

    async def read(position: int) -> list[Entry]:
        if position >= end:
            return []
        if position >= await archive.size():
            page = await _read(archive.db, start=position, end=end, payloads=payloads)
            if position >= await archive.size():
                return page
        wanted = range(position, min(end, position + _PAGE["count"]))
        size = _PAGE["bytes"] if payloads else None
        return list(map(_entry, (await archive.at_positions(wanted, payload_bytes=size))[0]))

    coming = asyncio.create_task(read(start))
    try:
        while page := await coming:
            coming = asyncio.create_task(read((page[-1].position or 0) + 1))
            # The caller may not wait for anything, so the query is given time to leave now.
            await asyncio.wait([coming], timeout=0.001)
            yield page
    finally:
        coming.cancel()
        coming.add_done_callback(lambda done: done.cancelled() or done.exception())


async def pages_of_context(
    archive: Archive, context: ContextKey, size: int
) -> AsyncIterator[list[Entry]]:
    """Those of its events that are among the first `size`."""
    after, place = 0, {"owner": context[0], "context_id": context[1]}
    while True:
        page = await _read(archive.db, start=after, end=size, **place)
        through, _ = await archive.extent(context)
        if after < through:
            async for archived in archive.of_context(context, after, through):
                if page := [_entry(event) for event in archived if event.position < size]:
                    yield page
            after = through
        elif page:
            yield page
            after = page[-1].envelope.sequence
        else:
            return


async def the_rest(archive: Archive, start: int) -> list[Entry]:
    """Every event from a position on, the unsealed too. Each owner's last are of one moment."""
    found: list[Entry] = []
    while True:
        rest = await _read_rest(archive.db, start)
        if start >= (size := await archive.size()):
            return found + rest
        async for page in pages_by_position(archive, start, size, payloads=True):
            found += page
        start = size


async def rest_of_context(archive: Archive, context: ContextKey, after: int) -> list[Entry]:
    """The same for a context's events after a sequence number."""
    found: list[Entry] = []
    place = {"owner": context[0], "context_id": context[1]}
    while True:
        rest = await _read_rest(archive.db, after, **place)
        through, _ = await archive.extent(context)
        if after >= through:
            return found + rest
        async for page in archive.of_context(context, after, through):
            found += map(_entry, page)
        after = through


async def hashes_at(archive: Archive, start: int, end: int) -> list[bytes]:
    """Those of the events at a few positions. There are fewer if any is missing."""
    rows = await archive.db.rows(SQL["leaves"], (start, end))
    hashes = [stored for (stored,) in rows if stored is not None]
    if len(hashes) < end - start and start < await archive.size():
        pages = pages_by_position(archive, start, end, payloads=False)
        return [entry.hash async for page in pages for entry in page if entry.hash]
    return hashes


async def position_of(archive: Archive, context: ContextKey, sequence: int) -> int | None:
    for (position,) in await archive.db.rows(SQL["position"], (context[1], context[0], sequence)):
        return int(position)
    if sequence <= (await archive.extent(context))[0]:
        pages = archive.of_context(context, sequence - 1, sequence, payloads=False)
        [[event]] = [page async for page in pages]
        return event.position
    return None


async def context_head(archive: Archive, context: ContextKey, size: int) -> tuple[int, int] | None:
    """The position and the sequence number of its last event among the first `size`."""
    for position, sequence in await archive.db.rows(
        SQL["context_head"], (context[1], context[0], size)
    ):
        return position, sequence
    head, (through, after) = None, await archive.extent(context, below=size)
    async for page in archive.of_context(
        context, through if after is None else after, through, payloads=False
    ):
        for event in page:
            head = (event.position, event.envelope.sequence) if event.position < size else head
    return head


async def _read_rest(db: Database, start: int, **place: Any) -> list[Entry]:
    """On a cluster, an event counts as unsealed until every node has committed that seal."""
    end = await ledger_size(db) if db.is_distributed else _NO_END
    return await _read(db, start=start, end=end, rest=True, count=None, **place)


async def _read(db: Database, **given: Any) -> list[Entry]:
    defaults = {**_PAGE, "owner": None, "context_id": None, "payloads": True, "rest": False}
    rows = await db.rows(SQL["entries"], {**defaults, **given})
    return [Entry(*row[:10], Envelope._make(row[10:])) for row in rows]  # type: ignore[call-arg]


def _entry(event: Archived) -> Entry:
    """It says nothing against its order. That is checked for a whole segment at a time."""
    position, previous, own, envelope, salt, body, _ = event
    files = [bytes.fromhex(one) for one in json.loads(envelope.files)] if envelope.files else None
    before = previous, None, position - 1, ""
    return Entry(position, own, *before, salt, body, envelope.version, files, envelope)
