"""Several callers on one task."""

import asyncio

import pytest
from a2a.utils import errors

from tests.support.calls import follow_up, on_record, seen_by_client, start, subscribe
from tests.support.frames import eventually
from tests.support.scripted import ScriptedAgent, request
from tests.support.sdk import ANYONE


async def test_two_callers_on_two_replicas_each_get_the_answer_to_their_own(replica, make):
    agent = ScriptedAgent()
    one, two = make(agent=agent), make(agent=agent, on=replica)
    await start(one, "task", "input-required").closed()
    slow = request("working", "wait go", "input-required slow", task_id="t")
    waiting = asyncio.create_task(one.on_message_send(slow, ANYONE))
    await eventually(lambda: agent.happened["/t"] == ["started"] * 2)
    quick = await two.on_message_send(request("input-required quick", task_id="t"), ANYONE)
    assert quick.status.message.parts[0].text == "quick"
    await asyncio.sleep(0.1)
    agent.gates["go"].set()
    assert (await waiting).status.message.parts[0].text == "slow"


async def test_a_caller_whose_task_another_request_completes_is_told_so(replica, make):
    one, two = make(), make(on=replica)
    await start(one, "task", "input-required").closed()
    slow = await follow_up(one, "working", "hang").until("working")
    await follow_up(two, "completed").closed()
    with pytest.raises(errors.UnsupportedOperationError, match="Another request ended task 't'"):
        await slow.closed()


@pytest.mark.parametrize("mode", ["stream", "blocking"])
async def test_a_follow_up_behind_a_turn_that_ends_the_task_gets_an_error_and_a_line(
    make, store, mode
):
    agent = ScriptedAgent()
    handler = make(agent=agent)
    await start(handler, "task", "wait go", "completed").until("task")
    late = asyncio.create_task(seen_by_client(handler, mode, request("working", task_id="t")))
    received = await on_record(store, "request.received", times=2)
    agent.gates["go"].set()
    assert await late == ["UnsupportedOperationError"]
    assert (await on_record(store, "request.dropped")).more["request"] == received.more["request"]
    assert agent.happened["/t"] == ["started"]


async def test_a_subscriber_can_tell_that_someone_answered_the_agents_question(replica, make):
    handler = make()
    await start(handler, "task", "input-required which?").closed()
    subscriber = await subscribe(make(on=replica)).until("task")
    answer = await follow_up(handler, "working", "completed").until("completed")
    assert await subscriber.closed() == ["task input-required", "working", "completed"]
    [message] = subscriber.frames[1].metadata["eventstore/messages"]
    assert message["parts"][0]["text"] == '["working", "completed"]'
    assert not subscriber.frames[2].metadata
    assert not answer.frames[0].metadata


async def test_an_answer_too_large_for_a_frame_is_only_named(make):
    handler = make()
    await start(handler, "task", "input-required").closed()
    subscriber = await subscribe(handler).until("task")
    params = request("completed", task_id="t", metadata={"large": "x" * 70_000})
    await seen_by_client(handler, "blocking", params)
    await subscriber.closed()
    [message] = subscriber.frames[1].metadata["eventstore/messages"]
    assert dict(message) == {"messageId": params.message.message_id, "role": "ROLE_USER"}
