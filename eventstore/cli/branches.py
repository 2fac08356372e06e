"""`branches`."""

from datetime import datetime
from functools import partial
from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.branch_panels import show_branches
from eventstore.cli.connect import read_by_id
from eventstore.cli.terminal import show_json
from eventstore.store import EventStore

commands = typer.Typer()


@commands.command()
def branches(
    context_id: options.ContextId,
    full: Annotated[bool, typer.Option("--full", help="Do not shorten long texts.")] = False,
    at: Annotated[datetime | None, options.time(help="As they were then.")] = None,
    owner: options.Owner = "",
    as_json: options.Json = False,
) -> None:
    """Show a context's tasks side by side: how each ended, and what took over."""
    context = read_by_id(
        partial(EventStore.branches, owner=owner, at=at), context_id, for_program=as_json
    )
    if as_json:
        show_json(context.to_json())
    else:
        show_branches(context, full=full)
