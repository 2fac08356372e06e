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
    agent: str
    payload: Document


class Changes(NamedTuple):
    changes: list[Change]
    is_over: bool
    """Whether nothing more will be added: the task has ended, is hidden, or is another agent's."""
    has_more: bool


class Place(NamedTuple):
    context_id: str
    sequence: int


class Request(NamedTuple):
    """The last request that named a task."""

    context_id: str
    agent: str
    id: str | None
    message: Document | None
    is_open: bool
    """Whether it has had no reply and its execution has not ended. A task may exist meanwhile."""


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


async def read_request(pool: Pool, owner: str, task_id: str) -> Request | None:
    rows = await pool.rows(SQL["last_request"], {"owner": owner, "task_id": task_id})
    for context_id, agent, request_id, body, is_open in rows:
        message = from_text(body)["request"]["message"] if body else None
        return Request(context_id, agent, request_id, message, is_open)
    return None


async def read_changes(pool: Pool, owner: str, task_id: str, after: int, *, agent: str) -> Changes:
    """The next page of a task's versions."""
    wanted = (check_name("owner", owner), check_name("task id", task_id), agent)
    rows = await pool.rows(SQL["changes"], (*wanted, after, _PAGE_EVENTS, _PAGE_BYTES))
    if not rows:
        return Changes([], is_over=False, has_more=False)
    changes = [
        Change(version, state, agent, from_text(body or "{}"))
        for _, _, version, state, body in rows
        if version is not None
    ]
    latest, is_over, *_ = rows[0]
    return Changes(changes, is_over, has_more=bool(changes) and changes[-1].version < latest)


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


async def read_latest_event(pool: Pool, owner: str, task_id: str) -> Event | None:
    """The event that made the task's current version."""
    wanted = check_name("task id", task_id), check_name("owner", owner)
    for context_id, sequence in await pool.rows(SQL["latest_event"], wanted):
        query = {
            "owner": owner,
            "context_id": context_id,
            "task_id": task_id,
            "count": 1,
            "bytes": 1,
        }
        [row] = await pool.records(SQL["events"], {**query, "after": sequence - 1})
        return event_from(row)
    return None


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
