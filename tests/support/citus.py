"""A Citus cluster, and on it a fresh distributed store for each test."""

import os
import re
import shutil
import subprocess
import time
import tomllib
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from eventstore import EventStore
from eventstore.errors import SchemaIncompatibleError
from eventstore.postgres.address import Address
from eventstore.postgres.binaries import installations
from eventstore.postgres.distribute import distribute
from eventstore.postgres.schema import SCHEMA_VERSION
from tests.support.cluster import Node
from tests.support.postgres import (
    FOR_SHORT_SESSIONS,
    Server,
    migrate_now,
    postgres_server,
    reachable_folder,
    value,
)

IMAGE = "citusdata/citus:13.2.0"
SHARDS = 4
_STATEMENT = re.compile(r"(?:\$\$.*?\$\$|[^;])+", re.DOTALL)
NOT_ON_CITUS = tomllib.loads((Path(__file__).parents[1] / "citus/left_out.toml").read_text())
_SETTINGS = {
    "wal_level": "logical",
    "max_connections": 400,
    "max_worker_processes": 32,
    "max_replication_slots": 20,
    "citus.node_conninfo": "sslmode=disable",
    "citus.enable_statistics_collection": "off",
    "citus.recover_2pc_interval": "1s",
}
_EMPTY_A_NODE = """
    SET session_replication_role = replica;
    SET citus.override_table_visibility = off;
    SET citus.enable_manual_changes_to_shards = on;
    DO $$ BEGIN
        EXECUTE coalesce((
            SELECT string_agg('DELETE FROM ' || oid::regclass, ';') FROM pg_class
            WHERE relnamespace = 'eventstore'::regnamespace AND relkind = 'r' AND pg_relation_size(oid) > 0
              AND relname !~ '^(alembic_version|log_|ledger_head_)'
        ), '');
    END $$
"""


class Member(NamedTuple):
    admin_url: str
    host: str
    port: int
    """Where the other nodes reach it."""
    node: "CitusNode | None" = None
    """If it is this run's own, so that a test may crash it."""


class CitusNode(Node):
    is_durable = True

    def _as_server_user(self, *command):
        return super()._as_server_user(*(() if self.is_durable else FOR_SHORT_SESSIONS), *command)

    def _initialize(self):
        super()._initialize()
        settings = {"shared_preload_libraries": "citus", "citus.local_hostname": self._sockets}
        settings |= _SETTINGS | (
            {} if self.is_durable else {"fsync": "off", "full_page_writes": "off"}
        )
        with (self._data / "postgresql.conf").open("a") as file:
            file.writelines(f"{name} = '{setting}'\n" for name, setting in settings.items())

    @property
    def pid(self):
        return int((self._data / "postmaster.pid").read_text().split()[0])


@contextmanager
def own_node(*, is_durable=True):
    with reachable_folder() as home:
        node = CitusNode(home)
        node.is_durable = is_durable
        try:
            node.start()
            yield Member(node.url("postgres", "postgres"), str(node._sockets), 5432, node)
        finally:
            if node._is_running():
                node.crash()
            shutil.rmtree(node._sockets, ignore_errors=True)


def is_installed():
    for folder, _ in installations():
        asked = subprocess.run([folder / "pg_config", "--sharedir"], capture_output=True, text=True)
        return Path(asked.stdout.strip(), "extension", "citus.control").exists()
    return False


def given_members():
    """The nodes, if EVENTSTORE_TEST_DATABASE_URL is of a coordinator. Each must be in reach, with its login."""
    if not (url := os.environ.get("EVENTSTORE_TEST_DATABASE_URL")):
        return []
    url = Address.parse(url).conninfo
    with psycopg.connect(url) as connection, suppress(psycopg.errors.UndefinedTable):
        nodes = connection.execute("SELECT nodename, nodeport FROM pg_dist_node ORDER BY groupid")
        return [
            Member(make_conninfo(url, host=host, port=port), host, port) for host, port in nodes
        ]
    return []


def _containers(stack, count):
    try:
        from testcontainers.community.postgres import PostgresContainer
        from testcontainers.core.network import Network

        network = stack.enter_context(Network())
        for name in (f"node{number}" for number in range(count)):
            container = PostgresContainer(
                IMAGE, username="postgres", dbname="postgres", driver=None
            )
            container.with_network(network).with_network_aliases(name)
            container.with_env("POSTGRES_HOST_AUTH_METHOD", "trust")
            container.with_command(" ".join(f"-c {one}={to}" for one, to in _SETTINGS.items()))
            yield Member(stack.enter_context(container).get_connection_url(), name, 5432)
    # Docker's client has errors of many kinds for an engine that is not there.
    except Exception as error:
        pytest.skip(f"needs Citus: a coordinator's URL, the extension, or Docker ({error})")


@contextmanager
def citus_server(*, is_durable=True, workers=2):
    with ExitStack() as stack:
        if not (members := given_members()):
            own = (stack.enter_context(own_node(is_durable=is_durable)) for _ in range(workers + 1))
            members = list(own if is_installed() else _containers(stack, workers + 1))
        yield stack.enter_context(closing(CitusServer(members)))


def is_on_citus(config):
    return bool(config.getoption("--citus") or given_members())


def why_not_on_citus(test):
    return next((why for why, tests in NOT_ON_CITUS.items() if test.startswith(tuple(tests))), None)


def server_for(config):
    return citus_server if is_on_citus(config) else postgres_server


class Tamperer(psycopg.Connection):
    """A change that Citus refuses to plan, it makes in the shards themselves, as their owner can."""

    def execute(self, query, params=None, **options):
        try:
            return super().execute(query, params, **options)
        except psycopg.errors.SyntaxError as error:
            if "multiple commands" not in str(error):
                raise
            return [self.execute(one) for one in _STATEMENT.findall(query) if one.strip()][-1]
        except psycopg.errors.FeatureNotSupported:
            if self.info.transaction_status or not query.startswith(("UPDATE", "DELETE", "INSERT")):
                raise
        shards = super().execute(
            "SELECT nodename, nodeport, json_object_agg(logicalrelid::text, shardid) FROM pg_dist_shard "
            "JOIN pg_dist_shard_placement USING (shardid) WHERE shardminvalue IS NOT NULL GROUP BY 1, 2, shardminvalue"
        )
        for host, port, ids in shards.fetchall():
            there = re.sub(
                r"(?<!::)eventstore\.\w+",
                lambda name, ids=ids: f"{name[0]}_{ids[name[0]]}" if name[0] in ids else name[0],
                query,
            )
            login = {"host": host, "port": port, "password": self.info.password}
            with psycopg.connect(self.info.dsn, **login) as node:
                node.execute("SET citus.enable_manual_changes_to_shards = on")
                node.execute(there, params)
        return None


class CitusServer(Server):
    """A database is one of that name on every node. `database(migrated=False)` has no store yet."""

    shards = SHARDS
    connection_class = Tamperer

    def __init__(self, members):
        self.members = members
        self._others = []
        super().__init__(members[0].admin_url)
        self.admin.execute("SET citus.enable_ddl_propagation = off")
        for member in members[1:]:
            self._others.append(self.admit(member))

    def admit(self, member):
        """Give it the user who owns the databases, and answer with its administrator's connection."""
        admin = psycopg.connect(member.admin_url, autocommit=True)
        admin.execute("SET citus.enable_ddl_propagation = off")
        with suppress(psycopg.errors.DuplicateObject):
            admin.execute(f"CREATE ROLE {self.name} LOGIN PASSWORD '{self.login['password']}'")
        return admin

    def reconnect(self):
        """After a test has restarted a node."""
        for admin in (self.admin, *self._others):
            admin.close()
        self.admin, *self._others = map(self.admit, self.members)

    def on_every_node(self, statement):
        for admin in (self.admin, *self._others):
            admin.execute(statement)

    def on(self, member, name):
        return psycopg.connect(member.admin_url, dbname=name, autocommit=True, application_name="test")

    def prepare_template(self):
        if not self._has_template:
            url = self._create(self.name, "template0", "ENCODING UTF8")
            migrate_now(url)
            distribute(Address.parse(url), dry_run=False)
            for admin in (self.admin, *self._others):
                admin.execute(f"ALTER DATABASE {self.name} ALLOW_CONNECTIONS false")
            self._has_template = True

    def _create(self, name, template, options):
        for admin in (self.admin, *self._others):
            statement = f"CREATE DATABASE {name} OWNER {self.name} TEMPLATE {template} {options}"
            _alone_in(admin, template, statement)
        if template == "template0":
            self._join(name)
        return make_conninfo(self.admin_url, dbname=name, **self.login)

    def _join(self, name):
        for member in self.members:
            with self.on(member, name) as connection:
                connection.execute("CREATE EXTENSION citus")
        coordinator, *workers = self.members
        with self.on(coordinator, name) as connection:
            connection.execute(
                "SELECT citus_set_coordinator_host(%s, %s::integer)", coordinator[1:3]
            )
            for worker in workers:
                connection.execute("SELECT citus_add_node(%s, %s::integer)", worker[1:3])
            connection.execute("SET citus.enable_alter_role_set_propagation = off")
            connection.execute(f"ALTER DATABASE {name} SET citus.shard_count = {self.shards}")

    def _rename(self, old, new):
        for admin in (self.admin, *self._others):
            _alone_in(admin, old, f"ALTER DATABASE {old} RENAME TO {new}")

    def _empty(self, name):
        with suppress(psycopg.Error):
            for admin in (self.admin, *self._others):
                _end_sessions(admin, name)
            with self._connect(name) as connection:
                if self._marks(connection) != self._catalog:
                    return False
                for member in self.members:
                    with self.on(member, name) as node:
                        node.execute(_EMPTY_A_NODE)
                connection.execute(
                    f"UPDATE eventstore.log SET schema_version = {SCHEMA_VERSION};"
                    "UPDATE eventstore.ledger_head SET size = 0, settled = 0;"
                    "SELECT eventstore.enter_name('[administration]', '')"
                )
            return True
        return False

    def _marks(self, connection):
        placements = "SELECT array_agg(xmin::text ORDER BY placementid) FROM pg_dist_placement"
        log = "SELECT id FROM eventstore.log"
        return super()._marks(connection), value(connection, placements), value(connection, log)

    def _drop(self, name):
        for admin in (self.admin, *self._others):
            prepared = "SELECT gid FROM pg_prepared_xacts WHERE database = %s"
            for (gid,) in admin.execute(prepared, [name]).fetchall():
                with psycopg.connect(admin.info.dsn, dbname=name, autocommit=True) as connection:
                    connection.execute(f"ROLLBACK PREPARED '{gid}'")
            _alone_in(admin, name, f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")

    def close(self):
        super().close()
        for admin in self._others:
            with admin:
                admin.execute(f"DROP ROLE IF EXISTS {self.name}")


def _alone_in(admin, name, statement):
    """Citus' daemon may come back at any moment."""
    for _ in range(3):
        _end_sessions(admin, name)
        with suppress(psycopg.errors.ObjectInUse):
            return admin.execute(statement)
    return admin.execute(statement)


def _end_sessions(admin, name):
    """Citus' own daemon too."""
    ending = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s"
    while admin.execute(ending, [name]).rowcount:
        time.sleep(0.003)


def node_of(sql, owner):
    """The host of the worker that has an owner's rows."""
    return value(
        sql,
        "SELECT nodename FROM pg_dist_shard_placement WHERE shardid = "
        "get_shard_id_for_distribution_column('eventstore.events', eventstore.owner_named(%s))",
        owner,
    )


def an_owner_on_each(server, sql):
    """Names, in the order of the workers."""
    found, hosts = {}, [worker.host for worker in server.members[1:]]
    for name in (f"owner-{number}" for number in range(100)):
        sql.execute("SELECT eventstore.enter_name(%s, '')", [name])
        found.setdefault(node_of(sql, name), name)
        if len(found) == len(hosts):
            break
    return [found[host] for host in hosts]


def own(member):
    if member.node is None:
        pytest.skip("needs Citus on this machine, to stop and start its nodes")
    return member.node


@contextmanager
def down(server, member):
    """It crashes, and comes back on leaving."""
    own(member).crash()
    try:
        yield
    finally:
        member.node.start()
        server.reconnect()


@contextmanager
def setting(server, member, name, to):
    with psycopg.connect(member.admin_url, autocommit=True) as admin:
        admin.execute(f"ALTER SYSTEM SET {name} = '{to}'")
        own(member).restart()
    server.reconnect()
    try:
        yield
    finally:
        with psycopg.connect(member.admin_url, autocommit=True) as admin:
            admin.execute(f"ALTER SYSTEM RESET {name}")
        member.node.restart()
        server.reconnect()


@contextmanager
def new_worker(server, name):
    """A node that is ready for `citus_add_node` in this database. It is taken out again on leaving."""
    own(server.members[0])
    with server.on(server.members[0], name) as coordinator:
        # As a copy, it still has its template down as the database to tell a new node of.
        coordinator.execute(
            "UPDATE pg_dist_object SET objid = (SELECT oid FROM pg_database WHERE datname = %s) "
            "WHERE classid = 'pg_database'::regclass",
            [name],
        )
    with own_node(is_durable=server.members[0].node.is_durable) as member:
        with server.admit(member) as admin:
            admin.execute(f"CREATE DATABASE {name} OWNER {server.name}")
        with server.on(member, name) as connection:
            connection.execute("CREATE EXTENSION citus")
        yield member


async def after_restoring(server, url):
    """The steps that a dump of a distributed store needs."""
    if isinstance(server, CitusServer):
        with pytest.raises(SchemaIncompatibleError, match="dump of a distributed"):
            await EventStore(url).ping()
        assert await EventStore(url).migrate()
        await EventStore(url).distribute()
