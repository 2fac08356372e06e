"""`local url` and `local stop`."""

import typer

from eventstore.cli.terminal import say
from eventstore.environment import local_postgres

commands = typer.Typer(help="The private local Postgres.", no_args_is_help=True)


@commands.command()
def url() -> None:
    """Start it if need be, and print its URL, for your own server or for psql."""
    print(local_postgres().start())


@commands.command()
def stop() -> None:
    """Stop it. Its data stays."""
    postgres = local_postgres()
    was_running = postgres.stop()
    say(f"Stopped. The data stays in {postgres.home}." if was_running else "It is not running.")
