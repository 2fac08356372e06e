"""Reading a page of the feed."""

from typing import Any, NamedTuple

from eventstore.log.read_ledger import ledger_size
from eventstore.log.reader import STREAM_PAGE_BYTES, Reader
from eventstore.log.sql import SQL

_POSITIONS = 1000


class FeedRows(NamedTuple):
    rows: list[dict[str, Any]]
    """For `event_from`, each with its `position` and its `owner_digest`."""
    end: int
    """The position to go on from."""


async def read_feed(
    reader: Reader, start: int, *, owner: str | None, known_as: bytes, types: list[str] | None
) -> FeedRows:
    """`known_as` is the digest that the owner had, in case the name has been erased."""
    whose = {"owner": owner, "known_as": known_as}
    page = {"start": start, "count": _POSITIONS, "bytes": STREAM_PAGE_BYTES, "types": types}
    if reader.db.is_distributed:
        # With no snapshot across nodes, the ledger's size is read first and the archive's last.
        until = min(start + _POSITIONS, await ledger_size(reader.db))
        asked = whose | page | {"end": until}
        rows = await reader.db.records(SQL["feed"], asked) if start < until else []
        is_archived = start < await reader.archive.size()
    else:
        rows = await reader.db.records(SQL["feed"], whose | page)
        is_archived = bool(rows) and start < rows[0]["archived_size"]
    if not is_archived:
        end = rows[-1]["position"] + 1 if rows else start
        return FeedRows([row for row in rows if row["hash"] is not None], end)
    owners = None
    if owner is not None:
        owners = {digest for (digest,) in await reader.db.rows(SQL["feed_owners"], whose)}
    events, end = await reader.archive.at_positions(
        range(start, start + _POSITIONS), payload_bytes=STREAM_PAGE_BYTES, owners=owners
    )
    wanted = [event for event in events if types is None or event.envelope.type in types]
    return FeedRows(await reader.archive.as_rows(wanted), end)
