"""Commands that add to the record."""

import getpass
from datetime import timedelta
from functools import partial
from typing import Annotated, Any

import typer

from eventstore.cli import options
from eventstore.cli.connect import on_task_or_context, repeat, with_store
from eventstore.cli.lists import TASKS
from eventstore.cli.terminal import one_line, say, show_json, show_rows
from eventstore.model.events import Actor
from eventstore.model.wording import count
from eventstore.store import EventStore

PANEL = "Act"
commands = typer.Typer()


def operator() -> Actor:
    try:
        return Actor("operator", getpass.getuser())
    except (KeyError, OSError):
        # A container may run under a user id that has no name.
        return Actor("operator")


@commands.command(rich_help_panel=PANEL)
def cancel(
    task_id: options.TaskId,
    reason: Annotated[str | None, typer.Option(help="Why, for the record.")] = None,
    superseded_by: Annotated[
        str | None, typer.Option(metavar="ID", help="The task that takes its place.")
    ] = None,
    owner: options.Owner = "",
    as_json: options.Json = False,
) -> None:
    """Cancel a task for good. Its messages and artifacts stay."""
    appended = with_store(
        lambda store: store.cancel(
            task_id, owner=owner, reason=reason, superseded_by=superseded_by, actor=operator()
        )
    )
    if as_json:
        show_json({"taskId": task_id, **appended.to_json()})
    else:
        outcome = "is canceled" if appended.stored else "was already canceled"
        say(f"Task {one_line(task_id)} {outcome} (version {appended.version}).")


@commands.command(rich_help_panel=PANEL)
def reap(
    idle: Annotated[timedelta, options.duration(help="How long without progress, such as 40m.")],
    every: Annotated[
        timedelta | None, options.duration(help="Keep running, and reap this often.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list them.")] = False,
    include_waiting: options.IncludeWaiting = False,
    reason: Annotated[str | None, typer.Option(help="Why, for the record.")] = None,
    agent: options.AgentFilter = None,
    owner: options.OwnerFilter = None,
    as_json: options.Json = False,
) -> None:
    """Cancel the tasks that have hung."""

    async def once(store: EventStore) -> None:
        reaped = await store.reap(
            idle,
            owner=owner,
            agent=agent,
            include_waiting=include_waiting,
            reason=reason,
            dry_run=dry_run,
        )
        if every is not None and not reaped:
            return
        if as_json:
            items = [header.to_json() for header in reaped]
            show_json({"dryRun": dry_run, "items": items}, indent=2 if every is None else None)
            return
        if reaped:
            show_rows(TASKS.headings, [TASKS.row(header) for header in reaped])
        say(f"{'Would cancel' if dry_run else 'Canceled'} {count(len(reaped), 'idle task')}.")

    with_store(once if every is None else repeat(once, every))


@commands.command(rich_help_panel=PANEL)
def note(
    task_or_context: options.TaskOrContext,
    text: Annotated[str, typer.Argument(help="The remark.")],
    event: Annotated[
        int | None, typer.Option(min=1, metavar="SEQ", help="The event that it is about.")
    ] = None,
    reply_to: Annotated[
        int | None, typer.Option(min=1, metavar="SEQ", help="The note that it answers.")
    ] = None,
    owner: options.Owner = "",
    as_json: options.Json = False,
) -> None:
    """Add a remark to a task, an event or a context. It changes nothing that it speaks of."""
    details: dict[str, Any] = {"event": event, "reply_to": reply_to, "owner": owner}
    added = with_store(
        lambda store: on_task_or_context(
            task_or_context, owner, partial(store.note, text, actor=operator(), **details)
        )
    )
    if as_json:
        show_json(added.to_json())
    else:
        say(f"Added as note {added.sequence} of context {one_line(added.context_id)}.")
