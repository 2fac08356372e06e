"""Commands that run the store."""

import asyncio
import secrets
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from eventstore.access.rules import Role
from eventstore.access.tokens import create_token, revoke_token
from eventstore.cli import options
from eventstore.cli.columns import show_branches
from eventstore.cli.connect import database_url, local_postgres, open_store, with_pool, with_store
from eventstore.cli.serving import api_server, base_url, listen
from eventstore.cli.terminal import count, one_line, progress_bar, say, show_json, show_rows
from eventstore.errors import InvalidInputError
from eventstore.ledger.signer import generate_key
from eventstore.postgres.address import Address
from eventstore.postgres.roles import create_roles
from eventstore.projections.rebuild import RebuildReport
from eventstore.settings import Settings
from eventstore.store import EventStore

PANEL = "Run the store"
commands = typer.Typer()

_PORT = 8000


@commands.command(rich_help_panel=PANEL)
def demo(
    keep_serving: Annotated[
        bool, typer.Option("--serve/--no-serve", help="Serve the API afterwards.")
    ] = True,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help=f"The default is {_PORT}, if it is free.")
    ] = None,
) -> None:
    """Drive a real A2A server through three cancellations, and show what was recorded."""
    # The SDK takes long to import, and only this command needs it.
    from eventstore.a2a.demo.stories import run_stories

    url = database_url()
    asyncio.run(EventStore(url).migrate())

    async def show_story(store: EventStore, context_id: str) -> None:
        show_branches(await store.branches(context_id))

    context_ids = with_store(
        lambda store: run_stories(url, say, lambda context_id: show_story(store, context_id))
    )
    say(f"\nRead it again with: eventstore branches {context_ids[1]}")
    if not keep_serving:
        return
    try:
        listener = listen("127.0.0.1", _PORT if port is None else port)
    except InvalidInputError:
        if port is not None:
            raise
        listener = listen("127.0.0.1", 0)
    with _demo_access() as (token, key_file):
        server = api_server(Settings(database_url=url, key_file=key_file), log_level="WARNING")
        say(f"\nServing until Ctrl-C, with a token that ends then:\n  TOKEN={token}")
        for context_id in context_ids:
            route = f"{base_url(listener)}/v1/contexts/{quote(context_id)}/branches"
            say(f'  curl -H "Authorization: Bearer $TOKEN" {route}')
        server.run([listener])


@contextmanager
def _demo_access() -> Iterator[tuple[str, Path]]:
    """An operator's token and a signing key, for as long as the demo serves."""
    name = f"demo-{secrets.token_hex(3)}"
    # Unwind on SIGTERM as on Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as folder:
        generate_key(key_file := Path(folder, "demo.key"))
        token = with_pool(lambda pool: create_token(pool, Role.OPERATOR, name, None))
        try:
            yield token, key_file
        finally:
            with_pool(lambda pool: revoke_token(pool, name))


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
    port: Annotated[int, typer.Option(min=0, max=65535)] = _PORT,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Sign checkpoints and bundles with this.")
    ] = None,
    checkpoint_every: Annotated[
        timedelta | None, options.duration(help="How often to sign. The default is 1m.")
    ] = None,
) -> None:
    """Serve the HTTP API."""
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
