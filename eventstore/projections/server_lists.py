"""What an A2A server looks up in the projections."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from eventstore.model.limits import MAX_PAGE_SIZE, check_name, check_range
from eventstore.postgres.database import Database
from eventstore.projections.cursor import Position, cursor_parameters
from eventstore.projections.sql import SQL

_LIST = "server_tasks"
_SCANNED_AT_ONCE = 1000


@dataclass(frozen=True)
class TaskInfo:
    """What `authorize` is told of a task."""

    task_id: str
    context_id: str
    state: str | None
    """None for a request that has made no task."""
    subject: str
    """On whose behalf it runs. Empty if nobody was named."""


@dataclass(frozen=True)
class ServerFilters:
    owner: str
    agent: str
    with_unclaimed: bool
    """Whether to take the tasks that no agent has claimed."""
    context_id: str | None
    state: str | None
    since: datetime | None

    def __post_init__(self) -> None:
        check_name("owner", self.owner)
        check_name("context id", self.context_id or "")


class ServerPage(NamedTuple):
    positions: dict[str, Position]
    """By task id, in order."""
    total: int
    has_more: bool

    def cursor_after(self, task_id: str) -> str | None:
        is_last = not self.has_more and task_id == next(reversed(self.positions))
        return None if is_last else self.positions[task_id].cursor(_LIST)


class _Row(NamedTuple):
    position: Position
    task: TaskInfo


async def list_for_server(
    db: Database,
    filters: ServerFilters,
    limit: int,
    cursor: str | None,
    keeps: Callable[[TaskInfo], Awaitable[bool]] | None,
) -> ServerPage:
    """The protocol's ListTasks. `keeps` is asked of every task, so that the total is of those."""
    check_range("page size", limit, 1, MAX_PAGE_SIZE)
    # One row more than the page, to learn whether another follows.
    total, rows = await _read(db, filters, limit + 1, cursor, counted=keeps is None)
    if keeps is not None:
        total, rows = await _scan(db, filters, limit + 1, rows[0].position if rows else None, keeps)
    positions = {row.task.task_id: row.position for row in rows[:limit]}
    return ServerPage(positions, total, has_more=len(rows) > limit)


async def _scan(
    db: Database,
    filters: ServerFilters,
    limit: int,
    first: Position | None,
    keeps: Callable[[TaskInfo], Awaitable[bool]],
) -> tuple[int, list[_Row]]:
    """How many tasks are kept, and the first of them from a position on."""
    total, cursor = 0, None
    page: list[_Row] = []
    while True:
        _, rows = await _read(db, filters, _SCANNED_AT_ONCE, cursor, counted=False)
        for row in rows:
            if await keeps(row.task):
                total += 1
                if first and len(page) < limit and _order(row.position) <= _order(first):
                    page.append(row)
        if len(rows) < _SCANNED_AT_ONCE:
            return total, page
        cursor = rows[-1].position.cursor(_LIST)


def _order(position: Position) -> tuple[bool, datetime | None, str]:
    return position.time is not None, position.time, position.id


async def _read(
    db: Database, filters: ServerFilters, limit: int, cursor: str | None, *, counted: bool
) -> tuple[int, list[_Row]]:
    wanted = {**vars(filters), **cursor_parameters(_LIST, cursor)}
    rows = await db.rows(SQL[_LIST], wanted | {"limit": limit, "counted": counted})
    return rows[0][0], [
        _Row(Position(time, task_id), TaskInfo(task_id, context_id, state, subject or ""))
        for _, task_id, time, context_id, state, subject in rows
        if task_id is not None
    ]


async def first_in_context(
    db: Database, owner: str, agent: str, context_id: str
) -> TaskInfo | None:
    wanted = {"owner": check_name("owner", owner), "agent": agent, "context_id": context_id}
    for task_id, state, subject in await db.rows(SQL["first_in_context"], wanted):
        return TaskInfo(task_id, context_id, state, subject or "")
    return None


async def has_parent(db: Database, owner: str, task_id: str) -> bool:
    return bool(await db.rows(SQL["has_parent"], [task_id, owner]))


async def latest_agents(db: Database) -> list[str]:
    return [name for (name,) in await db.rows(SQL["latest_agents"])]
