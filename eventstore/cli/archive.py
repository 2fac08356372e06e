"""`archive`."""

from functools import partial
from typing import Annotated, Any

import typer
from rich.filesize import decimal

from eventstore.archiving.run import ArchiveReport
from eventstore.cli import options
from eventstore.cli.connect import operator, repeat, with_store
from eventstore.cli.terminal import confirm, one_line, progress_bar, say, show_json
from eventstore.model.chain import TILE
from eventstore.model.formatting import count, when
from eventstore.store import EventStore

commands = typer.Typer()


@commands.command()
def archive(
    older_than: Annotated[Any, options.age(help="What was recorded this long ago, such as 90d.")],
    to: Annotated[str, options.archive_place()],
    every: options.Every = None,
    dry_run: options.DryRun = False,
    yes: options.Yes = False,
    as_json: options.Json = False,
) -> None:
    """Move old history to Parquet files. It is still read, proved and erased there."""
    run = partial(EventStore.archive, older_than=older_than, to=to, actor=operator())

    async def once(store: EventStore) -> None:
        with progress_bar("Archiving") as progress:
            report = await run(store, dry_run=dry_run, progress=progress)
        if as_json:
            show_json(report.to_json(), indent=2 if every is None else None)
        else:
            show_archived(report)

    work = repeat(once, every)
    if not (yes or dry_run):
        plan = with_store(partial(run, dry_run=True))
        if plan.events or every:
            question = f"Move {_extent(plan)}{', and all that gets as old,' if every else ''}"
            confirm(one_line(f"{question} out of Postgres for good, to {plan.to}?"), "archived")
    with_store(work, outage_timeout=30)


def show_archived(report: ArchiveReport) -> None:
    if not report.events:
        cutoff = when(report.cutoff)
        say(f"Nothing to archive: fewer than {TILE} events from before {cutoff} are left.")
        return
    files = count(2 * report.segments, "file")
    if report.bytes is None:
        say(one_line(f"Would archive {_extent(report)}, as {files} in {report.to}."))
    else:
        say(
            one_line(
                f"Archived {_extent(report)}, as {files} of {decimal(report.bytes)} in {report.to}."
            )
        )


def _extent(report: ArchiveReport) -> str:
    return f"{count(report.events, 'event')} with {count(report.tasks, 'ended task')}"
