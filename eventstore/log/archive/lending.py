"""Running a query as if some tasks had never left Postgres.

It is for the few rare queries that need more of a task than its landmarks. The rows go along as a
parameter, so it needs no right to write. Of the functions that the query calls, only `payloads_of`
sees them.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any

from eventstore.log.archive.archive import Archive, MovedTask
from eventstore.log.archive.segment import Archived
from eventstore.log.archive.sql import SQL
from eventstore.model.document import Document, from_text, to_text
from eventstore.postgres.queries import Query

Wanted = Callable[[Archived], bool]


async def lent(
    archive: Archive,
    query: Query,
    parameters: Mapping[str, Any],
    tasks: Sequence[tuple[bytes | str, str]],
    *,
    payloads: Wanted | None = None,
    at: datetime | None = None,
) -> tuple[Query, Mapping[str, Any]] | None:
    """The query and its parameters, to be run again. None if none of these tasks has moved.

    It gets all their envelopes, and the `payloads` that are wanted. `at` is as in `Archive.moved`.
    """
    if not (moved := await archive.moved(tasks, at=at)):
        return None
    rows = [row for task in set(moved.values()) for row in await _rows(archive, task, payloads)]
    around = Query(_around(query), _around(query.distributed), query.owner)
    return around, {**parameters, "archived": to_text(rows)}


def _around(query: bytes) -> bytes:
    query = re.sub(rb"(?<!::)eventstore\.(events|payloads)\b", rb"\1", query)
    query = re.sub(
        rb"eventstore\.payloads_of\((.+?), (.+?), (.+?)\)",
        rb"(SELECT * FROM \g<0> UNION ALL SELECT * FROM archived_payloads"
        rb" WHERE (owner, context_id, task_id) = (\1, \2, \3))",
        query,
    )
    return SQL["lending"] + b" (%b) asked" % query


async def rows_with(
    archive: Archive,
    query: Query,
    parameters: Mapping[str, Any],
    tasks: Sequence[tuple[bytes | str, str]],
    *,
    payloads: Wanted | None = None,
) -> list[tuple[Any, ...]]:
    rows = await archive.db.rows(query, parameters)
    again = await lent(archive, query, parameters, tasks, payloads=payloads)
    return await archive.db.rows(*again) if again else rows


async def _rows(archive: Archive, task: MovedTask, payloads: Wanted | None) -> list[Document]:
    rows = []
    async for event in archive.of_task(task, payloads=payloads is not None):
        row: Document = event.envelope._asdict() | {"hash": event.hash, "files": None}
        row |= {name: from_text(row[name]) for name in ("links", "more") if row[name]}
        if payloads and event.is_sound and payloads(event):
            row |= {"salt": event.salt, "body": event.body}
        rows.append({name: _as_json(value) for name, value in row.items() if value is not None})
    return rows


def _as_json(value: object) -> object:
    if isinstance(value, bytes):
        return "\\x" + value.hex()
    return value.isoformat() if isinstance(value, datetime) else value
