"""`migrate` and `roles`."""

import logging
from typing import Annotated

import typer

from eventstore.cli.connect import with_store
from eventstore.cli.terminal import say
from eventstore.environment import database_to_migrate, local_postgres, named_database
from eventstore.postgres.address import Address
from eventstore.postgres.migrate import migrate
from eventstore.postgres.roles import create_roles
from eventstore.store import EventStore

commands = typer.Typer()


@commands.command("migrate")
def migrate_command(
    prepare: Annotated[
        bool, typer.Option("--prepare", help="Only take the slow steps, while servers still run.")
    ] = False,
) -> None:
    """Create or upgrade the schema. If it is interrupted, run it again."""
    # An upgrade of a large database takes a while, so it says what it is doing.
    steps = logging.getLogger("eventstore.migrate")
    steps.addHandler(logging.StreamHandler())
    steps.setLevel(logging.INFO)
    changed = migrate(Address.parse(database_to_migrate(may_create=not prepare)), prepare=prepare)
    if prepare:
        say("Prepared. What is left for `eventstore migrate` is quick.")
    else:
        say("Migrated." if changed else "The schema is up to date.")


@commands.command()
def roles(
    prefix: Annotated[str, typer.Option(help="Roles belong to a whole cluster.")] = "eventstore",
) -> None:
    """Create the least-privilege writer, auditor and redactor roles, or renew their grants."""
    with_store(EventStore.ping)
    url = named_database() or local_postgres().url(user="postgres")
    say(f"Ready to be granted: {', '.join(create_roles(Address.parse(url), prefix))}")
