"""Passwords that change, on a server that asks for them."""

import asyncio
import time

import pytest
from psycopg.conninfo import make_conninfo

from eventstore import EventStore, errors
from eventstore.a2a import EventSourcedRequestHandler
from eventstore.postgres.snapshot import snapshot_of
from eventstore.store import open_log
from tests.support.cluster import node
from tests.support.frames import eventually, task
from tests.support.postgres import value
from tests.support.scripted import ScriptedAgent, card

OURS = "FROM pg_stat_activity WHERE usename = 'eventstore'"


class Vault:
    def __init__(self, server, admin):
        self.url, self.admin, self._changes = server.url(), admin, 0

    def rotate(self):
        """It also ends the sessions that logged in before."""
        self._changes += 1
        self.password = f"it's\tsecret {self._changes}"
        self.admin.execute(f"ALTER ROLE eventstore PASSWORD $${self.password}$$")
        self.rotated_at = value(self.admin, "SELECT now()")
        self.admin.execute(f"SELECT pg_terminate_backend(pid) {OURS}")

    def has_run(self, text):
        since = f"SELECT count(*) {OURS} AND backend_start > %s AND strpos(query, %s) > 0"
        return value(self.admin, since, self.rotated_at, text)


@pytest.fixture(scope="module")
def guarded():
    with node() as server:
        server.ask_for_passwords()
        with server.admin() as admin:
            yield Vault(server, admin)


@pytest.fixture
def vault(guarded):
    guarded.rotate()
    return guarded


@pytest.mark.parametrize("kind", ["sync", "async"])
async def test_every_kind_of_connection_asks_the_function_for_its_password(vault, kind):
    loop = asyncio.get_running_loop()

    async def fetch_password():
        assert asyncio.get_running_loop() is loop
        return vault.password

    store = EventStore(
        make_conninfo(vault.url, password="stale"),
        password=fetch_password if kind == "async" else lambda: vault.password,
        listen_url=vault.url,
    )
    assert [await store.migrate(prepare=True), await store.migrate()] == [False, False]
    async with store:
        handler = EventSourcedRequestHandler(ScriptedAgent(), store, card(), lease=0.5)
        log = await open_log(store)
        with log.notifications.watch("", "t", 0):
            vault.rotate()
            assert (await store.append(task(kind))).version == 1
            assert (await store.task(kind)).version == 1
            assert await log.db.pool.new_sessions_can_write()
            async with snapshot_of(log.db) as db:
                assert await db.rows(b"SELECT 1") == [(1,)]
            await eventually(lambda: vault.has_run("LISTEN") and vault.has_run("eventstore.beat"))
        await handler.aclose()


async def test_the_heartbeat_logs_in_again_while_the_event_loop_is_blocked(vault):
    async def fetch_password():
        return vault.password

    async with EventStore(vault.url, password=fetch_password) as store:
        handler = EventSourcedRequestHandler(ScriptedAgent(), store, card(), lease=0.5)
        await eventually(lambda: vault.has_run("eventstore.beat"))
        vault.admin.execute(f"SELECT pg_terminate_backend(pid, 10000) {OURS} AND query ~ 'beat\\('")
        deadline = time.monotonic() + 30
        while not vault.has_run("eventstore.beat"):
            assert time.monotonic() < deadline
            time.sleep(0.05)  # noqa: ASYNC251
        await handler.aclose()


async def test_a_refused_login_says_so_and_a_password_file_is_read_anew(vault, tmp_path):
    file = tmp_path / "pgpass"
    file.touch(0o600)
    file.write_text(f"*:*:*:*:{vault.password}")
    async with EventStore(
        make_conninfo(vault.url, passfile=str(file)), outage_timeout=0.2
    ) as store:
        vault.rotate()
        await eventually(lambda: not value(vault.admin, f"SELECT count(*) {OURS}"))

        async def refusals():
            # A first call may run out of time on a connection from before.
            found = await asyncio.gather(
                store.tasks(), store.append(task()), return_exceptions=True
            )
            return all(str(error).startswith("The login to database") for error in found) and found

        for error in await eventually(refusals):
            assert isinstance(error, errors.DatabaseUnavailableError)
            assert "password authentication failed" in str(error)
            assert "secret" not in str(error)
        file.write_text(f"*:*:*:*:{vault.password}")

        async def is_back():
            return await asyncio.gather(store.ping(), return_exceptions=True) == [None]

        await eventually(is_back)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda: 1 / 0, "password function raised ZeroDivisionError"),
        (lambda: None, "password function gave NoneType"),
        (lambda: "\ud800", "password function gave .* a lone surrogate"),
        (lambda: "a\0b", "password function gave a NUL"),
        (lambda: "wrong", "login .* was refused"),
    ],
)
async def test_a_password_function_that_fails_is_named(vault, function, cause):
    store = EventStore(vault.url, password=function)
    for call in (store.ping, store.migrate):
        with pytest.raises(errors.DatabaseUnavailableError, match=cause):
            await call()


def test_a_password_that_is_no_function_is_refused():
    with pytest.raises(errors.InvalidInputError, match="must be a function"):
        EventStore("postgresql://host/db", password="secret")
