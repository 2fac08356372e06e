"""Commands that run the store."""

import asyncio
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.connect import database_url, local_postgres, open_store, with_store
from eventstore.cli.terminal import one_line, progress_bar, say, show_json, show_rows
from eventstore.listening import base_url, listen
from eventstore.model.wording import count
from eventstore.postgres.address import Address
from eventstore.postgres.roles import create_roles
from eventstore.projections.rebuild import RebuildReport
from eventstore.settings import Settings
from eventstore.store import EventStore

PANEL = "Run the store"
commands = typer.Typer()

PORT = 8000


@commands.command(rich_help_panel=PANEL)
def migrate() -> None:
    """Create or upgrade the schema."""
    changed = asyncio.run(EventStore(database_url()).migrate())
    say("Migrated." if changed else "The schema is up to date.")


@commands.command(rich_help_panel=PANEL)
def roles(
    prefix: Annotated[str, typer.Option(help="Roles belong to a whole cluster.")] = "eventstore",
) -> None:
    """Create the least-privilege writer, auditor and redactor roles, or renew their grants."""
    with_store(open_store)
    url = Settings().database_url or local_postgres().url(user="postgres")
    say(f"Ready to be granted: {', '.join(create_roles(Address.parse(url), prefix))}")


@commands.command(rich_help_panel=PANEL)
def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 is every address.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = PORT,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Sign checkpoints and bundles with this.")
    ] = None,
    checkpoint_every: Annotated[
        timedelta | None, options.duration(help="How often to sign. The default is 1m.")
    ] = None,
) -> None:
    """Serve the console and the HTTP API."""
    # Only the commands that serve pay for importing the server.
    from eventstore.cli.serving import api_server

    listener = listen(host, port)
    # A wrong URL or schema is reported now, and not at the first request.
    with_store(open_store)
    given = {"database_url": database_url(), "key_file": key, "checkpoint_every": checkpoint_every}
    server = api_server(Settings(**{name: v for name, v in given.items() if v is not None}))
    say(f"Serving on {base_url(listener)}")
    server.run([listener])


@commands.command(rich_help_panel=PANEL)
def rebuild(
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; exit 1 if the views have drifted.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Restore the task and context views from the events. Writers can go on writing."""

    async def work(store: EventStore) -> RebuildReport:
        with progress_bar("Checking" if check else "Rebuilding") as progress:
            return await store.rebuild(check=check, progress=progress)

    report = with_store(work, outage_timeout=30)
    if as_json:
        show_json(report.to_json())
    elif not report.drifted:
        say(f"The views agree with all {count(report.events, 'event')}.")
    else:
        rows = [(d.context_id, d.task_id or "", d.owner or "", d.problem) for d in report.examples]
        show_rows(("CONTEXT", "TASK", "OWNER", "PROBLEM"), rows)
        outcome = "Run `eventstore rebuild` to repair." if check else "Repaired."
        found = f"{count(report.drifted, 'row')} of the views differed from the"
        say(one_line(f"{found} {count(report.events, 'event')}. {outcome}"))
    if check and report.drifted:
        raise typer.Exit(1)
