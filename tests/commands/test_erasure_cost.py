"""An erasure costs its size, whatever Postgres' planner knows of the tables."""

import json

import pytest

from eventstore import EventStore
from tests.support.customers import finished, payloads_left
from tests.support.frames import eventually
from tests.support.large_histories import (
    write_anonymous_chat,
    write_chat,
    write_children,
    write_long_task,
    write_questions,
    write_tasks,
)
from tests.support.postgres import value

TABLES = "events", "payloads", "tasks"
ROWS_READ = f"""
    SELECT sum(pg_stat_get_tuples_returned(oid))::bigint FROM pg_class
    WHERE relnamespace = 'eventstore'::regnamespace AND relname ~ '^({"|".join(TABLES)})'
"""
SESSIONS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND backend_type ~ 'client'
"""
each_shape = pytest.mark.parametrize(
    "write", [write_chat, write_anonymous_chat, write_tasks, write_children, write_questions]
)


@pytest.fixture
def url(server):
    """A new database, since one that was emptied may have been vacuumed."""
    with server.database() as url:
        yield url


@pytest.fixture(autouse=True)
async def _held(url, sql):
    for table in TABLES:
        sql.execute(f"ALTER TABLE eventstore.{table} SET (autovacuum_enabled = false)")
    async with EventStore(url) as store:
        # A hold that keeps nothing here has every redaction checked against it.
        await finished(store, "held", "held", "kept", subject="held")
        await store.add_hold(subject="held", reason="Case 1")


async def reads_to_erase(url, sql, target):
    async def rows_read():
        # A session reports its counts as it ends.
        await eventually(lambda: value(sql, SESSIONS) == 1)
        return value(sql, ROWS_READ)

    before = await rows_read()
    async with EventStore(url) as store:
        await store.redact(**target, reason="why")
        await store.update_search_index()
    return await rows_read() - before


@each_shape
async def test_four_times_as_much_takes_about_four_times_as_many_reads(url, sql, write):
    reads = {}
    for name, size in (("small", 100), ("large", 400)):
        async with EventStore(url) as store:
            target = await write(store, size, name)
        reads[name] = await reads_to_erase(url, sql, target)
    assert "ALICE" not in payloads_left(sql)
    assert reads["small"] < reads["large"] < 5 * reads["small"]
    links = sql.execute("SELECT links::text FROM eventstore.events WHERE type = 'redaction'")
    assert max(len(json.loads(link)["redacts"].get("only", ())) for (link,) in links) <= 50


@each_shape
@pytest.mark.parametrize("statistics", ["of a tiny store", "up to date"])
async def test_statistics_lead_to_no_plan_that_reads_all_for_each(url, sql, write, statistics):
    sql.execute("ANALYZE")
    async with EventStore(url) as store:
        target = await write(store, 400)
    if statistics == "up to date":
        sql.execute("ANALYZE")
    events = value(sql, "SELECT count(*) FROM eventstore.events")
    reads = await reads_to_erase(url, sql, target)
    assert events < reads < 100 * events
    assert "ALICE" not in payloads_left(sql)


@pytest.mark.parametrize("write", [write_chat, write_long_task])
async def test_events_are_not_read_again_for_each_hold(url, sql, write):
    reads = []
    for name in ("alice", "bob"):
        async with EventStore(url) as store:
            target = await write(store, 300, name)
        reads.append(await reads_to_erase(url, sql, target))
        async with EventStore(url) as store:
            for number in range(30):
                await store.add_hold(subject="held", reason=f"Case {number} of {name}")
    assert reads[0] < reads[1] < 2 * reads[0]
