"""Real signals to real servers, with the SDK's client."""

import asyncio
import signal
from contextlib import AsyncExitStack, aclosing

import httpx
import pytest
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InternalError
from google.protobuf.json_format import MessageToDict

from eventstore import EventStore
from eventstore.model.lifecycle import TERMINAL
from tests.support.calls import leave, on_record, recorded
from tests.support.deployment import deployment
from tests.support.frames import texts_of
from tests.support.scripted import Stream, request


@pytest.fixture
async def servers(url, tmp_path):
    async with deployment(url, tmp_path) as made:
        yield made


def start(server, name, *steps, **options):
    return Stream(server.client.send_message(request(*steps, metadata={"id": name}, **options)))


def subscribe(server, name):
    return Stream(server.client.subscribe(pb.SubscribeToTaskRequest(id=name)))


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT], ids=lambda stop: stop.name)
async def test_on_a_signal_open_streams_get_their_tasks_endings(servers, receiver, store, stop):
    old = await servers.start("old", orphans="fail", lease=600, drain=5, cancel_on_disconnect=1)
    scripts = {"short": ["sleep 2", "completed"], "long": ["hang-stubbornly", "canceled"]}
    streams = {}
    for name, steps in scripts.items():
        sender = await start(old, name, "task", "chunk 1", *steps, **receiver.hook()).until("chunk")
        streams[name] = sender, await subscribe(old, name).until("task")
    old.signal(stop)
    for name, ending in (("short", "completed"), ("long", "failed")):
        assert [(await stream.closed())[-1] for stream in streams[name]] == [ending] * 2
    await old.exited()
    assert [receiver.told(name)[-1] for name in scripts] == ["completed", "failed"]
    assert await recorded(store, "client.disconnected", "short") == []
    assert "Draining 2 requests, for up to 5 s." in servers.log()
    assert "ERROR" not in servers.log()


async def test_the_drain_ends_before_uvicorn_would_cut_the_streams(servers):
    old = await servers.start("old", drain=600, uvicorns={"timeout_graceful_shutdown": 6})
    sender = await start(old, "t", "task", "hang").until("task")
    old.signal(signal.SIGTERM)
    assert (await sender.closed())[-1] == "failed"


async def test_uvicorns_limit_of_requests_gives_a_drain(servers):
    old = await servers.start("old", drain=0.2, uvicorns={"limit_max_requests": 2})
    sender = await start(old, "t", "task", "hang").until("task")
    await old.client.get_task(pb.GetTaskRequest(id="t"))
    assert (await sender.closed())[-1] == "failed"
    assert await old.exited() == 0


async def test_a_subscriber_of_a_waiting_task_does_not_hold_up_a_deploy(servers):
    old = await servers.start("old", drain=600)
    await start(old, "t", "task", "input-required").closed()
    subscriber = await subscribe(old, "t").until("task")
    old.signal(signal.SIGTERM)
    with pytest.raises(InternalError, match="Subscribe to task 't'"):
        await subscriber.closed()
    assert await old.exited() == -signal.SIGTERM


@pytest.mark.parametrize(("orphans", "ending"), [("fail", "failed"), ("resume", "completed")])
async def test_after_a_kill_a_survivor_brings_the_task_to_its_ending(
    servers, receiver, store, orphans, ending
):
    doomed, survivor = [await servers.start(name, orphans=orphans, lease=2) for name in "ab"]
    steps = "task", "chunk partial", "hang-once", "completed"
    sender = await start(doomed, "t", *steps, **receiver.hook()).until("chunk")
    subscriber = await subscribe(survivor, "t").until("task")
    doomed.signal(signal.SIGKILL)
    assert (await subscriber.closed())[-1] == (await receiver.until(ending))[-1] == ending
    lost = (await on_record(store, "execution.lost")).more
    assert (lost["replica"], lost["noticedBy"], (await texts_of(store))[0]) == ("a", "b", "partial")
    await asyncio.gather(sender.reading, return_exceptions=True)


async def test_a_replica_that_was_only_frozen_cannot_write_on(servers, store):
    frozen, _ = [await servers.start(name, orphans="resume", lease=2) for name in "ab"]
    sender = await start(frozen, "t", "task", "tick").until("chunk")
    frozen.signal(signal.SIGSTOP)
    lost = await on_record(store, "execution.lost")
    await on_record(store, "execution.resumed")
    frozen.signal(signal.SIGCONT)
    await asyncio.sleep(1)
    await store.cancel("t")
    assert (await sender.closed())[-1] == "canceled"
    chunks = await recorded(store, "task.artifact")
    assert {e.more["replica"] for e in chunks if e.sequence > lost.sequence} == {"b"}


async def test_an_executor_that_is_quiet_or_blocks_the_event_loop_is_not_touched(servers, store):
    busy, _ = [await servers.start(name, orphans="fail", lease=2) for name in "ab"]
    quiet = await start(busy, "quiet", "task", "sleep 6", "completed").until("task")
    blocking = start(busy, "t", "task", "block 5", "completed")
    assert (await blocking.closed())[-1] == (await quiet.closed())[-1] == "completed"
    assert await recorded(store, "execution.lost") == []


async def test_a_client_that_has_stopped_reading_does_not_keep_the_process_alive(servers, store):
    old = await servers.start("old", orphans="fail", drain=1)
    params = request("task", *["large-chunk"] * 12, "hang", metadata={"id": "t"})
    async with aclosing(old.client.send_message(params)) as frames:
        await anext(frames)
        await on_record(store, "task.artifact", times=12)
        old.signal(signal.SIGTERM)
        assert await old.exited() == -signal.SIGTERM
    await on_record(store, "failed")


async def test_a_tls_connection_that_is_slow_to_close_does_not_spare_a_stalled_client(
    servers, store
):
    old = await servers.start("old", orphans="fail", drain=1, tls=True)
    params = request("task", *["large-chunk"] * 12, "hang", metadata={"id": "t"})
    async with aclosing(old.client.send_message(params)) as frames:
        await anext(frames)
        await on_record(store, "task.artifact", times=12)
        # Several, since the server looks at its connections in no particular order.
        async with (
            httpx.AsyncClient(verify=False, trust_env=False) as http,
            AsyncExitStack() as held,
        ):
            http.headers["connection"] = "close"
            for _ in range(5):
                await held.enter_async_context(http.stream("GET", f"{old.url}/metrics"))
            old.signal(signal.SIGTERM)
            await asyncio.sleep(6)
        assert await old.exited() == -signal.SIGTERM
    assert "Traceback" not in servers.log()


async def test_a_caller_has_time_to_read_a_large_task_that_the_drain_failed(servers, store):
    old = await servers.start("old", orphans="fail", drain=1)
    params = request("task", *["large-chunk"] * 8, "hang", metadata={"id": "t"})
    call = {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": MessageToDict(params)}
    async with httpx.AsyncClient(
        headers={"A2A-Version": "1.0"}, timeout=60, trust_env=False
    ) as http:
        calling = asyncio.create_task(http.post(old.url, json=call))
        await on_record(store, "task.artifact", times=8)
        old.signal(signal.SIGTERM)
        assert (await calling).json()["result"]["task"]["status"]["state"] == "TASK_STATE_FAILED"


async def test_a_client_that_leaves_before_the_first_frame_is_noticed_with_that_frame(
    servers, store
):
    server = await servers.start("a", cancel_on_disconnect=0.2)
    stream = start(server, "t", "sleep 1", "task", "hang")
    await on_record(store, "request.received")
    await leave(stream)
    assert (await on_record(store, "canceled")).more["cancelCode"] == "disconnect"


async def test_tasks_end_and_none_is_orphaned_however_long_postgres_is_away(
    primary, tmp_path, rounds
):
    async with deployment(primary.url(), tmp_path) as servers:
        pair = [await servers.start(name, orphans="fail", lease=2) for name in "ab"]
        names = [f"t{n}" for n in range(20)]
        streams = [
            start(pair[n % 2], name, "task", "sleep 2", "chunk 1", "completed")
            for n, name in enumerate(names)
        ]
        await asyncio.gather(*(stream.until("task") for stream in streams))
        await asyncio.to_thread(primary.crash)
        # The longer one outlasts `outage_timeout` twice: for the chunk, and for the ending.
        await asyncio.sleep(3 if rounds == 1 else 75)
        await asyncio.to_thread(primary.start)
        async with EventStore(primary.url()) as store:
            for name in names:
                events = [event async for event in await store.follow_task(name)]
                assert events[-1].state in TERMINAL
                assert await recorded(store, "execution.lost", name) == []
        await asyncio.gather(*(stream.reading for stream in streams), return_exceptions=True)
