"""A release's own code, running while `migrate` does, and beside today's code afterwards."""

import asyncio
import json
import re
import subprocess
import sys

import httpx
import psycopg
import pytest

from eventstore import EventStore
from tests.support.api import sse_events
from tests.support.cli import COMMAND, Cli
from tests.support.frames import chunk, eventually, status, task, texts_of
from tests.support.load import Load
from tests.support.postgres import value
from tests.support.release import FIXTURES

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


@pytest.mark.parametrize("fixture", FIXTURES[:1], indirect=True)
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
            assert steps.startswith(b"Running 0002/06_swap_files_key.sql")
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
    finally:
        server.terminate()
        await server.wait()
    assert json.loads(release.cli(old_url, "verify", "--json"))["ok"]


async def test_an_old_server_that_migrates_as_it_starts_finds_nothing_to_do(release, old_url, url):
    await EventStore(old_url).migrate()
    for database in (old_url, url):
        assert release.cli(database, "migrate") == "The schema is up to date.\n"
