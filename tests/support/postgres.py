"""A real Postgres, and a fresh database on it for each test, owned by an ordinary user."""

import asyncio
import os
import secrets
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from eventstore.postgres.address import Address
from eventstore.postgres.binaries import installations
from eventstore.postgres.local import LocalPostgres
from eventstore.postgres.migrate import migrate


def migrate_now(url):
    """From code that is not async, whether or not an event loop is running."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, migrate(Address.parse(url))).result()


class Server:
    def __init__(self, admin_url):
        self.admin_url = admin_url
        self.admin = psycopg.connect(admin_url, autocommit=True)
        self.name = f"eventstore_test_{secrets.token_hex(4)}"
        self.is_superuser = self.admin.info.parameter_status("is_superuser") == "on"
        self.login = {}
        self.owner = ""
        if self.is_superuser:
            self.login = {"user": self.name, "password": secrets.token_hex(8)}
            self.admin.execute(f"CREATE ROLE {self.name} LOGIN PASSWORD '{self.login['password']}'")
            self.owner = f"OWNER {self.name}"
        self.admin.execute(f"CREATE DATABASE {self.name} {self.owner} TEMPLATE template0")
        migrate_now(self._url(self.name))

    def _url(self, database):
        return make_conninfo(self.admin_url, dbname=database, **self.login)

    @contextmanager
    def database(self, *, migrated=True, options=""):
        name = f"{self.name}_{secrets.token_hex(4)}"
        template = self.name if migrated else "template0"
        self.admin.execute(f"CREATE DATABASE {name} {self.owner} TEMPLATE {template} {options}")
        try:
            yield self._url(name)
        finally:
            self.admin.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def close(self):
        self.admin.execute(f"DROP DATABASE {self.name} WITH (FORCE)")
        if self.is_superuser:
            self.admin.execute(f"DROP ROLE {self.name}")
        self.admin.close()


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
def _admin_url():
    if url := os.environ.get("EVENTSTORE_TEST_DATABASE_URL"):
        yield Address.parse(url).conninfo
    elif any(installations()):
        with private_postgres() as postgres:
            postgres.start()
            yield postgres.url("postgres", "postgres")
    else:
        from testcontainers.postgres import PostgresContainer

        with PostgresContainer("postgres:17", driver=None) as container:
            yield container.get_connection_url()


@contextmanager
def postgres_server():
    with _admin_url() as url:
        server = Server(url)
        try:
            yield server
        finally:
            server.close()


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
