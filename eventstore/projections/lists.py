"""Lists of tasks and contexts, from the projections."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from eventstore.model.events import Actor, Instant, Record
from eventstore.model.lifecycle import TaskState
from eventstore.model.limits import MAX_PAGE_SIZE, check_name, check_range
from eventstore.model.pages import Page
from eventstore.postgres.database import Database
from eventstore.projections.cursor import Position, cursor_parameters
from eventstore.projections.filters import Filters, filter_parameters
from eventstore.projections.sql import SQL


class TaskHeader(Record):
    task_id: str
    context_id: str
    owner: str
    agent: str
    subject: str | None
    state: TaskState
    version: int
    """0 for a request whose executor has not made the task yet."""
    created_at: Instant
    active_at: Instant
    requested_at: Instant | None
    """When the request came that the agent has not yet answered with a status."""
    ended_at: Instant | None
    ended_by: Actor | None
    refused_writes: int
    hidden: bool
    redacted: bool
    replica: str | None = None
    """The replica that has a request of this task queued or executing, or had until it was lost."""
    replica_alive: bool | None = None
    ended_by_role: str | None = None
    """Who was logged in to Postgres, if an operator ended it."""
    imported: bool = False


class ContextHeader(Record):
    context_id: str
    owner: str
    created_at: Instant
    updated_at: Instant
    events: int
    tasks: int
    completed: int
    canceled: int
    failed: int
    rejected: int
    imported: bool = False


@dataclass(frozen=True)
class ServerPage:
    task_ids: list[str]
    total: int
    next_cursor: str | None


async def list_tasks(
    db: Database, owner: str | None, wanted: Filters, limit: int, cursor: str | None
) -> Page[TaskHeader]:
    filters = filter_parameters(owner, wanted)
    rows, next_cursor = await _newest(db, "tasks", "task_id", filters, limit, cursor)
    return Page(items=[task_header(row) for row in rows], next_cursor=next_cursor)


def task_header(row: dict[str, Any]) -> TaskHeader:
    kind = row["ended_by_kind"]
    ended_by = Actor(kind, row["ended_by"] or "") if kind else None
    lease = dict(zip(("replica", "replica_alive"), row.get("lease") or (None, None), strict=True))
    return TaskHeader.model_validate({**row, **lease, "ended_by": ended_by})


async def list_contexts(
    db: Database, owner: str | None, wanted: Filters, limit: int, cursor: str | None
) -> Page[ContextHeader]:
    filters = filter_parameters(owner, wanted)
    rows, next_cursor = await _newest(db, "contexts", "context_id", filters, limit, cursor)
    return Page(items=[ContextHeader.model_validate(row) for row in rows], next_cursor=next_cursor)


async def list_for_server(
    db: Database,
    *,
    owner: str,
    agent: str,
    context_id: str | None,
    state: str | None,
    since: datetime | None,
    limit: int,
    cursor: str | None,
) -> ServerPage:
    """The protocol's ListTasks."""
    filters = {"owner": owner, "agent": agent, "context_id": context_id, "state": state}
    parameters = _parameters("server_tasks", {**filters, "since": since}, limit, cursor)
    rows = await db.rows(SQL["server_tasks"], parameters)
    page = [Position(time, task_id) for _, task_id, time in rows[:limit] if task_id is not None]
    next_cursor = page[-1].cursor("server_tasks") if len(rows) > limit else None
    return ServerPage([position.id for position in page], rows[0][0], next_cursor)


async def _newest(
    db: Database, name: str, id_column: str, filters: dict[str, Any], limit: int, cursor: str | None
) -> tuple[list[dict[str, Any]], str | None]:
    rows = await db.records(SQL[name], _parameters(name, filters, limit, cursor))
    if len(rows) <= limit:
        return rows, None
    last = rows[limit - 1]
    position = Position(last["created_at"], last[id_column], last["owner_key"])
    return rows[:limit], position.cursor(name)


def _parameters(
    name: str, filters: dict[str, Any], limit: int, cursor: str | None
) -> dict[str, Any]:
    for what, value in filters.items():
        if isinstance(value, str):
            check_name(what.replace("_", " "), value)
    check_range("page size", limit, 1, MAX_PAGE_SIZE)
    # One row more than the page, to learn whether another follows.
    return {**filters, **cursor_parameters(name, cursor), "limit": limit + 1}
