"""Steps that meet a cancel, a loss or a drain. None begins after it."""

import asyncio
import threading

import pytest

from eventstore.a2a import step
from eventstore.a2a import steps as public_steps
from tests.support.calls import on_record, start
from tests.support.frames import eventually
from tests.support.stepping import Doing, outcomes, steps_of


async def test_a_canceled_branch_says_what_had_finished_and_what_was_cut_off(make, store, caplog):
    ran, release = [], threading.Event()

    async def body(turn):
        await step("reserve", ran.append, "reserve")
        slow = step("print", lambda: release.wait(30) and "label")
        try:
            await asyncio.gather(slow, step("charge", turn.stick))
        except asyncio.CancelledError:
            await step("ship", ran.append, "ship")

    agent = Doing(body)
    stream = start(make(agent=agent), "go")
    await on_record(store, "step.started", times=3)
    await agent.is_stuck.wait()
    await store.cancel("t")
    await on_record(store, "execution.stopped")
    expected = {"reserve": "finished", "print": "interrupted", "charge": "interrupted"}
    assert dict(outcomes(await steps_of(store))) == expected | {"ship": "prevented"}
    release.set()
    await on_record(store, "step.ended", times=3)
    printed = (await steps_of(store))[1]
    assert (printed.outcome, printed.result, printed.outlasted_task) == ("finished", "label", True)
    assert ran == ["reserve"]
    assert await stream.closed() == ["task working", "canceled"]
    assert "label" not in (await store.task("t")).task.model_dump_json()
    assert "executor of task" not in caplog.text


async def test_a_step_that_waits_for_a_thread_has_not_begun(make, store, monkeypatch):
    monkeypatch.setattr(public_steps, "MAX_STEP_THREADS", 1)
    ran, release = [], threading.Event()
    agent = Doing(
        lambda _: asyncio.gather(step("slow", release.wait, 30), step("next", ran.append, 1))
    )
    agent.cancel = lambda *_: asyncio.sleep(30)
    start(make(agent=agent, cancel_grace=30), "go")
    await on_record(store, "step.started")
    await store.cancel("t")
    release.set()
    await on_record(store, "write.refused")
    assert ran == []


async def test_a_lost_execution_begins_no_step(make, store):
    ran = []

    async def body(turn):
        try:
            await turn.stick()
        except asyncio.CancelledError:
            await step("charge", ran.append, 1)

    handler = make(agent=Doing(body), orphans="leave")
    await start(handler, "go").until("task")
    await handler.aclose()
    assert (await on_record(store, "write.refused")).more["attempted"] == "step.started"
    assert ran == []


async def test_a_lost_step_that_ends_after_its_task_has_failed_says_so(make, store):
    began, release = threading.Event(), threading.Event()
    handler = make(agent=Doing(lambda _: step("slow", lambda: began.set() or release.wait(30))))
    start(handler, "go")
    await eventually(began.is_set)
    await handler.aclose()
    release.set()
    await on_record(store, "step.ended")
    assert [(one.outcome, one.outlasted_task) for one in await steps_of(store)] == [
        ("finished", True)
    ]


@pytest.mark.parametrize("is_nested", [False, True])
async def test_a_drain_hands_a_long_request_over_between_two_steps(make, store, is_nested):
    ran = []

    async def body(turn):
        async def charge(order):
            ran.append(order)
            await asyncio.sleep(0.05 * (turn.attempt == 1))

        async def charge_all():
            for order in range(40):
                await asyncio.wait_for(
                    step("charge", charge, order), 0.5 if turn.attempt == 1 else 30
                )

        await (step("all", charge_all, idempotent=True) if is_nested else charge_all())

    first = make(agent=Doing(body), orphans="resume")
    start(first, "go")
    await on_record(store, "step.started")
    await first.aclose(drain=1.4)
    make(agent=Doing(body), orphans="resume")
    await on_record(store, "completed")
    assert ran == list(range(40))
    charges = [one for one in await steps_of(store) if one.name == "charge"]
    assert {(one.outcome, one.attempt) for one in charges} == {("finished", 1), ("finished", 2)}
