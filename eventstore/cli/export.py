"""`export`."""

from pathlib import Path
from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.connect import with_store
from eventstore.cli.terminal import (
    one_line,
    progress_bar,
    say,
)
from eventstore.cli.verify import extent

commands = typer.Typer()


@commands.command()
def export(
    context_id: options.ContextId,
    key: options.KeyFile,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The bundle.")],
    owner: options.Owner = "",
) -> None:
    """Write a context's record as a bundle that can be verified with no database."""
    with progress_bar("Proving") as progress:
        written = with_store(
            lambda store: store.export(
                context_id, key_file=key, output=output, owner=owner, progress=progress
            )
        )
    say(one_line(f"Wrote {extent(written)} to {output}."))
