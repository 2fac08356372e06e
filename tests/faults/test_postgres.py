import asyncio
import random

import pytest

from eventstore import EventStore, errors
from eventstore.log import group_commit
from tests.support.cluster import node, url_of_either
from tests.support.frames import chunk, eventually, message, record, task, texts_of
from tests.support.load import under_load
from tests.support.postgres import value
from tests.support.proxy import Proxy


async def test_postgres_crashes_and_comes_back(primary, rounds):
    outages = (
        [0.5] if rounds == 1 else [25, *(random.Random(n).random() * 3 for n in range(rounds))]
    )
    async with under_load(primary.url()) as load:
        for seconds in outages:
            await asyncio.to_thread(primary.crash)
            await asyncio.sleep(seconds)
            await asyncio.to_thread(primary.start)
            await load.goes_on(100 * rounds)


async def test_failover_to_a_synchronous_standby(primary, rounds):
    with node(following=primary) as standby:
        # The standby comes first, and answers, and yet is not written to.
        async with under_load(url_of_either(standby, primary)) as load:
            await load.goes_on(100 * rounds**2)
            await asyncio.to_thread(primary.crash)
            await asyncio.to_thread(standby.promote)
            await load.goes_on(100 * rounds**2)


async def test_a_write_that_no_standby_has_is_not_acknowledged_even_when_it_is_repeated(primary):
    waiting = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
    async with EventStore(primary.url(), outage_timeout=1) as store:
        await store.append(task())
        await store.close()
        with primary.admin() as admin:
            admin.execute("ALTER SYSTEM SET synchronous_standby_names = 'absent'")
        primary.stop()
        primary.start()
        async with store:
            with primary.admin() as admin:
                writing = asyncio.create_task(store.append(chunk("only here")))
                [pid] = await eventually(lambda: admin.execute(waiting).fetchone())
                # It is committed on the primary, where the retry will find it.
                admin.execute("SELECT pg_terminate_backend(%s)", [pid])
                with pytest.raises(errors.DatabaseUnavailableError):
                    await writing
                assert value(admin, "SELECT count(*) FROM eventstore.events") == 2
                admin.execute("ALTER SYSTEM RESET synchronous_standby_names")
                admin.execute("SELECT pg_reload_conf()")


async def test_connections_are_cut_or_hang_before_and_after_the_commit(url, rounds):
    faults = [(way, hangs) for way in ("lose_request", "lose_answer_to") for hangs in (False, True)]
    async with Proxy(url) as proxy, under_load(url, writers_url=proxy.url) as load:
        for number, (way, proxy.hangs) in enumerate(faults * rounds, start=1):
            setattr(proxy, way, b"artifactUpdate")
            await eventually(lambda number=number: proxy.cuts == number)
            await load.goes_on()


async def test_a_read_whose_connection_hangs_is_repeated_and_a_slow_one_is_not(proxy, store, sql):
    await record(store, task("hanging"), chunk("text", "hanging"))
    async with EventStore(proxy.url) as reader:
        with sql.transaction():
            sql.execute("LOCK eventstore.tasks")
            slow = asyncio.create_task(reader.tasks())
            waiting = "SELECT pid FROM pg_locks WHERE NOT granted AND relation = %s::regclass"
            # The writer's poll for cascades waits there too.
            waiting += (
                " AND (SELECT query NOT LIKE '%%due_children%%' FROM pg_stat_get_activity(pid))"
            )

            def waiters():
                sql.execute("SELECT pg_stat_clear_snapshot()")
                return sql.execute(waiting, ["eventstore.tasks"]).fetchall()

            first = await eventually(waiters)
            proxy.hangs, proxy.lose_answer_to = True, b"hanging"
            assert (await texts_of(reader, "hanging"), proxy.cuts) == (["text"], 1)
            assert waiters() == first
        assert len((await slow).items) == 1


async def test_what_waits_in_an_outage_is_bounded(proxy, monkeypatch):
    monkeypatch.setattr(group_commit, "_QUEUE_APPENDS", 10)
    async with EventStore(proxy.url) as store:
        proxy.go_down()
        loose = {"message": message("hi", contextId="c")}
        waiting = asyncio.gather(*(store.append(loose) for _ in range(10)))
        await asyncio.sleep(0)
        with pytest.raises(errors.DatabaseUnavailableError, match="already waiting"):
            await store.append(loose)
        proxy.is_down = False
        await waiting
        assert len([event async for event in store.context_events("c")]) == 10


async def test_pgbouncer_in_transaction_mode(primary, rounds):
    with primary.bouncer() as pooled:
        assert not await EventStore(pooled).migrate()
        # By notifications alone on a direct URL, and then by polling.
        async with under_load(pooled, listen_url=primary.url(), poll_interval=3600) as load:
            await load.goes_on(100 * rounds**2)
        async with EventStore(pooled, poll_interval=0.05) as store, EventStore(pooled) as other:
            feed = store.feed((await store.activity()).cursor)
            following = asyncio.ensure_future(anext(feed))
            await other.append(task(name="completed", ask="needle"))
            assert (await following).event.task_id == "t"
            await feed.aclose()
            assert len((await store.search("needle")).items) == 1
            assert (await store.redact(task_id="t", reason="why")).payloads == 1
            assert not (await store.rebuild()).drifted
