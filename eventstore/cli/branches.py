"""`branches`."""

from datetime import datetime
from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.branch_panels import show_branches
from eventstore.cli.connect import with_store
from eventstore.cli.terminal import show_json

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
    context = with_store(lambda store: store.branches(context_id, owner=owner, at=at))
    if as_json:
        show_json(context.to_json())
    else:
        show_branches(context, full=full)
