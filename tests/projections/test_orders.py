"""The lists by last progress and by the source's dates: their order, and how much they read."""

import random
from datetime import UTC, datetime, timedelta
from functools import partial

import httpx
import psycopg

from eventstore import EventStore
from eventstore.cli.main import main
from eventstore.model.append_request import AppendRequest
from eventstore.model.events import Actor, Origin
from eventstore.postgres.database import Database
from eventstore.store import open_log
from tests.support.capped import capped
from tests.support.cli import Cli
from tests.support.frames import chunk, status, task
from tests.support.large_lists import fill

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)
READ = """
    SELECT sum(coalesce(idx_tup_fetch, 0) + seq_tup_read) FROM pg_stat_xact_user_tables
    WHERE relname IN ('events', 'tasks', 'contexts')
"""


async def write_mixed(store):
    """Live and imported events in any mix. The source's times tie, go back, or lie ahead."""
    rng, appender = random.Random(3), (await open_log(store)).appender
    times = [None, None, *(LONG_AGO + timedelta(days) for days in (0, 0, 1, 2, 3, 40_000))]
    frames = {
        number: [
            task(f"t{number // 2}", f"c{number // 6}"),
            status("working", f"t{number // 2}"),
            chunk("x", f"t{number // 2}"),
            status("working" if number % 5 == 0 else "failed", f"t{number // 2}", says="done"),
        ]
        for number in range(40)
    }
    while frames:
        number = rng.choice(list(frames))
        owner = "ab"[number % 2]
        if rng.random() < (0, 1, 0.7)[number % 3]:
            origin = Origin(owner, "", Actor("import"), source_at=rng.choice(times))
        else:
            origin = Origin(owner, "", Actor("agent"))
        await appender.append(AppendRequest(origin, frames[number].pop(0)))
        frames = {number: left for number, left in frames.items() if left}


async def walk(read):
    pages = [await read(limit=7)]
    while pages[-1].next_cursor:
        pages.append(await read(limit=7, cursor=pages[-1].next_cursor))
    if back := getattr(pages[-1], "previous_cursor", None):
        assert (await read(limit=7, cursor=back)).items == pages[-2].items
    return [item for page in pages for item in page.items]


async def test_each_is_listed_once_in_the_order_of_the_time_that_it_shows(store):
    await write_mixed(store)
    for owner, share in ((None, 1), ("a", 2)):
        for dates in ("recorded", "source"):
            for read, time, ids, count in [
                (store.tasks, "created_at", "task_id", 40),
                (partial(store.tasks, order="longest-idle"), "active_at", "task_id", 40),
                (store.contexts, "created_at", "context_id", 14),
            ]:
                items = await walk(partial(read, owner=owner, dates=dates))
                assert len({(getattr(i, ids), i.owner) for i in items}) == count // share
                places = [(getattr(item, time), getattr(item, ids)) for item in items]
                assert places == sorted(places, reverse=time == "created_at")
                assert (len(items), min(places)[0].year == 2020) == (
                    count // share,
                    dates == "source",
                )
    assert (await store.rebuild(check=True)).drifted == 0


async def test_a_page_reads_few_rows_in_any_order(server, monkeypatch):
    asked, records = [], Database.records

    def noting(db, query, parameters=None):
        asked.append((query, parameters))
        return records(db, query, parameters)

    def rows_read():
        with sql.transaction():
            before = sql.execute(READ).fetchone()[0]
            sql.execute(*asked[-1], prepare=False)
            return sql.execute(READ).fetchone()[0] - before

    monkeypatch.setattr(Database, "records", noting)
    with server.database() as url, psycopg.connect(url, autocommit=True) as sql:
        fill(sql, ("old", 200, False), ("live", 4000, False), ("moved", 4000, True))
        async with EventStore(url) as store:
            idle = partial(store.tasks, order="longest-idle")
            by_source = [partial(r, dates="source") for r in (store.tasks, idle, store.contexts)]
            for read in (idle, *by_source):
                for owner in (None, "old", "live", "moved"):
                    cursor = None
                    for _ in range(2):
                        page = await read(owner=owner, limit=10, cursor=cursor)
                        assert (len(page.items), rows_read() < 800) == (10, True), (read, owner)
                        cursor = page.next_cursor
            token = Cli(url)("token", "create", "--role=auditor").stdout.strip()
        async with capped(main, "serve", "--port=0", url=url, megabytes=100) as served:
            headers = {"Authorization": f"Bearer {token}"}
            async with httpx.AsyncClient(
                base_url=served.url, headers=headers, trust_env=False
            ) as http:
                page = await http.get("/v1/tasks?order=longest-idle&dates=source&limit=10")
        assert len(page.json()["items"]) == 10
