"""A task that has ended starts nothing."""

import asyncio

import pytest

from eventstore import errors
from tests.support.apps import runs, visitor
from tests.support.calls import kinds_of, on_record, recorded, start
from tests.support.delegating import delegate, run_step, serving
from tests.support.frames import eventually
from tests.support.scripted import ScriptedAgent, request


class Lingering(ScriptedAgent):
    """Its `cancel()` takes its time, so `execute` goes on for a while after the cancel."""

    async def cancel(self, context, event_queue):
        await asyncio.sleep(0.5)


@pytest.fixture
async def elsewhere(make):
    """A worker on the SDK's own store, which no cascade can stop."""
    worker = ScriptedAgent()
    async with serving(lambda card: make("sdk", worker, card)) as url:
        worker.url = url
        yield worker


@pytest.mark.parametrize("streaming", [True, False])
async def test_a_cancel_between_two_delegations_stops_the_second(
    serve, store, elsewhere, streaming, caplog
):
    planner, research = await serve("planner", Lingering()), await serve("research")
    steps = (
        delegate(research.url, "task", "hang", streaming=streaming),
        delegate(elsewhere.url, "task", "completed", streaming=streaming),
    )
    stream = await visitor(planner.url).send(request("task", *steps)).until("task")
    task_id = stream.frames[0].task.id
    await on_record(store, "delegation.started", task_id)
    await visitor(planner.url).cancel(task_id)
    refused = await on_record(store, "write.refused", task_id)
    await on_record(store, "execution.stopped", task_id)

    assert runs(elsewhere) == 0
    assert refused.more["attempted"] == "delegation.requested"
    kinds = await kinds_of(store, task_id)
    assert [kind for kind in kinds if kind != "step.ended"][2:5] == [
        "delegation.requested",
        "delegation.started",
        "canceled",
    ]
    assert "execution.failed" not in kinds
    assert "executor of task" not in caplog.text


async def test_the_intent_is_on_record_before_the_message_arrives(make, store):
    seen = []

    class Worker(ScriptedAgent):
        async def execute(self, context, event_queue):
            [intent] = await recorded(store, "delegation.requested")
            seen.append(intent.links["delegatedTo"]["messageId"] == context.message.message_id)
            await super().execute(context, event_queue)

    async with serving(lambda card: make("sdk", Worker(), card)) as url:
        await start(make(), "task", delegate(url, "reply done"), "completed").closed()
    assert seen == [True]


@pytest.mark.parametrize("ending", ["completed", "failed", "rejected"])
async def test_nothing_is_sent_after_any_ending(make, store, elsewhere, ending):
    start(make(), "task", ending, delegate(elsewhere.url, "task", cascade=False))
    await on_record(store, "write.refused")
    assert runs(elsewhere) == 0


async def test_nothing_is_sent_from_cancel(make, store, elsewhere):
    raised = []

    class Refunding(ScriptedAgent):
        async def cancel(self, context, event_queue):
            with pytest.raises(errors.TaskFinishedError) as error:
                await run_step([], url=elsewhere.url, steps=["task"])
            raised.append(error)

    await start(make(agent=Refunding()), "task", "hang").until("task")
    await store.cancel("t")
    await eventually(lambda: raised)
    assert runs(elsewhere) == 0


async def test_an_execution_that_was_lost_sends_nothing(make, store, elsewhere):
    handler = make(orphans="leave")
    step = delegate(elsewhere.url, "task")
    await start(handler, "task", "hang-stubbornly", step).until("task")
    await handler.aclose()
    assert (await on_record(store, "write.refused")).more["attempted"] == "delegation.requested"
    assert runs(elsewhere) == 0
