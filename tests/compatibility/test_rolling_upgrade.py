"""A release's own code, running while `migrate` does, and beside today's code afterwards."""

import asyncio
import json
import re
import secrets
import subprocess
import sys
from datetime import timedelta

import httpx
import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from eventstore import EventStore
from eventstore.a2a import EventSourcedRequestHandler
from eventstore.access.rates import parse_rate
from eventstore.access.rules import Role
from eventstore.access.tokens import create_token
from tests.support.api import sse_events
from tests.support.calls import leave, send
from tests.support.cli import COMMAND, Cli
from tests.support.frames import chunk, eventually, status, task, texts_of
from tests.support.load import Load
from tests.support.postgres import value
from tests.support.release import FIXTURES
from tests.support.scripted import ChosenIds, ScriptedAgent, card, request

pytestmark = pytest.mark.parametrize("fixture", FIXTURES[:1], indirect=True)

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
            await load.add_writer(release)
            await load.goes_on(200)
            await load.reckon()
        finally:
            await load.stop()
            await load.store.close()
        assert value(sql, "SELECT count(*) FROM eventstore.files") > 10


async def test_an_old_server_goes_on_beside_a_new_one(release, old_url, kept):
    environment = release.process["env"] | {"EVENTSTORE_DATABASE_URL": old_url}
    command = [sys.executable, "-m", "eventstore", "serve", "--port=0"]
    server = await asyncio.create_subprocess_exec(
        *command, cwd=release.folder, env=environment, stdout=subprocess.PIPE
    )
    try:
        base = re.search(r"http\S+", (await server.stdout.readline()).decode())[0] + "/v1"
        bearer = {"Authorization": f"Bearer {kept['tokens']['operator']}"}
        async with httpx.AsyncClient(
            base_url=base, headers=bearer, trust_env=False, timeout=60
        ) as old:
            (await old.post("/events", json=[task(), chunk("old")])).raise_for_status()
            await EventStore(old_url).migrate()
            async with EventStore(old_url) as new, old.stream("GET", "/tasks/t/stream") as stream:
                await new.append(chunk("new", append=True))
                (await old.post("/events", json=chunk("old again", append=True))).raise_for_status()
                await new.cancel("t")
                assert [e["version"] async for _, e in sse_events(stream)] == [1, 2, 3, 4, 5]
                assert await texts_of(new) == ["old", "new", "old again"]

                assert (await old.post("/tasks/t/cancel")).json() == {"version": 5, "stored": False}
                twice = await old.post("/events", json=[task("u"), status("canceled")])
                assert [item["stored"] for item in twice.json()["items"]] == [True, False]
                late = await old.post("/events", json=[task("v"), chunk("late")])
                assert late.status_code == 409
                assert [await new.owners_of(task_id=name) for name in "uv"] == [[""], []]
                redaction = {"reason": "why", "taskId": "first"}
                assert (await old.post("/redactions?owner=acme", json=redaction)).json()[
                    "files"
                ] == 1
                assert (await new.verify()).ok

                limits = {"expires": timedelta(days=1), "rate": parse_rate("100/s")}
                token = await create_token(new, Role.WRITER, "brief", None, **limits)
                old.headers["Authorization"] = f"Bearer {token}"
                assert (await old.get("/tasks")).status_code == 200
                with psycopg.connect(old_url) as sql:
                    sql.execute("UPDATE eventstore.tokens SET expires_at = now()")
                assert (await old.get("/tasks")).status_code == 401
    finally:
        server.terminate()
        await server.wait()
    assert json.loads(release.cli(old_url, "verify", "--json"))["ok"]


async def test_an_old_server_that_migrates_as_it_starts_finds_nothing_to_do(release, old_url, url):
    await EventStore(old_url).migrate()
    for database in (old_url, url):
        assert release.cli(database, "migrate") == "The schema is up to date.\n"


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


async def test_old_roles_can_run_a_new_handler_and_old_code_reads_what_it_records(
    release, old_url, writer_url, receiver
):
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
        release.cli(old_url, "cancel", "t")
        await receiver.until("canceled")
        await two.aclose()

    logged = release.cli(old_url, "log", "t", "--json")
    for kind in ("client.disconnected", "execution.lost", "execution.resumed", "request.retried"):
        assert kind in logged
    for command in (["log", "t"], ["branches", "new"], ["replay", "t"]):
        assert "canceled" in release.cli(old_url, *command)
    release.cli(old_url, "rebuild", "--check")
    assert json.loads(release.cli(old_url, "verify", "--json"))["ok"]


async def test_old_roles_can_still_sign_and_export(old_url, writer_url, key, tmp_path, caplog):
    await EventStore(old_url).migrate()
    async with EventStore(writer_url) as store:
        await store.append(task("new", "new"))
        await store.checkpoint(key.file)
        assert (await store.export("new", key_file=key.file, output=tmp_path / "one")).ok
        assert (await store.export_history(key_file=key.file, output=tmp_path / "all")).ok
    assert "`eventstore roles`" in caplog.text
