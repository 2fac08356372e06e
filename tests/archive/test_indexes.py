"""The archiver rebuilds the indexes that it has left mostly empty."""

import asyncio

import psycopg
import pytest

from eventstore import EventStore
from eventstore.archiving import reindex
from tests.support.archives import NOW, archive_all, stream
from tests.support.frames import eventually, texts_of
from tests.support.postgres import value

SIZE = "SELECT pg_relation_size('eventstore.events_pkey')"
FILES = "SELECT array_agg(pg_relation_filenode(indexrelid) ORDER BY indexrelid) FROM pg_index"
INVALID = "SELECT count(*) FROM pg_index WHERE NOT indisvalid"
WAITING = """
    SELECT max(pid) FROM pg_stat_progress_create_index
    WHERE datname = current_database() AND phase LIKE 'waiting%'
"""


@pytest.fixture
async def emptied(store, sql, folder, monkeypatch):
    """As after a run, and then autovacuum. While the indexes were in use, none was rebuilt."""
    monkeypatch.setattr(reindex, "_FEWEST_PAGES", 8)
    for table in ("events", "payloads"):
        sql.execute(f"ALTER TABLE eventstore.{table} SET (autovacuum_enabled = off)")
    await asyncio.gather(*(stream(store, f"t{n}", f"c{n}", ["word"] * 100) for n in range(15)))
    sql.execute("VACUUM ANALYZE")
    before = value(sql, FILES)
    await archive_all(store, folder)
    assert value(sql, FILES) == before
    sql.execute("VACUUM ANALYZE")
    return store


async def test_writers_go_on_and_an_interrupted_rebuild_is_finished(
    emptied, url, sql, folder, caplog
):
    store, before = emptied, value(sql, SIZE)
    with psycopg.connect(url) as dump:
        dump.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        dump.execute("SELECT FROM eventstore.events LIMIT 1")
        running = asyncio.create_task(store.archive(older_than=NOW, to=folder))
        pid = await eventually(lambda: value(sql, WAITING))
        await stream(store, "meanwhile")
        await store.redact(task_id="t0", reason="Asked")
        await store.archive(older_than=NOW, to=folder)
        sql.execute("SELECT pg_cancel_backend(%s)", [pid])
        await running
    assert "The next run tries again" in caplog.text
    assert value(sql, INVALID) == 1

    await store.archive(older_than=NOW, to=folder)
    assert value(sql, INVALID) == 0
    assert value(sql, SIZE) < before / 4
    rebuilt = value(sql, FILES)
    await store.archive(older_than=NOW, to=folder)
    assert value(sql, FILES) == rebuilt
    assert await texts_of(store, "meanwhile") == ["one ", "two ", "three"]
    assert (await store.verify()).ok


async def test_a_role_that_cannot_rebuild_them_says_what_to_run(emptied, users, folder, caplog):
    async with EventStore(users["redactor"]) as store:
        await store.archive(older_than=NOW, to=folder)
    assert "owner run: REINDEX INDEX CONCURRENTLY eventstore.events_pkey" in caplog.text
