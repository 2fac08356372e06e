"""`contexts` and `tasks`."""

from functools import partial
from typing import Annotated

import typer
from rich.text import Text

from eventstore.cli import options
from eventstore.cli.filters import why_empty, with_filters
from eventstore.cli.tables import PageOptions, Table, with_paging
from eventstore.cli.terminal import one_line, say_dates, state_text
from eventstore.model.events import Page
from eventstore.model.formatting import count, when
from eventstore.projections.filters import Filters, narrowing
from eventstore.projections.lists import ContextHeader, Order, TaskHeader
from eventstore.store import EventStore

commands = typer.Typer()

_TEXT_WIDTH = 80


def _context_row(c: ContextHeader) -> tuple[str | Text, ...]:
    counts = c.tasks, c.completed, c.canceled, c.failed + c.rejected, c.events
    times = when(c.created_at), when(c.active_at or c.created_at)
    title = Text(one_line(c.title or "", _TEXT_WIDTH))
    return c.context_id, c.owner, *map(str, counts), *times, title


def _task_row(header: TaskHeader) -> tuple[str | Text, ...]:
    marks = {
        "imported": header.imported,
        "rerun": header.rerun,
        "hidden": header.hidden,
        "redacted": header.redacted,
        "unanswered": header.requested_at,
        f"replica {header.replica} is alive": header.replica_alive,
        f"lost on replica {header.replica}": header.replica_alive is False,
        f"webhook to {header.webhook_error}": header.webhook_error,
    }
    remark = ", ".join(mark for mark, holds in marks.items() if holds)
    place = header.context_id, header.owner, header.agent
    times = when(header.created_at), when(header.active_at)
    why = Text(one_line(header.reason or "", _TEXT_WIDTH))
    return header.task_id, state_text(header.state), *place, *times, header.canceler, why, remark


CONTEXTS = Table(
    ContextHeader,
    "contexts",
    (
        "CONTEXT",
        "OWNER",
        "TASKS",
        "COMPLETED",
        "CANCELED",
        "FAILED",
        "EVENTS",
        "BEGAN",
        "LAST ACTIVE",
        "TITLE",
    ),
    _context_row,
)
TASKS = Table(
    TaskHeader,
    "tasks",
    (
        "TASK",
        "STATE",
        "CONTEXT",
        "OWNER",
        "AGENT",
        "BEGAN",
        "LAST ACTIVE",
        "CANCELED BY",
        "WHY",
        "",
    ),
    _task_row,
)


@commands.command()
@with_paging
@with_filters
def contexts(
    filters: Filters,
    paging: PageOptions,
    owner: options.OwnerFilter = None,
) -> None:
    """List contexts, newest first, by their times or their tasks."""

    async def remark(store: EventStore, page: Page[ContextHeader]) -> str:
        return "" if page.items else await why_empty(store, store.contexts, owner, filters)

    _say_dates(
        CONTEXTS.show(partial(EventStore.contexts, owner=owner, **filters), paging, remark), filters
    )


@commands.command()
@with_paging
@with_filters
def tasks(
    filters: Filters,
    paging: PageOptions,
    owner: options.OwnerFilter = None,
    order: Annotated[Order, typer.Option(help="Which come first.")] = "newest",
) -> None:
    """List tasks, with who canceled each and why."""

    async def remark(store: EventStore, page: Page[TaskHeader]) -> str:
        if not page.items:
            return await why_empty(store, store.tasks, owner, filters)
        if not (page.next_cursor or paging.cursor):
            return ""
        total = await store.count_tasks(owner=owner, **filters)
        return f"{len(page.items):,} of {count(total, 'task')}."

    read = partial(EventStore.tasks, owner=owner, order=order, **filters)
    _say_dates(TASKS.show(read, paging, remark), filters)


def _say_dates(shown: list[ContextHeader] | list[TaskHeader] | None, filters: Filters) -> None:
    is_by_time = any(name.endswith(("_after", "_before")) for name in narrowing(filters))
    if shown is not None and (is_by_time or any(header.imported for header in shown)):
        say_dates(filters["dates"] or "recorded")
