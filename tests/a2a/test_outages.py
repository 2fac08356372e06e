"""The handler while its database is away."""

import asyncio

import pytest
from a2a.server.context import ServerCallContext
from a2a.types import a2a_pb2 as pb
from a2a.utils import errors

from eventstore import EventStore
from eventstore.a2a import EventSourcedRequestHandler
from eventstore.store import open_log
from tests.support.calls import NEW, seen_by_client, start, subscribe
from tests.support.frames import chunk, eventually
from tests.support.scripted import ChosenIds, ScriptedAgent, card, request
from tests.support.sdk import ANYONE


async def test_a_client_is_not_told_where_the_database_is(proxy):
    async with EventStore(proxy.url, outage_timeout=0.1) as store:
        handler = EventSourcedRequestHandler(ScriptedAgent(), store, card())
        proxy.go_down()
        for call in (
            handler.on_message_send(request("reply hi"), ServerCallContext()),
            handler.on_get_task(pb.GetTaskRequest(id="t"), ServerCallContext()),
        ):
            with pytest.raises(errors.InternalError, match=r"^The task store is not available\.$"):
                await call
        await handler.aclose()


async def test_a_cancel_made_during_an_outage_is_acted_on_afterwards(proxy, store):
    agent = ScriptedAgent()
    async with EventStore(proxy.url, outage_timeout=0.1, poll_interval=0.05) as cut_off:
        handler = EventSourcedRequestHandler(agent, cut_off, card())
        task = await handler.on_message_send(
            request("task", "hang", return_immediately=True), ANYONE
        )
        proxy.go_down()
        await store.cancel(task.id, reason="why")
        await asyncio.sleep(1.5)
        proxy.is_down = False
        await eventually(
            lambda: agent.happened[f"/{task.id}"] == ["started", "cancel: why", "stopped"]
        )
        await handler.aclose()


async def test_an_ending_whose_answer_was_lost_is_still_the_executors_own(proxy):
    agent = ScriptedAgent()
    async with EventStore(proxy.url) as store:
        handler = EventSourcedRequestHandler(
            agent, store, card(), request_context_builder=ChosenIds()
        )
        proxy.lose_answer_to = b"TASK_STATE_CANCELED"
        await seen_by_client(handler, "stream", request("task", "canceled", "sleep 0.2", **NEW))
        await asyncio.sleep(0.5)
        assert (proxy.cuts, agent.happened["/t"]) == (1, ["started"])
        await handler.aclose()


@pytest.mark.parametrize("is_subscriber", [False, True], ids=["sender", "subscriber"])
async def test_a_stream_that_is_reading_as_an_outage_begins_goes_on_afterwards(
    distant, make, proxy, store, is_subscriber
):
    agent = ScriptedAgent()
    handler = make(on=distant, agent=agent)
    stream = await start(handler, "task", "wait go", "completed").until("task")
    if is_subscriber:
        stream = await subscribe(handler).until("task")
    proxy.go_down()
    (await open_log(distant)).notifications.wake_all()
    await store.append(chunk("meanwhile"))
    await asyncio.sleep(1.5)
    proxy.is_down = False
    await stream.until("chunk meanwhile")
    agent.gates["go"].set()
    assert (await stream.closed())[-1] == "completed"
