"""Which database a command or a server uses: the one that is named, or else the private one."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TYPE_CHECKING

from eventstore.errors import InvalidInputError, SchemaIncompatibleError, SchemaMissingError
from eventstore.logs import logger
from eventstore.postgres.address import Address
from eventstore.postgres.migrate import migrate
from eventstore.postgres.schema import check_schema
from eventstore.settings import Settings

if TYPE_CHECKING:
    from eventstore.postgres.local import LocalPostgres


VARIABLE = "EVENTSTORE_DATABASE_URL"


def named_database() -> str | None:
    """An empty variable is most often a secret that failed to load, so it is not taken as unset."""
    if not os.environ.get(VARIABLE, "unset").strip():
        raise InvalidInputError(
            f"{VARIABLE} is empty. Set it to a Postgres URL, or unset it to use the private "
            "database."
        )
    return Settings().database_url


def local_postgres() -> "LocalPostgres":
    # It needs a Unix, which commands on another database or on a bundle do not.
    from eventstore.postgres.local import LocalPostgres, default_home

    return LocalPostgres(Settings().home or default_home())


def database_url(*, may_create: bool = False) -> str:
    """The private database is ours to migrate. Anyone else's waits for `eventstore migrate`."""
    url = database_to_migrate(may_create=may_create)
    if named_database() is None:
        # In a thread, since an app may be made while an event loop runs.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(_bring_up_to_date, Address.parse(url), may_create).result()
    return url


def database_to_migrate(*, may_create: bool) -> str:
    """Only what brings data of its own may create the private database.

    Anything else would find a new one empty, and report that all is well.
    """
    if url := named_database():
        return url
    postgres = local_postgres()
    if not (may_create or postgres.exists()):
        raise _no_database()
    url = postgres.start()
    say_it_is_private()
    return url


def say_it_is_private() -> None:
    _warn_once(f"Using the private database in {local_postgres().home}: {VARIABLE} is not set.")


@cache
def _warn_once(text: str) -> None:
    logger.warning("%s", text)


def _bring_up_to_date(address: Address, may_create: bool) -> None:
    try:
        asyncio.run(check_schema(address))
    except SchemaMissingError:
        if not may_create:
            raise _no_database() from None
        migrate(address)
    except SchemaIncompatibleError:
        migrate(address)


def _no_database() -> InvalidInputError:
    return InvalidInputError(
        f"There is no database: {VARIABLE} is not set, and no private one has been made. Set it, "
        "or run `eventstore migrate` to make a private one."
    )
