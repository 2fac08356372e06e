"""`compare`."""

from datetime import datetime
from functools import partial
from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.connect import read_by_id
from eventstore.cli.differences import show_comparison
from eventstore.cli.terminal import show_json
from eventstore.store import EventStore

commands = typer.Typer()


@commands.command()
def compare(
    left: options.TaskId,
    right: options.TaskId,
    at: Annotated[datetime | None, options.time(help="As they were then.")] = None,
    owner: options.Owner = "",
    as_json: options.Json = False,
) -> None:
    """Show two tasks' requests and outcomes, and how their answers and artifacts differ."""
    comparison = read_by_id(
        partial(EventStore.compare, owner=owner, at=at), left, right, for_program=as_json
    )
    if as_json:
        show_json(comparison.to_json())
    else:
        show_comparison(comparison)
