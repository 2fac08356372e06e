"""Commands that bring history in."""

from typing import Annotated

import typer
from pydantic.alias_generators import to_camel

from eventstore.cli import options
from eventstore.cli.connect import with_store
from eventstore.cli.terminal import complain, count, progress_bar, say, show_json

PANEL = "Bring history in"
commands = typer.Typer()


@commands.command("import-sdk", rich_help_panel=PANEL)
def import_sdk(
    url: Annotated[str, typer.Argument(help="The SDK's database: Postgres or SQLite.")],
    agent: Annotated[str, typer.Option(help="The agent whose tasks they are.")] = "",
    table: Annotated[str, typer.Option(help="The SDK's task table.")] = "tasks",
    event_table: Annotated[
        str | None, typer.Option(help="Its event log, if that is not task_events.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Copy the tasks out of the official SDK's tables. It only reads them, and can be run again."""
    # The SDK takes long to import.
    from eventstore.a2a import import_sdk as copying

    with progress_bar("Copying") as progress:
        report = with_store(
            lambda store: copying.import_sdk(
                store, url, table=table, event_table=event_table, progress=progress
            ),
            agent=agent,
            outage_timeout=30,
        )
    if as_json:
        show_json({to_camel(name): value for name, value in vars(report).items()})
    else:
        say(
            f"Imported {count(report.imported, 'task')} in {count(report.events, 'event')}. "
            f"Already here: {report.already_here:,}. Failed: {len(report.failures):,}."
        )
        if report.events_passed_over:
            passed = count(report.events_passed_over, "logged event")
            say(f"Passed over {passed} that did not fit. The tasks are as the source has them.")
        for failure in report.failures:
            complain(f"Task {failure['taskId']!r} was not imported: {failure['cause']}")
    if report.failures:
        raise typer.Exit(1)
