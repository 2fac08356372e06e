"""Whether this code may use a database."""

from dataclasses import dataclass, field
from importlib.resources import files

import psycopg

from eventstore.errors import SchemaIncompatibleError
from eventstore.postgres.address import Address
from eventstore.postgres.connection import connect, fetch
from eventstore.postgres.sql import SQL

SCHEMA_VERSION = 3
"""It rises with each release that has a migration. Code runs on its own version only."""
SCHEMA_FILES = files("eventstore_migrations") / "schema"
_REVISIONS = (files("eventstore_migrations") / "versions").iterdir()
_HEAD = max(file.name[:4] for file in _REVISIONS if file.name[:4].isdigit())


@dataclass(frozen=True)
class LogIdentity:
    id: bytes
    secret: bytes = field(repr=False)
    """Keys the notifications, and the digests of requests."""
    is_distributed: bool


async def check_schema(address: Address) -> LogIdentity:
    """Connect once, without the pool's retries, so that a wrong URL fails at once and says why."""
    if address.password:
        address.password.keep_to_this_loop()
    try:
        async with await connect(address) as connection:
            row = await (await connection.execute(SQL["log"])).fetchone()
            if row and row[-1] == SCHEMA_VERSION:
                [(revision,)] = await fetch(connection, SQL["revision"])
                [(is_distributed, is_restored)] = await fetch(connection, SQL["layout"])
    except psycopg.errors.UndefinedColumn:
        row = None
    except psycopg.Error as error:
        raise address.explain(error) from error
    if row is None:
        raise not_a_store(address)
    log_id, secret, schema_version = row
    if schema_version > SCHEMA_VERSION:
        raise address.too_new()
    # Between releases, revisions come and the version stays.
    if schema_version < SCHEMA_VERSION or revision < _HEAD:
        raise SchemaIncompatibleError(
            f"The schema in {address.label} is older than this code's. Run `eventstore migrate`."
        )
    if is_restored:
        raise SchemaIncompatibleError(
            f"The store in {address.label} was restored from a dump of a distributed one. "
            "Run `eventstore migrate`, and then `eventstore distribute` if it is to be "
            "spread again."
        )
    return LogIdentity(log_id, secret, is_distributed)


def not_a_store(address: Address) -> SchemaIncompatibleError:
    return SchemaIncompatibleError(
        f"The schema named eventstore in {address.label} is damaged, or is not this store's."
    )
