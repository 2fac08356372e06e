"""The handler while its database is away."""

import asyncio
import random

import pytest
from a2a.server.context import ServerCallContext
from a2a.types import a2a_pb2 as pb
from a2a.utils import errors

from eventstore import EventStore
from eventstore.a2a import EventSourcedRequestHandler
from eventstore.commands.cancel import cancel_task
from eventstore.store import open_log
from tests.support.calls import NEW, on_record, seen_by_client, start, subscribe
from tests.support.frames import chunk, eventually, file_chunk, record, status, task
from tests.support.scripted import ChosenIds, ScriptedAgent, Stream, card, request, words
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


async def outage(proxy):
    """Longer than a call of the `distant` store waits."""
    proxy.go_down()
    await asyncio.sleep(1.5)
    proxy.is_down = False


async def test_streams_that_are_reading_as_an_outage_begins_go_on_afterwards(
    distant, make, proxy, store
):
    agent = ScriptedAgent()
    handler = make(on=distant, agent=agent)
    streams = [await start(handler, "task", "chunk one", "wait go", "completed").until("chunk")]
    streams.append(await subscribe(handler).until("task"))
    proxy.go_down()
    (await open_log(distant)).notifications.wake_all()
    await store.append(chunk("two"))
    await outage(proxy)
    for stream in streams:
        await stream.until("chunk two")
    agent.gates["go"].set()
    assert [(await stream.closed())[1:] for stream in streams] == [
        ["chunk one", "chunk two", "completed"],
        ["chunk two", "completed"],
    ]


async def test_a_stream_waits_for_a_file_that_it_cannot_read_yet(distant, make, proxy):
    handler = make(on=distant)
    await distant.append(task())
    frames = handler.on_subscribe_to_task(pb.SubscribeToTaskRequest(id="t"), ANYONE)
    await anext(frames)
    content = random.Random(0).randbytes(100_000)
    await record(distant, chunk("one"), file_chunk(content), status("completed"))
    await anext(frames)
    stream = Stream(frames)
    await outage(proxy)
    assert (await stream.closed())[1:] == ["completed"]
    assert stream.frames[0].artifact.parts[0].raw == content


async def test_a_stream_that_is_behind_its_finished_turn_gets_the_rest(distant, make, proxy, store):
    params = request("task", "chunks 100", "completed", **NEW)
    frames = make(on=distant).on_message_send_stream(params, ANYONE)
    await anext(frames)
    await on_record(store, "completed")
    stream = Stream(frames)
    await outage(proxy)
    assert await stream.closed() == [*(f"chunk {n}" for n in range(100)), "completed"]


@pytest.mark.parametrize("answer", ["completed", "input-required"])
async def test_a_blocking_send_gets_the_answer_that_was_stored_just_before_an_outage(
    distant, make, proxy, answer
):
    class Unlucky(ScriptedAgent):
        async def execute(self, context, event_queue):
            await super().execute(context, event_queue)
            await outage(proxy)

    handler = make(on=distant, agent=Unlucky())
    assert words(await handler.on_message_send(request("task", answer), ANYONE)) == f"task {answer}"


async def test_a_cancel_that_was_stored_just_before_an_outage_is_answered(
    distant, make, proxy, monkeypatch
):
    async def cancel_and_cut(*arguments):
        outcome = await cancel_task(*arguments)
        outages.append(asyncio.create_task(outage(proxy)))
        return outcome

    outages = []
    monkeypatch.setattr("eventstore.a2a.handler.cancel.cancel_task", cancel_and_cut)
    await distant.append(task())
    canceled = await make(on=distant).on_cancel_task(pb.CancelTaskRequest(id="t"), ANYONE)
    assert (words(canceled), outages[0].done()) == ("task canceled", True)


async def test_closing_ends_a_stream_that_waits_for_the_database(distant, make, proxy, store):
    handler = make(on=distant, flush_interval=None)
    params = request("task", "chunks 100", "completed", **NEW)
    frames = handler.on_message_send_stream(params, ANYONE)
    await anext(frames)
    await on_record(store, "completed")
    proxy.go_down()
    stream = Stream(frames)
    await handler.aclose()
    with pytest.raises(errors.InternalError, match="not available"):
        await stream.closed()
