"""`serve`."""

from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from eventstore.cli import options
from eventstore.cli.connect import database_url, open_store, with_store
from eventstore.cli.terminal import say
from eventstore.listening import base_url, listen
from eventstore.settings import Settings

commands = typer.Typer()


PORT = 8000


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 is every address.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = PORT,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Sign checkpoints and bundles with this.")
    ] = None,
    checkpoint_every: Annotated[
        timedelta | None, options.duration(help="How often to sign. The default is 1m.")
    ] = None,
    log_reads: Annotated[
        bool, typer.Option("--log-reads", help="Log which token reads which context.")
    ] = False,
) -> None:
    """Serve the console and the HTTP API."""
    # Only the commands that serve pay for importing the server.
    from eventstore.cli.api_server import api_server

    listener = listen(host, port)
    # A wrong URL or schema is reported now, and not at the first request.
    with_store(open_store)
    given: dict[str, object] = {
        "database_url": database_url(),
        "key_file": key,
        "checkpoint_every": checkpoint_every,
    }
    given["log_reads"] = log_reads or None
    server = api_server(Settings(**{name: v for name, v in given.items() if v is not None}))
    say(f"Serving on {base_url(listener)}")
    server.run([listener])
