"""Two server processes on one database, driven by the SDK's client."""

import asyncio
import random
import uuid
from collections import Counter
from contextlib import suppress
from datetime import timedelta

import pytest
from a2a.client import ClientCallContext
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import (
    InternalError,
    TaskNotCancelableError,
    TaskNotFoundError,
    UnsupportedOperationError,
)

from eventstore.errors import NotFoundError
from tests.support.cli import Cli
from tests.support.frames import events_of, eventually, texts_of, types_of
from tests.support.repeats import repeats
from tests.support.replica import replica
from tests.support.scripted import Stream, request, words

HUNG = ("task", "working", "chunk partial", "hang")


@pytest.fixture(scope="module")
def url(server):
    with server.database() as url:
        yield url


@pytest.fixture(scope="module")
def a(url):
    with replica(url, "a") as running:
        yield running


@pytest.fixture(scope="module")
def b(url, a):
    with replica(url, "b") as running:
        yield running


@pytest.fixture
async def on_a(a):
    async with a.client() as client:
        yield client


@pytest.fixture
async def on_b(b):
    async with b.client() as client:
        yield client


@pytest.fixture
def t():
    return str(uuid.uuid4())


def start(client, task_id, *steps, metadata=None, **options):
    metadata = {"id": task_id, **(metadata or {})}
    options.setdefault("context_id", task_id)
    return Stream(client.send_message(request(*steps, metadata=metadata, **options)))


def answer(client, task_id, *steps):
    return Stream(client.send_message(request(*steps, task_id=task_id)))


def subscribe(client, task_id):
    return Stream(client.subscribe(pb.SubscribeToTaskRequest(id=task_id)))


async def cancel(client, task_id, **metadata):
    metadata = {"reason": "why", **metadata}
    return await client.cancel_task(pb.CancelTaskRequest(id=task_id, metadata=metadata))


async def recorded(store, task_id, kind, **options):
    async def found():
        with suppress(NotFoundError):
            return [e for e in await events_of(store, task_id, **options) if e.type == kind]

    return (await eventually(found))[-1]


async def branch(store, task_id):
    return (await store.branches(task_id)).branches[0]


@pytest.mark.parametrize("canceler", ["a", "b", "cli", "reaper"])
async def test_whoever_cancels_every_stream_closes_and_the_executor_stops(
    a, b, on_a, on_b, store, url, t, canceler
):
    sender = await start(on_a, t, *HUNG).until("chunk")
    subscribers = [await subscribe(client, t).until("task") for client in (on_a, on_b)]
    if canceler == "cli":
        await asyncio.to_thread(Cli(url), "cancel", t, "--reason", "why")
    elif canceler == "reaper":
        await asyncio.to_thread(Cli(url), "reap", "--idle", "0s", "--reason", "why")
    else:
        task = await cancel(on_a if canceler == "a" else on_b, t)
        assert (words(task), task.artifacts[0].parts[0].text) == ("task canceled", "partial")

    assert await sender.closed() == ["task submitted", "working", "chunk partial", "canceled"]
    for subscriber in subscribers:
        assert await subscriber.closed() == ["task working", "canceled"]
    await recorded(store, t, "execution.stopped")
    assert (a.happened(t), b.happened(t)) == (["started", "cancel: why", "stopped"], [])

    found = await branch(store, t)
    kind = {"cli": "operator", "reaper": "reaper"}.get(canceler, "client")
    assert (found.cancellation.actor_kind, found.cancellation.reason) == (kind, "why")
    assert (found.cancellation.replica == canceler) == (kind == "client")
    assert found.cancellation.worker_stopped_at >= found.cancellation.at
    assert found.refused_writes == []
    assert [(summary.text, summary.partial) for summary in found.artifacts] == [("partial", True)]


@pytest.mark.parametrize("binding", ["JSONRPC", "HTTP+JSON", "GRPC"])
async def test_a_blocking_send_returns_the_canceled_task_on_every_transport(
    a, b, store, t, binding
):
    trace = "4bf92f3577b34da6a3ce929d0e0e4736"
    traced = ClientCallContext(
        service_parameters={"traceparent": f"00-{trace}-00f067aa0ba902b7-01"}
    )
    async with a.client(binding, streaming=False) as blocking, b.client(binding) as other:
        sender = Stream(blocking.send_message(request(*HUNG, metadata={"id": t}), context=traced))
        chunk = await recorded(store, t, "task.artifact")
        subscriber = await subscribe(other, t).until("task")
        await cancel(other, t)
        assert await sender.closed() == ["task canceled"]
        assert await subscriber.closed() == ["task working", "canceled"]
        assert sender.frames[0].task == await other.get_task(pb.GetTaskRequest(id=t))
    assert chunk.more == {"replica": "a", "traceId": trace}


@pytest.mark.parametrize("behaviour", ["nothing", "raise", "hang", "complete"])
@pytest.mark.parametrize("where", ["a", "b"])
async def test_a_cancel_holds_whatever_the_executors_cancel_does(
    a, on_a, on_b, store, t, behaviour, where
):
    sender = await start(on_a, t, f"on-cancel {behaviour}", *HUNG).until("chunk")
    assert words(await cancel(on_a if where == "a" else on_b, t)) == "task canceled"
    assert (await sender.closed())[-1] == "canceled"
    await recorded(store, t, "execution.stopped")
    assert a.happened(t) == ["started", "cancel: why", "stopped"]
    found = await branch(store, t)
    assert found.state == "TASK_STATE_CANCELED"
    assert len(found.refused_writes) == (behaviour == "complete")


@pytest.mark.parametrize("parked", ["input-required", "auth-required"])
async def test_a_parked_task_is_canceled_once_on_the_replica_of_its_last_turn(
    a, b, on_a, on_b, store, t, parked
):
    await start(on_a, t, "task", parked).closed()
    await answer(on_b, t, parked).closed()
    subscribers = [await subscribe(client, t).until("task") for client in (on_a, on_b)]
    await cancel(on_a, t)
    for subscriber in subscribers:
        assert await subscriber.closed() == [f"task {parked}", "canceled"]
    assert (await recorded(store, t, "execution.stopped")).more["replica"] == "b"
    assert (a.happened(t), b.happened(t)) == (["started"], ["started", "cancel: why"])


async def test_a_dead_replicas_task_can_be_followed_and_canceled_elsewhere(url, on_b, store, t):
    with replica(url, "doomed") as doomed:
        async with doomed.client() as client:
            sender = await start(client, t, "task", "working", "chunks 100000").until("chunk 20")
            doomed.process.kill()
            await asyncio.gather(sender.reading, return_exceptions=True)
    subscriber = await subscribe(on_b, t).until("task")
    await cancel(on_b, t)
    assert (await subscriber.closed())[-1] == "canceled"
    texts = [part.text for part in subscriber.frames[0].task.artifacts[0].parts]
    texts += [said[6:] for said in subscriber.words[1:-1]]
    assert texts == await texts_of(store, t) == [str(n) for n in range(len(texts))]
    assert len(texts) >= len(sender.words) - 2
    assert (await branch(store, t)).cancellation.worker_stopped_at is None


async def test_late_output_is_refused_within_a_bound_and_changes_nothing(on_a, on_b, store, t):
    steps = ("task", "chunk early", "hang-stubbornly", *["working"] * 120, "completed")
    sender = await start(on_a, t, *steps).until("chunk")
    canceled = await cancel(on_b, t, supersededBy="next", ticket=7)
    assert (await sender.closed())[-1] == "canceled"
    await recorded(store, t, "execution.stopped")
    assert await on_a.get_task(pb.GetTaskRequest(id=t)) == canceled
    found = await branch(store, t)
    assert len(found.refused_writes) == 100
    assert (found.superseded_by.task_id, found.superseded_by.inferred) == ("next", False)
    assert (await recorded(store, t, "task.status")).payload["metadata"]["ticket"] == 7


async def test_the_holder_pushes_the_cancel_and_no_credential_is_recorded(
    a, b, on_a, on_b, store, t
):
    push = {
        "url": f"{b.url}/webhook?key=secret1",
        "token": "secret2",
        "authentication": {"scheme": "Bearer", "credentials": "secret3"},
    }
    await start(on_a, t, *HUNG, task_push_notification_config=push).until("chunk")
    await cancel(on_b, t)
    await recorded(store, t, "execution.stopped")
    await eventually(lambda: "CANCELED" in str(b.pushed()))
    assert [(p["by"], *p["frame"]) for p in b.pushed()] == [
        ("a", kind) for kind in ("task", "statusUpdate", "artifactUpdate", "statusUpdate")
    ]
    events = await events_of(store, t)
    assert "secret" not in str(events)
    configuration = events[0].payload["request"]["configuration"]
    assert configuration == {"taskPushNotificationConfig": {"url": b.url}}


async def test_a_first_request_that_hangs_can_be_listed_and_reaped(a, on_a, store, t):
    sender = start(on_a, t, "hang")
    await eventually(lambda: a.happened(t))
    [header] = (await store.tasks(context_id=t, idle=timedelta(0))).items
    assert (header.state, header.version) == ("TASK_STATE_SUBMITTED", 0)
    assert (await branch(store, t)).asked == (await store.task(t)).task.history[0]

    assert t in [header.task_id for header in await store.reap(timedelta(0), reason="why")]
    assert await sender.closed() == ["task canceled"]
    await recorded(store, t, "execution.stopped")
    assert a.happened(t) == ["started", "cancel: why", "stopped"]
    assert [m.parts[0].text for m in (await branch(store, t)).messages] == ['["hang"]']


async def test_an_answer_that_hangs_counts_as_hung_and_stays_on_record(b, on_a, on_b, store, t):
    await start(on_a, t, "task", "input-required which?").closed()
    assert (await store.tasks(context_id=t, idle=timedelta(0))).items == []
    sender = answer(on_b, t, "hang")
    await eventually(lambda: b.happened(t))
    await store.reap(timedelta(0))
    assert await sender.closed() == ["canceled"]
    said = [m.parts[0].text for m in (await branch(store, t)).messages]
    assert said[1:] == ["which?", '["hang"]']


async def test_turns_on_a_then_b_then_a_lose_nothing_and_reach_one_subscriber(on_a, on_b, store, t):
    await start(on_a, t, "task", "chunk 1", "input-required first?").closed()
    subscriber = await subscribe(on_a, t).until("task")
    await answer(on_b, t, "task", "chunk 2", "input-required second?").closed()
    await answer(on_a, t, "chunk 3", "completed").closed()
    assert (await subscriber.closed())[1:] == ["chunk 2", "input-required", "chunk 3", "completed"]
    task = await on_b.get_task(pb.GetTaskRequest(id=t))
    assert [m.role for m in task.history] == [pb.ROLE_USER, pb.ROLE_AGENT] * 2 + [pb.ROLE_USER]
    assert len((await branch(store, t)).messages) == 5
    assert await texts_of(store, t) == ["1", "2", "3"]


async def test_two_owners_with_the_same_ids_are_unrelated_while_both_are_live(a, b, t):
    async with a.client(user="x") as x, a.client(user="y") as y, b.client(user="x") as x_on_b:
        xs = await start(x, t, "task", "working", "hang").until("working")
        ys = await start(y, t, "task", "working", f"wait {t}", "chunk y's", "completed").until(
            "work"
        )
        watching_x, watching_y = [await subscribe(c, t).until("task") for c in (x, y)]
        await cancel(x_on_b, t)
        await eventually(lambda: "stopped" in a.happened(t, "x"))
        a.open_gate(t)
        assert (await xs.closed())[2:] == (await watching_x.closed())[1:] == ["canceled"]
        assert (
            (await ys.closed())[2:] == (await watching_y.closed())[1:] == ["chunk y's", "completed"]
        )
    assert a.happened(t, "y") == ["started"]
    async with b.client(user="z") as z:
        with pytest.raises(TaskNotFoundError):
            await cancel(z, t)


async def test_a_message_only_exchange_is_on_record_and_is_no_task(on_a, store, t):
    asked = request("reply hello", context_id=t, history_length=3)
    asked.metadata["origin"] = "test"
    assert await Stream(on_a.send_message(asked)).closed() == ["reply hello"]
    context = await store.branches(t)
    assert context.branches == (await store.tasks(context_id=t)).items == []
    assert [loose.message.role for loose in context.messages] == ["ROLE_USER", "ROLE_AGENT"]
    received = await anext(store.context_events(t))
    assert received.payload["request"]["metadata"] == {"origin": "test"}
    assert received.payload["request"]["configuration"] == {"historyLength": 3}


async def test_the_exception_that_failed_a_task_is_on_record(on_a, on_b, store, t, a):
    sender = await start(on_a, t, "task", "working", f"wait {t}", "raise boom").until("working")
    subscriber = await subscribe(on_b, t).until("task")
    a.open_gate(t)
    with pytest.raises(InternalError, match="boom"):
        await sender.closed()
    assert await subscriber.closed() == ["task working", "failed"]
    failure = (await branch(store, t)).failure
    assert (failure.type, failure.message) == ("RuntimeError", "boom")
    assert "in execute" in (await events_of(store, t))[-1].payload["error"]["traceback"]


async def test_later_work_is_a_new_task_that_gets_the_canceled_one(on_a, on_b, store, t):
    await start(on_a, t, *HUNG).until("chunk")
    await cancel(on_b, t)
    with pytest.raises(TaskNotCancelableError):
        await cancel(on_a, t)
    with pytest.raises(UnsupportedOperationError):
        await answer(on_b, t, "completed").closed()
    later = start(on_b, f"{t}+", "task", "related", "completed", context_id=t, references=[t, "?"])
    assert f"chunk {t}" in await later.closed()
    found = await branch(store, t)
    assert found.continued_by.task_id == f"{t}+"
    assert [write.attempted for write in found.refused_writes] == ["request.received"]


async def test_a_delegation_shows_from_both_ends(on_a, on_b, store, url, t):
    await start(on_a, t, "task", "completed").closed()
    link = {"delegatedFrom": {"agent": "boss", "contextId": t, "taskId": t}}
    await start(on_b, f"sub-{t}", "task", "completed", metadata=link).closed()
    [delegate] = (await branch(store, t)).delegated_to
    assert (delegate.context_id, delegate.state) == (f"sub-{t}", "TASK_STATE_COMPLETED")
    found = (await branch(store, f"sub-{t}")).delegated_from
    assert found.to_json() == {**link["delegatedFrom"], "found": True}
    assert f"delegated to: sub-{t}" in Cli(url)("branches", t).stdout


async def test_a_client_that_leaves_does_not_stop_its_task(a, on_a, store, t):
    sender = await start(on_a, t, "task", f"wait {t}", "chunk later", "completed").until("task")
    sender.reading.cancel()
    await asyncio.gather(sender.reading, return_exceptions=True)
    a.open_gate(t)
    await recorded(store, t, "task.status")
    assert await texts_of(store, t) == ["later"]


async def test_cancel_races_completion_and_chunks_and_everyone_agrees(on_a, on_b, store):
    seeded = random.Random(7)

    async def race(t, owner, other, canceler, chunks, after, pause):
        steps = "task", "working", f"chunks {chunks}", f"sleep {pause}", "completed"
        sender = start(owner, t, *steps)
        await sender.until("task")
        subscribers = [subscribe(client, t) for client in (owner, other)]
        await sender.until(after)
        try:
            expected = words(await cancel(canceler, t))[5:]
        except TaskNotCancelableError:
            expected = "completed"

        stored = await texts_of(store, t) if await sender.closed() else None
        assert stored == [str(n) for n in range(len(stored))]
        assert sender.words[-1] == expected
        assert [said[6:] for said in sender.words if said.startswith("chunk")] == stored
        for subscriber in subscribers:
            with suppress(UnsupportedOperationError):
                _, *updates, last = await subscriber.closed()
                had = [p.text for a in subscriber.frames[0].task.artifacts for p in a.parts]
                assert had + [said[6:] for said in updates if said != "working"] == stored
                assert last == expected
        for client in (owner, other):
            assert words(await client.get_task(pb.GetTaskRequest(id=t))) == f"task {expected}"
        endings = [
            e for e in await events_of(store, t) if e.state and e.state[11:13] in ("CO", "CA")
        ]
        assert len(endings) == 1
        return expected

    def round_(number, pause):
        owner, other = seeded.sample([on_a, on_b], 2)
        chunks = seeded.randint(1, 6)
        after = seeded.choice(["task", "chunk 0", f"chunk {chunks - 1}", "completed"])
        canceler = seeded.choice([owner, other])
        return race(f"race-{number}", owner, other, canceler, chunks, after, pause)

    outcomes, pause = Counter(), 0.03
    for first in range(0, repeats(300), 3):
        outcomes.update(await asyncio.gather(*(round_(first + n, pause) for n in range(3))))
        # On a slow machine, a cancel takes longer than the pause.
        if first >= 30 and not outcomes["canceled"]:
            pause = min(pause * 1.5, 2)
    assert outcomes.keys() == {"canceled", "completed"}
    assert (await store.rebuild(check=True)).drifted == 0
    assert "request.received" in await types_of(store, "race-99")
