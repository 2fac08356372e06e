"""`redactions save` and `redactions apply`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.connect import operator, repeat, with_store
from eventstore.cli.receipt import extent, show_tasks
from eventstore.cli.terminal import complain, confirm, one_line, say, show_json
from eventstore.model.formatting import count
from eventstore.store import EventStore
from eventstore.store.saved_redactions import ReappliedRedactions

commands = typer.Typer(help="Making redactions again after a restore.", no_args_is_help=True)

File = Annotated[Path, typer.Argument(help="Keep it apart from the database and its backups.")]


@commands.command()
def save(
    file: File,
    every: options.Every = None,
) -> None:
    """Add every redaction to a file that has no content and no names."""

    async def once(store: EventStore) -> None:
        if (added := await store.save_redactions(file)) or every is None:
            say(one_line(f"Added {count(added, 'redaction')} to {file}."))

    with_store(repeat(once, every), outage_timeout=30)


@commands.command()
def apply(
    file: File,
    dry_run: options.DryRun = False,
    yes: options.Yes = False,
    as_json: options.Json = False,
) -> None:
    """Remove again what the saved redactions had removed, and a restore has brought back."""

    async def work(store: EventStore, *, dry_run: bool) -> ReappliedRedactions:
        return await store.reapply_redactions(file, actor=operator(), dry_run=dry_run)

    if not (yes or dry_run):
        plan = with_store(partial(work, dry_run=True))
        if plan.redacted.payloads or plan.redacted.names:
            confirm(f"Remove {_extent(plan)} for good?", "removed")
    report = with_store(partial(work, dry_run=dry_run), outage_timeout=30)
    if as_json:
        show_json(report.to_json())
    elif report.redacted.payloads or report.redacted.names:
        if dry_run:
            show_tasks(report.redacted)
        say(f"{'Would remove' if dry_run else 'Removed'} {_extent(report)}.")
    elif not report.left:
        say(f"Nothing has come back of the {count(report.saved, 'redaction')} in that file.")
    for cause in report.left:
        complain(f"NOT REDACTED. {cause}")
    if report.left:
        raise typer.Exit(1)


def _extent(report: ReappliedRedactions) -> str:
    hidden = f", hiding {count(report.hidden, 'task')} that the backup has as open"
    return extent(report.redacted) + (hidden if report.hidden else "")
