"""Which Postgres server the throwaway databases are made on."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from psycopg.conninfo import conninfo_to_dict

from eventstore.environment import local_postgres
from eventstore.errors import DatabaseUnavailableError, InvalidInputError
from eventstore.postgres.address import Address
from eventstore.postgres.binaries import install_hint, installations
from eventstore.postgres.urls import libpq_url
from eventstore.settings import Settings

_VARIABLE = "EVENTSTORE_TEST_DATABASE_URL"
_IMAGE = "postgres:17"


@contextmanager
def _private_postgres() -> Iterator[str]:
    """It stays up, as after any command: other test runs may be using it."""
    postgres = local_postgres()
    postgres.start()
    yield postgres.url(database="postgres")


@contextmanager
def find_server(
    private: Callable[[], AbstractContextManager[str]] = _private_postgres,
) -> Iterator[str]:
    """The URL of a database from which to create others."""
    real = _address_in("EVENTSTORE_DATABASE_URL", Settings().database_url)
    if url := os.environ.get(_VARIABLE):
        _refuse_the_real_store(_address_in(_VARIABLE, url), real)
        yield libpq_url(url)
    else:
        has_programs = os.name == "posix" and any(installations())
        with private() if has_programs else _container() as url:
            yield url


def _address_in(variable: str, url: str | None) -> Address | None:
    try:
        return Address.parse(url) if url else None
    except InvalidInputError as error:
        raise InvalidInputError(f"{variable}: {error}") from None


def _refuse_the_real_store(test: Address | None, real: Address | None) -> None:
    if test and real and _place(test) == _place(real):
        raise InvalidInputError(
            f"{_VARIABLE} and EVENTSTORE_DATABASE_URL both name {test.label}, and tests stay out "
            f"of a real store. Give {_VARIABLE} another database, such as `postgres`."
        )


def _place(address: Address) -> tuple[object, ...]:
    given = conninfo_to_dict(address.conninfo)
    return given.get("host"), given.get("port") or "5432", given.get("dbname") or given.get("user")


@contextmanager
def _container() -> Iterator[str]:
    with ExitStack() as stack:
        try:
            from testcontainers.community.postgres import PostgresContainer

            url = stack.enter_context(PostgresContainer(_IMAGE, driver=None)).get_connection_url()
        # Docker's client has errors of many kinds for an engine that is not there.
        except Exception as error:
            raise DatabaseUnavailableError(
                f"There is no Postgres for the tests. Set {_VARIABLE} to a server, or install "
                f"Postgres ({install_hint()}), or run Docker and `pip install -U testcontainers`. "
                f"Trying testcontainers gave: {error}"
            ) from error
        yield url
