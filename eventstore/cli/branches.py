"""`branches`, `compare` and `files`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.branch_panels import show_branches
from eventstore.cli.connect import read_by_id, with_store
from eventstore.cli.differences import show_comparison
from eventstore.cli.terminal import answer, one_line, say, show_json, show_rows
from eventstore.ledger.local_files import atomic_write
from eventstore.model.formatting import count
from eventstore.store import EventStore

commands = typer.Typer()


@commands.command()
def branches(
    context_id: options.ContextId,
    full: Annotated[bool, typer.Option("--full", help="Do not shorten long texts.")] = False,
    at: options.At = None,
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


@commands.command()
def compare(
    left: options.TaskId,
    right: options.TaskId,
    at: options.At = None,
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


@commands.command()
def files(
    context_id: options.ContextId,
    sha256: Annotated[str | None, typer.Argument(help="The file to save.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Where to save it.")
    ] = None,
    owner: options.Owner = "",
    as_json: options.Json = False,
) -> None:
    """List a context's file parts, or save one."""
    if (sha256 is None) != (output is None):
        raise typer.BadParameter("To save a file, give both its SHA-256 and --output.")
    if sha256 is not None and output is not None:
        _, content = with_store(lambda store: store.read_file(context_id, sha256, owner=owner))
        with atomic_write(output) as file:
            file.buffer.write(content)
        say(one_line(f"Wrote {count(len(content), 'byte')} to {output}."))
        return
    found = read_by_id(partial(EventStore.files, owner=owner), context_id, for_program=as_json)
    rows = [
        (f.sha256, f"{f.size:,}", f.task_id or "", f.media_type, f.filename) for f in found.items
    ]
    if rows and not as_json:
        show_rows(("SHA-256", "BYTES", "TASK", "TYPE", "NAME"), rows)
    else:
        answer(found, ["No files."], as_json=as_json)
