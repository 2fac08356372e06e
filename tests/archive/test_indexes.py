"""The archiver rebuilds the indexes that it has left mostly empty."""

import asyncio

import psycopg
import pytest

from eventstore import EventStore
from eventstore.archiving import reindex
from tests.support.archives import NOW, archive_all, stream
from tests.support.frames import texts_of
from tests.support.postgres import value

SIZE = "SELECT pg_relation_size('eventstore.events_pkey')"
FILES = "SELECT array_agg(pg_relation_filenode(indexrelid) ORDER BY indexrelid) FROM pg_index"
INVALID = "SELECT count(*) FROM pg_index WHERE NOT indisvalid"


@pytest.fixture
async def emptied(store, sql, folder, monkeypatch):
    """As after a run, and then autovacuum. While the indexes were in use, none was rebuilt."""
    monkeypatch.setattr(reindex, "_FEWEST_PAGES", 8)
    for table in ("events", "payloads"):
        sql.execute(f"ALTER TABLE eventstore.{table} SET (autovacuum_enabled = off)")
        sql.execute(f"REINDEX TABLE eventstore.{table}")
    await asyncio.gather(*(stream(store, f"t{n}", f"c{n}", ["word"] * 100) for n in range(15)))
    sql.execute("VACUUM ANALYZE")
    before = value(sql, FILES)
    await archive_all(store, folder)
    assert value(sql, FILES) == before
    sql.execute("VACUUM ANALYZE")
    return store


async def test_they_are_rebuilt_once_no_long_transaction_is_in_the_way(
    emptied, users, url, sql, folder, caplog, monkeypatch
):
    store, before = emptied, value(sql, SIZE)
    async with EventStore(users["redactor"]) as redactor:
        await redactor.archive(older_than=NOW, to=folder)
    assert "owner run: REINDEX INDEX CONCURRENTLY eventstore.events_pkey" in caplog.text

    with psycopg.connect(users["auditor"]) as dump, monkeypatch.context() as patch:
        patch.setattr(reindex, "_WAIT_SECONDS", 0.1)
        dump.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        dump.execute("SELECT")
        await store.archive(older_than=NOW, to=folder)
        assert f"process {dump.info.backend_pid} is in a long transaction" in caplog.text
        assert value(sql, INVALID) == 0
        hasty = psycopg.connect(url, autocommit=True, options="-c lock_timeout=50")
        with hasty, pytest.raises(psycopg.errors.LockNotAvailable):
            hasty.execute("REINDEX INDEX CONCURRENTLY eventstore.events_pkey")
    assert value(sql, INVALID) == 1

    caplog.clear()
    archivers = (store.archive(older_than=NOW, to=folder) for _ in range(3))
    await asyncio.gather(*archivers, stream(store, "meanwhile"))
    assert (caplog.text, value(sql, INVALID)) == ("", 0)
    assert value(sql, SIZE) < before / 4
    rebuilt = value(sql, FILES)
    await store.archive(older_than=NOW, to=folder)
    assert value(sql, FILES) == rebuilt
    assert await texts_of(store, "meanwhile") == ["one ", "two ", "three"]
    assert (await store.verify()).ok
