"""`contexts` and `tasks`."""

from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta
from typing import Annotated, Any

import typer
from rich.text import Text

from eventstore.cli import options
from eventstore.cli.tables import Table
from eventstore.cli.terminal import say_dates, state_text
from eventstore.model.formatting import when
from eventstore.model.pages import Page
from eventstore.projections.filters import Filters
from eventstore.projections.lists import ContextHeader, TaskHeader
from eventstore.store import EventStore

commands = typer.Typer()


def _context_row(c: ContextHeader) -> tuple[str, ...]:
    counts = c.tasks, c.completed, c.canceled, c.failed + c.rejected, c.events
    return c.context_id, c.owner, *map(str, counts), when(c.updated_at)


def _task_row(header: TaskHeader) -> tuple[str | Text, ...]:
    marks = {
        "imported": header.imported,
        "hidden": header.hidden,
        "redacted": header.redacted,
        "unanswered": header.requested_at,
        f"replica {header.replica} is alive": header.replica_alive,
        f"lost on replica {header.replica}": header.replica_alive is False,
    }
    remark = ", ".join(mark for mark, holds in marks.items() if holds)
    place = header.context_id, header.owner, header.agent
    return header.task_id, state_text(header.state), *place, when(header.active_at), remark


CONTEXTS = Table(
    ContextHeader,
    "contexts",
    ("CONTEXT", "OWNER", "TASKS", "COMPLETED", "CANCELED", "FAILED", "EVENTS", "UPDATED"),
    _context_row,
)
TASKS = Table(
    TaskHeader,
    "tasks",
    ("TASK", "STATE", "CONTEXT", "OWNER", "AGENT", "LAST ACTIVE", ""),
    _task_row,
)


def _add(table: Table[Any], read: Callable[..., Awaitable[Page[Any]]], about: str) -> None:
    """Both lists take the same filters."""

    @commands.command(table.noun, help=about)
    def listing(
        owner: options.OwnerFilter = None,
        context: Annotated[str | None, typer.Option(help="Only in this context.")] = None,
        subject: Annotated[str | None, typer.Option(help="Only on this subject's behalf.")] = None,
        agent: options.AgentFilter = None,
        state: options.StateFilter = None,
        created_after: Annotated[datetime | None, options.time(help="Begun then or later.")] = None,
        created_before: Annotated[datetime | None, options.time(help="Begun before then.")] = None,
        active_after: Annotated[datetime | None, options.time(help="Still going then.")] = None,
        active_before: Annotated[datetime | None, options.time(help="Going before then.")] = None,
        idle: Annotated[
            timedelta | None, options.duration(help="With no progress for this long: 40m.")
        ] = None,
        include_waiting: options.IncludeWaiting = False,
        orphaned: options.Orphaned = False,
        canceled_by: Annotated[
            str | None, typer.Option(help="A canceler's name, or a kind such as reaper.")
        ] = None,
        mixed: Annotated[
            bool, typer.Option("--mixed", help="With both canceled and completed branches.")
        ] = False,
        dates: options.DatedBy = "recorded",
        limit: options.Limit = 50,
        cursor: options.Cursor = None,
        as_json: options.Json = False,
        as_csv: options.Csv = False,
    ) -> None:
        filters = Filters(
            context_id=context,
            subject=subject,
            agent=agent,
            state=state,
            created_after=created_after,
            created_before=created_before,
            active_after=active_after,
            active_before=active_before,
            idle=idle,
            include_waiting=include_waiting,
            orphaned=orphaned,
            canceled_by=canceled_by,
            mixed=mixed,
            dates=dates,
        )
        shown = table.show(
            lambda store, size, at: read(store, owner=owner, limit=size, cursor=at, **filters),
            limit,
            cursor,
            as_json=as_json,
            as_csv=as_csv,
        )
        is_by_time = any((created_after, created_before, active_after, active_before))
        if shown is not None and (is_by_time or any(header.imported for header in shown)):
            say_dates(dates)


_add(CONTEXTS, EventStore.contexts, "List contexts, newest first, by their times or their tasks.")
_add(TASKS, EventStore.tasks, "List tasks, newest first.")
