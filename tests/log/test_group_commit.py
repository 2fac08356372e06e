"""Group commit, and what it does when things go wrong."""

import asyncio
import json
from itertools import islice

import anyio
import psycopg
import pytest

from eventstore import Actor, EventStore, errors
from eventstore.log.append_codec import encode
from eventstore.log.group_commit import run_append
from eventstore.model import drafts
from eventstore.model.events import Origin
from eventstore.store import open_log
from tests.support.frames import chunk, eventually, note, record, status, task, texts_of
from tests.support.postgres import is_distributed, lock_context, value
from tests.support.watching import blocked_queries

LOCK = "SELECT eventstore.lock_context(%s, 'held' || n, true) FROM generate_series(0, 5) n"
ROW_LOCK = "SELECT 1 FROM eventstore.contexts WHERE owner = %s AND context_id ^@ 'held' FOR UPDATE"


def hold(sql, lock):
    sql.execute(lock, [value(sql, "SELECT eventstore.owner_named('')")])


async def test_concurrent_appends_share_transactions_and_keep_their_order(store, sql):
    await asyncio.gather(*(store.append(note(f"c{n % 4}", str(n))) for n in range(200)))
    assert value(sql, "SELECT count(DISTINCT xmin::text) FROM eventstore.events") < 50
    said = [
        e.payload["frame"]["message"]["parts"][0]["text"] async for e in store.context_events("c1")
    ]
    assert said == [str(n) for n in range(1, 200, 4)]


async def test_an_append_that_postgres_rejects_fails_alone(store, sql):
    sql.execute("ALTER TABLE eventstore.payloads ADD CHECK (body NOT LIKE '%poison%')")
    texts = ["fine"] * 10 + ["poison"] + ["fine"] * 10
    results = await asyncio.gather(
        *(store.append(note(f"c{n % 3}", text)) for n, text in enumerate(texts)),
        return_exceptions=True,
    )
    assert [isinstance(r, errors.DatabaseError) for r in results] == [t == "poison" for t in texts]
    assert value(sql, "SELECT count(*) FROM eventstore.events") == 20
    assert (await store.rebuild(check=True)).drifted == 0


@pytest.mark.parametrize("lock", [LOCK, ROW_LOCK])
async def test_locked_contexts_do_not_hold_up_the_others(store, sql, lock):
    await record(store, *(note(f"held{n}") for n in range(6)))
    with sql.transaction():
        hold(sql, lock)
        blocked = [asyncio.create_task(store.append(note(f"held{n}"))) for n in range(6)]
        await asyncio.gather(*(store.append(note(f"free{n}")) for n in range(20)))
        assert not any(append.done() for append in blocked)
    await asyncio.gather(*blocked)
    assert value(sql, "SELECT count(*) FROM eventstore.events") == 32


async def test_a_context_that_stays_locked_gives_a_clear_error(url, sql):
    async with EventStore(url, outage_timeout=0.3) as store:
        await store.append(note("held"))
        with sql.transaction():
            lock_context(sql, "held")
            with pytest.raises(errors.DatabaseUnavailableError, match="'held' stayed locked"):
                await store.append(note("held"))


async def test_a_caller_that_gives_up_does_not_disturb_its_neighbours(store, sql):
    appends = [asyncio.create_task(store.append(note(f"c{n}"))) for n in range(30)]
    for append in appends[::3]:
        await asyncio.sleep(0)
        append.cancel()
    kept = [append for n, append in enumerate(appends) if n % 3]
    assert all(result.stored for result in await asyncio.gather(*kept))


@pytest.mark.parametrize("fault", ["lose_answer_to", "lose_request"])
async def test_a_connection_lost_around_the_commit_gives_one_event(proxy, fault):
    async with EventStore(proxy.url) as store:
        await record(store, task(), chunk("one"))
        setattr(proxy, fault, b"just once")
        appended = await store.append(chunk("just once", append=True))
        assert (proxy.cuts, appended.version) == (1, 3)
        await store.append(chunk("after", append=True))
        assert await texts_of(store) == ["one", "just once", "after"]


async def test_writers_ride_out_an_outage(proxy):
    async with EventStore(proxy.url) as store:
        await record(store, task(), chunk("before"))
        proxy.go_down()
        waiting = asyncio.create_task(store.append(chunk("during", append=True)))
        await asyncio.sleep(1.5)
        assert not waiting.done()
        proxy.is_down = False
        await waiting
        assert await texts_of(store) == ["before", "during"]


async def test_connections_are_tried_for_as_long_as_a_caller_waits(proxy, monkeypatch):
    monkeypatch.setattr("eventstore.postgres.pool._BORROW_SECONDS", 30)
    async with EventStore(proxy.url, outage_timeout=2) as store:
        await store.append(task())
        proxy.go_down()
        waiting = asyncio.create_task(store.task("t"))
        await asyncio.sleep(2)
        proxy.is_down = False
        assert (await waiting).version == 1


async def test_a_long_outage_fails_every_caller_clearly(proxy):
    async with EventStore(proxy.url, outage_timeout=0.2) as store:
        proxy.go_down()
        calls = [store.task("t"), *(store.append(note(f"c{n % 50}")) for n in range(300))]
        results = await asyncio.gather(*calls, return_exceptions=True)
        assert {type(result) for result in results} == {errors.DatabaseUnavailableError}


@pytest.fixture
async def slow(proxy, monkeypatch):
    """A store whose 50th statement in a line comes after `outage_timeout`."""

    async def slowly(*arguments):
        await asyncio.sleep(0.1)
        return await run_append(*arguments)

    monkeypatch.setattr("eventstore.log.group_commit.run_append", slowly)
    async with EventStore(proxy.url, outage_timeout=2) as store:
        await store.append(note("first"))
        yield store


@pytest.mark.parametrize("is_retried", [False, True], ids=["for a batch", "for a retry"])
async def test_a_long_wait_in_line_is_no_outage(slow, proxy, sql, monkeypatch, is_retried):
    with sql.transaction():
        if is_retried:
            for n in range(1, 59):
                lock_context(sql, f"context {n}")
        else:
            monkeypatch.setattr("eventstore.log.lanes._BATCH_APPENDS", 1)
        appends = [asyncio.create_task(slow.append(note(f"context {n}"))) for n in range(60)]
        await appends[0]
        await appends[-1 if is_retried else 0]
    for append in islice(asyncio.as_completed(appends), 54):
        await append
    proxy.lose_request = b"context "
    assert all(result.stored for result in await asyncio.gather(*appends))
    assert proxy.cuts == 1


async def test_a_long_wait_in_line_leaves_time_to_wait_for_a_lock(slow, sql, monkeypatch):
    monkeypatch.setattr("eventstore.log.lanes._BATCH_APPENDS", 1)
    with sql.transaction():
        lock_context(sql, "held")
        others = asyncio.gather(*(slow.append(note(f"context {n}")) for n in range(50)))
        held = asyncio.create_task(slow.append(note("held")))
        await others
        await eventually(lambda: blocked_queries(sql))
        await asyncio.sleep(0.5)
    assert (await held).stored


async def test_close_finishes_the_appends_that_it_accepted(url, sql):
    async with EventStore(url) as store:
        appends = [asyncio.create_task(store.append(note(f"c{n}"))) for n in range(100)]
        await asyncio.sleep(0)
    assert all(result.stored for result in await asyncio.gather(*appends))
    assert value(sql, "SELECT count(*) FROM eventstore.events") == 100
    with pytest.raises(errors.DatabaseUnavailableError, match="closed"):
        await store.task("t")


async def test_a_serializable_default_does_not_break_concurrent_writers(url, sql):
    sql.execute(
        f"ALTER DATABASE {sql.info.dbname} SET default_transaction_isolation = serializable"
    )
    async with EventStore(url) as one, EventStore(url) as two:
        await asyncio.gather(*(store.append(note("c")) for store in [one, two] * 100))
    assert value(sql, "SELECT max(sequence) FROM eventstore.events") == 200


async def test_thousands_of_abandoned_reads_leak_no_connection(url, sql):
    async with EventStore(url, pool_size=3, outage_timeout=5) as store:
        await record(store, task(), chunk("x" * 100_000))

        async def abandon(n):
            # As Starlette does when a client leaves: every later await is canceled too.
            with anyio.move_on_after(n % 20 / 10_000):
                await store.task("t")

        for start in range(0, 2000, 4):
            await asyncio.gather(*map(abandon, range(start, start + 4)))

        others = (
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
            "AND pid <> pg_backend_pid() AND "
        )
        with psycopg.connect(url) as blocker:
            blocker.execute("LOCK eventstore.payloads")
            reads = [asyncio.create_task(store.task("t")) for _ in range(3)]
            await eventually(lambda: blocked_queries(sql) == 3)
        assert [found.version for found in await asyncio.gather(*reads)] == [2, 2, 2]
        # On a cluster, three more are for what goes to no worker.
        most = 3 + 5 + (3 if is_distributed(sql) else 0)
        assert value(sql, others + "application_name = 'a2a-eventstore'") <= most


def append_directly(sql, *frames, expected_version=None):
    origin = Origin("", "", Actor("agent"))
    batch = []
    for task_id, context_id, frame in frames:
        [body] = frame.values()
        working = body.get("status", {"state": "TASK_STATE_WORKING"})
        draft = drafts.change(
            origin, task_id, context_id, {"frame": frame}, working, expected_version
        )
        batch.append(encode(draft, json.dumps(draft.payload)).decode())
    answers = value(sql, "SELECT eventstore.append(%s::jsonb, true)", f"[{','.join(batch)}]")
    assert {verdict for verdict, *_ in json.loads(answers)} == {"stored"}


@pytest.mark.parametrize("held_for", [0, 0.5], ids=["briefly", "past the lock timeout"])
async def test_all_or_none_is_refused_properly_when_its_task_id_was_just_taken(
    store, url, sql, held_for
):
    await store.append(task("earlier"))
    with psycopg.connect(url) as other:
        append_directly(other, ("t", "a", task("t", "a")))
        second = asyncio.create_task(store.append_all([task("t", "b")]))
        await eventually(lambda: blocked_queries(sql))
        await asyncio.sleep(held_for)
    with pytest.raises(errors.InvalidInputError, match="context"):
        await second


def life(name):
    frames = (task(name, name), chunk("x", name), chunk("y", name), status("completed", name))
    return [(name, name, frame) for frame in frames]


def rows_read(sql):
    return value(
        sql,
        "SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class "
        "WHERE relnamespace = 'eventstore'::regnamespace",
    )


def blocks_read(sql):
    return value(
        sql,
        "SELECT sum(pg_stat_get_xact_blocks_fetched(oid)) FROM pg_class "
        "WHERE relnamespace = 'eventstore'::regnamespace",
    )


@pytest.mark.parametrize("analyzed_at", [None, 0, 1, 8])
def test_plans_cached_on_tiny_tables_stay_cheap_on_large_ones(sql, analyzed_at):
    def live(name, *, versioned):
        for version, step in enumerate(life(name)):
            append_directly(sql, step, expected_version=version if versioned else None)
        sql.execute("SELECT eventstore.read_tasks('', ARRAY[%s], 1, NULL, NULL)", [name])

    for table in ("events", "payloads", "tasks", "contexts", "names"):
        sql.execute(f"ALTER TABLE eventstore.{table} SET (autovacuum_enabled = false)")
    for n in range(20):
        if n == analyzed_at:
            sql.execute("ANALYZE")
        live(f"warm{n}", versioned=False)
        live(f"short{n}", versioned=True)
    for start in range(0, 3000, 50):
        append_directly(sql, *(step for n in range(start, start + 50) for step in life(f"t{n}")))

    for versioned in (False, True):
        with sql.transaction():
            rows, blocks = rows_read(sql), blocks_read(sql)
            live(f"measured {versioned}", versioned=versioned)
            assert 0 < rows_read(sql) - rows < 100
            assert blocks_read(sql) - blocks < 350


def test_chunks_update_their_headers_in_place(sql):
    first, *_ = life("t")
    append_directly(sql, first, ("t", "t", status("working")))
    for table in ("tasks", "contexts"):
        hot = f"SELECT pg_stat_get_xact_tuples_hot_updated('eventstore.{table}'::regclass)"
        with sql.transaction():
            before = value(sql, hot)
            append_directly(sql, *[("t", "t", chunk("x"))] * 10)
            assert value(sql, hot) - before == 1


async def test_a_batch_that_commits_while_the_store_closes_starts_no_sealer(url):
    store = EventStore(url)
    sealer = (await open_log(store)).sealer
    await store.close()
    before = asyncio.all_tasks()
    sealer.poke()
    assert asyncio.all_tasks() == before
