"""Whether this code may use a database."""

from dataclasses import dataclass, field

import psycopg

from eventstore.errors import SchemaIncompatibleError
from eventstore.postgres.address import Address
from eventstore.postgres.connection import Connection, connect
from eventstore.postgres.migration_steps import SCHEMA_VERSION
from eventstore.postgres.sql import SQL


@dataclass(frozen=True)
class LogIdentity:
    id: bytes
    secret: bytes = field(repr=False)
    """Keys the notifications, and the digests of requests."""


async def check_schema(address: Address) -> LogIdentity:
    """Connect once, without the pool's retries, so that a wrong URL fails at once and says why."""
    try:
        async with await connect(address) as connection:
            identity, schema_version = await read_identity(connection, address)
    except psycopg.Error as error:
        raise address.explain(error) from error
    if schema_version < SCHEMA_VERSION:
        raise SchemaIncompatibleError(
            f"The schema in {address.label} is version {schema_version}, and this code needs "
            f"{SCHEMA_VERSION}. Run `eventstore migrate`."
        )
    return identity


async def read_identity(connection: Connection, address: Address) -> tuple[LogIdentity, int]:
    """Also gives the schema's version. A schema that is too new for this code is an error."""
    try:
        row = await (await connection.execute(SQL["log"])).fetchone()
    except psycopg.errors.UndefinedColumn:
        row = None
    if row is None:
        raise SchemaIncompatibleError(
            f"The schema named eventstore in {address.label} is damaged, or is not this store's."
        )
    log_id, secret, schema_version, oldest_code = row
    if oldest_code > SCHEMA_VERSION:
        raise too_new(address)
    return LogIdentity(log_id, secret), schema_version


def too_new(address: Address) -> SchemaIncompatibleError:
    return SchemaIncompatibleError(
        f"The schema in {address.label} was made by a newer release. Upgrade a2a-eventstore."
    )
