import asyncio

import psycopg
import pytest
from a2a.server.cluster import TaskVersion

from eventstore import EventStore
from eventstore.a2a import EventSourcedEventStream
from eventstore.errors import DatabaseUnavailableError
from eventstore.log import subscribe
from eventstore.log.read_tasks import read_changes
from tests.support.frames import chunk, eventually, message, record, status, task
from tests.support.postgres import value
from tests.support.sdk import caller, proto

OURS = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
LISTENERS = f"{OURS} AND query = 'LISTEN eventstore' AND state = 'idle'"


def follow(store, after=1, task_id="t", context=None):
    seen = []

    async def collect():
        stream = EventSourcedEventStream(store)
        async for item in stream.subscribe(task_id, after=TaskVersion(after), context=context):
            seen.append(item.event)
        return seen

    following = asyncio.create_task(collect())
    following.seen = seen
    return following


async def listening(sql):
    await eventually(lambda: value(sql, f"SELECT count(*) {LISTENERS}"))
    await asyncio.sleep(0.1)


async def test_a_cancel_on_one_replica_ends_a_stream_on_another(store, replica, sql):
    await store.append(task())
    following = follow(replica)
    await listening(sql)
    await record(store, chunk("one"), status("canceled"))
    assert await following == [proto(chunk("one")), proto(status("canceled"))]


async def test_a_follow_up_sends_nothing_that_would_end_the_stream(store):
    await record(store, task(), status("input-required"), {"message": message("yes", taskId="t")})
    await store.append(status("completed"))
    assert await follow(store, after=2) == [proto(status("completed"))]


async def test_a_snapshot_is_sent_as_updates_with_the_status_last(store):
    def snapshot(name, text):
        return task(name=name, artifacts=[{"artifactId": "a", "parts": [{"text": text}]}])

    await record(store, snapshot("working", "a"), snapshot("working", "ab"), chunk("x"))
    await store.append(snapshot("completed", "xy"))
    expected = [chunk("ab"), chunk("x"), chunk("xy"), status("completed")]
    assert await follow(store) == list(map(proto, expected))


async def test_a_stream_from_the_start_waits_for_its_task(store, replica):
    following = follow(replica, after=0)
    await record(store, task(), status("failed"))
    assert await following == [proto(task()), proto(status("failed"))]


async def test_a_stream_ends_on_a_task_that_is_over_hidden_or_another_agents(store, url):
    await record(store, task("over"), status("completed", "over"), task())
    assert await follow(store, after=2, task_id="over") == []
    async with EventStore(url, agent="other") as other:
        assert await follow(other, after=0) == []
    following = follow(store)
    await store.hide("t")
    assert await following == []


async def test_owners_with_equal_ids_get_their_own_frames(store):
    for owner in "ab":
        await store.append(task(), owner=owner)
    streams = {owner: follow(store, context=caller(owner)) for owner in "ab"}
    for owner in "ab":
        await record(store, chunk(owner), status("completed"), owner=owner)
    for owner in "ab":
        assert await streams[owner] == [proto(chunk(owner)), proto(status("completed"))]


async def test_a_stream_survives_the_loss_of_the_listening_connection(store, replica, sql):
    await store.append(task())
    following = follow(replica)
    await listening(sql)
    assert value(sql, f"SELECT pg_terminate_backend(pid, 5000) {LISTENERS}")
    await store.append(chunk("while deaf"))
    await eventually(lambda: following.seen)
    await listening(sql)
    await store.append(status("completed"))
    assert await following == [proto(chunk("while deaf")), proto(status("completed"))]


async def test_a_stream_polls_where_it_cannot_listen(store, url, proxy):
    proxy.go_down()
    await record(store, task(), chunk("one"))
    async with EventStore(url, listen_url=proxy.url, poll_interval=0.05) as deaf:
        following = follow(deaf)
        await eventually(lambda: following.seen)
        await asyncio.sleep(0.1)
        await store.cancel("t")
        assert len(await following) == 2


async def test_many_streams_share_a_few_connections(store, url, sql):
    await asyncio.gather(*(store.append(task(f"t{n}", f"c{n}")) for n in range(300)))
    async with EventStore(f"{url} application_name=readers", pool_size=4) as readers:
        streams = [follow(readers, task_id=f"t{n}") for n in range(300)]
        await asyncio.gather(*(store.append(chunk("x", f"t{n}")) for n in range(300)))
        await eventually(lambda: all(stream.seen for stream in streams))
        assert value(sql, f"SELECT count(*) {OURS} AND application_name = 'readers'") <= 4 + 6
        await asyncio.gather(*(store.cancel(f"t{n}") for n in range(300)))
        assert {len(seen) for seen in await asyncio.gather(*streams)} == {2}


async def test_a_burst_that_needs_several_notifications_reaches_every_stream(store, replica, sql):
    names = [f"t{n}" for n in range(350)]
    await store.append_all([task(name) for name in names])
    streams = [follow(replica, task_id=name) for name in names]
    await listening(sql)
    await store.append_all([chunk("x", name) for name in names])
    await eventually(lambda: all(stream.seen for stream in streams))
    await store.append_all([status("completed", name) for name in names])
    assert {len(seen) for seen in await asyncio.gather(*streams)} == {2}


async def test_a_slow_reader_holds_one_page(store, monkeypatch):
    fetched = []

    async def counting(*arguments, **options):
        page = await read_changes(*arguments, **options)
        fetched.extend(page.changes)
        return page

    monkeypatch.setattr(subscribe, "read_changes", counting)
    await record(store, task(), *[chunk("x" * 1_100_000)] * 8)
    stream = EventSourcedEventStream(store).subscribe("t", after=TaskVersion(1))
    await anext(stream)
    await record(store, *[chunk("more")] * 50, status("completed"))
    assert len(fetched) == 1
    assert len([item async for item in stream]) == 58


async def test_notifications_name_nothing(store, url):
    with psycopg.connect(url, autocommit=True) as spy:
        spy.execute("LISTEN eventstore")
        await store.append(task("secret"), owner="secret")
        heard = await asyncio.to_thread(lambda: list(spy.notifies(timeout=30, stop_after=1)))
    assert heard
    assert set("".join(one.payload for one in heard)) <= set("0123456789abcdef ")


async def test_closing_the_store_ends_its_streams(url, sql):
    async with EventStore(url) as store:
        await store.append(task())
        following = follow(store)
        await listening(sql)
    with pytest.raises(DatabaseUnavailableError, match="closed"):
        await following
