"""A real Postgres, and a fresh database on it for each test, owned by an ordinary user."""

import secrets
import shutil
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
from psycopg.conninfo import conninfo_to_dict

from eventstore.postgres.address import Address
from eventstore.postgres.local import LocalPostgres
from eventstore.testing.databases import ThrowawayDatabases
from eventstore.testing.databases import migrate_now as migrate_now
from eventstore.testing.servers import find_server


class Server(ThrowawayDatabases):
    """Given a superuser, it makes an ordinary user to own the databases."""

    def __init__(self, admin_url):
        super().__init__(Address.parse(admin_url).conninfo)
        self.is_superuser = self.admin.info.parameter_status("is_superuser") == "on"
        if self.is_superuser:
            self.login = {"user": self.name, "password": secrets.token_hex(8)}
            self.admin.execute(f"CREATE ROLE {self.name} LOGIN PASSWORD '{self.login['password']}'")

    def close(self):
        super().close()
        if self.is_superuser:
            with psycopg.connect(self.admin_url) as admin:
                admin.execute(f"DROP ROLE {self.name}")


@contextmanager
def reachable_folder():
    """pytest's own folders are closed to the user that runs Postgres for root."""
    folder = Path(tempfile.mkdtemp(prefix="eventstore test ", dir="/tmp"))
    folder.chmod(0o755)
    try:
        yield folder
    finally:
        shutil.rmtree(folder)


@contextmanager
def private_postgres():
    with reachable_folder() as home:
        postgres = LocalPostgres(home)
        try:
            yield postgres
        finally:
            postgres.stop()
            shutil.rmtree(conninfo_to_dict(postgres.url())["host"], ignore_errors=True)


@contextmanager
def _as_superuser_of_a_new_server():
    with private_postgres() as postgres:
        postgres.start()
        yield postgres.url("postgres", "postgres")


@contextmanager
def postgres_server():
    with find_server(_as_superuser_of_a_new_server) as url, closing(Server(url)) as server:
        yield server


def value(connection, query, *parameters):
    return connection.execute(query, parameters or None).fetchone()[0]


def switch_guards_off(connection):
    """As whoever runs the database can."""
    for table in ("events", "payloads", "names", "files", "ledger", "tree", "log"):
        connection.execute(f"ALTER TABLE eventstore.{table} DISABLE TRIGGER USER")


def all_that_is_stored(connection):
    """Every row of every table, as text."""
    tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'eventstore'")
    return "".join(
        value(connection, f"SELECT coalesce(string_agg(r::text, ''), '') FROM eventstore.{table} r")
        for (table,) in tables.fetchall()
    )
