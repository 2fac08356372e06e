"""Alembic's entry point, for `alembic` and for `eventstore migrate` alike.

A new store is made from `schema/`. An older one takes the revisions, and then the functions, views
and triggers from there.
"""

import logging
from collections.abc import Collection
from functools import partial
from typing import Any

from alembic import context
from alembic.runtime.migration import MigrationInfo
from alembic.util import CommandError
from sqlalchemy import Connection

from eventstore.environment import database_to_migrate
from eventstore.errors import DatabaseError, EventStoreError, SchemaIncompatibleError
from eventstore.postgres.address import Address
from eventstore.postgres.functions import apply_functions, make_plain
from eventstore.postgres.migration_session import connected, execute, logger, migrating, retrying
from eventstore.postgres.schema import SCHEMA_FILES, SCHEMA_VERSION, not_a_store
from eventstore.postgres.sql import SQL


def run(address: Address) -> None:
    with connected(address) as connection:
        if is_read_only():
            run_revisions(connection)
            return
        with migrating(connection, address):
            before = check(connection, address)
            if before is None:
                create(connection)
            else:
                retrying(partial(run_revisions, connection))
            after = context.get_context().get_current_heads()
            [is_restored] = execute(connection, SQL["is_restored_from_cluster"])
            if is_restored and after == (context.get_head_revision(),):
                retrying(partial(settle_copy, connection))
            context.config.attributes["has_changed"] = before != after or is_restored


def is_read_only() -> bool:
    """As `alembic current` is, which names no revision to go to."""
    try:
        context.get_revision_argument()
    except KeyError:
        return True
    return False


def configure(connection: Connection) -> None:
    # Alembic would take an open transaction for its caller's, and not commit it.
    connection.rollback()
    context.configure(connection, version_table_schema="eventstore", on_version_apply=after_step)


def check(connection: Connection, address: Address) -> tuple[str, ...] | None:
    """Gives the store's revisions, or None if there is no store yet."""
    version, encoding, has_store = execute(connection, SQL["server"])
    if version < 150000 or encoding != "UTF8":
        raise SchemaIncompatibleError(
            f"The store needs Postgres 15 or later and the UTF8 encoding; {address.label} "
            f"has Postgres {version // 10000} and {encoding}."
        )
    if not has_store:
        return None
    log = execute(connection, SQL["whole_log"])
    if not log or "schema_version" not in log[0]:
        raise not_a_store(address)
    configure(connection)
    heads = context.get_context().get_current_heads()
    known = {script.revision for script in context.script.walk_revisions()}
    if log[0]["schema_version"] > SCHEMA_VERSION or not known.issuperset(heads):
        raise address.too_new()
    if heads != (context.get_head_revision(),):
        owner, may_act_as_owner = execute(connection, SQL["table_owner"])
        if not may_act_as_owner:
            raise DatabaseError(
                f"Only {owner!r}, who owns the tables in {address.label}, can upgrade them."
            )
    return heads


def create(connection: Connection) -> None:
    if context.get_revision_argument() != context.get_head_revision():
        raise CommandError("A new store is made at the newest revision. Upgrade it to `head`.")
    configure(connection)
    with context.begin_transaction():
        execute(connection, SQL["create_schema"])
        for file in sorted((SCHEMA_FILES / "tables").iterdir(), key=lambda file: file.name):
            execute(connection, file.read_bytes())
        apply_functions(connection, distributed=False)
        context.get_context().stamp(context.script, "head")


def run_revisions(connection: Connection) -> None:
    configure(connection)
    with context.begin_transaction():
        context.run_migrations()


def settle_copy(connection: Connection) -> None:
    connection.rollback()
    with connection.begin():
        logger.info("Making the copy of a distributed store a plain one")
        make_plain(connection)


def after_step(ctx: Any, step: MigrationInfo, heads: Collection[str], run_args: object) -> None:
    if step.is_migration and set(heads) == {context.get_head_revision()}:
        logger.info("Switching to schema %d", SCHEMA_VERSION)
        execute(ctx.connection, SQL["lock_store"])
        [distributed] = execute(ctx.connection, SQL["is_distributed"])
        apply_functions(ctx.connection, distributed=distributed)


if context.is_offline_mode():
    raise CommandError("What an upgrade does depends on the database, so it cannot be printed.")
if given := context.config.attributes.get("address"):
    run(given)
else:
    logging.basicConfig(format="%(message)s")
    for one in (logger, logging.getLogger("alembic.runtime.migration")):
        one.setLevel(logging.INFO)
    try:
        run(Address.parse(database_to_migrate(may_create=not is_read_only())))
    except EventStoreError as error:
        raise CommandError(str(error)) from error
