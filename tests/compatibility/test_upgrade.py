"""An upgrade of a store that a release's own code has written, and may still have open."""

import asyncio
import secrets

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from eventstore import EventStore
from eventstore.a2a import EventSourcedRequestHandler
from tests.support.calls import kinds_of, leave, send
from tests.support.cli import Cli
from tests.support.frames import eventually, task
from tests.support.large_lists import fill
from tests.support.load import Load
from tests.support.postgres import migrate_now, value
from tests.support.scripted import ChosenIds, ScriptedAgent, card, request

WAITS = (
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
    "AND wait_event_type = 'Lock' AND query LIKE %s"
)


async def test_servers_run_through_the_slow_steps_and_are_stopped_by_the_rest(release, empty_url):
    url, cli = empty_url, Cli(empty_url)
    release.cli(url, "migrate")
    load = Load(EventStore(url), url)
    with psycopg.connect(url, autocommit=True) as sql:
        try:
            writers = [await load.add_writer(release) for _ in range(2)]

            # An old snapshot holds an index build up, and no writer.
            with psycopg.connect(url) as report:
                report.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
                report.execute("SELECT 1")
                migrating = cli.start("migrate", "--prepare")
                await eventually(lambda: value(sql, WAITS, "%INDEX CONCURRENTLY%"))
                await load.goes_on()
                migrating.kill()
                migrating.wait()
            prepared = await asyncio.to_thread(cli, "migrate", "--prepare")
            assert prepared.stdout.startswith("Prepared.")
            await load.goes_on()

            # Nobody has stopped the servers. A dump holds the rest up, which gives way to them.
            with psycopg.connect(url) as dump:
                dump.execute("LOCK eventstore.files IN ACCESS SHARE MODE")
                migrating = asyncio.create_task(asyncio.to_thread(cli, "migrate"))
                await eventually(lambda: value(sql, WAITS, "%LOCK eventstore.log%"))
                await load.goes_on()
            migrated = await migrating
            assert (migrated.stdout, migrated.stderr) == ("Migrated.\n", "Switching to schema 3\n")
            for writer in writers:
                assert b"made by a newer release" in (await load.fails(writer)).splitlines()[-1]
            load.follow()
            await load.add_writer()
            await load.goes_on()
            await load.reckon()
        finally:
            await load.stop()
            await load.store.close()
        assert value(sql, "SELECT count(*) FROM eventstore.files") > 10


async def test_what_a_release_imported_gets_the_headers_that_it_would_now(old_url):
    with psycopg.connect(old_url, autocommit=True) as sql:
        fill(sql, ("live", 10, False), ("moved", 1100, True))
        migrate_now(old_url)
        assert value(sql, "SELECT count(*) FROM eventstore.tasks WHERE backdated") == 1100
    async with EventStore(old_url) as store:
        assert (await store.rebuild(check=True)).drifted == 0


LONG_AND_WORKING = """
import asyncio, sys
from eventstore import EventStore
from tests.support.frames import chunk, record, status, task

async def main():
    async with EventStore(sys.argv[1]) as store:
        await record(store, task("busy"), status("working", "busy", at="2001-01-01T00:00:00Z"))
        await record(store, *(chunk("x", "busy", append=n > 0) for n in range(1000)))

asyncio.run(main())
"""


async def test_so_does_a_long_task_that_was_working(release, old_url):
    release.python("-c", LONG_AND_WORKING, old_url)
    await EventStore(old_url).migrate()
    async with EventStore(old_url) as store:
        assert (await store.rebuild(check=True)).drifted == 0


async def test_a_release_says_that_it_is_too_old_for_the_schema(release, old_url, url):
    await EventStore(old_url).migrate()
    for database in (old_url, url):
        with pytest.raises(AssertionError, match="made by a newer release"):
            release.cli(database, "tasks")


@pytest.fixture
def writer_url(release, server, old_url):
    """A user in the writer's role, as that release set it up, after the steps of an upgrade."""
    if not server.is_superuser:
        pytest.skip("needs the right to create roles")
    prefix = f"test_{secrets.token_hex(4)}"
    admin = make_conninfo(server.admin_url, dbname=conninfo_to_dict(old_url)["dbname"])
    release.cli(admin, "roles", "--prefix", prefix)
    server.admin.execute(f"CREATE USER {prefix} PASSWORD 'x' IN ROLE {prefix}_writer")
    migrate_now(old_url)
    Cli(admin)("roles", "--prefix", prefix)
    yield make_conninfo(old_url, user=prefix, password="x")
    names = ", ".join(prefix + role for role in ("", "_writer", "_auditor", "_redactor"))
    with psycopg.connect(admin, autocommit=True) as connection:
        connection.execute(f"DROP OWNED BY {names}; DROP ROLE {names}")


async def test_old_roles_can_run_a_new_handler(old_url, writer_url, receiver):
    async with EventStore(writer_url) as store:
        options = {"orphans": "resume", "retry_window": 60, "request_context_builder": ChosenIds()}
        one, two = (
            EventSourcedRequestHandler(
                ScriptedAgent(), store, card(), webhooks=receiver.webhooks(store), **options
            )
            for _ in range(2)
        )
        steps = "task", "hang-once", "input-required"
        params = request(*steps, metadata={"id": "t"}, context_id="new", **receiver.hook())
        await leave(await send(one, params).until("task"))
        await one.aclose()
        assert (await send(two, params).closed())[-1] == "input-required"
        await store.cancel("t")
        await receiver.until("canceled")
        await two.aclose()

    async with EventStore(old_url) as store:
        kinds = {"client.disconnected", "execution.lost", "execution.resumed", "request.retried"}
        assert kinds <= set(await kinds_of(store))
        assert (await store.verify()).ok


async def test_old_roles_can_still_sign_and_export(writer_url, key, tmp_path):
    async with EventStore(writer_url) as store:
        await store.append(task("new", "new"))
        await store.checkpoint(key.file)
        assert (await store.export("new", key_file=key.file, output=tmp_path / "one")).ok
        assert (await store.export_history(key_file=key.file, output=tmp_path / "all")).ok
        exports = (await store.acts(owner=None, topic="export")).items
    assert [act.type for act in exports[:2]] == ["export.history", "export.context"]
