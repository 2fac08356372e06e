"""The command's entry point."""

import gc
import io
import logging
import sys

import typer

from eventstore.cli import (
    access,
    act,
    ask,
    bring,
    debug,
    demo,
    erase,
    lists,
    local,
    prove,
    read,
    run,
)
from eventstore.cli.terminal import complain
from eventstore.errors import EventStoreError

app = typer.Typer(
    help=(
        "An append-only, event-sourced store for A2A tasks.\n\n"
        "It uses the database in EVENTSTORE_DATABASE_URL, or else a private local Postgres."
    ),
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for group in (demo, run, lists, read, ask, act, erase, prove, bring, debug):
    app.add_typer(group.commands)
app.add_typer(access.commands, name="token", rich_help_panel=run.PANEL)
app.add_typer(local.commands, name="local", rich_help_panel=run.PANEL)


def main() -> None:
    # What has been imported stays, so the collector need not go over it again and again.
    gc.freeze()
    # The pool logs each failed attempt to reconnect. The error at the end says it once.
    logging.getLogger("psycopg").setLevel(logging.ERROR)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="eventstore")
    except EventStoreError as error:
        complain(str(error))
        sys.exit(1)
