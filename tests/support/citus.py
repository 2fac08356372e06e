"""A Citus cluster, and on it a fresh distributed store for each test."""

import time
import tomllib
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from eventstore import EventStore
from eventstore.errors import SchemaIncompatibleError
from eventstore.postgres.address import Address
from eventstore.postgres.distribute import distribute
from eventstore.postgres.schema import SCHEMA_VERSION
from tests.support.citus_nodes import containers, given_members, is_installed, own_node
from tests.support.postgres import (
    Server,
    migrate_now,
    postgres_server,
    value,
)
from tests.support.tamperer import Tamperer

SHARDS = 4
NOT_ON_CITUS = tomllib.loads((Path(__file__).parents[1] / "citus/left_out.toml").read_text())
_EMPTY_A_NODE = """
    SET session_replication_role = replica;
    SET citus.override_table_visibility = off;
    SET citus.enable_manual_changes_to_shards = on;
    DO $$ BEGIN
        EXECUTE coalesce((
            SELECT string_agg('DELETE FROM ' || oid::regclass, ';') FROM pg_class
            WHERE relnamespace = 'eventstore'::regnamespace AND relkind = 'r'
              AND pg_relation_size(oid) > 0 AND relname !~ '^(alembic_version|log_|ledger_head_)'
        ), '');
    END $$
"""


@contextmanager
def citus_server(*, is_durable=True, workers=2):
    with ExitStack() as stack:
        if not (members := given_members()):
            own = (stack.enter_context(own_node(is_durable=is_durable)) for _ in range(workers + 1))
            members = list(own if is_installed() else containers(stack, workers + 1))
        yield stack.enter_context(closing(CitusServer(members)))


def is_on_citus(config):
    return bool(config.getoption("--citus") or given_members())


def why_not_on_citus(test):
    return next((why for why, tests in NOT_ON_CITUS.items() if test.startswith(tuple(tests))), None)


def server_for(config):
    return citus_server if is_on_citus(config) else postgres_server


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
        """Give it the databases' owner. Gives an administrator's connection to it."""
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
        return psycopg.connect(
            member.admin_url, dbname=name, autocommit=True, application_name="test"
        )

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
                "SELECT citus_set_coordinator_host(%s, %s::integer)", coordinator.address
            )
            for worker in workers:
                connection.execute("SELECT citus_add_node(%s, %s::integer)", worker.address)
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


def shard_of(sql, owner):
    shard = "get_shard_id_for_distribution_column('eventstore.events', eventstore.owner_named(%s))"
    return value(sql, f"SELECT {shard}", owner)


def node_of(sql, owner):
    """The host and the port of the worker that has an owner's rows."""
    placement = "SELECT nodename, nodeport FROM pg_dist_shard_placement WHERE shardid = %s"
    return sql.execute(placement, [shard_of(sql, owner)]).fetchone()


@contextmanager
def on_insert(server, sql, owner, statement, when="IMMEDIATE"):
    """Their worker runs it for each new event of their shard. It may count in `tries`."""
    [member] = [one for one in server.members if one.address == node_of(sql, owner)]
    with server.on(member, sql.info.dbname) as worker:
        worker.execute(
            "SET citus.enable_ddl_propagation = off;"
            "SET citus.enable_manual_changes_to_shards = on;"
            "CREATE SEQUENCE tries; GRANT USAGE ON tries TO PUBLIC;"
            "CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql "
            f"AS $$ BEGIN {statement}; RETURN NULL; END $$;"
            "CREATE CONSTRAINT TRIGGER meddle AFTER INSERT "
            f"ON eventstore.events_{shard_of(sql, owner)} "
            f"INITIALLY {when} FOR EACH ROW EXECUTE FUNCTION meddle()"
        )
        yield worker
        worker.execute("DROP FUNCTION meddle CASCADE; DROP SEQUENCE tries")


def _new_owners(sql):
    for name in (f"owner-{number}" for number in range(100)):
        sql.execute("SELECT eventstore.enter_name(%s, '')", [name])
        yield name


def two_shards_on(worker, sql):
    """The name of an owner in each."""
    there = (name for name in _new_owners(sql) if node_of(sql, name) == worker.address)
    first = next(there)
    return first, next(name for name in there if shard_of(sql, name) != shard_of(sql, first))


def an_owner_on_each(server, sql):
    """Names, in the order of the workers."""
    found, addresses = {}, [worker.address for worker in server.members[1:]]
    for name in _new_owners(sql):
        found.setdefault(node_of(sql, name), name)
        if len(found) == len(addresses):
            break
    return [found[address] for address in addresses]


async def after_restoring(server, url):
    """The steps that a dump of a distributed store needs."""
    if isinstance(server, CitusServer):
        with pytest.raises(SchemaIncompatibleError, match="dump of a distributed"):
            await EventStore(url).ping()
        assert await EventStore(url).migrate()
        await EventStore(url).distribute()
