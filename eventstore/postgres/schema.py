"""Whether this code may use a database."""

from dataclasses import dataclass, field

import psycopg

from eventstore.errors import SchemaIncompatibleError
from eventstore.postgres.address import Address
from eventstore.postgres.pool import connect
from eventstore.postgres.queries import load_queries

SCHEMA_VERSION = 1

_SQL = load_queries(__package__)


@dataclass(frozen=True)
class LogIdentity:
    id: bytes
    hint_secret: bytes = field(repr=False)


async def check_schema(address: Address) -> LogIdentity:
    """Connect once, without the pool's patience, so that a wrong URL fails at once and says why."""
    try:
        async with await connect(address) as connection:
            row = await (await connection.execute(_SQL["log"])).fetchone()
    except psycopg.errors.UndefinedColumn:
        row = None
    except psycopg.Error as error:
        raise address.explain(error) from error
    if row is None:
        raise SchemaIncompatibleError(
            f"The schema named eventstore in {address.label} is damaged, or is not this store's."
        )
    log_id, hint_secret, schema_version, oldest_code = row
    if schema_version < SCHEMA_VERSION:
        raise SchemaIncompatibleError(
            f"The schema in {address.label} is version {schema_version}, and this code needs "
            f"{SCHEMA_VERSION}. Run `eventstore migrate`."
        )
    if oldest_code > SCHEMA_VERSION:
        raise too_new(address)
    return LogIdentity(log_id, hint_secret)


def too_new(address: Address) -> SchemaIncompatibleError:
    return SchemaIncompatibleError(
        f"The schema in {address.label} was made by a newer release. Upgrade a2a-eventstore."
    )
