import asyncio

import pytest
from a2a.types import a2a_pb2 as pb

from eventstore.a2a import EventSourcedRequestHandler
from tests.support.calls import on_record, start
from tests.support.delegating import delegate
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
    client = await stage.client((await stage.proxy(upstream.url)).url)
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
        assert await again.closed() == ["task input-required", "chunk x", "input-required"]
    stored = await client.get_task(pb.GetTaskRequest(id=ids_of(first)[0]))
    assert len(stored.artifacts[0].parts) == 2


async def test_a_follow_up_to_an_agent_that_does_not_stream_shows_its_progress(stage):
    upstream = await stage.agent(streaming=False)
    client = await stage.client((await stage.proxy(upstream.url)).url)
    await (first := say(client, "task", "input-required Which?")).closed()
    steps = "working", "chunk a", "wait go", "chunk b", "completed"
    stream = await say(client, *steps, task_id=ids_of(first)[0]).until("chunk a")
    upstream.agent.gates["go"].set()
    assert (await stream.closed())[-1] == "completed"
    assert [word for word in stream.words if "chunk" in word] == ["chunk a", "chunk b"]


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
