"""Tokens are merged on disk, and nowhere else."""

import asyncio
import itertools
from collections import Counter
from contextlib import aclosing, suppress

from a2a.plugins import TaskObserverPlugin, sequential
from a2a.server.agent_execution import AgentExecutor
from a2a.server.cluster import TaskVersion
from a2a.server.tasks import PushNotificationSender
from a2a.types import a2a_pb2 as pb
from a2a.utils import errors as a2a_errors
from hypothesis import given, settings
from hypothesis import strategies as st

from eventstore import EventStore
from eventstore.a2a import EventSourcedEventStream
from eventstore.a2a.to_json import frame_json, task_json
from eventstore.log import task_cache
from eventstore.model.document import canonical, to_text
from eventstore.model.fold import state_of
from eventstore.model.formatting import event_summary
from tests.support import strategies
from tests.support.calls import send, start
from tests.support.frames import events_of, eventually
from tests.support.scripted import request, words
from tests.support.sdk import ANYONE, proto


def _update(artifact_id, parts, append, more):
    artifact = {"artifactId": artifact_id, "parts": parts, **more.pop("artifact", {})}
    return {"artifactUpdate": {"artifact": artifact, "append": append, **more}}


_few = st.sampled_from([{"k": 1}, {"k": True}, {"k": 2}, {"j": 1}, {}])
_rarely = st.sampled_from([False] * 5 + [True])
_extras = st.just({}) | st.fixed_dictionaries(
    {},
    optional={
        "lastChunk": st.booleans(),
        "metadata": _few,
        "artifact": st.fixed_dictionaries(
            {}, optional={"metadata": _few, "name": st.sampled_from("xy")}
        ),
    },
)
_chunks = st.builds(
    _update,
    _rarely.map(lambda other: "b" if other else "a"),
    strategies.parts,
    _rarely.map(lambda replaces: not replaces),
    _extras.map(dict),
)
_tokens = st.builds(
    lambda status, more: {"statusUpdate": {"status": status, **more}},
    st.fixed_dictionaries(
        {"state": st.just("TASK_STATE_WORKING"), "message": strategies.messages},
        optional={"timestamp": strategies.timestamps},
    ),
    st.fixed_dictionaries({}, optional={"metadata": _few}),
)
_others = st.one_of(
    strategies.status_updates(["WORKING"]).map(lambda body: {"statusUpdate": body}),
    st.sampled_from(["yield", "pause", "large", "task again"]),
)
_runs = st.lists(_chunks, min_size=1, max_size=5) | st.lists(_tokens, min_size=2, max_size=5)
_steps = st.lists(_runs | st.tuples(_others), max_size=6)
_endings = st.sampled_from(
    ["COMPLETED", "FAILED", "CANCELED", "INPUT_REQUIRED", "return", "raise", "be canceled"]
)


class Player(AgentExecutor):
    def __init__(self):
        self.scripts = {}
        self.done = set()

    async def execute(self, context, event_queue):
        ids = {"taskId": context.task_id, "contextId": context.context_id}
        steps, ending, is_careless = self.scripts[context.task_id]
        task = pb.Task(id=context.task_id, status={"state": pb.TASK_STATE_SUBMITTED})

        async def send(frame):
            [(kind, body)] = frame.items()
            with suppress(*[a2a_errors.A2AError] * is_careless):
                await event_queue.enqueue_event(proto({kind: {**body, **ids}}))

        try:
            await event_queue.enqueue_event(task)
            await send(_update("a", [{"text": "first"}], False, {}))
            for step in steps:
                if step in ("yield", "pause"):
                    await asyncio.sleep(0.03 * (step == "pause"))
                elif step == "large":
                    await send(_update("a", [{"text": "x" * 40_000}], True, {}))
                elif step == "task again":
                    await event_queue.enqueue_event(task)
                else:
                    await send(step)
        finally:
            self.done.add(context.task_id)
        if ending == "be canceled":
            await asyncio.Event().wait()
        elif ending == "raise":
            raise RuntimeError
        elif ending != "return":
            await send({"statusUpdate": {"status": {"state": f"TASK_STATE_{ending}"}}})

    async def cancel(self, context, event_queue):
        pass


def as_text(frames, name):
    """The handler's own endings have a time and ids of their own."""
    ours = "TASK_STATE_FAILED", "TASK_STATE_CANCELED"
    states = [state_of(*frame.values()) for frame in frames]
    return [
        state if state in ours else canonical(frame).replace(name, "the task")
        for frame, state in zip(frames, states, strict=True)
    ]


def as_sent(frame):
    """Protobuf leaves the last three zeros off the time of a cancel that falls on a millisecond."""
    is_cancel = state_of(*frame.values()) == "TASK_STATE_CANCELED"
    return frame_json(proto(frame)) if is_cancel else frame


def content_of(task):
    return to_text([task["status"]["state"], task.get("artifacts"), task.get("metadata")])


async def test_the_frames_and_the_task_are_those_of_a_run_that_is_not_merged(make, store, url):
    agent, loop = Player(), asyncio.get_running_loop()
    names = (f"task-{number}-" for number in itertools.count())
    handlers = [make(agent=agent, flush_interval=seconds) for seconds in (None, 0.02, 3600)]
    replica, merges = EventStore(url, agent="scripted"), Counter()
    elsewhere = EventSourcedEventStream(replica)

    async def run(handler, script):
        agent.scripts[name := next(names)] = script
        params = request(metadata={"id": name}, context_id=name)
        stream, error = send(handler, params), None
        if script[1] == "be canceled":
            await eventually(lambda: name in agent.done)
            with suppress(a2a_errors.TaskNotCancelableError):
                await handler.on_cancel_task(pb.CancelTaskRequest(id=name), ANYONE)
        try:
            await asyncio.wait_for(stream.reading, 30)
        except (a2a_errors.A2AError, RuntimeError) as raised:
            error = type(raised)
        frames = list(map(frame_json, stream.frames))
        async with aclosing(elsewhere.subscribe(name, after=TaskVersion(0))) as again:
            assert [(await anext(again)).event for _ in frames] == stream.frames
        events = [event for event in await events_of(store, name) if event.version]
        stored = [as_sent(frame) for event in events for frame in event.frames]
        assert stored[: len(frames)] == frames
        merges.update(event.type for event in events if "sent" in event.payload)
        task = task_json(await handler.on_get_task(pb.GetTaskRequest(id=name), ANYONE))
        [branch] = (await store.branches(name)).branches
        said = [m.to_json() for m in branch.messages[1:] if m.message_id in ("m1", "m2")]
        return as_text(frames, name), error, content_of(task), to_text([task.get("history"), said])

    async def check(steps, ending, is_careless):
        # Whether a cancel or the executor's own error comes first is a race in any case.
        script = list(itertools.chain(*steps)), ending, is_careless or "be" in ending
        plain, *buffered = await asyncio.gather(*(run(handler, script) for handler in handlers))
        assert buffered == [plain, plain]

    @settings(max_examples=120)
    @given(_steps, _endings, st.booleans())
    def holds(steps, ending, is_careless):
        asyncio.run_coroutine_threadsafe(check(steps, ending, is_careless), loop).result()

    async with replica:
        await asyncio.to_thread(holds)
    assert min(merges["task.artifact"], merges["task.status"]) > 20
    assert (await store.verify()).ok


TOKENS = [f"working word{number}" for number in range(40)]


async def test_tokens_in_status_messages_are_stored_together_and_read_everywhere(make, store):
    handler = make(flush_interval=3600)
    stream = start(handler, "task", *TOKENS, "input-required")
    assert await stream.closed() == ["task submitted", *["working"] * 40, "input-required"]
    merged = [event for event in await events_of(store) if "frames" in event.more]
    assert sum(event.more["frames"] for event in merged) > 30 > 5 > len(merged)
    assert "word7" in " ".join(map(event_summary, merged))
    assert [hit.task_id for hit in (await store.search("word7")).items] == ["t"]
    history = (await handler.on_get_task(pb.GetTaskRequest(id="t"), ANYONE)).history
    assert [message.parts[0].text for message in history[1:]] == [t[8:] for t in TOKENS]


async def test_a_task_too_large_for_the_writers_cache_takes_merged_statuses(
    make, store, monkeypatch
):
    monkeypatch.setattr(task_cache, "LARGEST_ENTRY", 12_000)
    monkeypatch.setattr(task_cache, "_LARGEST_MEASURED", 9_000)
    steps = [step for n in range(0, 40, 4) for step in (*TOKENS[n : n + 4], "sleep 0.02")]
    await start(make(flush_interval=0.01), "task", *steps, "completed").closed()
    history = (await store.task("t")).task.history
    assert [message.parts[0].text for message in history[1:]] == [t[8:] for t in TOKENS]


async def test_plugins_and_the_sdks_push_sender_get_each_frame(make):
    class Both(TaskObserverPlugin, PushNotificationSender):
        def __init__(self):
            self.heard, self.pushed = [], []

        async def on_task_event(self, info):
            self.heard.append((words(info.event), len(info.task.history)))

        async def send_notification(self, task_id, event):
            self.pushed.append(words(event))

    handler = make(plugins=sequential(both := Both()), push_sender=both)
    stream = start(handler, "task", "chunk 1", "chunk 2", *TOKENS[:3], "completed")
    said = await stream.closed()
    await handler.aclose(drain=30)
    assert both.pushed == said
    assert both.heard == list(zip(said, [1, 1, 1, 1, 2, 3, 4], strict=True))
