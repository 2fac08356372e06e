"""The command's entry point."""

import gc
import io
import logging
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from eventstore.cli import (
    branches,
    cancel,
    cancellations,
    checkpoint,
    compare,
    demo,
    export,
    feed,
    files,
    imports,
    lists,
    local,
    migrate,
    note,
    proxy,
    rebuild,
    redact,
    replay,
    search,
    serve,
    task,
    token,
    verify,
    webhooks,
)
from eventstore.cli.parsing import Command, Group
from eventstore.cli.terminal import complain
from eventstore.errors import EventStoreError

_PANELS = {
    "Run the store": (demo, migrate, serve, proxy, rebuild),
    "Read": (lists, task, branches, feed, compare, search, cancellations, files),
    "Act": (cancel, note, redact),
    "Prove": (checkpoint, export, verify),
    "Import": (imports,),
    "Debug": (replay,),
}

app = typer.Typer(
    cls=Group,
    help=(
        "An append-only, event-sourced store for A2A tasks.\n\n"
        "It uses the database in EVENTSTORE_DATABASE_URL, or else a private local Postgres."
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
for name, module in {"token": token, "webhooks": webhooks, "local": local}.items():
    group = module.commands
    for command in group.registered_commands:
        command.cls = Command
    app.add_typer(group, name=name, cls=Group, rich_help_panel="Run the store")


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
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="eventstore")
    except EventStoreError as error:
        complain(str(error))
        sys.exit(1)
