"""Events wait for one another, and what waits is stored whatever happens next."""

import asyncio

import pytest
from a2a.plugins import TaskObserverPlugin, sequential
from a2a.types import a2a_pb2 as pb
from a2a.utils import errors as a2a_errors

from eventstore import Actor, EventStore, errors
from eventstore.a2a.handler import observers, write_buffer
from eventstore.log.append_codec import mint_key
from eventstore.model.append_request import AppendRequest
from eventstore.model.document import to_text
from eventstore.model.events import Idempotency, Origin
from eventstore.model.lifecycle import state_label
from eventstore.store import open_log
from tests.support.calls import NEW, kinds_of, on_record, recorded, seen_by_client, start, subscribe
from tests.support.frames import chunk, events_of, eventually, record, status, task, texts_of
from tests.support.postgres import value
from tests.support.scripted import ScriptedAgent, request
from tests.support.sdk import ANYONE

NEVER = {"flush_interval": 3600}
"""Whatever is stored with this was stored for a reason other than the clock."""


@pytest.fixture
def unhurried(monkeypatch):
    """On a busy machine, an executor could seem to block the event loop."""
    monkeypatch.setattr(write_buffer, "_LATE_SECONDS", 3600)


def parts_in(frames):
    chunks = [frame for frame in frames if isinstance(frame, pb.TaskArtifactUpdateEvent)]
    return [[part.text for part in chunk.artifact.parts] for chunk in chunks]


async def waiting(agent):
    """Until the executor has come to its step "wait here"."""
    await eventually(lambda: "here" in agent.gates)


async def test_a_run_of_chunks_is_one_event_and_as_many_frames(make, store, unhurried):
    stream = start(make(**NEVER), "task", *(f"chunk {n}" for n in range(200)), "completed")
    await stream.closed()
    assert parts_in(stream.frames) == [[str(number)] for number in range(200)]
    assert await kinds_of(store) == [
        "request.received",
        "task.created",
        "task.artifact",
        "completed",
    ]
    assert (await store.verify()).ok


async def test_the_first_chunk_goes_at_once_and_no_client_sees_the_next_before_its_commit(
    make, store, replica
):
    agent = ScriptedAgent()
    handler = make(agent=agent, **NEVER)
    steps = "task", "chunk 1", "wait first", "chunk 2", "chunk 3", "wait here", "working", "hang"
    stream = await start(handler, *steps).until("chunk 1")
    subscriber = await subscribe(make(on=replica)).until("task")
    agent.gates["first"].set()
    await waiting(agent)
    await asyncio.sleep(0.2)
    assert (await texts_of(store), parts_in(stream.frames)) == (["1"], [["1"]])
    agent.gates["here"].set()
    assert parts_in((await stream.until("working")).frames) == [["1"], ["2"], ["3"]]
    assert parts_in((await subscriber.until("working")).frames) == [["2"], ["3"]]


async def test_what_waits_is_stored_when_the_interval_is_over(make):
    steps = "task", "chunk 1", "sleep 0.05", "chunk 2", "chunk 3", "hang"
    stream = await start(make(flush_interval=0.5), *steps).until("chunk 3")
    assert parts_in(stream.frames) == [["1"], ["2"], ["3"]]


async def test_an_executor_that_blocks_the_event_loop_still_streams(make, store):
    steps = [step for n in range(6) for step in (f"chunk {n}", "block 0.05")]
    stream = start(make(flush_interval=0.02), "task", *steps, "completed")
    await stream.closed()
    assert len(await recorded(store, "task.artifact")) >= 3


@pytest.mark.parametrize(("options", "commits"), [({"flush_interval": None}, 6), ({}, 2)])
async def test_events_that_wait_together_share_a_commit(make, sql, unhurried, options, commits):
    params = request("task", "working", "chunk 1", "chunk 2", "completed")
    await seen_by_client(make(**options), "stream", params)
    assert value(sql, "SELECT count(DISTINCT xmin::text) FROM eventstore.events") == commits


async def test_events_stay_small_and_the_executor_waits_when_too_much_does(proxy, make):
    class Flood(ScriptedAgent):
        sent = 0

        async def execute(self, context, event_queue):
            await super().execute(context, event_queue)
            for self.sent in range(2000):
                artifact = pb.Artifact(artifact_id="a", parts=[{"text": "x" * 1000}])
                await event_queue.enqueue_event(
                    pb.TaskArtifactUpdateEvent(task_id="t", artifact=artifact, append=True)
                )

    async with EventStore(proxy.url) as store:
        handler = make(agent=(agent := Flood()), on=store, **NEVER)
        stream = await start(handler, "task", "chunk 1", "wait here").until("chunk 1")
        proxy.go_down()
        agent.gates["here"].set()
        await asyncio.sleep(0.5)
        assert 0 < agent.sent * 1000 <= 2 * write_buffer.BATCH_BYTES
        proxy.is_down = False
        await stream.closed()
        assert sum(map(len, parts_in(stream.frames))) == 2001
        sizes = [event.payload_size for event in await events_of(store)]
        assert 20_000 < max(sizes) <= write_buffer.EVENT_BYTES
        await handler.aclose()


WAITS_WITH_TWO = "task", "chunk 1", "wait first", "chunk 2", "chunk 3", "wait here"


async def with_two_waiting(handler, agent, *rest):
    stream = await start(handler, *WAITS_WITH_TWO, *rest).until("chunk 1")
    agent.gates["first"].set()
    await waiting(agent)
    return stream


async def test_a_cancel_on_this_replica_has_what_waited_in_the_task(make, store):
    handler = make(agent=(agent := ScriptedAgent()), **NEVER)
    stream = await with_two_waiting(handler, agent)
    await handler.on_cancel_task(pb.CancelTaskRequest(id="t"), ANYONE)
    assert (await stream.closed())[-1] == "canceled"
    assert (await texts_of(store), parts_in(stream.frames)) == (
        ["1", "2", "3"],
        [["1"], ["2"], ["3"]],
    )


async def test_a_cancel_from_elsewhere_has_what_waited_as_a_refused_write(make, store, replica):
    stream = await with_two_waiting(make(agent=(agent := ScriptedAgent()), **NEVER), agent)
    await replica.cancel("t", reason="why")
    assert await stream.closed() == ["task submitted", "chunk 1", "canceled"]
    await on_record(store, "execution.stopped")
    [refused] = await recorded(store, "write.refused")
    assert '[{"text":"2"},{"text":"3"}]' in to_text(refused.payload)
    assert await texts_of(store) == ["1"]
    assert agent.happened["/t"] == ["started", "cancel: why", "stopped"]


async def test_each_event_of_a_refused_batch_is_on_record(make, distant, proxy, store):
    agent = ScriptedAgent()
    stream = await with_two_waiting(make(agent=agent, on=distant, **NEVER), agent, "completed")
    proxy.go_down()
    await store.cancel("t")
    agent.gates["here"].set()
    await asyncio.sleep(0.1)
    proxy.is_down = False
    assert (await stream.closed())[-1] == "canceled"
    await on_record(store, "write.refused", times=2)
    first, second = (to_text(event.payload) for event in await recorded(store, "write.refused"))
    assert '"text":"3"' in first
    assert "COMPLETED" in second


async def test_a_drain_stores_what_waits(make, store):
    handler = make(agent=(agent := ScriptedAgent()), orphans="fail", **NEVER)
    stream = await with_two_waiting(handler, agent)
    await handler.aclose(drain=0.05)
    assert (await stream.closed())[-1] == "failed"
    assert (await texts_of(store), parts_in(stream.frames)) == (
        ["1", "2", "3"],
        [["1"], ["2"], ["3"]],
    )


async def test_a_time_limit_stores_what_waits(make, store):
    handler = make(agent=(agent := ScriptedAgent()), time_limit=1, **NEVER)
    stream = await with_two_waiting(handler, agent)
    assert (await stream.closed())[-1] == "canceled"
    assert await texts_of(store) == ["1", "2", "3"]


@pytest.mark.parametrize("next_call", [["chunk 4", "hang"], ["completed"], [], ["hang"]])
async def test_a_failed_write_reaches_the_executor_at_its_next_call_and_the_client_as_an_ending(
    make, distant, proxy, store, next_call
):
    handler = make(agent=(agent := ScriptedAgent()), on=distant, flush_interval=0.05)
    steps = "task", "chunk 1", "wait first", "chunk 2", "chunk 3", "wait here", *next_call
    stream = await start(handler, *steps).until("chunk 1")
    proxy.go_down()
    agent.gates["first"].set()
    writes = (await open_log(distant)).committer.group
    await eventually(lambda: writes._outages)
    proxy.is_down = False
    agent.gates["here"].set()
    with pytest.raises(a2a_errors.InternalError):
        await stream.closed()
    failure = await on_record(store, "execution.failed")
    assert failure.payload["error"]["type"] == "DatabaseUnavailableError"
    assert (await kinds_of(store))[-2:] == ["failed", "execution.failed"]
    assert await texts_of(store) == ["1"]


async def test_a_task_whose_own_write_failed_is_failed_and_its_agent_is_not_blamed(
    make, distant, proxy, store
):
    handler = make(agent=(agent := ScriptedAgent()), on=distant, **NEVER)
    stream = start(handler, "wait here", "task", "wait again", "working", "completed")
    await waiting(agent)
    proxy.go_down()
    agent.gates["here"].set()
    await eventually(lambda: any("stopped" in notes for notes in agent.happened.values()))
    proxy.is_down = False
    agent.gates["again"].set()
    with pytest.raises(a2a_errors.InternalError):
        await stream.closed()
    failure = await on_record(store, "execution.failed")
    assert failure.payload["error"]["type"] == "DatabaseUnavailableError"
    assert "failed" in await kinds_of(store)


class SlowObserver(TaskObserverPlugin):
    def __init__(self):
        self.heard = []

    async def on_task_event(self, info):
        self.heard.append(state_label(pb.TaskState.Name(info.to_state)))
        await asyncio.sleep(0.05)


@pytest.mark.parametrize("by", ["client", "operator"])
async def test_plugins_hear_of_a_cancel_last(make, replica, by):
    handler = make(plugins=sequential(observer := SlowObserver()), **NEVER)
    await start(handler, "task", "working", "chunk 1", "working more", "hang").until("chunk 1")
    if by == "client":
        await handler.on_cancel_task(pb.CancelTaskRequest(id="t"), ANYONE)
    else:
        await replica.cancel("t")
    await eventually(lambda: len(observer.heard) == 5)
    assert observer.heard == ["submitted", *["working"] * 3, "canceled"]


async def test_a_drain_lets_plugins_hear_all_that_was_stored(make):
    handler = make(plugins=sequential(observer := SlowObserver()), **NEVER)
    await start(handler, "task", "working", "chunk 1", "working more").until("chunk 1")
    await handler.aclose(drain=30)
    assert observer.heard == ["submitted", *["working"] * 3]


@pytest.mark.parametrize(
    ("steps", "outcome"), [(["raise why"], "failed"), ([], "execution.stopped")]
)
async def test_no_plugin_holds_up_a_turns_outcome(
    make, store, monkeypatch, unhurried, steps, outcome
):
    monkeypatch.setattr(observers, "_HOOK_SECONDS", 3600)
    released = asyncio.Event()

    class Stuck(TaskObserverPlugin):
        async def on_task_event(self, info):
            if info.to_state == pb.TASK_STATE_WORKING:
                await released.wait()

    handler = make(plugins=sequential(Stuck()), **NEVER)
    stream = start(handler, "task", "working", "chunk 1", *steps)
    await on_record(store, outcome)
    released.set()
    await handler.aclose()
    await asyncio.wait([stream.reading])
    assert not await recorded(store, "execution.lost")


async def test_a_batch_whose_answer_was_lost_is_stored_once(make, distant, proxy, store, unhurried):
    proxy.lose_answer_to = b"TASK_STATE_COMPLETED"
    params = request("task", "working", "chunk 1", "chunk 2", "completed", **NEW)
    seen = await seen_by_client(make(on=distant, **NEVER), "stream", params)
    assert (proxy.cuts, seen[1:]) == (1, ["working", "chunk 1", "chunk 2", "completed"])
    assert await texts_of(store) == ["1", "2"]
    assert not await recorded(store, "write.refused")


async def test_a_batch_that_is_drafted_again_after_an_outage_is_stored_once(store):
    origin, appender = Origin("", "", Actor("agent")), (await open_log(store)).appender
    await record(store, task(), chunk("1"))
    frames = chunk("2", append=True), status("input-required")
    run = [AppendRequest(origin, f, idempotency=Idempotency(mint_key(), None)) for f in frames]
    first, again = await appender.append_run(run, 2), await appender.append_run(run, 2)
    assert [one.version for one in first] == [one.version for one in again] == [3, 4]
    assert await texts_of(store) == ["1", "2"]


async def test_a_late_batch_is_on_record_in_its_order(store, replica):
    origin, appender = Origin("", "", Actor("agent")), (await open_log(store)).appender
    await record(replica, task(), chunk("1"))
    await replica.cancel("t")
    with pytest.raises(errors.TaskFinishedError):
        await store.append(chunk("2", append=True))
    frames = [status("working", says="3"), chunk("4", append=True), status("working", says="5")]
    run = [AppendRequest(origin, f, idempotency=Idempotency(mint_key(), None)) for f in frames]
    assert await appender.append_run(run, 2) == []
    refused = [event for event in await events_of(store) if event.type == "write.refused"]
    assert [next(iter(event.frames[0])) for event in refused[1:]] == [next(iter(f)) for f in frames]


async def test_an_outside_writer_in_between_costs_nothing(make, store, replica):
    agent = ScriptedAgent()
    stream = await with_two_waiting(make(agent=agent, **NEVER), agent, "working", "completed")
    await replica.append(status("working"))
    agent.gates["here"].set()
    assert (await stream.closed())[2:] == ["working", "chunk 2", "chunk 3", "working", "completed"]
    assert await texts_of(store) == ["1", "2", "3"]


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), "0.1"])
async def test_an_interval_that_is_no_time_is_refused(make, seconds):
    with pytest.raises(errors.InvalidInputError, match="flush_interval"):
        make(flush_interval=seconds)
