"""Clients that leave, and turns that run too long."""

import asyncio

import pytest
from a2a.types import a2a_pb2 as pb

from tests.support.calls import (
    NEW,
    follow_up,
    kinds_of,
    leave,
    on_record,
    recorded,
    seen_by_client,
    send,
    start,
    subscribe,
)
from tests.support.frames import events_of, eventually, texts_of
from tests.support.postgres import value
from tests.support.scripted import ScriptedAgent, request
from tests.support.sdk import ANYONE, caller

HUNG = "task", "working", "chunk partial", "hang"
ABSENCES = "SELECT count(*) FROM eventstore.absences"


async def test_by_default_a_client_that_leaves_is_recorded_and_the_work_goes_on(make, store):
    agent = ScriptedAgent()
    stream = start(make(agent=agent), "task", "wait go", "completed", context=caller("ann"))
    await leave(await stream.until("task"))
    assert (await on_record(store, "client.disconnected", owner="ann")).actor.id == "ann"
    agent.gates["go"].set()
    await on_record(store, "completed", owner="ann")


async def test_a_task_is_canceled_once_its_client_has_stayed_away(make, store):
    agent = ScriptedAgent()
    await leave(await start(make(agent=agent, cancel_on_disconnect=0.3), *HUNG).until("chunk"))
    cancel = await on_record(store, "canceled")
    left = await on_record(store, "client.disconnected")
    assert (cancel.recorded_at - left.recorded_at).total_seconds() >= 0.3
    assert (cancel.more["cancelCode"], cancel.actor.kind) == ("disconnect", "reaper")
    assert "client disconnected" in cancel.payload["reason"]
    await eventually(lambda: "stopped" in agent.happened["/t"])
    assert await texts_of(store) == ["partial"]


@pytest.mark.parametrize("how", ["poll", "subscribe", "stay", "retry"])
@pytest.mark.parametrize("where", [0, 1], ids=["here", "elsewhere"])
async def test_it_is_spared_if_anyone_comes_on_any_replica(replica, make, store, sql, how, where):
    options = {"cancel_on_disconnect": 1.5, "retry_window": 60}
    handlers = make(**options), make(on=replica, **options)
    params, visited = request(*HUNG, **NEW), handlers[where]
    stream = await send(handlers[0], params).until("chunk")
    if how == "stay":
        await subscribe(visited).until("task")
    await leave(stream)
    await on_record(store, "client.disconnected")
    if how == "poll":
        await visited.on_get_task(pb.GetTaskRequest(id="t"), ANYONE)
    elif how != "stay":
        await (subscribe(visited) if how == "subscribe" else send(visited, params)).until("task")
    await eventually(lambda: value(sql, ABSENCES) == 0)
    assert await recorded(store, "canceled") == []


async def test_an_earlier_poll_or_another_owners_spares_nothing(replica, make, store):
    handler, other = make(cancel_on_disconnect=0.5), make(on=replica)
    stream = await start(handler, *HUNG).until("chunk")
    await start(other, *HUNG, context=caller("ann")).until("chunk")
    await other.on_get_task(pb.GetTaskRequest(id="t"), ANYONE)
    await asyncio.sleep(0.5)
    await leave(stream)
    await on_record(store, "canceled")


async def test_a_client_that_comes_back_and_leaves_again_starts_the_clock_again(make, store, sql):
    handler = make(cancel_on_disconnect=1)
    await leave(await start(handler, *HUNG).until("chunk"))
    await on_record(store, "client.disconnected")
    back = await subscribe(handler).until("task")
    await eventually(lambda: value(sql, ABSENCES) == 0)
    await leave(back)
    left = await on_record(store, "client.disconnected", times=2)
    assert ((await on_record(store, "canceled")).recorded_at - left.recorded_at).seconds >= 1


async def test_the_cancel_is_made_though_the_replica_that_was_left_has_died(
    distant, make, proxy, store
):
    make()
    await leave(await start(make(on=distant, cancel_on_disconnect=1), *HUNG).until("chunk"))
    await on_record(store, "client.disconnected")
    proxy.go_down()
    assert (await on_record(store, "canceled")).more["replica"] == store.replica


async def test_no_task_is_canceled_that_waits_for_a_person_or_had_no_stream(make, store, sql):
    agent = ScriptedAgent()
    handler = make(agent=agent, cancel_on_disconnect=1)
    await leave(await start(handler, "task", "auth-required", "hang", name="a").until("auth"))
    await leave(await start(handler, "task", "wait go", "input-required", name="b").until("task"))
    agent.gates["go"].set()
    await seen_by_client(handler, "immediately", request(*HUNG, **NEW))
    await on_record(store, "client.disconnected", "b")
    await eventually(lambda: value(sql, ABSENCES) == 0)
    assert await recorded(store, "client.disconnected", "a") == []
    assert [await recorded(store, "canceled", name) for name in "abt"] == [[], [], []]


@pytest.mark.parametrize("steps", [["task", "tick"], ["task", "hang"], ["hang"]], ids=str)
async def test_a_turn_is_canceled_at_its_time_limit_even_if_it_keeps_emitting(make, store, steps):
    agent = ScriptedAgent()
    seen = await start(make(agent=agent, time_limit=0.3), *steps).closed()
    assert seen[-1].endswith("canceled")
    await eventually(lambda: "stopped" in agent.happened["/t"])
    assert "cancel: It ran past its time limit of 0.3s." in agent.happened["/t"]
    assert [e.more["cancelCode"] for e in await events_of(store) if "cancelCode" in e.more] == [
        "timeLimit"
    ]


async def test_the_time_limit_is_each_turns_own(make):
    handler = make(time_limit=2)
    await start(handler, "task", "input-required").closed()
    await asyncio.sleep(2.1)
    assert await follow_up(handler, "completed").closed() == ["completed"]


async def test_leaving_a_follow_up_counts_though_its_stream_opened_with_the_waiting_task(
    make, store
):
    handler = make(cancel_on_disconnect=0.2)
    await start(handler, "task", "input-required").closed()
    await leave(await follow_up(handler, "task", "hang").until("task input-required"))
    await on_record(store, "canceled")


@pytest.mark.parametrize("answer", ["reply hi", "completed"])
async def test_the_time_limit_stops_an_executor_that_runs_on_after_its_answer(make, store, answer):
    agent = ScriptedAgent()
    handler = make(agent=agent, time_limit=1)
    await start(handler, "task", "input-required").closed()
    await follow_up(handler, answer, "hang").closed()
    await eventually(lambda: agent.happened["/t"] == ["started", "started", "stopped"])
    await handler.aclose(drain=30)
    assert not {"canceled", "write.refused", "execution.failed"} & set(await kinds_of(store))


async def test_a_question_that_waited_for_the_database_was_still_in_time(distant, make, proxy):
    agent = ScriptedAgent()
    handler = make(on=distant, agent=agent, time_limit=2)
    stream = await start(handler, "task", "wait go", "input-required").until("task")
    proxy.go_down()
    agent.gates["go"].set()
    await asyncio.sleep(2.2)
    proxy.is_down = False
    assert (await stream.closed())[-1] == "input-required"
    assert await follow_up(handler, "completed").closed() == ["completed"]
