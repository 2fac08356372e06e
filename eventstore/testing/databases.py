"""One test run's databases: a migrated template, and a copy of it for each test."""

import itertools
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import quote, urlencode

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from eventstore.errors import DatabaseError
from eventstore.postgres.address import Address
from eventstore.postgres.migrate import migrate
from eventstore.postgres.queries import load_queries
from eventstore.settings import Settings

SQL = load_queries(__package__)

_DROP_SECONDS = 10


class ThrowawayDatabases:
    def __init__(self, admin_url: str) -> None:
        self.admin_url = admin_url
        self.name = f"eventstore_throwaway_{secrets.token_hex(6)}"
        self.login: dict[str, str] = {}
        """The `user` and `password` of the databases' owner, if that is not the URL's user."""
        self._address = Address.parse(admin_url).named(self.name)
        self._numbers = itertools.count(1)
        self._has_template = False
        with self._explaining():
            self.admin = psycopg.connect(self._address.conninfo, autocommit=True)
            self.admin.execute(SQL["stay_connected"])
            if self.admin.execute(SQL["may_create_databases"]).fetchone() != (True,):
                user = self.admin.info.user
                self.admin.close()
                raise DatabaseError(
                    f"User {user!r} of {self._address.label} may not create databases, and each "
                    f'test needs its own. Run `ALTER ROLE "{user}" CREATEDB` as an administrator, '
                    "or put another user in EVENTSTORE_TEST_DATABASE_URL."
                )
            self._drop_leftovers()

    def prepare_template(self) -> None:
        if not self._has_template:
            self._drop(self.name)
            migrate(Address.parse(self._create(self.name, "template0", "ENCODING UTF8")))
            self._has_template = True

    @contextmanager
    def database(self, *, migrated: bool = True, options: str = "") -> Iterator[str]:
        """Its connection string. `options` are those of CREATE DATABASE."""
        if migrated:
            self.prepare_template()
        name = f"{self.name}_{next(self._numbers)}"
        conninfo = self._create(name, self.name if migrated else "template0", options)
        try:
            yield conninfo
        finally:
            self._drop(name)

    def close(self) -> None:
        with self.admin:
            self._drop(self.name)

    def _create(self, name: str, template: str, options: str) -> str:
        names = map(sql.Identifier, (name, self.login.get("user", self.admin.info.user), template))
        statement = sql.SQL("CREATE DATABASE {} OWNER {} TEMPLATE {} {}")
        with self._explaining():
            self.admin.execute(statement.format(*names, sql.SQL(options)))
        return make_conninfo(self.admin_url, dbname=name, **self.login)

    def _drop(self, name: str) -> None:
        statement = sql.SQL("DROP DATABASE IF EXISTS {} WITH (FORCE)").format(sql.Identifier(name))
        deadline = time.monotonic() + _DROP_SECONDS
        with self._explaining():
            # An ordinary user may not force out an autovacuum worker, which soon leaves by itself.
            while time.monotonic() < deadline:
                with suppress(psycopg.errors.InsufficientPrivilege):
                    self.admin.execute(statement)
                    return
                time.sleep(0.1)
            self.admin.execute(statement)

    def _drop_leftovers(self) -> None:
        """Those of runs that were killed. One that will not go is left for the next run."""
        real = Settings().database_url
        in_use = real and conninfo_to_dict(Address.parse(real).conninfo).get("dbname")
        for (name,) in self.admin.execute(SQL["leftovers"]).fetchall():
            if name != in_use:
                with suppress(DatabaseError):
                    self._drop(name)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            raise self._address.explain(error) from error


def as_url(conninfo: str) -> str:
    """Other drivers, such as SQLAlchemy's, do not read libpq's `key=value` form."""
    given = {key: str(value) for key, value in conninfo_to_dict(conninfo).items()}
    user, password, name = (
        quote(given.pop(k, ""), safe="") for k in ("user", "password", "dbname")
    )
    login = f"{user}:{password}@" if password else user and f"{user}@"
    return f"postgresql://{login}/{name}?{urlencode(given, quote_via=quote)}".removesuffix("?")
