"""The handler beside the SDK's own: the same executor must look the same to a client."""

import asyncio
import contextvars
import copy
import inspect
from datetime import timedelta

import pytest
from a2a.plugins import ExecutionPlugin, ServerPlugin, TaskObserverPlugin, sequential
from a2a.server.context import ServerCallContext
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryPushNotificationConfigStore
from a2a.types import a2a_pb2 as pb
from a2a.utils import errors

from eventstore.a2a import EventSourcedRequestHandler
from tests.support.calls import NEW, on_record, seen_by_client, start
from tests.support.frames import eventually, status, types_of
from tests.support.scripted import ScriptedAgent, Stream, card, request, words
from tests.support.sdk import ANYONE


async def stored(handler):
    try:
        task = await handler.on_get_task(pb.GetTaskRequest(id="t"), ANYONE)
    except errors.TaskNotFoundError:
        return None
    return words(task), [m.parts[0].text for m in task.history], list(task.artifacts)


def test_it_takes_every_option_of_the_sdks_handler():
    theirs = inspect.signature(DefaultRequestHandler.__init__).parameters
    ours = inspect.signature(EventSourcedRequestHandler.__init__).parameters
    assert theirs.keys() - ours.keys() == {"task_store", "event_stream"}
    assert all(ours[name].default == theirs[name].default for name in theirs.keys() & ours.keys())


@pytest.mark.parametrize("mode", ["stream", "blocking"])
@pytest.mark.parametrize(
    "turns",
    [
        "task, working busy, chunk 1, chunk 2, completed done",
        "task completed",
        "task, rejected",
        "task, canceled",
        "task, working",
        "task, input-required which? | working, chunk 1, completed",
        "task, auth-required | input-required | failed",
        "task, input-required | raise boom",
        "task, completed | working",
        "reply hello",
        "",
        "raise boom",
        "task, chunk 1, raise boom",
        "task, failed, raise boom",
        "working",
        "task, reply late",
        "task, orphan-chunk",
        "task, foreign-chunk",
    ],
)
async def test_a_client_sees_what_it_sees_with_the_sdks_handler(make, mode, turns):
    outcomes = []
    for kind in ("sdk", "ours"):
        handler, seen = make(kind), []
        for number, turn in enumerate(turns.split(" | ")):
            steps = filter(None, turn.split(", "))
            params = request(*steps, **({"task_id": "t"} if number else NEW))
            seen.append(await seen_by_client(handler, mode, params))
        outcomes.append((seen, await stored(handler)))
    assert outcomes[1] == outcomes[0]


async def test_return_immediately_answers_with_the_first_status(make):
    for kind in ("sdk", "ours"):
        params = request("task", "working", "hang", **NEW)
        assert await seen_by_client(make(kind), "immediately", params) == ["task submitted"]


async def test_an_artifact_before_any_task_makes_the_task_and_the_stream_opens_with_it(make):
    handler = make()
    seen = await seen_by_client(handler, "stream", request("chunk 1", "completed", **NEW))
    assert seen == ["task submitted", "chunk 1", "completed"]
    assert (await stored(handler))[1] == ['["chunk 1", "completed"]']


async def test_bad_requests_get_the_sdks_errors(make):
    async def never(_):
        return False

    required = card()
    required.capabilities.extensions.add(uri="urn:needed", required=True)
    silent = card()
    silent.capabilities.streaming = False
    picture = request()
    picture.message.parts[0].media_type = "image/png"
    push = {"push_config_store": InMemoryPushNotificationConfigStore(), "push_url_validator": never}
    cases = [
        ({}, pb.SendMessageRequest()),
        ({}, request(task_id="unknown")),
        ({}, request(task_id="t", context_id="other")),
        ({}, request(history_length=-1)),
        ({"validate_input_modes": True}, picture),
        ({"agent_card": required, "validate_required_extensions": True}, request()),
        ({"agent_card": silent}, request()),
        (push, request(task_push_notification_config={"url": "http://127.0.0.1/"})),
    ]
    seen = {"sdk": [], "ours": []}
    for kind in seen:
        parked = make(kind)
        await seen_by_client(parked, "stream", request("task", "input-required", **NEW))
        for options, params in cases:
            handler = make(kind, **options) if options else parked
            seen[kind] += await seen_by_client(handler, "stream", copy.deepcopy(params))
    assert seen["ours"] == seen["sdk"]
    assert len(set(seen["ours"])) == 5


async def test_what_the_store_cannot_hold_is_refused_before_the_executor_runs(make):
    agent = ScriptedAgent()
    handler = make(agent=agent)
    for options in ({"context_id": "x" * 256}, {"references": ["a\0"]}, {"metadata": {"n": 1e999}}):
        assert await seen_by_client(handler, "stream", request(**options)) == ["InvalidParamsError"]
    assert not agent.happened


async def test_plugins_are_called_as_the_sdk_calls_them(make):
    class Spy(ServerPlugin, ExecutionPlugin, TaskObserverPlugin):
        def __init__(self):
            self.server, self.execution, self.task = [], [], []

        async def before_handler_run(self, request):
            self.server.append(request.method)

        async def after_handler_run(self, response):
            payload = response.payload and words(response.payload)
            self.server.append((payload, type(response.error), response.is_final))

        async def wrap_server_call(self, request, call):
            self.server.append("wrap")
            return await call()

        async def on_execution_event(self, request_context, event):
            self.execution.append(words(event))

        async def on_task_event(self, info):
            self.task.append((info.from_state, info.to_state, len(info.task.artifacts)))

    spies = Spy(), Spy()
    for kind, spy in zip(("sdk", "ours"), spies, strict=True):
        handler = make(kind, plugins=sequential(spy))
        await seen_by_client(handler, "stream", request("task", "chunk 1", "input-required", **NEW))
        await seen_by_client(handler, "blocking", request("input-required", task_id="t"))
        await seen_by_client(handler, "stream", request(task_id="unknown"))
        await handler.on_cancel_task(pb.CancelTaskRequest(id="t"), ANYONE)
    assert vars(spies[1]) == vars(spies[0])
    assert len(spies[1].task) == 6


async def test_requests_to_one_task_run_one_after_another(make, store):
    agent = ScriptedAgent()
    handler = make(agent=agent)
    first = request("task", "working", "wait go", "input-required", **NEW)
    await Stream(handler.on_message_send_stream(first, ANYONE)).until("working")
    second = request("wait again", "chunk 2", "completed", task_id="t")
    waiting = asyncio.create_task(seen_by_client(handler, "blocking", second))

    async def count(kind):
        return (await types_of(store)).count(kind)

    async def both_arrived():
        return await count("request.received") == 2

    await eventually(both_arrived)
    assert agent.happened["/t"] == ["started"]
    agent.gates["go"].set()
    await eventually(lambda: count("request.dequeued"))
    assert [h.task_id for h in (await store.tasks(idle=timedelta(0))).items] == ["t"]
    agent.gates["again"].set()
    assert await waiting == ["task completed"]


async def test_a_turn_that_changes_no_status_does_not_look_hung(make, store):
    handler = make()
    await seen_by_client(handler, "stream", request("task", "input-required", **NEW))
    assert await seen_by_client(handler, "blocking", request(task_id="t")) == [
        "task input-required"
    ]
    assert await store.reap(timedelta(0)) == []


async def test_an_executor_is_stopped_when_another_writer_ends_or_hides_its_task(make, replica):
    agent = ScriptedAgent()
    handler = make(agent=agent)
    for name, end in (("a", replica.append(status("failed", "a"))), ("b", replica.hide("b"))):
        params = request("task", "hang", metadata={"id": name})
        stream = await Stream(handler.on_message_send_stream(params, ANYONE)).until("task")
        await end
        await stream.closed()
        await eventually(lambda name=name: agent.happened[f"/{name}"] == ["started", "stopped"])


async def test_an_agent_that_cancels_itself_is_left_to_finish(make):
    agent = ScriptedAgent()
    await seen_by_client(
        make(agent=agent), "stream", request("task", "canceled", "sleep 0.1", **NEW)
    )
    await asyncio.sleep(0.3)
    assert agent.happened["/t"] == ["started"]


async def test_nothing_is_left_running_for_tasks_that_are_over_or_parked_too_long(make, store):
    def running():
        return [t for t in asyncio.all_tasks() if "ActiveTask" in repr(t) or "Turn" in repr(t)]

    handler = make(interrupted_task_timeout=2)
    for steps in (["task", "completed"], ["reply hi"], [], ["raise x"]):
        await seen_by_client(handler, "stream", request(*steps))
    with pytest.raises(errors.InvalidParamsError):
        await handler.on_message_send(request(), ServerCallContext(tenant="x" * 300))
    await seen_by_client(handler, "stream", request("task", "input-required", **NEW))
    assert running()
    await eventually(lambda: not running())
    assert await seen_by_client(handler, "stream", request("completed", task_id="t")) == [
        "completed"
    ]


async def test_closing_ends_streams_and_can_leave_the_task_for_the_reaper(make, store):
    agent = ScriptedAgent()
    handler = make(agent=agent, orphans="leave")
    params = request("task", "working", "hang", **NEW)
    sender = await Stream(handler.on_message_send_stream(params, ANYONE)).until("working")
    watching = handler.on_subscribe_to_task(pb.SubscribeToTaskRequest(id="t"), ANYONE)
    subscriber = await Stream(watching).until("task")
    await handler.aclose()
    with pytest.raises(errors.InternalError, match="shutting down"):
        await sender.closed()
    assert await subscriber.closed() == ["task working"]
    assert agent.happened["/t"] == ["started", "stopped"]
    assert len(await store.reap(timedelta(0))) == 1


async def test_the_executor_runs_in_its_own_callers_context(make):
    who, seen = contextvars.ContextVar("who"), []

    class Curious(ScriptedAgent):
        async def execute(self, context, event_queue):
            seen.append(who.get())
            await super().execute(context, event_queue)

    handler = make(agent=Curious())
    who.set("first")
    await seen_by_client(handler, "stream", request("task", "input-required", **NEW))
    who.set("second")
    await seen_by_client(handler, "stream", request("completed", task_id="t"))
    assert seen == ["first", "second"]


async def test_a_resent_task_opens_the_follow_ups_answer_as_with_the_sdk(make):
    for kind in ("sdk", "ours"):
        handler = make(kind)
        await seen_by_client(handler, "stream", request("task", "input-required", **NEW))
        again = request("task", "working", "input-required", task_id="t")
        assert await seen_by_client(handler, "stream", again) == [
            "task input-required",
            "working",
            "input-required",
        ]
        slow = request("task", "hang", task_id="t")
        assert await seen_by_client(handler, "immediately", slow) == ["task input-required"]


async def test_a_cancel_that_races_a_follow_up_is_told_to_one_replica(make, store, replica):
    agents = ScriptedAgent(), ScriptedAgent()
    first = make(agent=agents[0])
    second = EventSourcedRequestHandler(agents[1], replica, card())
    for n in range(60):
        name = f"t{n}"
        await seen_by_client(
            first, "stream", request("task", "input-required", metadata={"id": name})
        )
        answer = asyncio.create_task(
            seen_by_client(second, "stream", request("hang", task_id=name))
        )
        await asyncio.sleep(n % 12 / 2000)
        await store.cancel(name, reason="why")
        await answer

        async def is_wound_up(name=name):
            return "execution.stopped" in await types_of(store, name)

        await eventually(is_wound_up)
        assert sum(agent.happened[f"/{name}"].count("cancel: why") for agent in agents) == 1
    await second.aclose()


async def test_a_reply_to_one_request_does_not_hide_another_that_hangs(make, store):
    agent = ScriptedAgent()
    one, two = make(), make(agent=agent)
    await seen_by_client(one, "stream", request("task", "input-required", **NEW))
    hung = asyncio.create_task(seen_by_client(two, "blocking", request("hang", task_id="t")))
    await eventually(lambda: agent.happened)
    assert await seen_by_client(one, "stream", request("reply hi", task_id="t")) == ["reply hi"]
    assert len(await store.reap(timedelta(0))) == 1
    assert await hung == ["task canceled"]


async def test_a_plugin_hears_of_an_outside_cancel_and_cannot_hold_it_up(make, replica):
    heard = []

    class Slow(TaskObserverPlugin):
        async def on_task_event(self, info):
            heard.append(info.to_state)
            if info.to_state == pb.TASK_STATE_WORKING:
                await asyncio.Event().wait()

    agent = ScriptedAgent()
    handler = make(agent=agent, plugins=sequential(Slow()))
    Stream(handler.on_message_send_stream(request("task", "working", "hang", **NEW), ANYONE))
    await eventually(lambda: len(heard) == 2)
    await replica.cancel("t")
    await eventually(lambda: "stopped" in agent.happened["/t"] and len(heard) == 3)
    assert heard[-1] == pb.TASK_STATE_CANCELED


async def test_an_executor_that_raises_leaves_a_reference_and_none_of_its_text(make, store):
    await seen_by_client(make(), "blocking", request("task", "raise private", **NEW))
    failure = await on_record(store, "execution.failed")
    said = (await store.task("t")).task.status.message.parts[0].text
    assert said == f"The agent failed. Reference: request {failure.more['request']}."
    assert failure.payload["error"]["message"] == "private"


async def test_a_message_that_is_too_deep_for_the_agents_protobuf_fails_its_task(make, store):
    params = request("task", **NEW)
    inner = params.message.metadata
    for _ in range(45):
        inner = inner.get_or_create_struct("in")
    await seen_by_client(make(), "blocking", params)
    failed = (await store.task("t")).task
    assert failed.status.message.parts[0].text.startswith("The agent failed.")
    assert "in" in failed.history[0].metadata


async def test_cancel_gets_the_cancelers_context_and_an_update_needs_no_context_id(make):
    cancelers = []

    class Terse(ScriptedAgent):
        async def execute(self, context, event_queue):
            await super().execute(context, event_queue)
            working = {"state": pb.TASK_STATE_WORKING}
            await event_queue.enqueue_event(pb.TaskStatusUpdateEvent(task_id="t", status=working))
            await asyncio.Event().wait()

        async def cancel(self, context, event_queue):
            cancelers.append(context.call_context.state)
            await super().cancel(context, event_queue)

    for kind in ("sdk", "ours"):
        handler = make(kind, agent=Terse())
        stream = await start(handler, "task").until("working")
        await handler.on_cancel_task(
            pb.CancelTaskRequest(id="t"), ServerCallContext(state={kind: 1})
        )
        await stream.closed()
    assert cancelers == [{"sdk": 1}, {"ours": 1}]


async def test_a_second_task_in_one_turn_changes_nothing_and_is_logged(make, caplog):
    seen = await start(make(), "task", "task working", "completed").closed()
    assert seen == ["task submitted", "completed"]
    assert "The agent sent task 't' again" in caplog.text
