"""`aclose(drain=)`. The same under a real signal is in `tests/faults/test_deploys.py`."""

import asyncio

import pytest
from a2a.server.tasks import BasePushNotificationSender, InMemoryPushNotificationConfigStore
from a2a.types import a2a_pb2 as pb
from a2a.utils import errors

from eventstore.errors import InvalidInputError
from tests.support.calls import (
    NEW,
    follow_up,
    kinds_of,
    on_record,
    recorded,
    seen_by_client,
    start,
    subscribe,
)
from tests.support.frames import eventually, texts_of
from tests.support.scripted import ScriptedAgent, Stream, request
from tests.support.sdk import ANYONE


async def test_a_drain_refuses_new_work_and_lets_running_and_queued_turns_finish(make, store):
    agent = ScriptedAgent()
    handler = make(agent=agent)
    first = await start(handler, "task", "wait go", "input-required").until("task")
    queued = follow_up(handler, "completed")
    await on_record(store, "request.received", times=2)
    subscriber = await subscribe(handler).until("task")
    closing = asyncio.create_task(handler.aclose(drain=600))
    await asyncio.sleep(0.05)
    with pytest.raises(errors.InternalError, match="shutting down"):
        await handler.on_message_send(request("reply hi"), ANYONE)
    assert (await handler.on_get_task(pb.GetTaskRequest(id="t"), ANYONE)).id == "t"
    agent.gates["go"].set()
    await asyncio.wait_for(closing, 30)
    assert await first.closed() == ["task submitted", "input-required"]
    assert (await queued.closed())[-1] == (await subscriber.closed())[-1] == "completed"
    assert await recorded(store, "execution.lost") == []


async def test_what_outlasts_the_drain_is_failed_at_once_and_its_streams_are_told(
    make, store, caplog
):
    agent = ScriptedAgent()
    handler = make(agent=agent, orphans="fail", lease=600)
    sender = await start(handler, "task", "chunk partial", "hang").until("chunk")
    subscriber = await subscribe(handler).until("task")
    blocking = asyncio.create_task(seen_by_client(handler, "blocking", request("task", "hang")))
    await eventually(lambda: len(agent.happened) == 2)
    await handler.aclose(drain=0.1)
    assert (await sender.closed())[-1] == (await subscriber.closed())[-1] == "failed"
    assert await blocking == ["task failed"]
    assert (await on_record(store, "execution.lost")).more["cause"] == "shutdown"
    assert (agent.happened["/t"], await texts_of(store)) == (["started", "stopped"], ["partial"])
    assert "Draining 2 requests" in caplog.text
    assert "The execution of task 't' was lost" in caplog.text


async def test_or_it_is_resumed_elsewhere_without_waiting_for_the_lease(make, store):
    handler, _ = (make(orphans="resume", lease=600) for _ in range(2))
    sender = await start(handler, "task", "hang-once", "completed").until("task")
    await handler.aclose(drain=0.1)
    with pytest.raises(errors.InternalError, match="Subscribe to task 't'"):
        await sender.closed()
    await on_record(store, "completed")


@pytest.mark.parametrize("orphans", ["leave", "fail", "resume"])
async def test_an_executor_that_answers_its_stop_with_canceled_does_not_cancel_the_task(
    make, store, orphans
):
    agent = ScriptedAgent()
    handler = make(agent=agent, orphans=orphans)
    stream = await start(handler, "task", "hang-stubbornly", "canceled").until("task")
    await handler.aclose()
    await asyncio.gather(stream.reading, return_exceptions=True)
    assert agent.happened["/t"] == ["started", "ignored a stop"]
    assert "canceled" not in await kinds_of(store)


async def test_closing_sends_the_pushes_that_the_sdks_handler_sends(receiver, make):
    for kind in ("sdk", "ours"):
        configs = InMemoryPushNotificationConfigStore()
        sender = BasePushNotificationSender(receiver.client, configs)
        handler = make(kind, push_config_store=configs, push_sender=sender)
        steps = "task", "working", "completed"
        await start(handler, *steps, name=kind, **receiver.hook()).closed()
        await handler.aclose()
        assert receiver.told(kind) == ["task submitted", "working", "completed"]


async def test_a_drain_sends_what_webhooks_are_owed_also_of_what_it_failed(receiver, make, store):
    handler = make(webhooks=receiver.webhooks(store), orphans="fail")
    await start(handler, "task", "working", "hang", **receiver.hook()).until("working")
    await handler.aclose(drain=0.1)
    assert receiver.told() == ["task submitted", "working", "failed"]


async def test_closing_ends_though_the_database_is_away(distant, make, proxy, caplog):
    agent = ScriptedAgent()
    handler = make(agent=agent, on=distant, orphans="fail")
    stream = await start(handler, "task", "hang").until("task")
    proxy.go_down()
    await asyncio.wait_for(handler.aclose(drain=0.1), 30)
    with pytest.raises(errors.InternalError):
        await stream.closed()
    assert agent.happened["/t"] == ["started", "stopped"]
    assert "The shutdown did not finish its work" in caplog.text


async def test_a_second_close_cuts_a_long_drain_short(make):
    handler = make()
    await seen_by_client(handler, "immediately", request("task", "hang", **NEW))
    draining = asyncio.create_task(handler.aclose(drain=600))
    await asyncio.sleep(0.05)
    await asyncio.wait_for(asyncio.gather(handler.aclose(), draining), 30)
    assert await seen_by_client(handler, "blocking", request("reply hi")) == ["InternalError"]


@pytest.mark.parametrize(("orphans", "state"), [("leave", "SUBMITTED"), ("fail", "FAILED")])
async def test_what_an_executor_says_as_it_is_stopped_comes_too_late(make, store, orphans, state):
    handler = make(orphans=orphans)
    steps = "task", "hang-stubbornly", "chunk late", "completed"
    stream = await start(handler, *steps).until("task")
    await handler.aclose()
    await asyncio.gather(stream.reading, return_exceptions=True)
    assert (await store.task("t")).task.status.state == f"TASK_STATE_{state}"
    assert await texts_of(store) == []
    assert (await on_record(store, "execution.lost")).more["cause"] == "shutdown"


async def test_closing_starts_no_queued_turn_and_names_no_task_that_does_not_exist(make, store):
    agent = ScriptedAgent()
    handler = make(agent=agent, orphans="leave")
    running = await start(handler, "task", "hang").until("task")
    queued, unborn = follow_up(handler, "completed"), start(handler, "hang", name="u")
    await on_record(store, "request.received", times=2)
    await on_record(store, "request.received", "u")
    await handler.aclose()
    for stream, ending in ((running, "to go on"), (queued, "to go on"), (unborn, "been stopped")):
        with pytest.raises(errors.InternalError, match=rf"{ending}\.$"):
            await stream.closed()
    assert agent.happened["/t"] == ["started", "stopped"]
    assert len(await recorded(store, "execution.lost")) == 2


async def test_a_caller_who_has_had_no_frame_is_told_that_its_request_will_be_resumed(make, store):
    old, _ = (make(orphans="resume", lease=1) for _ in range(2))
    stream = start(old, "hang-once", "task", "completed")
    await on_record(store, "request.received")
    await old.aclose()
    with pytest.raises(errors.InternalError, match="will take it up, as task 't'"):
        await stream.closed()
    await on_record(store, "completed")


async def test_streams_that_are_behind_still_get_the_ending_that_a_shutdown_stored(make):
    handler = make()
    params = request("task", "hang-stubbornly", "chunks 3", "failed", **NEW)
    sender = handler.on_message_send_stream(params, ANYONE)
    subscriber = handler.on_subscribe_to_task(pb.SubscribeToTaskRequest(id="t"), ANYONE)
    for frames in (sender, subscriber):
        await anext(frames)
    await handler.aclose(drain=0.001)
    for frames in (sender, subscriber):
        assert (await Stream(frames).closed())[-1] == "failed"


async def test_a_second_lifespan_says_that_the_handler_is_closed(make):
    handler = make()
    async with handler.lifespan():
        assert await start(handler, "reply hi").closed() == ["reply hi"]
    with pytest.raises(InvalidInputError, match="is closed"):
        await handler.lifespan().__aenter__()
