"""Clients that leave."""

import asyncio

import pytest
from a2a.types import a2a_pb2 as pb

from tests.support.calls import (
    NEW,
    follow_up,
    leave,
    on_record,
    recorded,
    seen_by_client,
    send,
    start,
    subscribe,
)
from tests.support.frames import eventually, texts_of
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


async def test_leaving_a_follow_up_counts_though_its_stream_opened_with_the_waiting_task(
    make, store
):
    handler = make(cancel_on_disconnect=0.2)
    await start(handler, "task", "input-required").closed()
    await leave(await follow_up(handler, "task", "hang").until("task input-required"))
    await on_record(store, "canceled")
