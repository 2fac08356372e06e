"""Commands that ask across tasks, and for files."""

import asyncio
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from eventstore.audit import files as file_parts
from eventstore.audit.search import Hit, SearchPage
from eventstore.audit.sheets import report_sheet
from eventstore.cli import options
from eventstore.cli.connect import with_log, with_store
from eventstore.cli.differences import show_comparison
from eventstore.cli.pages import Table, check_one_form, show_csv
from eventstore.cli.read import PANEL
from eventstore.cli.terminal import (
    complain,
    one_line,
    progress_bar,
    say,
    show_json,
    show_rows,
    state_text,
)
from eventstore.ledger.disk import replacing
from eventstore.model.wording import count, span
from eventstore.model.words import parse_query
from eventstore.projections import search_view
from eventstore.store import EventStore, opened

commands = typer.Typer()


@commands.command(rich_help_panel=PANEL)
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


def _hit_row(hit: Hit) -> tuple[str | Text, ...]:
    match = hit.matches[0]
    quote = Text.assemble(
        (one_line(f"{match.name or match.kind}: ", 40), "dim"),
        one_line(match.before),
        (one_line(match.text), "bold underline"),
        one_line(match.after),
    )
    state = state_text(hit.state) if hit.state else ""
    return hit.task_id or "", state, hit.context_id, hit.owner, quote


@commands.command(rich_help_panel=PANEL)
def search(
    text: Annotated[list[str], typer.Argument(help='Words, "a phrase", or a prefix*.')],
    owner: options.OwnerFilter = None,
    limit: options.Limit = 50,
    cursor: options.Cursor = None,
    as_json: options.Json = False,
    as_csv: options.Csv = False,
) -> None:
    """Find the tasks whose messages and artifacts have all these words."""
    parse_query(query := " ".join(text))

    async def read(store: EventStore, size: int, at: str | None) -> SearchPage:
        with progress_bar("Indexing") as progress:
            await search_view.catch_up((await opened(store)).log, seconds=None, progress=progress)
        page = await store.search(query, owner=owner, limit=size, cursor=at)
        if page.unindexed and at == cursor:
            complain(f"The last {count(page.unindexed, 'event')} could not be searched yet.")
        return page

    hits = Table(Hit, "matches", ("TASK", "STATE", "CONTEXT", "OWNER", "MATCH"), _hit_row)
    hits.show(read, limit, cursor, as_json=as_json, as_csv=as_csv)


@commands.command(rich_help_panel=PANEL)
def cancellations(
    after: Annotated[datetime | None, options.time(help="Canceled then or later.")] = None,
    before: Annotated[datetime | None, options.time(help="Canceled before then.")] = None,
    agent: options.AgentFilter = None,
    owner: options.OwnerFilter = None,
    as_json: options.Json = False,
    as_csv: options.Csv = False,
) -> None:
    """Count canceled tasks by reason, actor and day, with the time and output that they took."""
    check_one_form(as_json, as_csv)
    report = with_store(
        lambda store: store.cancellations(owner=owner, agent=agent, after=after, before=before)
    )
    if as_json:
        show_json(report.to_json())
    elif as_csv:
        asyncio.run(show_csv(report_sheet(report)))
    else:
        total = report.total
        took = f"{span(timedelta(seconds=total.seconds))} and {count(total.output_bytes, 'byte')}"
        say(f"{count(total.tasks, 'canceled task')} took {took} of output.")
        groups = {"REASON": report.by_reason, "ACTOR": report.by_actor, "DAY": report.by_day}
        for heading, works in groups.items() if total.tasks else ():
            rows = [
                (f"{w.tasks:,}", span(timedelta(seconds=w.seconds)), f"{w.output_bytes:,}", w.key)
                for w in works
            ]
            say()
            show_rows(("TASKS", "TIME", "BYTES", heading), rows)


@commands.command(rich_help_panel=PANEL)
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
        _, content = with_log(
            lambda log: file_parts.read_file(log.reads, owner, context_id, sha256)
        )
        with replacing(output) as file:
            file.buffer.write(content)
        say(one_line(f"Wrote {count(len(content), 'byte')} to {output}."))
        return
    found = with_log(lambda log: file_parts.list_files(log.reads, owner, context_id))
    rows = [
        (f.sha256, f"{f.size:,}", f.task_id or "", f.media_type, f.filename) for f in found.items
    ]
    if as_json:
        show_json(found.to_json())
    elif rows:
        show_rows(("SHA-256", "BYTES", "TASK", "TYPE", "NAME"), rows)
    else:
        say("No files.")
