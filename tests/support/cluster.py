"""Postgres servers that a test may crash, and PgBouncer."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from eventstore.postgres.local import LocalPostgres
from tests.support.postgres import migrate_now, reachable_folder, value
from tests.support.programs import free_ports

SELF_SIGNED = "openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"


class Node(LocalPostgres):
    def admin(self, **options):
        return psycopg.connect(self.url("postgres"), autocommit=True, **options)

    def crash(self):
        self._must("pg_ctl", "stop", "-D", self._data, "-m", "immediate")

    def restart(self):
        self.stop()
        self._start_server()

    def promote(self):
        self._must("pg_ctl", "promote", "-D", self._data)

    def ask_for_passwords(self):
        """Of every user but the superuser."""
        rules = "local all postgres trust\nlocal all all scram-sha-256\n"
        (self._data / "pg_hba.conf").write_text(rules)
        self.restart()

    def follow(self, primary):
        """Become its synchronous standby."""
        with self._exclusively():
            source = primary.url("postgres")
            self._must("pg_basebackup", "-d", source, "-D", self._data, "-R", "-c", "fast", "-N")
            self._start_server()
        with primary.admin() as admin:
            admin.execute("ALTER SYSTEM SET synchronous_standby_names = '*'")
            admin.execute("SELECT pg_reload_conf()")
            in_step = "SELECT count(*) FROM pg_stat_replication WHERE sync_state = 'sync'"
            _wait_for(lambda: value(admin, in_step))

    @contextmanager
    def tls(self):
        """Restart on a loopback port too, with a certificate of its own. Gives the port."""
        [port] = free_ports(1)
        files = ["-keyout", self._data / "server.key", "-out", self._data / "server.crt"]
        self._as_server_user(*SELF_SIGNED, *files).check_returncode()
        options = f"-c ssl=on -c listen_addresses=127.0.0.1 -p {port} -k {self._sockets}"
        self._must("pg_ctl", "restart", "-D", self._data, "-l", self._folder / "log", "-o", options)
        yield port

    @contextmanager
    def bouncer(self):
        """Gives its URL. It has fewer server connections than one store may ask for."""
        program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
        if program is None:
            pytest.skip("needs PgBouncer")
        [port] = free_ports(1)
        (self.home / "pgbouncer.ini").write_text(
            f"[databases]\neventstore = host={self._sockets} user=eventstore\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 4\n"
        )
        user = ["-u", self._user.pw_name] if os.geteuid() == 0 else []
        url = f"postgresql://eventstore@127.0.0.1:{port}/eventstore"
        with subprocess.Popen([program, "-q", *user, self.home / "pgbouncer.ini"]) as process:
            try:
                _wait_for(lambda: self._answers(url))
                yield url
            finally:
                process.kill()


class ShiftedNode(Node):
    """Its clock can be set, through libfaketime."""

    def set_clock(self, seconds_ahead):
        (self.home / "next clock").write_text(f"{seconds_ahead:+}")
        (self.home / "next clock").chmod(0o644)
        (self.home / "next clock").replace(self.home / "clock")

    def _run(self, program, *arguments):
        library = next(Path("/usr/lib").glob("*/faketime/libfaketime.so.1"), None)
        if library is None:
            pytest.skip("needs libfaketime")
        if arguments[0] != "start":
            return super()._run(program, *arguments)
        self.set_clock(0)
        faked = f"LD_PRELOAD={library}", f"FAKETIME_TIMESTAMP_FILE={self.home / 'clock'}"
        faked += "FAKETIME_NO_CACHE=1", "FAKETIME_DONT_FAKE_MONOTONIC=1"
        return self._as_server_user("env", *faked, self._binaries / program, *arguments)


@contextmanager
def node(*, following=None, kind=Node):
    with reachable_folder() as home:
        made = kind(home)
        try:
            if following:
                made.follow(following)
            else:
                migrate_now(made.start())
            yield made
        finally:
            if made._is_running():
                made.crash()
            shutil.rmtree(made._sockets, ignore_errors=True)


def url_of_either(*nodes):
    hosts = ",".join(conninfo_to_dict(one.url())["host"] for one in nodes)
    return make_conninfo(nodes[0].url(), host=hosts)


def _wait_for(check):
    deadline = time.monotonic() + 60
    while not check():
        assert time.monotonic() < deadline
        time.sleep(0.05)
