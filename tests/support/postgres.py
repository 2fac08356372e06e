"""A real Postgres, and a fresh database on it for each test, owned by an ordinary user."""

import secrets
import shutil
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from eventstore.postgres.address import Address
from eventstore.postgres.local import LocalPostgres
from eventstore.postgres.migrate import migrate
from eventstore.postgres.schema import SCHEMA_VERSION
from eventstore.postgres.sql import SQL
from eventstore.testing.databases import ThrowawayDatabases
from eventstore.testing.servers import find_server

ROLES = ("writer", "auditor", "redactor")
# A test opens about eight, and each spends half its time on page faults.
FOR_SHORT_SESSIONS = (
    "env",
    "GLIBC_TUNABLES=glibc.malloc.hugetlb=1",
    "MALLOC_TOP_PAD_=4194304",
    "MALLOC_TRIM_THRESHOLD_=268435456",
)

# It changes with any object, right, setting or statistic, and once the tables have grown.
_CATALOG = """
    SELECT array_agg(mark ORDER BY mark) FROM (
        SELECT xmin::text FROM pg_class WHERE oid >= 16384
        UNION ALL SELECT xmin::text FROM pg_attribute WHERE attrelid >= 16384
        UNION ALL SELECT xmin::text FROM pg_proc WHERE oid >= 16384
        UNION ALL SELECT xmin::text FROM pg_trigger
        UNION ALL SELECT xmin::text FROM pg_namespace
        UNION ALL SELECT xmin::text FROM pg_constraint WHERE oid >= 16384
        UNION ALL SELECT 'statistic' FROM pg_statistic WHERE starelid >= 16384
        UNION ALL SELECT 'large' FROM pg_class WHERE oid >= 16384 AND pg_relation_size(oid) > 1e6
        UNION ALL SELECT concat(datacl, datconnlimit, setconfig) FROM pg_database d
            LEFT JOIN pg_db_role_setting ON setdatabase = d.oid WHERE datname = current_database()
        UNION ALL SELECT version_num FROM eventstore.alembic_version
    ) marks (mark)
"""
_EMPTY = f"""
    SET session_replication_role = replica;
    DO $$ BEGIN
        EXECUTE (
            SELECT string_agg('DELETE FROM ' || oid::regclass, ';') FROM pg_class
            WHERE relnamespace = 'eventstore'::regnamespace AND relkind = 'r'
              AND relname <> 'alembic_version' AND pg_relation_size(oid) > 0
        );
    END $$;
    INSERT INTO eventstore.log (schema_version) VALUES ({SCHEMA_VERSION})
"""


class Server(ThrowawayDatabases):
    """Given a superuser, it makes an ordinary user to own the databases."""

    connection_class = psycopg.Connection

    def __init__(self, admin_url):
        super().__init__(Address.parse(admin_url).conninfo)
        self._spare, self._catalog = [], None
        self.is_superuser = self.admin.info.parameter_status("is_superuser") == "on"
        if self.is_superuser:
            self.login = {"user": self.name, "password": secrets.token_hex(8)}
            self.admin.execute(f"CREATE ROLE {self.name} LOGIN PASSWORD '{self.login['password']}'")

    @contextmanager
    def emptied_database(self):
        """As `database`, but an earlier test's if that left the schema as it was."""
        if not self.is_superuser:
            with self.database() as url:
                yield url
            return
        name = f"{self.name}_{next(self._numbers)}"
        if self._spare:
            # Under a new name, so that nothing which an earlier test left running finds it.
            self._rename(self._spare.pop(), name)
        else:
            self.prepare_template()
            self._create(name, self.name, "")
            with self._connect(name) as connection:
                self._catalog = self._marks(connection)
        try:
            yield make_conninfo(self.admin_url, dbname=name, **self.login)
        finally:
            if self._empty(name):
                self._spare.append(name)
            else:
                self._drop(name)

    def on_every_node(self, statement):
        self.admin.execute(statement)

    def _rename(self, old, new):
        self.admin.execute(f"ALTER DATABASE {old} RENAME TO {new}")

    def _marks(self, connection):
        return value(connection, _CATALOG)

    def _connect(self, name):
        return psycopg.connect(self.admin_url, dbname=name, autocommit=True)

    def _empty(self, name):
        others = "SELECT pid FROM pg_stat_activity WHERE datname = %s"
        with suppress(psycopg.Error):
            while self.admin.execute(
                f"SELECT pg_terminate_backend(pid) FROM ({others}) o", [name]
            ).rowcount:
                time.sleep(0.005)
            with self._connect(name) as connection:
                if self._marks(connection) != self._catalog:
                    return False
                connection.execute(_EMPTY)
            # A rename waits a tenth of a second for a session that has not quite gone.
            while self.admin.execute(others, [name]).rowcount:
                time.sleep(0.001)
            return True
        return False

    def close(self):
        for name in self._spare:
            self._drop(name)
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


class _ForShortSessions(LocalPostgres):
    def _as_server_user(self, *command):
        return super()._as_server_user(*FOR_SHORT_SESSIONS, *command)


@contextmanager
def private_postgres(kind=LocalPostgres):
    with reachable_folder() as home:
        postgres = kind(home)
        try:
            yield postgres
        finally:
            postgres.stop()
            shutil.rmtree(conninfo_to_dict(postgres.url())["host"], ignore_errors=True)


@contextmanager
def postgres_server(*, is_durable=True):
    """A server that nobody crashes and nobody times need not wait for its disk."""

    @contextmanager
    def as_superuser_of_a_new_server():
        with private_postgres(LocalPostgres if is_durable else _ForShortSessions) as postgres:
            postgres.start()
            url = postgres.url("postgres", "postgres")
            if not is_durable:
                with psycopg.connect(url, autocommit=True) as admin:
                    for setting in ("fsync", "full_page_writes"):
                        admin.execute(f"ALTER SYSTEM SET {setting} = off")
                    admin.execute("SELECT pg_reload_conf()")
            yield url

    with find_server(as_superuser_of_a_new_server) as url, closing(Server(url)) as server:
        yield server


def migrate_now(url):
    return migrate(Address.parse(url))


def value(connection, query, *parameters):
    return connection.execute(query, parameters or None).fetchone()[0]


def is_distributed(connection):
    return value(connection, SQL["is_distributed"])


def summed_over_nodes(connection, count):
    if not is_distributed(connection):
        return value(connection, count)
    summed = "SELECT sum(result::integer) FROM run_command_on_all_nodes(%s)"
    return value(connection, summed, count)


def lock_context(connection, context_id, owner=""):
    """Until its transaction ends, as an append does."""
    locking = "SELECT eventstore.lock_context(eventstore.owner_named(%s), %s, true)"
    assert value(connection, locking, owner, context_id)


def switch_guards_off(connection):
    """As whoever runs the database can."""
    of_archive = "moves", "segments", "segment_contexts"
    for table in ("events", "payloads", "names", "files", "ledger", "tree", "log", *of_archive):
        connection.execute(f"ALTER TABLE eventstore.{table} DISABLE TRIGGER USER")


def all_that_is_stored(connection):
    """Every row of every table, as text."""
    tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'eventstore'")
    return "".join(
        value(
            connection,
            "SELECT coalesce(string_agg(r::text, '' ORDER BY r::text), '') FROM "
            f"eventstore.{table} r",
        )
        for (table,) in tables.fetchall()
    )
