import asyncio
import json

import pytest
from a2a.types import a2a_pb2 as pb
from hypothesis import given
from hypothesis import strategies as st

from eventstore.a2a import EventSourcedRequestHandler
from eventstore.model.fold import Fold, fold
from eventstore.proxy.snapshots import catching_up
from tests.support.calls import on_record, start
from tests.support.delegating import delegate
from tests.support.frames import chunk, ending_of, eventually, status, task
from tests.support.proxying import cancel_outcome, ids_of, say, upstream_link
from tests.support.scripted import ChosenIds, ScriptedAgent, Stream, card, request


async def test_webhooks_and_retries_work_for_an_agent_that_has_neither(stage, receiver):
    upstream = await stage.agent(streaming=False)
    client = await stage.client((await stage.proxy(upstream.url, webhook_hosts=["127.0.0.1"])).url)
    params = request("task", "sleep 0.1", "completed", **receiver.hook(token="hook-token"))
    first, again = [Stream(client.send_message(params)) for _ in range(2)]
    assert (await first.closed())[-1] == (await again.closed())[-1] == "completed"
    assert ids_of(first) == ids_of(again)
    assert list(upstream.agent.happened.values()) == [["started"]]
    await receiver.until("completed", ids_of(first)[0])


async def test_a_message_whose_id_is_no_uuid_is_relayed_each_time(stage):
    upstream = await stage.agent()
    client = await stage.client((await stage.proxy(upstream.url)).url)
    params = request("task", "completed")
    params.message.message_id = "msg-1"
    for _ in range(2):
        await Stream(client.send_message(params)).closed()
    assert list(upstream.agent.happened.values()) == [["started"]] * 2


async def test_a_reply_keeps_its_context_upstream_and_a_callers_own_id_passes(stage, store):
    upstream = await stage.agent()
    contexts, send = [], upstream.handler.on_message_send_stream

    async def replying_in_context(params, context):
        contexts.append(params.message.context_id)
        async for event in send(params, context):
            event.context_id = params.message.context_id
            yield event

    upstream.handler.on_message_send_stream = replying_in_context
    client = await stage.client((await stage.proxy(upstream.url)).url)
    first = say(client, "reply a")
    await first.closed()
    for context_id in (ids_of(first)[1], "mine"):
        await say(client, "reply b", context_id=context_id).closed()
    assert (contexts[0], contexts[2]) == ("", "mine")
    assert contexts[1] not in ("", ids_of(first)[1])
    assert (await store.branches(ids_of(first)[1])).delegations == []


@pytest.mark.parametrize("streaming", [True, False])
async def test_the_same_question_twice_is_two_answers(stage, streaming):
    upstream = await stage.agent(streaming=streaming)
    client = await stage.client((await stage.proxy(upstream.url)).url, streaming=False)
    first = say(client, "task", "input-required Again?")
    await first.closed()
    for pause in ("sleep 0", "sleep 0.7"):
        again = say(
            client,
            *["task"] * streaming,
            pause,
            "chunk x",
            "input-required Again?",
            task_id=ids_of(first)[0],
        )
        assert await again.closed() == ["task input-required"]
    assert len(again.frames[0].task.artifacts[0].parts) == 2


async def test_a_follow_up_to_an_agent_that_does_not_stream_shows_its_progress(stage):
    upstream = await stage.agent(streaming=False)
    client = await stage.client((await stage.proxy(upstream.url)).url)
    await (first := say(client, "task", "input-required Which?")).closed()
    steps = "working", "chunk a", "wait go", "chunk b", "completed"
    stream = await say(client, *steps, task_id=ids_of(first)[0]).until("chunk a")
    upstream.agent.gates["go"].set()
    assert (await stream.closed())[-1] == "completed"
    assert [word for word in stream.words if "chunk" in word] == ["chunk a", "chunk b"]


async def test_auth_required_goes_on_by_itself_or_by_a_follow_up(stage, store):
    upstream = await stage.agent()
    client = await stage.client((await stage.proxy(upstream.url)).url, streaming=False)
    streams = [
        say(client, "task", "auth-required", f"wait {gate}", end)
        for gate, end in (("a", "completed"), ("b", "sleep 0"))
    ]
    for stream in streams:
        assert await stream.closed() == ["task auth-required"]
    upstream.agent.gates["a"].set()
    assert (await ending_of(store, ids_of(streams[0])[0])).state == "TASK_STATE_COMPLETED"
    send, sent = upstream.handler.on_message_send_stream, []
    upstream.handler.on_message_send_stream = lambda *call: sent.append(call) or send(*call)
    answer = say(client, "completed", task_id=ids_of(streams[1])[0])
    await eventually(lambda: sent)
    upstream.agent.gates["b"].set()
    assert await answer.closed() == ["task completed"]


async def test_a_waiting_task_is_canceled_upstream_with_the_reason_and_its_successor(stage, store):
    upstream, asked = await stage.agent(), []
    cancel = upstream.handler.on_cancel_task
    upstream.handler.on_cancel_task = lambda params, context: (
        asked.append(params) or cancel(params, context)
    )
    client = await stage.client((await stage.proxy(upstream.url)).url)
    streams = [say(client, "task", "input-required") for _ in range(2)]
    await asyncio.gather(*(stream.closed() for stream in streams))
    old, new = (ids_of(stream)[0] for stream in streams)
    await store.cancel(old, reason="Reworded", superseded_by=new)
    assert await cancel_outcome(store, old) == "canceled"
    assert asked[0].metadata["reason"] == "Reworded"
    assert asked[0].metadata["supersededBy"] == (await upstream_link(store, new))["taskId"]


async def test_a_cascade_reaches_an_agent_behind_the_proxy(stage, store):

    upstream = await stage.agent()
    proxy = await stage.proxy(upstream.url)
    boss = EventSourcedRequestHandler(
        ScriptedAgent(), store, card(), request_context_builder=ChosenIds()
    )
    start(boss, "task", delegate(proxy.url, "task", "hang"))
    child = (await on_record(store, "delegation.started")).links["delegatedTo"]["taskId"]
    await store.cancel("t")
    assert await cancel_outcome(store, child) == "canceled"
    await boss.aclose()
    nodes = (await store.delegation_tree(task_id="t")).nodes
    assert [node.summary for node in nodes] == [
        "canceled",
        "canceled with its parent",
        "canceled by CancelTask",
    ]


async def test_proxies_side_by_side_see_only_their_own_agents_tasks(stage):
    clients = [await stage.client((await stage.proxy((await stage.agent()).url)).url) for _ in "ab"]
    for client in clients:
        await say(client, "task", "completed").closed()
    listed = [(await client.list_tasks(pb.ListTasksRequest())).tasks for client in clients]
    assert [len(tasks) for tasks in listed] == [1, 1]
    assert listed[0][0].id != listed[1][0].id


async def test_a_follow_up_that_a_restart_caught_before_it_was_sent_is_sent(stage, store):
    upstream = await stage.agent()
    send, holding = upstream.handler.on_message_send_stream, []

    async def losing_the_first_follow_up(params, context):
        if params.message.task_id and not holding:
            holding.append(True)
            await asyncio.Event().wait()
        async for event in send(params, context):
            yield event

    upstream.handler.on_message_send_stream = losing_the_first_follow_up
    old = await stage.proxy(upstream.url, lease=0.5)
    client = await stage.client(old.url)
    first = say(client, "task", "input-required Which?")
    await first.closed()
    say(client, "completed", task_id=ids_of(first)[0])
    await eventually(lambda: holding)
    await old.stop()
    await stage.proxy(upstream.url, lease=0.5)
    assert (await ending_of(store, ids_of(first)[0])).state == "TASK_STATE_COMPLETED"


@given(st.lists(st.sampled_from("abn"), max_size=12), st.lists(st.integers(0, 12), max_size=4))
def test_snapshots_at_any_moments_add_up_to_the_task(steps, moments):
    frames = [task(name="working")]
    for number, step in enumerate(steps):
        is_later = step in steps[:number]
        note = status("working", says=str(number))
        frames.append(note if step == "n" else chunk(str(number), artifact=step, append=is_later))
    frames.append(status("completed"))
    payloads = [{"frame": frame} for frame in json.loads(json.dumps(frames))]
    mirror = Fold(fold(payloads[:1]))
    for moment in [*sorted(moments), len(frames), len(frames)]:
        for frame in catching_up(
            mirror.snapshot(), fold(payloads[: moment + 1]), with_status=False
        ):
            mirror.apply({"frame": frame})
    assert mirror.task == fold(payloads)


def test_a_snapshot_that_is_behind_the_stream_takes_no_chunk_away():
    payloads = [{"frame": frame} for frame in (task(), chunk("a"), chunk("b", append=True))]
    assert catching_up(fold(payloads), fold(payloads[:2]), with_status=False) == []
