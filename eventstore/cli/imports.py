"""`import` and `import-sdk`."""

import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import typer
from pydantic.alias_generators import to_camel

from eventstore.cli import options
from eventstore.cli.connect import with_store
from eventstore.cli.terminal import complain, one_line, progress_bar, say, show_json
from eventstore.errors import InvalidInputError
from eventstore.importing.apply import import_file
from eventstore.importing.report import Report
from eventstore.ledger.local_files import disk_errors
from eventstore.model.document import Document
from eventstore.model.formatting import count
from eventstore.model.limits import check_id
from eventstore.store import EventStore

commands = typer.Typer()


@commands.command("import")
def import_traffic(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Captures. A dash is standard input.")
    ],
    agent: Annotated[str, typer.Option(help="The agent whose tasks they are.")] = "",
    skip_invalid: Annotated[
        bool, typer.Option("--skip-invalid", help="Import the rest of a file that has bad frames.")
    ] = False,
    owner: options.Owner = "",
    subject: Annotated[
        str | None, typer.Option(help="On whose behalf, so that they can be exported and erased.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Import recorded A2A traffic of any version: SSE, JSON, logs, cassettes, HAR or notebooks."""
    results: list[Document] = []
    if subject is not None:
        check_id("subject", subject)

    async def work(store: EventStore) -> None:
        for name in files:
            label = "standard input" if name == "-" else name
            try:
                with _seekable(name) as file:
                    report = await import_file(
                        store,
                        file,
                        label,
                        owner=owner,
                        subject=subject,
                        skip_invalid=skip_invalid,
                        phase=progress_bar,
                    )
            except InvalidInputError as error:
                complain(str(error))
                results.append({"file": label, "error": str(error)})
                continue
            fields = {**vars(report), "warnings": list(map(vars, report.warnings))}
            results.append({to_camel(k): v for k, v in fields.items() if k != "skip_invalid"})
            if not as_json:
                _show_report(report, owner)

    with_store(work, agent=agent, outage_timeout=30, may_create=True)
    if as_json:
        show_json({"files": results})
    if any("error" in result for result in results):
        raise typer.Exit(1)


@contextmanager
def _seekable(name: str) -> Iterator[BinaryIO]:
    with ExitStack() as stack:
        with disk_errors(name):
            source = sys.stdin.buffer if name == "-" else stack.enter_context(Path(name).open("rb"))
            if not source.seekable():
                copy = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(source, copy)
                copy.seek(0)
                source = copy
        yield source


def _show_report(report: Report, owner: str) -> None:
    where = f"{count(report.tasks, 'task')} in {count(report.context_count, 'context')}"
    known = f"; {report.already_here:,} already here" if report.already_here else ""
    say(one_line(f"{report.file}: {count(report.events, 'new event')} for {where}{known}."))
    for assumption, times in report.assumed.items():
        say(f"  Warning: {assumption} (assumed {count(times, 'time')}).")
    for omission in report.warnings:
        say(one_line(f"  Warning: Left out: {omission}"))
    if report.skipped:
        say(f"  Skipped: {', '.join(f'{what} ({n:,})' for what, n in report.skipped.items())}.")
    for message in report.invalid:
        say(f"  {one_line(message)}")
    whose = ["--owner", owner] if owner else []
    for context_id in report.contexts[:3]:
        say(one_line(f"  See it: {shlex.join(['eventstore', 'branches', context_id, *whose])}"))


@commands.command("import-sdk")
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
    from eventstore.sdk_import import copy_tasks

    with progress_bar("Copying") as progress:
        report = with_store(
            lambda store: copy_tasks.import_sdk(
                store, url, table=table, event_table=event_table, progress=progress
            ),
            agent=agent,
            may_create=True,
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
