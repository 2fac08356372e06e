"""What managed databases and load balancers do to a store."""

import asyncio
import os
from datetime import timedelta

import pytest
from psycopg.conninfo import conninfo_to_dict

from eventstore import EventStore, errors
from eventstore.postgres import watchdog
from eventstore.postgres.pool import Pool
from eventstore.postgres.queries import Query
from eventstore.store import open_log
from tests.support.cluster import node
from tests.support.frames import chunk, eventually, file_chunk, record, status, task, texts_of
from tests.support.postgres import value
from tests.support.proxy import Proxy

OURS = (
    "FROM pg_stat_activity WHERE datname = current_database() "
    "AND application_name = 'a2a-eventstore'"
)


def set_for_new_sessions(sql, setting):
    sql.execute(f"ALTER DATABASE {sql.info.dbname} SET {setting}")


async def test_no_query_is_compiled_however_dear_postgres_thinks_it(url, sql):
    set_for_new_sessions(sql, "jit = on")
    set_for_new_sessions(sql, "jit_above_cost = 0")
    async with EventStore(url) as store:
        explain = Query(b"EXPLAIN (FORMAT JSON) SELECT size + 1 FROM eventstore.checkpoints")
        [([plan],)] = await (await open_log(store)).db.rows(explain)
    assert set(plan) == {"Plan"}


async def test_every_kind_of_write_works_as_soon_as_a_read_only_database_takes_them(url, sql):
    set_for_new_sessions(sql, "default_transaction_read_only = on")
    async with EventStore(url, outage_timeout=0) as store:
        await asyncio.gather(*(store.tasks() for _ in range(30)))
        assert (await store.search("needle")).items == []
        with pytest.raises(errors.DatabaseError, match="read-only"):
            await store.append(task())
        set_for_new_sessions(sql, "default_transaction_read_only = off")
        await record(store, task(ask="needle"), file_chunk(b"x" * 70_000))
        await store.append_all([status("completed")])
        assert len((await store.search("needle")).items) == 1
        assert len((await store.feed_page()).items) == 3


async def test_a_reader_seals_again_once_the_database_takes_writes(url, sql, store):
    sql.execute("SELECT pg_advisory_lock(hashtextextended('eventstore sealer', 0))")
    await store.append(task(ask="needle"))
    set_for_new_sessions(sql, "default_transaction_read_only = on")
    async with EventStore(url) as reader:
        assert (await reader.search("needle")).items == []
        set_for_new_sessions(sql, "default_transaction_read_only = off")
        sql.execute("SELECT pg_advisory_unlock_all()")
        assert len((await reader.search("needle")).items) == 1


async def test_a_write_waits_for_a_database_that_is_read_only_for_a_while(url, sql):
    set_for_new_sessions(sql, "default_transaction_read_only = on")
    async with EventStore(url) as store:
        writing = asyncio.create_task(store.append(task()))
        assert not (await asyncio.wait([writing], timeout=0.5))[0]
        set_for_new_sessions(sql, "default_transaction_read_only = off")
        assert (await writing).version == 1
        assert store.fast_path_errors == 0


async def test_connections_that_idle_session_timeout_closed_are_replaced_unseen(
    url, sql, store, caplog
):
    set_for_new_sessions(sql, "idle_session_timeout = '300ms'")
    before = value(sql, "SELECT now()")
    async with EventStore(url, poll_interval=3600, query_timeout=60) as idle:
        await idle.append(task())
        events = aiter(await idle.follow_task("t"))
        await anext(events)
        for call in (
            lambda: idle.append(chunk("x")),
            idle.tasks,
            lambda: idle.append_all([chunk("y")]),
        ):
            # Only the connection that listens is left.
            await eventually(
                lambda: value(sql, f"SELECT count(*) {OURS} AND backend_start > %s", before) == 1
            )
            await call()
        await store.cancel("t")
        assert [event.version async for event in events] == [2, 3, 4]
    assert [r for r in caplog.records if r.name == "eventstore"] == []


@pytest.mark.parametrize("is_standby", [True, False])
async def test_a_slow_query_runs_on_when_the_watchdog_reaches_another_server(
    monkeypatch, is_standby
):
    monkeypatch.setattr(watchdog, "_PERIOD", 0.05)
    answers, ask, elsewhere = [], Pool._activity, asyncio.Event()

    async def counted(pool, pids):
        # On a busy machine it also asks about the first append, which our own server answers.
        was_elsewhere = elsewhere.is_set()
        answer = await ask(pool, pids)
        if was_elsewhere and elsewhere.is_set():
            answers.append(answer)
        return answer

    monkeypatch.setattr(Pool, "_activity", counted)
    waiting = "SELECT pid FROM pg_locks WHERE NOT granted"
    with node() as ours, node(following=ours if is_standby else None) as other, ours.admin() as sql:
        async with Proxy(ours.url()) as balancer, EventStore(balancer.url) as store:
            await store.append(task())
            balancer.target = conninfo_to_dict(other.url())
            elsewhere.set()
            with sql.transaction():
                sql.execute("LOCK eventstore.tasks")
                slow = asyncio.create_task(store.tasks())
                await eventually(lambda: slow.done() or len(answers) >= 8)
                assert not slow.done()
                assert len(sql.execute(waiting).fetchall()) == 1
            assert len((await slow).items) == 1
            elsewhere.clear()
            balancer.target = conninfo_to_dict(ours.url())
    assert not any(answer.active_pids for answer in answers)


@pytest.mark.parametrize("change", ["restart", "failover", "restart of a standby"])
async def test_a_read_that_hangs_is_repeated_on_the_server_that_took_over(monkeypatch, change):
    monkeypatch.setattr(watchdog, "_PERIOD", 0.05)
    with node() as primary, node(following=primary) as standby:
        ours = standby if "standby" in change else primary
        async with Proxy(ours.url()) as proxy, EventStore(proxy.url) as store:
            await store.tasks()
            proxy.hangs, proxy.lose_request = True, b"hanging"
            if change == "failover":
                await asyncio.to_thread(standby.promote)
                proxy.target = conninfo_to_dict(standby.url())
            else:
                proxy.hides_closes = True
                await asyncio.to_thread(ours.restart)
            assert (await asyncio.wait_for(store.tasks(owner="hanging"), 60)).items == []
            assert proxy.cuts == 1


async def test_a_url_with_ssl_require_opens_over_tls():
    with node() as server, server.tls() as port:
        async with EventStore(
            f"postgresql+asyncpg://eventstore@127.0.0.1:{port}/eventstore?ssl=require"
        ) as store:
            await store.append(task())
            with server.admin(port=port) as admin:
                assert value(
                    admin, f"SELECT bool_and(ssl) FROM pg_stat_ssl WHERE pid IN (SELECT pid {OURS})"
                )


async def test_query_timeout_stops_reads_and_no_write(url, store):
    async with EventStore(url, query_timeout=1e-9) as hasty:
        await record(hasty, task(), file_chunk(os.urandom(70_000)), chunk("text", artifact="b"))
        await hasty.append_all([task("u"), task("v")])
        await hasty.put_task(task("u", name="working")["task"], must_exist=True)
        await hasty.note("remark", task_id="t")
        await hasty.hide("v")
        await hasty.cancel("u")
        assert len(await hasty.reap(timedelta(0))) == 1
        assert await texts_of(store) == [None, "text"]
        await hasty.save_cursor("me", (await store.activity()).cursor)
        assert (await hasty.redact(task_id="t", reason="why")).files == 1
        with pytest.raises(errors.QueryTimeoutError):
            await hasty.task("t")
