"""Running the Alembic project in `migrations/` from a program, wherever that is installed."""

import threading
from importlib.resources import files
from itertools import takewhile

import psycopg

from eventstore.postgres.address import Address
from eventstore.postgres.connection import connect_blocking
from eventstore.postgres.sql import SQL

# Alembic keeps the migration that it runs in global variables.
_ONE_AT_A_TIME = threading.Lock()


def migrate(address: Address, *, prepare: bool = False) -> bool:
    """Bring the schema up to date. True if there was anything to do.

    With `prepare`, it stops before the first revision that needs the servers stopped.
    """
    # These are slow to import, and few commands need them.
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config(attributes={"address": address})
    folder = str(files("eventstore_migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    with _ONE_AT_A_TIME:
        target = "head"
        if prepare:
            current, scripts = _revision(address), ScriptDirectory.from_config(config)
            pending = list(takewhile(lambda s: s.revision != current, scripts.walk_revisions()))
            if pending and pending[-1].is_base:
                raise address.too_new()
            online = takewhile(lambda s: hasattr(s.module, "is_online"), reversed(pending))
            target = [current, *(script.revision for script in online)][-1]
        command.upgrade(config, target)
    return bool(config.attributes["has_changed"])


def _revision(address: Address) -> str:
    try:
        with connect_blocking(address) as connection:
            [(revision,)] = connection.execute(SQL["revision"])
    except psycopg.Error as error:
        raise address.explain(error) from error
    return str(revision)
