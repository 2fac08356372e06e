"""The command's entry point."""

import gc
import io
import logging
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from eventstore.cli import (
    acts,
    archive,
    branches,
    cancel,
    cancellations,
    checkpoint,
    demo,
    export,
    holds,
    imports,
    lists,
    local,
    migrate,
    note,
    prices,
    proxy,
    redact,
    redactions,
    replay,
    rerun,
    retention,
    search,
    serve,
    stats,
    task,
    token,
    verify,
    watch,
    webhooks,
)
from eventstore.cli.parsing import Command, Group
from eventstore.cli.terminal import Complaints, complain
from eventstore.errors import EventStoreError

_PANELS = {
    "Run the store": (demo, migrate, serve, proxy),
    "Read": (lists, task, branches, search, cancellations, stats),
    "Act": (cancel, note, redact, archive),
    "Prove": (checkpoint, export, verify, watch, acts),
    "Import": (imports,),
    "Debug": (replay, rerun),
}
_GROUPS = {
    "Run the store": {"token": token, "webhooks": webhooks, "prices": prices, "local": local},
    "Act": {"hold": holds, "retention": retention, "redactions": redactions},
}

app = typer.Typer(
    cls=Group,
    help=(
        "An append-only, event-sourced store for A2A tasks.\n\n"
        "It uses the database in EVENTSTORE_DATABASE_URL, or else a private local Postgres, "
        "which `migrate` makes."
    ),
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for panel, modules in _PANELS.items():
    for module in modules:
        for command in module.commands.registered_commands:
            command.cls, command.rich_help_panel = Command, panel
        app.add_typer(module.commands)
for panel, groups in _GROUPS.items():
    for name, module in groups.items():
        for command in module.commands.registered_commands:
            command.cls = Command
        app.add_typer(module.commands, name=name, cls=Group, rich_help_panel=panel)


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"eventstore {version('a2a-eventstore')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool,
        typer.Option("--version", is_eager=True, callback=_show_version, help="Print the version."),
    ] = False,
) -> None:
    """Typer wants a function for the options that come before a command."""


def main() -> None:
    # What has been imported stays, so the collector need not go over it again and again.
    gc.freeze()
    # The pool logs each failed attempt to reconnect. The error at the end says it once.
    logging.getLogger("psycopg").setLevel(logging.ERROR)
    logging.lastResort = Complaints(logging.WARNING)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="eventstore")
    except EventStoreError as error:
        complain(str(error))
        sys.exit(1)
