"""Running the migrations."""

import threading

import psycopg
import sqlalchemy
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from eventstore.errors import SchemaIncompatibleError
from eventstore.postgres.address import Address
from eventstore.postgres.queries import load_queries
from eventstore.postgres.schema import too_new

_SQL = load_queries(__package__)
# Alembic keeps the running migration in module globals.
_one_per_process = threading.Lock()


def migrate(address: Address) -> bool:
    """Bring the schema up to date in one transaction. True if there was anything to do."""
    engine = sqlalchemy.create_engine(
        "postgresql+psycopg://",
        creator=lambda: psycopg.connect(address.conninfo, prepare_threshold=None),
        poolclass=sqlalchemy.NullPool,
        isolation_level="READ COMMITTED",
    )
    try:
        with _one_per_process, engine.begin() as connection:
            _check_server(address, connection)
            connection.exec_driver_sql(_SQL["lock_migrations"].decode())
            connection.exec_driver_sql(_SQL["create_schema"].decode())
            return _upgrade(address, connection)
    except sqlalchemy.exc.DBAPIError as error:
        if isinstance(error.orig, psycopg.Error):
            raise address.explain(error.orig) from error
        raise


def _check_server(address: Address, connection: sqlalchemy.Connection) -> None:
    version, encoding = connection.exec_driver_sql(_SQL["server"].decode()).one()
    if version < 150000 or encoding != "UTF8":
        raise SchemaIncompatibleError(
            f"The store needs Postgres 15 or later and the UTF8 encoding; {address.label} "
            f"has Postgres {version // 10000} and {encoding}."
        )


def _upgrade(address: Address, connection: sqlalchemy.Connection) -> bool:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "eventstore_migrations:.")
    scripts = ScriptDirectory.from_config(config)
    current = MigrationContext.configure(
        connection, opts={"version_table_schema": "eventstore"}
    ).get_current_revision()
    if current == scripts.get_current_head():
        return False
    if current is not None and current not in {s.revision for s in scripts.walk_revisions()}:
        raise too_new(address)
    command.upgrade(config, "head")
    return True
