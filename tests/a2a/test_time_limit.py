"""Turns that run too long."""

import asyncio

import pytest

from tests.support.calls import follow_up, kinds_of, start
from tests.support.frames import events_of, eventually
from tests.support.scripted import ScriptedAgent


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


@pytest.mark.parametrize("answer", ["input-required", "reply hi"])
@pytest.mark.parametrize("outage", [1.2, 2.2], ids=["ends-before-the-limit", "outlasts-it"])
async def test_an_answer_that_waited_for_the_database_was_still_in_time(
    distant, make, proxy, store, answer, outage
):
    agent = ScriptedAgent()
    handler = make(on=distant, agent=agent, time_limit=2)
    await start(handler, "task", "input-required").closed()
    stream = follow_up(handler, "wait go", answer, "sleep 1")
    await eventually(lambda: agent.happened["/t"] == ["started"] * 2)
    proxy.go_down()
    agent.gates["go"].set()
    await asyncio.sleep(outage)
    proxy.is_down = False
    assert await stream.closed() == [answer]
    assert await follow_up(handler, "completed").closed() == ["completed"]
    assert agent.happened["/t"] == ["started"] * 3
