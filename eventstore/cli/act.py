"""Commands that add to the record."""

import getpass
from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.connect import with_store
from eventstore.cli.terminal import one_line, say, show_json
from eventstore.model.events import Actor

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
