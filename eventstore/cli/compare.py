"""`compare`."""

import typer

from eventstore.cli import options
from eventstore.cli.connect import with_store
from eventstore.cli.differences import show_comparison
from eventstore.cli.terminal import (
    show_json,
)

commands = typer.Typer()


@commands.command()
def compare(
    left: options.TaskId,
    right: options.TaskId,
    owner: options.Owner = "",
    as_json: options.Json = False,
) -> None:
    """Show two tasks' requests and outcomes, and how their artifacts differ."""
    comparison = with_store(lambda store: store.compare(left, right, owner=owner))
    if as_json:
        show_json(comparison.to_json())
    else:
        show_comparison(comparison)
