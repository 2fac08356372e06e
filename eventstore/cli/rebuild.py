"""`rebuild`."""

from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.connect import with_store
from eventstore.cli.terminal import one_line, progress_bar, say, show_json, show_rows
from eventstore.model.formatting import count
from eventstore.projections.rebuild import RebuildReport
from eventstore.store import EventStore

commands = typer.Typer()


@commands.command()
def rebuild(
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; exit 1 if they have drifted.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Rebuild the task and context projections from the events, while writers write."""

    async def work(store: EventStore) -> RebuildReport:
        with progress_bar("Checking" if check else "Rebuilding") as progress:
            return await store.rebuild(check=check, progress=progress)

    report = with_store(work, outage_timeout=30)
    if as_json:
        show_json(report.to_json())
    elif not report.drifted:
        say(f"The projections agree with all {count(report.events, 'event')}.")
    else:
        rows = [(d.context_id, d.task_id or "", d.owner or "", d.problem) for d in report.examples]
        show_rows(("CONTEXT", "TASK", "OWNER", "PROBLEM"), rows)
        outcome = "Run `eventstore rebuild` to repair." if check else "Repaired."
        found = f"{count(report.drifted, 'row')} of the projections differed from the"
        say(one_line(f"{found} {count(report.events, 'event')}. {outcome}"))
    if check and report.drifted:
        raise typer.Exit(1)
