import asyncio
import subprocess
from contextlib import asynccontextmanager
from functools import partial

import pytest

from eventstore import EventStore
from eventstore.postgres.binaries import installations
from tests.support.frames import chunk, record, task, texts_of
from tests.support.load import under_load
from tests.support.postgres import migrate_now, switch_guards_off


@pytest.mark.parametrize("gap_at", [100, 280, None])
async def test_a_dump_that_has_only_some_of_a_seal_is_restored_whole(
    server, store, url, sql, owners, gap_at
):
    await asyncio.gather(*(store.append(task(f"t{n}"), owner=owners[n % 2]) for n in range(300)))
    await store.update_search_index()
    await store.close()
    # As if the dump had read the coordinator, the index and one worker before some seals.
    switch_guards_off(sql)
    behind = "FROM eventstore.ledger WHERE position >= %s AND owner = eventstore.owner_named(%s)"
    runs = f"SELECT position, sequence, sequence, owner, context_id {behind}"
    for run in sql.execute(runs, [gap_at, owners[0]]).fetchall():
        sql.execute("INSERT INTO eventstore.unsealed VALUES (%s, %s, %s, %s, %s)", run)
    sql.execute(f"DELETE {behind}", [gap_at, owners[0]])
    sql.execute("DELETE FROM eventstore.search")
    if gap_at != 280:
        sql.execute("DELETE FROM eventstore.tree")

    async with restored(server, url) as copy:
        await copy.update_search_index()
        verified = await copy.verify()
        assert (verified.problem, verified.events) == (None, 300)
        assert len([item async for item in copy.feed(owner=None, follow=False)]) == 300


@pytest.mark.parametrize("is_sealed", [True, False])
async def test_what_came_too_late_for_its_name_is_left_out_of_a_restored_dump(
    server, store, url, sql, is_sealed
):
    await record(store, task(), chunk("early"), owner="old")
    assert (await store.verify()).ok
    if not is_sealed:
        sql.execute("SELECT pg_advisory_lock(hashtextextended('eventstore sealer', 0))")
    await record(store, task(), chunk("late"), owner="new")
    await store.append(task("late"), owner="old", subject="newcomer")
    await store.append(chunk("later", append=True), owner="old")
    await store.append(task("other", "elsewhere"), owner="old")
    if is_sealed:
        await store.update_search_index()
    switch_guards_off(sql)
    sql.execute("DELETE FROM eventstore.names WHERE name IN ('new', 'newcomer')")

    async with restored(server, url) as copy:
        sql.execute("SELECT pg_advisory_unlock_all()")
        await copy.update_search_index()
        verified = await copy.verify()
        assert (verified.problem, verified.events) == (None, 3)
        assert {one.task_id for one in (await copy.tasks(owner=None)).items} == {"t", "other"}
        assert await texts_of(copy, owner="old") == ["early"]
        assert not (await copy.search("late", owner=None)).items
        assert len((await copy.search("early", owner=None)).items) == 1
        await record(copy, task(), owner="new")
        await record(copy, task("late"), chunk("again", append=True), owner="old")
        assert (await copy.verify()).ok


async def test_a_dump_under_writers_is_restored_whole(server, url):
    async with under_load(url, owners=12) as load:
        await load.goes_on(300)
        before = [item async for item in load.store.feed(owner=None, follow=False)]
        async with restored(server, url) as copy:
            assert (await copy.verify()).problem is None
            fed = [item async for item in copy.feed(owner=None, follow=False)]
            assert fed[: len(before)] == before


@asynccontextmanager
async def restored(server, url):
    programs, _ = max(installations(), key=lambda installation: installation[1])
    run = partial(asyncio.to_thread, subprocess.check_output)
    dump = await run([programs / "pg_dump", "-Fc", "--schema=eventstore", url])
    with server.database(migrated=False) as copy:
        await run([programs / "pg_restore", "--no-owner", "--dbname", copy], input=dump)
        await asyncio.to_thread(migrate_now, copy)
        async with EventStore(copy) as store:
            yield store
