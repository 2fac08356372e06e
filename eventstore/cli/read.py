"""Commands that read."""

from collections.abc import AsyncIterator
from datetime import datetime, timedelta
from typing import Annotated, Any

import typer
from rich.text import Text

from eventstore.cli import options
from eventstore.cli.columns import show_branches
from eventstore.cli.connect import with_store
from eventstore.cli.content import actor_text, event_summary, excerpt, parts_text, role_of
from eventstore.cli.terminal import one_line, say, show, show_json, show_rows, state_text, when
from eventstore.errors import ContextNotFoundError, NotFoundError, TaskNotFoundError
from eventstore.model.events import Event
from eventstore.model.times import format_timestamp
from eventstore.projections.lists import Page, TaskHeader
from eventstore.store import EventStore, VersionedTask

PANEL = "Read"
TASK_HEADINGS = ("TASK", "STATE", "CONTEXT", "OWNER", "AGENT", "LAST ACTIVE", "")
commands = typer.Typer()


@commands.command(rich_help_panel=PANEL)
def contexts(
    owner: options.OwnerFilter = None,
    limit: options.Limit = 50,
    cursor: options.Cursor = None,
    as_json: options.Json = False,
) -> None:
    """List contexts, newest first."""
    page = with_store(lambda store: store.contexts(owner=owner, limit=limit, cursor=cursor))
    rows = [
        (
            c.context_id,
            c.owner,
            *map(str, (c.tasks, c.completed, c.canceled, c.failed + c.rejected, c.events)),
            when(c.updated_at),
        )
        for c in page.items
    ]
    headings = ("CONTEXT", "OWNER", "TASKS", "COMPLETED", "CANCELED", "FAILED", "EVENTS", "UPDATED")
    _show_page(page, "contexts", headings, rows, as_json)


@commands.command(rich_help_panel=PANEL)
def tasks(
    context: Annotated[str | None, typer.Option(help="Only those in this context.")] = None,
    state: options.StateFilter = None,
    idle: Annotated[
        timedelta | None, options.duration(help="Only those with no progress for this long: 40m.")
    ] = None,
    include_waiting: options.IncludeWaiting = False,
    agent: options.AgentFilter = None,
    owner: options.OwnerFilter = None,
    limit: options.Limit = 50,
    cursor: options.Cursor = None,
    as_json: options.Json = False,
) -> None:
    """List tasks, newest first."""
    page = with_store(
        lambda store: store.tasks(
            owner=owner,
            context_id=context,
            agent=agent,
            state=state,
            idle=idle,
            include_waiting=include_waiting,
            limit=limit,
            cursor=cursor,
        )
    )
    _show_page(page, "tasks", TASK_HEADINGS, [task_row(header) for header in page.items], as_json)


@commands.command(rich_help_panel=PANEL)
def task(
    task_id: options.TaskId,
    version: Annotated[int | None, typer.Option(min=1, help="As it was at this version.")] = None,
    at: Annotated[
        datetime | None,
        typer.Option(
            parser=options.parse_time,
            metavar="TIME",
            help="As it was at this time: ISO 8601, in UTC unless it has a zone.",
        ),
    ] = None,
    owner: options.Owner = "",
    as_json: options.Json = False,
) -> None:
    """Show a task, now or as it was."""
    if version is not None and at is not None:
        raise typer.BadParameter("Give --version or --at, not both.")
    found = with_store(lambda store: store.task(task_id, owner=owner, version=version, at=at))
    if as_json:
        show_json(found.task.to_json())
    else:
        _show_task(found)


@commands.command(rich_help_panel=PANEL)
def log(
    task_or_context: Annotated[str, typer.Argument(metavar="ID", help="A task or a context.")],
    owner: options.Owner = "",
    as_json: options.Json = False,
) -> None:
    """Show the events of a task, or the timeline of a context."""

    async def collect(store: EventStore) -> list[Event]:
        return [event async for event in _events(store, task_or_context, owner)]

    events = with_store(collect)
    if as_json:
        show_json([event.to_json() for event in events])
        return
    is_task = all(event.task_id == task_or_context for event in events)
    rows = [
        (
            str(event.sequence),
            format_timestamp(event.recorded_at),
            "" if is_task else event.task_id or "",
            str(event.version or ""),
            event.type,
            actor_text(event.actor),
            Text(one_line(event_summary(event), 100)),
        )
        for event in events
    ]
    show_rows(("SEQ", "TIME", "TASK", "VERSION", "EVENT", "BY", "WHAT"), rows)


@commands.command(rich_help_panel=PANEL)
def branches(
    context_id: options.ContextId,
    full: Annotated[bool, typer.Option("--full", help="Do not shorten long texts.")] = False,
    owner: options.Owner = "",
    as_json: options.Json = False,
) -> None:
    """Show a context's tasks side by side: how each ended, and what took over."""
    context = with_store(lambda store: store.branches(context_id, owner=owner))
    if as_json:
        show_json(context.to_json())
    else:
        show_branches(context, full=full)


async def _events(store: EventStore, name: str, owner: str) -> AsyncIterator[Event]:
    try:
        async for event in store.task_events(name, owner=owner):
            yield event
    except TaskNotFoundError:
        try:
            async for event in store.context_events(name, owner=owner):
                yield event
        except ContextNotFoundError:
            raise NotFoundError(
                f"Task or context {name!r} not found for owner {owner!r}.",
                task_id=name,
                context_id=name,
            ) from None


def task_row(header: TaskHeader) -> tuple[str | Text, ...]:
    remark = "hidden" if header.hidden else "request unanswered" if header.requested_at else ""
    place = header.context_id, header.owner, header.agent
    return header.task_id, state_text(header.state), *place, when(header.active_at), remark


def _show_page(
    page: Page[Any], noun: str, headings: tuple[str, ...], rows: list[Any], as_json: bool
) -> None:
    if as_json:
        show_json(page.to_json())
    elif not rows:
        say(f"No {noun}.")
    else:
        show_rows(headings, rows)
        if page.next_cursor:
            say(f"More: --cursor {page.next_cursor}")


def _show_task(found: VersionedTask) -> None:
    task = found.task
    heading = (f"Task {one_line(task.id)}  ", "bold")
    say(Text.assemble(heading, state_text(task.status.state), f"  version {found.version}"))
    say(f"Context {one_line(task.context_id)}\n")
    for message in filter(None, (*task.history, task.status.message)):
        said = excerpt(parts_text(message.parts), None)
        show(Text.assemble((f"{role_of(message)}: ", "bold"), said))
    for artifact in task.artifacts:
        say(Text(f"\n▤ {one_line(artifact.name or artifact.artifact_id)}", "bold"))
        say(excerpt(parts_text(artifact.parts, ""), None))
