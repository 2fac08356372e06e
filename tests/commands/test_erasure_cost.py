"""An erasure costs its size, whatever Postgres' planner knows of the tables."""

import json
from contextlib import asynccontextmanager

import psycopg
import pytest

from eventstore import EventStore
from tests.support import large_histories as large
from tests.support.customers import finished, payloads_left, said
from tests.support.frames import eventually, task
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
SHAPES = [large.write_chat, large.write_tasks, large.write_children, large.write_questions]
RARER = [
    large.write_anonymous_chat,
    large.write_notifications,
    large.write_follow_ups,
    large.write_requests,
    large.write_contexts_beside_a_held_one,
]


@asynccontextmanager
async def without_statistics(server):
    """A new database, since one that was emptied may have been vacuumed."""
    with server.database() as url, psycopg.connect(url, autocommit=True) as sql:
        for table in TABLES:
            sql.execute(f"ALTER TABLE eventstore.{table} SET (autovacuum_enabled = false)")
        async with EventStore(url) as store:
            # A hold that keeps nothing of hers has every redaction checked against it.
            await finished(store, "held", "held", "kept", subject="held")
            await store.add_hold(subject="held", reason="Case 1")
        yield url, sql


async def reads_to_erase(url, sql, target):
    async def rows_read():
        # A session reports its counts as it ends.
        await eventually(lambda: value(sql, SESSIONS) == 1)
        return value(sql, ROWS_READ)

    before = await rows_read()
    async with EventStore(url) as store:
        await store.redact(**target, reason="why")
        await store.update_search_index()
    reads = await rows_read() - before
    assert "ALICE" not in payloads_left(sql)
    links = sql.execute("SELECT links::text FROM eventstore.events WHERE type = 'redaction'")
    assert max(len(json.loads(link)["redacts"].get("only", ())) for (link,) in links) <= 50
    return reads


@pytest.mark.parametrize(
    ("write", "statistics"),
    [*((write, None) for write in SHAPES + RARER), (large.write_chat, "of other work")],
)
async def test_four_times_as_much_takes_about_four_times_as_many_reads(server, write, statistics):
    reads = []
    for size in (100, 400):
        async with without_statistics(server) as (url, sql):
            async with EventStore(url) as store:
                if statistics:
                    await store.append_all([task(f"other {n}", "other") for n in range(150)])
                    sql.execute("ANALYZE")
                target = await write(store, size)
            reads.append(await reads_to_erase(url, sql, target))
    assert reads[0] < reads[1] < 5 * reads[0]


@pytest.mark.parametrize("write", SHAPES)
@pytest.mark.parametrize("statistics", ["of a tiny store", "up to date"])
async def test_statistics_lead_to_no_plan_that_reads_all_for_each(server, write, statistics):
    async with without_statistics(server) as (url, sql):
        sql.execute("ANALYZE")
        async with EventStore(url) as store:
            target = await write(store, 400)
        if statistics == "up to date":
            sql.execute("ANALYZE")
        events = value(sql, "SELECT count(*) FROM eventstore.events")
        assert events < await reads_to_erase(url, sql, target) < 100 * events


@pytest.mark.parametrize("write", [large.write_chat, large.write_long_task])
async def test_events_are_not_read_again_for_each_hold(server, write):
    reads = []
    for more_holds in (0, 30):
        async with without_statistics(server) as (url, sql):
            async with EventStore(url) as store:
                for number in range(more_holds):
                    await store.add_hold(subject="held", reason=f"Another case, {number}")
                await store.append(said("kept", context_id="alice"), subject="held")
                target = await write(store, 300)
            reads.append(await reads_to_erase(url, sql, target))
    assert reads[0] < reads[1] < 2 * reads[0]
