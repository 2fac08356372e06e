import asyncio
import json
import subprocess

import psycopg

from tests.support.cli import Cli
from tests.support.frames import chunk, eventually, record, status, task, texts_of
from tests.support.load import under_load
from tests.support.postgres import lock_context, summed_over_nodes, value

WAITING = (
    "SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database "
    "WHERE datname = current_database() AND NOT granted AND "
)


async def killed_once(check, url, *arguments):
    command = await asyncio.to_thread(Cli(url).start, *arguments, stderr=subprocess.PIPE)
    try:
        await eventually(check)
    finally:
        command.kill()
    assert await asyncio.to_thread(command.wait) == -9


async def test_writers_are_killed_at_any_moment_and_in_the_middle_of_sealing(url, sql, rounds):
    async with under_load(url) as load:
        for _ in range(rounds):
            await load.kill(load.writers[-2])
            await load.goes_on(50)
            with psycopg.connect(url) as blocker:
                # The sealer has taken its events off their queue by the time it gets here.
                blocker.execute("LOCK eventstore.tree IN SHARE MODE")
                await eventually(lambda: value(sql, WAITING + "mode = 'RowExclusiveLock'"))
                await load.kill(load.writers[-1])
            for _ in range(2):
                await load.add_writer()
            await load.goes_on(50 * rounds)


async def test_a_rebuild_is_killed_halfway_while_writers_write(url, sql, store, rounds):
    await record(store, *(task(name, name, "completed") for name in "abc"), owner="idle")

    def is_halfway():
        is_begun = value(sql, "SELECT count(*) FROM eventstore.tasks WHERE task_id = 'a'")
        return is_begun and summed_over_nodes(sql, WAITING + "locktype = 'advisory'")

    async with under_load(url, writers=1) as load:
        for _ in range(rounds):
            sql.execute("TRUNCATE eventstore.tasks")
            with psycopg.connect(url) as blocker:
                lock_context(blocker, "b", "idle")
                await killed_once(is_halfway, url, "rebuild")
            await load.goes_on()
        await store.rebuild()


async def test_an_import_is_killed_and_run_again(url, sql, store, tmp_path, rounds):
    names = [f"t{n}" for n in range(200 * rounds)]
    frames = [task(name, name) for name in names]
    frames += [chunk("same", name, append=n > 0) for n in range(8) for name in names]
    frames += [status("completed", name) for name in names]
    capture = tmp_path / "capture.jsonl"
    capture.write_text("".join(json.dumps(frame) + "\n" for frame in frames))

    def stored():
        return value(sql, "SELECT count(*) FROM eventstore.events")

    for _ in range(rounds):
        before = stored()
        await killed_once(lambda before=before: stored() > before + 300, url, "import", capture)
    assert stored() < len(frames)
    await asyncio.to_thread(Cli(url), "import", capture)
    assert (await store.verify()).events == stored() == len(frames)
    for name in names:
        assert await texts_of(store, name) == ["same"] * 8
