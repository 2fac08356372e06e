import asyncio
from contextlib import asynccontextmanager

import httpx
import pytest
from a2a.client import ClientConfig, create_client
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import A2AError, TaskNotCancelableError, UnsupportedOperationError

from eventstore import errors
from eventstore.demo.server import agent_server
from eventstore.model.patch import apply_patch
from eventstore.replay import Recording, replay_server, rerun
from eventstore.replay.conversation import Conversation
from tests.support.calls import on_record
from tests.support.docs import run_example
from tests.support.frames import chunk, events_of, file_chunk, message, record, state, status, task
from tests.support.postgres import value
from tests.support.programs import free_ports
from tests.support.scripted import ScriptedAgent, Stream, request, words


@asynccontextmanager
async def client_of(url, binding="JSONRPC", **options):
    async with httpx.AsyncClient(trust_env=False, timeout=30, verify=False) as http:
        config = ClientConfig(httpx_client=http, supported_protocol_bindings=[binding], **options)
        yield await create_client(url, config)


async def converse(client):
    """A client with a bit of everything. Gives all that it was sent."""
    got = []

    async def say(*steps, **ids):
        got.append([])
        try:
            async for frame in client.send_message(request(*steps, context_id="c", **ids)):
                got[-1].append(frame)
        except A2AError as error:
            got[-1].append(str(error))
        return got[-1]

    asking = (await say("task", "working", "chunk a", "input-required which?"))[0].task.id
    got.append(await client.get_task(pb.GetTaskRequest(id=asking)))
    await say("task", "chunk b", "input-required sure?", task_id=asking)
    await say("chunk c", "completed", task_id=asking)
    await say("reply hello")
    await say("task", "working", "raise broken")
    await say("raise at once")

    steps = "task", "related", "working", "chunk partial", "hang"
    hung = Stream(client.send_message(request(*steps, context_id="c", references=[asking])))
    hung_id = (await hung.until("chunk partial")).frames[0].task.id
    got.append(await client.cancel_task(pb.CancelTaskRequest(id=hung_id, metadata={"reason": "x"})))
    assert (await hung.closed())[-1] == "canceled"

    parked = (await say("task", "auth-required"))[0].task.id
    got.append(await client.get_task(pb.GetTaskRequest(id=parked)))
    got.append(await client.cancel_task(pb.CancelTaskRequest(id=parked)))
    return [*got, hung.frames]


@pytest.fixture
async def conversation(url, store):
    async with agent_server(url, "", ScriptedAgent()) as at, client_of(at) as client:
        live = await converse(client)
    return live, await store.recording(context_id="c")


async def test_the_sdks_client_gets_from_a_replay_what_it_got_live(
    conversation, store, key, sql, tmp_path
):
    live, recording = conversation
    await store.export("c", key_file=key.file, output=tmp_path / "bundle")
    from_bundle = Recording.from_bundle(tmp_path / "bundle", public_key=key.public)
    assert from_bundle.events == recording.events
    async with replay_server(from_bundle) as url:
        for _ in range(2):
            async with client_of(url) as client:
                assert await converse(client) == live
    # The one more is the export's.
    assert value(sql, "SELECT count(*) FROM eventstore.events") == len(recording.events) + 1


async def test_a_rerun_of_the_same_agent_is_the_same_and_leaves_the_recording(
    conversation, url, store
):
    _, recording = conversation
    async with agent_server(url, "", ScriptedAgent()) as at:
        report = await rerun(recording, at)
    assert (report.differences, report.same) == ([], True)
    assert (await store.recording(context_id="c")).events == recording.events
    old, new = [(await store.branches(name)).branches for name in ("c", report.context_id)]
    assert [branch.state for branch in new] == [branch.state for branch in old]
    assert new[3].references == [new[0].task_id] == [report.tasks[old[0].task_id]]
    assert new[3].cancellation.reason == "x"


class Changed(ScriptedAgent):
    def __init__(self, old, new):
        super().__init__()
        self._change = old, new

    async def execute(self, context, event_queue):
        part = context.message.parts[0]
        part.text = part.text.replace(*self._change)
        await super().execute(context, event_queue)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('"chunk two"', '"chunk t", "chunk wo"', None),
        ("chunk two", "chunk 2", "at completed, the output differs"),
        ("completed", "failed", "the recording has completed, and the agent gave failed"),
        ("input-required", "completed", "has input-required, and the agent gave completed"),
        ('"completed"', '"hang"', "the recording has completed next, but the time was up"),
    ],
)
async def test_a_rerun_shows_where_a_changed_agent_first_differs(url, store, old, new, expected):
    async with agent_server(url, "", ScriptedAgent()) as at, client_of(at) as client:
        first = Stream(client.send_message(request("task", "chunk one", "input-required")))
        await first.closed()
        task_id = first.frames[0].task.id
        await Stream(
            client.send_message(request("chunk two", "completed", task_id=task_id))
        ).closed()
    async with agent_server(url, "", Changed(old, new)) as at:
        limit = 3 if "hang" in new else 60
        report = await rerun(await store.recording(task_id=task_id), at, time_limit=limit)
    assert report.same == (expected is None)
    assert [expected in found.what for found in report.differences] == [True] * bool(expected)
    assert not (await store.activity()).tasks


async def test_what_was_recorded_without_the_handler_is_played_and_rerun(store):
    await record(store, task(), status("input-required"), {"message": message("yes", taskId="t")})
    artifacts = [{"artifactId": "a", "parts": [{"text": "done"}]}]
    history = [message("do it"), message("yes", taskId="t")]
    await store.append(task(name="completed", artifacts=artifacts, history=history))
    recording = await store.recording(task_id="t")
    async with replay_server(recording) as url, client_of(url, "HTTP+JSON") as client:
        asked = Stream(client.send_message(request()))
        assert await asked.closed() == ["task submitted", "input-required"]
        with pytest.raises(TaskNotCancelableError, match="no cancel"):
            await client.cancel_task(pb.CancelTaskRequest(id="t"))
        answered = Stream(client.send_message(request(task_id="t")))
        assert await answered.closed() == ["chunk done", "completed"]
        assert (await rerun(recording, url)).same


async def test_blocking_polling_and_subscribing_clients_see_the_recorded_course(store):
    await record(store, task(), status("working"), chunk("partial"))
    await store.cancel("t")
    async with (
        replay_server(await store.recording(task_id="t")) as url,
        client_of(url, streaming=False) as blocking,
        client_of(url) as streaming,
    ):
        assert await Stream(blocking.send_message(request())).closed() == ["task canceled"]
        at_once = request(return_immediately=True)
        assert await Stream(blocking.send_message(at_once)).closed() == ["task submitted"]
        looks = [await blocking.get_task(pb.GetTaskRequest(id="t")) for _ in range(3)]
        assert list(map(words, looks)) == ["task submitted", "task working", "task canceled"]
        await Stream(blocking.send_message(at_once)).closed()
        followed = Stream(streaming.subscribe(pb.SubscribeToTaskRequest(id="t")))
        assert (await followed.closed())[1:] == ["working", "chunk partial", "canceled"]


async def test_at_the_recorded_pace_a_stream_waits_until_its_client_cancels(store):
    await record(store, task(), chunk("partial"))
    await store.cancel("t")
    recording = await store.recording(task_id="t")
    async with replay_server(recording, speed=1e-9) as url, client_of(url) as client:
        stream = await Stream(client.send_message(request())).until("task")
        assert not (await client.get_task(pb.GetTaskRequest(id="t"))).artifacts
        assert stream.words == ["task submitted"]
        await client.cancel_task(pb.CancelTaskRequest(id="t"))
        assert await stream.closed() == ["task submitted", "chunk partial", "canceled"]


async def record_words(url, *pause):
    """The same four parts: as one merged event or, with a pause after each, as four events."""
    steps = [step for word in "abcd" for step in (f"chunk {word}", *pause)]
    async with agent_server(url, "", ScriptedAgent()) as at, client_of(at) as client:
        stream = Stream(client.send_message(request("task", *steps, "completed")))
        await stream.closed()
    return stream.frames[0].task.id, list(map(words, stream.frames[1:-1]))


async def test_each_frame_of_a_merged_event_comes_by_itself(url, store):
    task_id, live = await record_words(url)
    recording = await store.recording(task_id=task_id)
    played = {}
    for speed in (None, 1):
        async with replay_server(recording, speed=speed) as at, client_of(at) as client:
            played[speed] = [words(frame) async for frame in client.send_message(request())][1:-1]
            ended = await client.get_task(pb.GetTaskRequest(id=task_id))
            assert [part.text for part in ended.artifacts[0].parts] == list("abcd")
    assert played[None] == played[1] == live == [f"chunk {word}" for word in "abcd"]


async def test_a_merged_events_frames_are_spread_over_the_time_that_they_took(url, store):
    task_id, _ = await record_words(url)
    events = list((await store.recording(task_id=task_id)).events)
    [at] = [n for n, event in enumerate(events) if event.more.get("frames") == 4]
    events[at] = merged = events[at].model_copy(update={"more": {"mergedOverMs": 300}})
    changes = Conversation(Recording(events)).parts[task_id].changes
    times = [change.at for change in changes if change.event is merged]
    assert [(merged.recorded_at - time).total_seconds() for time in times] == [0.3, 0.2, 0.1, 0]


async def test_rerun_and_compare_are_blind_to_how_parts_were_grouped(url, store):
    (merged, _), (apart, _) = await record_words(url), await record_words(url, "sleep 0.15")
    assert len(await events_of(store, merged)) < len(await events_of(store, apart))
    assert [found.change for found in (await store.compare(merged, apart)).artifacts] == ["same"]
    for task_id, change in (
        (merged, ('", "chunk', '", "sleep 0.15", "chunk')),
        (apart, ('"sleep 0.15", ', "")),
    ):
        async with agent_server(url, "", Changed(*change)) as at:
            assert (await rerun(await store.recording(task_id=task_id), at)).same


async def test_each_steps_changes_lead_to_its_task(store):
    await record(
        store, task(), chunk("one"), chunk("two", append=True), status("working", says="x")
    )
    await record(store, file_chunk(bytes(70_000), append=True), task(name="completed"))
    await store.note("seen", task_id="t")
    held = {}
    for step in list((await store.recording(task_id="t")).steps()):
        held = apply_patch(held, step.changes)
        assert held == step.task.to_json()
        assert step.task == (await store.task("t", version=step.event.version)).task


async def test_what_cannot_be_played_gets_a_clear_error(store, key, tmp_path):
    await record(store, task(), status("completed"), task("gone"), status("completed", "gone"))
    await store.redact(task_id="gone", reason="why")
    bundle = tmp_path / "bundle"
    await store.export("c", key_file=key.file, output=bundle)
    with pytest.raises(errors.ContentRedactedError, match="task 'gone'"):
        await store.recording(context_id="c")
    with pytest.raises(errors.NotFoundError, match="no task 'unknown'"):
        Recording.from_bundle(bundle, task_id="unknown")
    recording = Recording.from_bundle(bundle, task_id="t")
    for url in (
        f"http://127.0.0.1:{free_ports(1)[0]}",
        "nonsense",
        "http://127.0.0.1:99999",
        "http://[",
    ):
        with pytest.raises(errors.AgentUnreachableError, match="Cannot use the agent"):
            await rerun(recording, url)
    bundle.write_text(bundle.read_text().replace("do it", "undo!"))
    with pytest.raises(errors.RecordDamagedError, match="fails verification"):
        Recording.from_bundle(bundle, task_id="t")


async def test_the_pages_example_runs(store, key, tmp_path):
    await record(store, task(), chunk("one"), status("completed"))
    await store.export("c", key_file=key.file, output=tmp_path / "bundle")
    scope = await run_example("how-to/replay.md", bundle_file=tmp_path / "bundle")
    assert scope["report"].tasks == {"t": "t"}


async def recorded_and_rerun(url, store, agent, *steps, until=None):
    async with agent_server(url, "", ScriptedAgent()) as at, client_of(at) as client:
        stream = Stream(client.send_message(request(*steps, context_id="c")))
        await (stream.until(until) if until else asyncio.wait([stream.reading]))
        recording = await store.recording(context_id="c")
        stream.reading.cancel()
        await asyncio.gather(stream.reading, return_exceptions=True)
    async with agent_server(url, "", agent) as at:
        return await rerun(recording, at)


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("hang", "hang", True),
        ('"hang"', '"chunk more", "completed"', True),
        ("right", "wrong", False),
        ('"chunk right"', '"failed"', False),
    ],
)
async def test_an_unfinished_recording_is_compared_as_far_as_it_goes(url, store, old, new, is_same):
    steps = "task", "working", "chunk right", "hang"
    report = await recorded_and_rerun(url, store, Changed(old, new), *steps, until="chunk")
    assert (report.same, len(report.unfinished)) == (is_same, 1)


@pytest.mark.parametrize(
    ("steps", "old", "new"),
    [
        (("task", "chunk x", "canceled"), "chunk x", "chunk x and more"),
        (("task", "chunk x", "completed"), "chunk x", "chunk x and more"),
        (("task", "completed approved"), "approved", "denied"),
        (("raise down",), "raise down", "foreign-chunk"),
    ],
)
async def test_other_changes_that_a_rerun_must_not_miss(url, store, steps, old, new):
    assert not (await recorded_and_rerun(url, store, Changed(old, new), *steps)).same


async def test_a_task_that_was_made_before_its_message_has_one_first_turn(store):
    await store.append(
        {"task": {"id": "t", "contextId": "c", "status": {"state": state("submitted")}}}
    )
    for text, answer in (("ask", "input-required"), ("answer", "completed")):
        await record(store, {"message": message(text, taskId="t")}, status(answer))
    recording = await store.recording(task_id="t")
    async with replay_server(recording) as url, client_of(url) as client:
        assert (await Stream(client.send_message(request())).closed())[-1] == "input-required"
        assert (await rerun(recording, url)).same


@pytest.mark.parametrize(
    ("first_ends", "second_gets"), [("input-required", ["completed"]), ("completed", None)]
)
async def test_a_follow_up_that_had_to_wait_gets_its_own_answer(
    url, store, first_ends, second_gets
):
    agent = ScriptedAgent()
    asking = request("task", "wait go", first_ends, context_id="c")
    async with agent_server(url, "", agent) as at, client_of(at) as client:
        first = await Stream(client.send_message(asking)).until("task")
        task_id = first.frames[0].task.id
        queued = request("completed", task_id=task_id)
        second = Stream(client.send_message(queued))
        await on_record(store, "request.received", task_id, times=2)
        agent.gates["go"].set()
        await asyncio.gather(first.reading, second.reading, return_exceptions=True)
    async with replay_server(await store.recording(task_id=task_id)) as at, client_of(at) as client:
        assert await Stream(client.send_message(asking)).closed() == first.words
        again = Stream(client.send_message(queued))
        if second_gets:
            assert await again.closed() == second.words == second_gets
        else:
            with pytest.raises(UnsupportedOperationError):
                await again.closed()
