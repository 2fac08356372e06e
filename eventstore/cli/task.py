"""`task`, `log` and `feed`."""

from contextlib import aclosing
from functools import partial
from typing import Annotated

import typer
from rich.text import Text

from eventstore.audit.csv_export import csv_text
from eventstore.audit.task_history import TaskHistory
from eventstore.cli import options
from eventstore.cli.connect import checking_names, on_task_or_context, read_by_id, with_store
from eventstore.cli.tables import check_one_form, show_csv
from eventstore.cli.terminal import excerpt, one_line, say, show_json, show_rows, state_text
from eventstore.log.read_tasks import REDACTED
from eventstore.model import reading
from eventstore.model.events import Event, EventType
from eventstore.model.formatting import actor_text, blocks_text, event_summary, role_of
from eventstore.model.threads import thread
from eventstore.model.times import format_timestamp
from eventstore.store import EventStore
from eventstore.store.reads import VersionedTask

commands = typer.Typer()


@commands.command()
def task(
    task_id: options.TaskId,
    version: Annotated[int | None, typer.Option(min=1, help="As it was at this version.")] = None,
    at: options.At = None,
    owner: options.Owner = "",
    as_json: options.Json = False,
) -> None:
    """Show a task, now or as it was."""
    if version is not None and at is not None:
        raise typer.BadParameter("Give --version or --at, not both.")
    read = partial(EventStore.task, owner=owner, version=version, at=at)

    async def read_with_history(store: EventStore, name: str) -> tuple[VersionedTask, TaskHistory]:
        found = await read(store, name)
        return found, await _history(store, owner, found)

    if as_json:
        show_json(read_by_id(read, task_id, for_program=True).task.to_json())
    else:
        _show_task(*read_by_id(read_with_history, task_id, for_program=False))


@commands.command()
def log(
    task_or_context: options.TaskOrContext,
    owner: options.Owner = "",
    as_json: options.Json = False,
    as_csv: options.Csv = False,
) -> None:
    """Show the events of a task, or the timeline of a context."""
    check_one_form(as_json, as_csv)

    async def collect(store: EventStore, **which: str) -> list[Event]:
        events = store.task_events if "task_id" in which else store.context_events
        return [event async for event in events(*which.values(), owner=owner)]

    async def read(store: EventStore, name: str) -> tuple[str, list[Event]]:
        return name, await on_task_or_context(name, owner, partial(collect, store))

    name, events = read_by_id(read, task_or_context, for_program=as_json or as_csv)
    if as_json:
        show_json([event.to_json() for event in events])
        return
    if as_csv:
        show_csv(csv_text(Event, events, with_heading=True))
        return
    is_task = all(event.task_id == name for event in events)
    rows = [
        (
            str(event.sequence),
            format_timestamp(event.recorded_at),
            "" if is_task else event.task_id or "",
            str(event.version or ""),
            event.type,
            actor_text(event.actor, event.database_role),
            Text(one_line(event_summary(event), 100)),
        )
        for event in events
    ]
    show_rows(("SEQ", "TIME", "TASK", "VERSION", "EVENT", "BY", "WHAT"), rows)


async def _history(store: EventStore, owner: str, found: VersionedTask) -> TaskHistory:
    """Only a task's events tell which of its parts and messages were sent as one text."""
    events = store.task_events(found.task.id, owner=owner)
    history = TaskHistory(first := await anext(events))
    history.add(first)
    async for event in events:
        if (event.version or 0) <= found.version:
            history.add(event)
    return history


def _show_task(found: VersionedTask, history: TaskHistory) -> None:
    task = found.task
    heading = (f"Task {one_line(task.id)}  ", "bold")
    say(Text.assemble(heading, state_text(task.status.state), f"  version {found.version}"))
    say(f"Context {one_line(task.context_id)}\n")
    if task.metadata == REDACTED:
        say("Its content was redacted. `eventstore log` says by whom and why.")
    messages = [*task.history, *filter(None, [task.status.message])]
    for said in thread(messages, history.joints_of(messages)):
        role = role_of(messages[said.numbers[0]])
        say(Text.assemble((f"{role}: ", "bold"), excerpt(blocks_text(said.blocks), None)))
    for artifact, breaks in zip(task.artifacts, history.breaks_in(task.artifacts), strict=True):
        say(Text(f"\n▤ {one_line(artifact.name or artifact.artifact_id)}", "bold"))
        seams = {*breaks, *history.resumed_at.get(artifact.artifact_id, ())}
        say(excerpt(blocks_text(reading.read(artifact.parts, seams)), None))


@commands.command()
def feed(
    cursor: Annotated[str | None, typer.Option(help="Go on after this event's cursor.")] = None,
    consumer: Annotated[
        str | None, typer.Option(help="Go on from this name's place, and keep it up to date.")
    ] = None,
    types: Annotated[
        list[EventType] | None, typer.Option("--type", metavar="TYPE", help="Such as task.status.")
    ] = None,
    follow: Annotated[bool, typer.Option("--follow", help="Wait for more.")] = False,
    owner: options.OwnerFilter = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each.")] = False,
) -> None:
    """Print all events in their global order."""

    async def work(store: EventStore) -> None:
        items = store.feed(cursor, consumer=consumer, owner=owner, types=types, follow=follow)
        async with aclosing(items):
            async for item in items:
                event = item.event
                if as_json:
                    show_json(item.to_json(), indent=None)
                else:
                    place = f"{item.cursor}  {event.context_id}  {event.sequence}  {event.type}"
                    print(one_line(place), one_line(event_summary(event), 80), sep="  ", flush=True)
                if consumer is not None:
                    await store.save_cursor(consumer, item.cursor)

    with_store(checking_names(work, owner), outage_timeout=30)
