"""Reading tasks and events. All of it comes from the log, none from the views."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from eventstore.log.sql import SQL
from eventstore.model.document import Document, from_text
from eventstore.model.events import FORMAT, Actor, Event
from eventstore.model.fold import fold
from eventstore.model.limits import check_name
from eventstore.postgres.pool import Pool
from eventstore.postgres.schema import too_new

_PAGE_EVENTS = 1000
_PAGE_BYTES = 4 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class Recorded:
    """A task's head, and those of its payloads that were asked for."""

    task_id: str
    context_id: str
    agent: str
    version: int
    state: str
    status_at: datetime | None
    hidden: bool
    payloads: list[Document]

    def task(self) -> Document:
        return fold(self.payloads)


class Change(NamedTuple):
    version: int
    state: str
    payload: Document


class Place(NamedTuple):
    context_id: str
    sequence: int


async def read_tasks(
    pool: Pool,
    owner: str,
    task_ids: Sequence[str],
    *,
    after: int | None = 0,
    version: int | None = None,
    at: datetime | None = None,
) -> list[Recorded]:
    """Those of the tasks that exist, with the payloads above version `after` (None for none)."""
    ids = [check_name("task id", task_id) for task_id in task_ids]
    rows = await pool.rows(SQL["read_tasks"], (check_name("owner", owner), ids, after, version, at))
    if any(row[-2] > FORMAT for row in rows):
        raise too_new(pool.address)
    return [Recorded(*row[:7], from_text(row[-1] or "[]")) for row in rows]  # type: ignore[call-arg]


async def read_task(
    pool: Pool,
    owner: str,
    task_id: str,
    *,
    after: int | None = 0,
    version: int | None = None,
    at: datetime | None = None,
) -> Recorded | None:
    found = await read_tasks(pool, owner, [task_id], after=after, version=version, at=at)
    return found[0] if found else None


async def read_changes(pool: Pool, owner: str, task_id: str, after: int) -> list[Change]:
    """The next page of a task's versions."""
    page = {"after": after, "count": _PAGE_EVENTS, "bytes": _PAGE_BYTES}
    rows = await pool.rows(SQL["changes"], {"owner": owner, "task_id": task_id, **page})
    return [Change(version, state, from_text(body or "{}")) for version, state, body in rows]


async def read_events(
    pool: Pool, owner: str, context_id: str, *, task_id: str | None = None, after: int = 0
) -> AsyncIterator[Event]:
    """A context's events in order, a page at a time, holding no connection in between."""
    query = {
        "owner": check_name("owner", owner),
        "context_id": check_name("context id", context_id),
        "task_id": task_id,
        "count": _PAGE_EVENTS,
        "bytes": _PAGE_BYTES,
    }
    while True:
        rows = await pool.records(SQL["events"], {**query, "after": after})
        for row in rows:
            yield event_from(row)
        if len(rows) < _PAGE_EVENTS and sum(row["payload_size"] for row in rows) < _PAGE_BYTES:
            return
        after = rows[-1]["sequence"]


def event_from(row: dict[str, Any]) -> Event:
    return Event.model_validate(
        {
            **row,
            "actor": Actor(row["actor_kind"], row["actor"] or ""),
            "links": from_text(row["links"] or "{}"),
            "more": from_text(row["more"] or "{}"),
            "payload": from_text(row["body"] or "null"),
        }
    )


async def locate_tasks(pool: Pool, owner: str, task_ids: Sequence[str]) -> dict[str, Place]:
    ids = [check_name("task id", task_id) for task_id in task_ids]
    rows = await pool.rows(
        SQL["locate_tasks"], {"owner": check_name("owner", owner), "task_ids": ids}
    )
    return {task_id: Place(context_id, sequence) for task_id, context_id, sequence in rows}


async def owners_of(pool: Pool, task_id: str | None, context_id: str | None) -> list[str]:
    rows = await pool.rows(SQL["owners_of"], {"task_id": task_id, "context_id": context_id})
    return [name for (name,) in rows]
