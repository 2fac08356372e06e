import logging
from contextlib import AsyncExitStack

import pytest
from a2a.client import ClientConfig, ClientFactory
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InvalidAgentResponseError, InvalidParamsError, TaskNotCancelableError
from starlette.responses import Response

from eventstore import EventStore
from eventstore.a2a import Delegation, EventSourcedTaskStore, SnapshotTaskStore, remote_task
from eventstore.a2a.handler import active_tasks
from eventstore.listening import base_url, listen
from tests.support.calls import follow_up, kinds_of, on_record, recorded, seen_by_client, start
from tests.support.cli import Cli
from tests.support.delegating import delegate, serving
from tests.support.frames import ending_of, eventually, record, status, task
from tests.support.scripted import ChosenIds, ScriptedAgent, card, request
from tests.support.sdk import ANYONE, UserFromHeader

WORK = ("task", "working", "hang")


@pytest.fixture
async def worker(make, url):
    """Starts one: on this store, or on the SDK's own handler with no store at all."""
    async with AsyncExitStack() as stack:

        async def start_worker(kind, agent=None):
            agent = agent or ScriptedAgent()
            on = await stack.enter_async_context(EventStore(url, agent="worker"))
            made = []

            def handler(agent_card):
                made.append(make(kind, agent, agent_card, on=on))
                return made[0]

            agent.url = await stack.enter_async_context(serving(handler, UserFromHeader()))
            agent.handler = made[0]
            stack.push_async_callback(made[0].aclose)
            return agent

        yield start_worker


async def outcome(store, name="t"):
    return (await on_record(store, "delegation.ended", name)).more


async def below(store):
    return (await store.delegation_tree(task_id="t")).nodes[1:]


@pytest.mark.parametrize("streaming", [True, False])
async def test_a_child_on_this_store_is_linked_recorded_and_canceled(
    make, worker, store, streaming
):
    agent, boss = await worker("ours"), make()
    stream = start(boss, "task", delegate(agent.url, *WORK, name="w", streaming=streaming))
    started = await on_record(store, "delegation.started")
    assert (started.links["delegatedTo"]["taskId"], started.links["delegatedTo"]["agent"]) == (
        "w",
        "scripted",
    )
    received = await on_record(store, "request.received", "w")
    sent = {"messageId": received.payload["request"]["message"]["messageId"], "cascade": True}
    link = received.links["delegatedFrom"]
    sent["step"] = (await on_record(store, "delegation.requested")).more["key"]
    assert link == {"contextId": "c", "taskId": "t", "agent": "scripted", **sent}
    await store.cancel("t")
    assert (await stream.closed())[-1] == "canceled"
    await on_record(store, "execution.stopped", "w")
    assert agent.happened["/w"] == [
        "started",
        "cancel: A task that it worked for was canceled.",
        "stopped",
    ]
    [node] = await below(store)
    assert (node.remote, node.caused_by, node.summary) == (False, "t", "canceled with its parent")
    assert not await recorded(store, "delegation.ended")


@pytest.mark.parametrize("streaming", [True, False])
async def test_a_child_on_no_store_gets_cancel_task(make, worker, store, streaming):
    agent, boss = await worker("sdk"), make()
    start(boss, "task", delegate(agent.url, *WORK, name="w", streaming=streaming, user="ann"))
    await on_record(store, "delegation.started")
    await boss.on_cancel_task(pb.CancelTaskRequest(id="t", metadata={"reason": "private"}), ANYONE)
    assert (await outcome(store))["outcome"] == "canceled"
    assert "cancel: A task that it worked for was canceled." in agent.happened["ann/w"]
    [node] = await below(store)
    assert (node.remote, node.state, node.summary) == (
        True,
        "TASK_STATE_CANCELED",
        "canceled by CancelTask",
    )


async def test_a_child_of_another_owner_gets_cancel_task_and_names_the_cause(make, worker, store):
    agent = await worker("ours")
    start(make(), "task", delegate(agent.url, *WORK, name="w", user="service"))
    await on_record(store, "delegation.started")
    await store.cancel("t")
    ending = await ending_of(store, "w", owner="service")
    assert (ending.actor.id, ending.links["causedBy"]) == (
        "service",
        {"contextId": "c", "taskId": "t"},
    )
    assert (await outcome(store))["outcome"] == "canceled"


async def test_a_parent_that_raises_cancels_through_a_client_that_it_has_closed(
    make, worker, store
):
    agent = await worker("sdk")
    step = delegate(
        agent.url, *WORK, name="w", user="ann", streaming=False, wait=False, closes=True
    )
    start(make(), "task", step, "raise broken")
    assert (await outcome(store))["outcome"] == "canceled"
    assert "cancel: A task that it worked for failed." in agent.happened["ann/w"]


@pytest.mark.parametrize("kind", ["ours", "sdk"])
@pytest.mark.parametrize(
    ("steps", "heard"),
    [
        (("task", "sleep 0.1", "chunk all", "completed"), "task completed"),
        (("task", "sleep 0.1", "input-required"), "task input-required"),
        (("reply hello",), "reply hello"),
    ],
)
async def test_a_blocking_call_still_gets_the_final_answer(
    make, worker, store, sql, kind, steps, heard
):
    agent, boss = await worker(kind), ScriptedAgent()
    step = delegate(agent.url, *steps, streaming=False)
    await start(make(agent=boss), "task", step, "completed").closed()
    assert boss.happened["/t"] == ["started", f"heard: {heard}"]
    assert sql.execute("SELECT * FROM eventstore.remote_children").fetchall() == []


async def test_a_child_that_has_finished_gets_no_cancel(make, worker, store):
    agent = await worker("sdk")
    start(make(), "task", delegate(agent.url, "task", "completed", name="w"), "hang")
    assert (await outcome(store))["state"] == "TASK_STATE_COMPLETED"
    await store.cancel("t")
    await on_record(store, "execution.stopped")
    assert agent.happened["/w"] == ["started"]
    assert [node.summary for node in await below(store)] == ["completed"]


async def test_a_child_that_finished_unseen_is_recorded_as_finished(make, worker, store):
    agent = await worker("sdk")
    step = delegate(
        agent.url, "task", "wait go", "completed", name="w", streaming=False, wait=False
    )
    start(make(), "task", step, "hang")
    await on_record(store, "delegation.started")
    agent.gates["go"].set()

    async def is_done():
        found = await agent.handler.on_get_task(pb.GetTaskRequest(id="w"), ANYONE)
        return found.status.state == pb.TASK_STATE_COMPLETED

    await eventually(is_done)
    await store.cancel("t")
    assert (await outcome(store))["outcome"] == "finished"


async def test_a_plain_link_is_recorded_and_cancels_nothing(make, worker, store):
    ours, theirs = await worker("ours"), await worker("sdk")
    options = {"cascade": False, "streaming": False, "wait": False}
    steps = [
        delegate(agent.url, *WORK, name=name, **options)
        for agent, name in ((ours, "a"), (theirs, "b"))
    ]
    start(make(), "task", *steps, "hang")
    await on_record(store, "delegation.started", times=2)
    await store.cancel("t")
    await on_record(store, "execution.stopped")
    assert {n.task_id: n.summary for n in await below(store)} == {
        "a": "working",
        "b": "not seen to end",
    }
    assert ours.happened["/a"] == theirs.happened["/b"] == ["started"]


async def test_the_record_says_when_the_cancel_is_refused(make, worker, store):
    class Stubborn(ScriptedAgent):
        async def cancel(self, context, event_queue):
            pass

    agent = await worker("sdk", Stubborn())

    async def refuse(params, context):
        raise TaskNotCancelableError("never, with Bearer s3cret")

    agent.handler.on_cancel_task = refuse
    start(make(), "task", delegate(agent.url, *WORK))
    await on_record(store, "delegation.started")
    await store.cancel("t")
    ended = await on_record(store, "delegation.ended")
    assert (ended.more["outcome"], ended.more["cause"]) == (
        "refused",
        "answered with TaskNotCancelableError",
    )
    assert "s3cret" not in str(ended)
    assert (await below(store))[0].summary.startswith("may run on")


async def test_the_record_says_when_the_child_cannot_be_reached(make, store, monkeypatch):
    monkeypatch.setattr(remote_task, "CANCEL_SECONDS", 0.3)
    async with serving(lambda agent_card: make("sdk", agent_card=agent_card)) as url:
        start(make(), "task", delegate(url, *WORK, streaming=False, wait=False), "hang")
        await on_record(store, "delegation.started")
    await store.cancel("t")
    assert (await outcome(store))["outcome"] == "unreachable"


@pytest.mark.parametrize(("pause", "expected"), [("sleep 0.3", "canceled"), ("hang", "unanswered")])
async def test_a_cancel_waits_a_moment_for_a_childs_id(make, worker, store, pause, expected):
    agent = await worker("sdk")
    start(
        make(cancel_grace=20 if expected == "canceled" else 0.1),
        "task",
        delegate(agent.url, pause, *WORK, name="w"),
    )
    await eventually(lambda: agent.happened["/w"])
    await store.cancel("t")
    assert (await outcome(store))["outcome"] == expected


async def test_a_silent_child_on_this_store_is_not_taken_for_a_lost_one(make, worker, store):
    agent, boss = await worker("ours"), make(cancel_grace=0)
    start(boss, "task", delegate(agent.url, "hang", name="w"))
    await eventually(lambda: agent.happened["/w"])
    await store.cancel("t")
    await on_record(store, "execution.stopped", "w")
    await boss.aclose()
    assert [node.summary for node in await below(store)] == ["canceled with its parent"]


async def test_a_parent_that_has_left_memory_still_cancels_its_child(
    make, worker, store, sql, monkeypatch
):
    monkeypatch.setattr(active_tasks, "MOST_IDLE", 0)
    agent = await worker("sdk")
    step = delegate(agent.url, "task", "input-required")
    await start(make(lease=0.5), "task", step, "input-required").closed()
    await eventually(lambda: sql.execute("SELECT 1 FROM eventstore.parked").fetchall())
    await store.append(status("failed"))
    assert (await outcome(store))["outcome"] == "canceled"


async def test_a_follow_up_from_another_replica_takes_the_child_over(make, worker, store):
    agent, first = await worker("sdk"), make()
    step = delegate(agent.url, "task", "input-required", name="w")
    await start(first, "task", step, "input-required").closed()
    await first.aclose()
    follow_up(make(), delegate(agent.url, "working", "hang", task_id="w"))
    await on_record(store, "delegation.started", times=2)
    await store.cancel("t")
    assert (await outcome(store))["outcome"] == "canceled"


async def test_the_record_says_when_nobody_was_left_to_send_the_cancel(make, worker, store, sql):
    agent, gone = await worker("sdk"), make()
    step = delegate(agent.url, "task", "input-required", name="w")
    await start(gone, "task", step, "input-required").closed()
    await gone.aclose()
    await store.cancel("t")
    assert (await below(store))[0].summary == "may run on: no CancelTask is on record"
    survivors = [make(lease=0.3) for _ in range(3)]
    assert (await outcome(store))["outcome"] == "unsent"
    for survivor in survivors:
        await survivor.aclose()
    assert len(await recorded(store, "delegation.ended")) == 1
    assert (await below(store))[0].summary == "may run on: nobody was left to send CancelTask"
    assert agent.happened["/w"] == ["started"]


async def test_a_deploy_that_fails_the_parent_cancels_its_child_first(make, worker, store):
    agent, boss = await worker("sdk"), make(orphans="fail")
    start(boss, "task", delegate(agent.url, *WORK))
    await on_record(store, "delegation.started")
    await boss.aclose()
    assert [event.more["outcome"] for event in await recorded(store, "delegation.ended")] == [
        "canceled"
    ]


@pytest.mark.parametrize("mode", ["stream", "blocking"])
async def test_a_child_that_arrives_after_its_parents_cancel_never_runs(make, store, mode):
    await record(store, task("p"), status("canceled", "p"))
    agent = ScriptedAgent()
    link = {"id": "t", "delegatedFrom": {"taskId": "p", "cascade": True}}
    seen = await seen_by_client(make(agent=agent), mode, request(*WORK, metadata=link))
    assert seen == ["task canceled"]
    assert "started" not in agent.happened["/t"]
    assert (await kinds_of(store))[:2] == ["request.received", "task.created"]


async def test_a_message_that_is_passed_on_gets_the_link_of_who_passes_it(make, worker, store):
    agent = await worker("ours")

    class Forwarding(ScriptedAgent):
        async def execute(self, context, event_queue):
            message = pb.Message(message_id="m", role=pb.ROLE_USER, parts=context.message.parts)
            message.metadata.update({"id": "w", "delegatedFrom": {"taskId": "top", "agent": "x"}})
            async with ClientFactory().create(
                card(("JSONRPC", agent.url)), [Delegation()]
            ) as client:
                async for _ in client.send_message(pb.SendMessageRequest(message=message)):
                    pass
            assert message.metadata["delegatedFrom"]["taskId"] == "top"
            await super().execute(context, event_queue)

    assert (await start(make(agent=Forwarding()), "task", "completed").closed())[-1] == "completed"
    received = await on_record(store, "request.received", "w")
    sent = {"messageId": received.payload["request"]["message"]["messageId"], "cascade": True}
    link = received.links["delegatedFrom"]
    sent["step"] = (await on_record(store, "delegation.requested")).more["key"]
    assert link == {"contextId": "c", "taskId": "t", "agent": "scripted", **sent}


async def test_outside_an_executor_it_changes_nothing_and_says_so_once(worker, store, caplog):
    agent = await worker("ours")
    config = ClientConfig(streaming=False)
    async with ClientFactory(config).create(card(("JSONRPC", agent.url)), [Delegation()]) as client:
        for name in "ab":
            params = request("task", "completed", metadata={"id": name})
            assert len([frame async for frame in client.send_message(params)]) == 1
    assert (await on_record(store, "request.received", "a")).links == {}
    warnings = [
        r for r in caplog.records if r.levelno == logging.WARNING and "Delegation" in r.message
    ]
    assert len(warnings) == 1


@pytest.mark.filterwarnings("ignore:A VersionedTaskStore")
@pytest.mark.parametrize("adapter", [EventSourcedTaskStore, SnapshotTaskStore])
async def test_a_child_that_the_sdks_handler_runs_on_this_store_stops_by_its_next_write(
    make, store, adapter
):
    agent, made = ScriptedAgent(), []

    def handler(agent_card):
        ids = {"request_context_builder": ChosenIds()}
        made.append(DefaultRequestHandler(agent, adapter(store), agent_card, **ids))
        return made[0]

    async with serving(handler) as url:
        start(make(), "task", delegate(url, "task", "working", "tick", name="w"))
        await on_record(store, "delegation.started")
        await on_record(store, "working", "w")
        await store.cancel("t")
        assert (await outcome(store))["outcome"] == "canceled"
        await eventually(lambda: "stopped" in agent.happened["/w"])
        await made[0].aclose()


@pytest.mark.parametrize("streaming", [True, False])
@pytest.mark.parametrize("fault", ["down", "turned down"])
async def test_a_message_that_began_nothing_leaves_no_child(make, worker, store, fault, streaming):
    agent = await worker("sdk")

    def refuse(params, context):
        raise InvalidParamsError

    agent.handler.on_message_send = agent.handler.on_message_send_stream = refuse
    with listen("127.0.0.1", 0) as closed:
        url = base_url(closed) if fault == "down" else agent.url
    start(boss := make(cancel_grace=60), "task", delegate(url, *WORK, streaming=streaming))
    await on_record(store, "execution.failed")
    await boss.aclose()
    assert await below(store) == []


async def test_a_message_whose_fate_is_unknown_is_on_record_without_a_wait(make, stage, store):
    gateway = await stage.app(lambda url: Response(status_code=504))
    start(make(cancel_grace=600), "task", delegate(gateway.url, *WORK))
    assert (await outcome(store))["outcome"] == "unanswered"


async def test_a_blocking_call_outlasts_a_poll_that_fails(make, stage):
    calls = []

    def failing_once(app):
        async def flaky(scope, receive, send):
            calls.append(scope)
            await (Response(status_code=503) if len(calls) == 2 else app)(scope, receive, send)

        return flaky

    agent, boss = await stage.agent(wrap=failing_once), ScriptedAgent()
    step = delegate(agent.url, "task", "sleep 0.2", "completed", streaming=False)
    await start(make(agent=boss), "task", step, "completed").closed()
    assert boss.happened["/t"] == ["started", "heard: task completed"]


async def test_a_forced_cascade_reaches_a_plain_child_elsewhere(make, worker, store, url):
    agent = await worker("sdk")
    done = delegate(agent.url, "task", "completed", name="done", cascade=False)
    start(
        make(), "task", done, delegate(agent.url, *WORK, name="w", cascade=False, streaming=False)
    )
    await on_record(store, "delegation.started", times=2)
    await store.cancel("t", cascade=True)
    await on_record(store, "delegation.ended", times=2)
    assert [node.summary for node in await below(store)] == ["completed", "canceled by CancelTask"]
    cli = Cli(url)
    assert "only the ids of 2 delegated tasks" in cli("replay", "t", "--with-delegated").stderr
    said = cli("redact", "t", "--reason", "r", "--yes", "--with-delegated").stdout
    assert said.partition("Out of reach:")[2].count("of agent 'scripted'") == 2


@pytest.mark.parametrize("kind", ["ours", "sdk"])
async def test_a_message_to_a_task_that_another_started_does_not_adopt_it(
    make, worker, store, kind
):
    agent = await worker(kind)
    await start(agent.handler, "task", "input-required", name="theirs").closed()
    step = delegate(agent.url, "input-required", task_id="theirs")
    await start(boss := make(), "task", step, "failed").closed()
    await boss.aclose()
    theirs = await agent.handler.on_get_task(pb.GetTaskRequest(id="theirs"), ANYONE)
    assert (theirs.status.state, await below(store)) == (pb.TASK_STATE_INPUT_REQUIRED, [])
    assert agent.happened["/theirs"] == ["started", "started"]


@pytest.mark.parametrize("kind", ["ours", "sdk"])
async def test_the_next_task_of_a_conversation_takes_over_the_child_that_it_answers(
    make, worker, store, kind
):
    agent, boss = await worker(kind), make()
    step = delegate(agent.url, "task", "input-required", name="w")
    await start(boss, "task", step, "completed", name="first").closed()
    start(boss, "task", delegate(agent.url, "working", "hang", task_id="w"))
    await eventually(lambda: agent.happened["/w"].count("started") == 2)
    await store.cancel("t")
    assert (await outcome(store))["outcome"] == "canceled"


@pytest.mark.parametrize("kind", ["ours", "sdk"])
@pytest.mark.parametrize("then", [(), ("working",)])
async def test_a_parent_that_breaks_the_protocol_fails_and_so_ends_its_child(
    make, worker, store, kind, then
):
    agent = await worker(kind)
    step = delegate(agent.url, *WORK, name="w", streaming=False, wait=False)
    with pytest.raises(InvalidAgentResponseError):
        await start(make(), step, *then).closed()
    assert (await ending_of(store, "t")).state == "TASK_STATE_FAILED"
    await eventually(lambda: "stopped" in agent.happened["/w"])
