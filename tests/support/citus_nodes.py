"""Where a cluster's nodes come from, and what a test may do to them."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from eventstore.postgres.address import Address
from eventstore.postgres.binaries import installations
from tests.support.cluster import Node
from tests.support.postgres import (
    FOR_SHORT_SESSIONS,
    reachable_folder,
)

IMAGE = "citusdata/citus:13.2.0"
_SETTINGS = {
    "wal_level": "logical",
    "jit": "off",
    "max_connections": 400,
    "max_worker_processes": 32,
    "max_replication_slots": 20,
    "citus.node_conninfo": "sslmode=disable",
    "citus.enable_statistics_collection": "off",
    "citus.recover_2pc_interval": "1s",
}


class Member(NamedTuple):
    admin_url: str
    host: str
    port: int
    """Where the other nodes reach it."""
    node: "CitusNode | None" = None
    """If it is this run's own, so that a test may crash it."""

    @property
    def address(self):
        return self.host, self.port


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
    """The nodes, if EVENTSTORE_TEST_DATABASE_URL is of a coordinator."""
    if not (url := os.environ.get("EVENTSTORE_TEST_DATABASE_URL")):
        return []
    url = Address.parse(url).conninfo
    with psycopg.connect(url) as connection, suppress(psycopg.errors.UndefinedTable):
        nodes = connection.execute("SELECT nodename, nodeport FROM pg_dist_node ORDER BY groupid")
        return [
            Member(make_conninfo(url, host=host, port=port), host, port) for host, port in nodes
        ]
    return []


def containers(stack, count):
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
def frozen(member):
    """Its connections stay open, and nothing answers on them until it goes on."""
    postmaster = psutil.Process(own(member).pid)
    postmaster.suspend()
    processes = [postmaster, *postmaster.children()]
    try:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        yield processes
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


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
    """A node that is ready for `citus_add_node` in this database."""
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
