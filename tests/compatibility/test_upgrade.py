"""A release's own code, running while `migrate` does, and refused afterwards."""

import asyncio
import secrets
import subprocess

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from eventstore import EventStore
from eventstore.a2a import EventSourcedRequestHandler
from tests.support.calls import kinds_of, leave, send
from tests.support.cli import COMMAND, Cli
from tests.support.frames import eventually, task
from tests.support.load import Load
from tests.support.postgres import value
from tests.support.release import FIXTURES
from tests.support.scripted import ChosenIds, ScriptedAgent, card, request

first_release = pytest.mark.parametrize("fixture", FIXTURES[:1], indirect=True)

WAITS = (
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
    "AND wait_event_type = 'Lock' AND query LIKE %s"
)


async def start_migrate(url):
    return await asyncio.create_subprocess_exec(
        *COMMAND,
        "migrate",
        env=Cli(url).environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


@first_release
async def test_writers_see_no_error_from_a_migration_that_is_blocked_killed_and_run_again(
    release, empty_url
):
    url = empty_url
    release.cli(url, "migrate")
    load = Load(EventStore(url), url)
    with psycopg.connect(url, autocommit=True) as sql:
        try:
            for _ in range(2):
                await load.add_writer(release)

            # An old snapshot holds an index build up, and no writer.
            with psycopg.connect(url) as report:
                report.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
                report.execute("SELECT 1")
                migrating = await start_migrate(url)
                await eventually(lambda: value(sql, WAITS, "%INDEX CONCURRENTLY%"))
                await load.goes_on()
                migrating.kill()
                await migrating.wait()

            # A reader of the table holds the change of its key up, which gives way to the writers.
            with psycopg.connect(url) as dump:
                dump.execute("LOCK eventstore.files IN ACCESS SHARE MODE")
                migrating = await start_migrate(url)
                await eventually(lambda: value(sql, WAITS, "%ALTER TABLE eventstore.files%"))
                await load.goes_on(200)
                assert value(sql, "SELECT schema_version FROM eventstore.log") == 1
                migrating.kill()
                await migrating.wait()

            said, steps = await (await start_migrate(url)).communicate()
            assert said == b"Migrated.\n"
            assert steps.startswith(b"Running 0002/07_swap_files_key.sql")
            load.follow()
            await load.add_writer()
            await load.goes_on(200)
            await load.reckon()
        finally:
            await load.stop()
            await load.store.close()
        assert value(sql, "SELECT count(*) FROM eventstore.files") > 10


async def test_a_release_says_that_it_is_too_old_for_the_schema(release, old_url, url):
    await EventStore(old_url).migrate()
    for database in (old_url, url):
        with pytest.raises(AssertionError, match="made by a newer release"):
            release.cli(database, "tasks")


@pytest.fixture
def writer_url(release, server, old_url):
    """A user in the writer's role, as that release set it up."""
    if not server.is_superuser:
        pytest.skip("needs the right to create roles")
    prefix = f"test_{secrets.token_hex(4)}"
    admin = make_conninfo(server.admin_url, dbname=conninfo_to_dict(old_url)["dbname"])
    release.cli(admin, "roles", "--prefix", prefix)
    server.admin.execute(f"CREATE USER {prefix} PASSWORD 'x' IN ROLE {prefix}_writer")
    yield make_conninfo(old_url, user=prefix, password="x")
    names = ", ".join(prefix + role for role in ("", "_writer", "_auditor", "_redactor"))
    with psycopg.connect(admin, autocommit=True) as connection:
        connection.execute(f"DROP OWNED BY {names}; DROP ROLE {names}")


async def test_old_roles_can_run_a_new_handler(old_url, writer_url, receiver):
    await EventStore(old_url).migrate()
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


@first_release
async def test_old_roles_can_still_sign_and_export(old_url, writer_url, key, tmp_path, caplog):
    await EventStore(old_url).migrate()
    async with EventStore(writer_url) as store:
        await store.append(task("new", "new"))
        await store.checkpoint(key.file)
        assert (await store.export("new", key_file=key.file, output=tmp_path / "one")).ok
        assert (await store.export_history(key_file=key.file, output=tmp_path / "all")).ok
    assert "`eventstore roles`" in caplog.text
