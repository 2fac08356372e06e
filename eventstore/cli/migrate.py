"""`migrate` and `roles`."""

import asyncio
import logging
from typing import Annotated

import typer

from eventstore.cli.connect import with_store
from eventstore.cli.terminal import say
from eventstore.environment import local_postgres, named_database, say_it_is_private
from eventstore.postgres.address import Address
from eventstore.postgres.roles import create_roles
from eventstore.store import EventStore

commands = typer.Typer()


@commands.command()
def migrate() -> None:
    """Create or upgrade the schema. If it is interrupted, run it again."""
    # An upgrade of a large database takes a while, so it says what it is doing.
    steps = logging.getLogger("eventstore.migrate")
    steps.addHandler(logging.StreamHandler())
    steps.setLevel(logging.INFO)
    if (url := named_database()) is None:
        url = local_postgres().start()
        say_it_is_private()
    changed = asyncio.run(EventStore(url).migrate())
    say("Migrated." if changed else "The schema is up to date.")


@commands.command()
def roles(
    prefix: Annotated[str, typer.Option(help="Roles belong to a whole cluster.")] = "eventstore",
) -> None:
    """Create the least-privilege writer, auditor and redactor roles, or renew their grants."""
    with_store(EventStore.ping)
    url = named_database() or local_postgres().url(user="postgres")
    say(f"Ready to be granted: {', '.join(create_roles(Address.parse(url), prefix))}")
