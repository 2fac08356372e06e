"""Spreading a store over a Citus cluster, by owner, in one transaction."""

from functools import partial

from sqlalchemy import Connection

from eventstore.errors import DatabaseError
from eventstore.model.distribution import Distribution
from eventstore.postgres.address import Address
from eventstore.postgres.cluster_checks import missing_in
from eventstore.postgres.functions import make_distributed
from eventstore.postgres.migration_session import connected, execute, logger, migrating, retrying
from eventstore.postgres.sql import SQL


def distribute(address: Address, *, dry_run: bool) -> Distribution:
    with connected(address) as connection, migrating(connection, address):
        [was_distributed] = execute(connection, SQL["is_distributed"])
        if not was_distributed and (missing := missing_in(connection)):
            listed = "".join(f"\n- {one}" for one in missing)
            raise DatabaseError(f"The store in {address.label} cannot be distributed yet:{listed}")
        connection.rollback()
        changed = not (was_distributed or dry_run)
        if changed:
            retrying(partial(_spread, connection))
        shards, workers = execute(connection, SQL["cluster"])
        return Distribution(
            is_distributed=was_distributed or changed,
            changed=changed,
            shards=shards,
            workers=workers,
        )


def _spread(connection: Connection) -> None:
    with connection.begin():
        execute(connection, SQL["begin_on_cluster"])
        logger.info("Copying the tables to the workers")
        make_distributed(connection)
