"""Several proxies behind a balancer that routes at random, and their restarts."""

import asyncio
import json

import pytest

from tests.support.calls import on_record, recorded
from tests.support.frames import ending_of, eventually, states_of, texts_of
from tests.support.plain_client import asking, text
from tests.support.proxying import ANN, BOB, Guard, cancel_outcome, owner_of

SERVICE = "Bearer service-s3cret"
SLOW = "working", ["wait", "go"], text("done"), "completed"


async def guarded(stage):
    return await stage.plain_agent(wrap=Guard(accepted=(ANN, BOB, SERVICE)))


async def first_frame(client, message):
    """Its task's id. The client then leaves."""
    async with client.calling("stream", client.params(message)) as (_, frames):
        return (await anext(frames))["task"]["id"]


@pytest.mark.parametrize("way", ["send", "stream"])
async def test_follow_ups_on_several_proxies_take_turns_and_each_has_its_own_answer(
    stage, store, way
):
    agent = await stage.plain_agent()
    clients = [await stage.plain_client(await stage.proxy(agent.url)) for _ in range(3)]
    task_id = (await clients[0].send(asking("input-required"))).task_id

    def turn(name):
        steps = [
            step
            for n in (1, 2)
            for step in (["chunk", {"text": f"{name}{n}"}, name], ["sleep", 0.02])
        ]
        return asking(*steps, ["input-required", name], taskId=task_id)

    names = "abcdef"
    answers = await asyncio.gather(
        *(getattr(client, way)(turn(name)) for client, name in zip(clients * 2, names, strict=True))
    )
    for name, answer in zip(names, answers, strict=True):
        assert answer.last["status"]["message"]["parts"] == [{"text": name}]
        assert (answer.texts if way == "stream" else answer.texts[-2:]) == [f"{name}1", f"{name}2"]
    [theirs], ours = agent.tasks.values(), (await store.task(task_id)).task.to_json()
    assert ours["artifacts"] == theirs["artifacts"]
    assert [one["parts"] for one in ours["history"]] == [one["parts"] for one in theirs["history"]]
    assert len(await recorded(store, "task.artifact", task_id)) <= 12


async def test_a_follow_up_waits_for_a_turn_on_another_proxy_and_hears_how_the_task_ended(
    stage, store
):
    agent = await stage.plain_agent()
    first, second = [await stage.plain_client(await stage.proxy(agent.url)) for _ in range(2)]
    task_id = await first_frame(first, asking(*SLOW))
    late = asyncio.create_task(second.stream(asking("completed", taskId=task_id)))
    await on_record(store, "request.received", task_id, times=2)
    agent.gates["go"].set()
    assert [frame["error"]["code"] for frame in (await late).frames] == [-32004]
    assert len(agent.called("stream")) == 1


@pytest.mark.parametrize("way", ["stream", "immediately", "blocking", "paused"])
async def test_with_a_service_credential_a_restart_leads_to_the_agents_own_ending(
    stage, store, way
):
    agent, options = await guarded(stage), {"lease": 0.5, "service_credential": SERVICE}
    client = await stage.plain_client(
        old := await stage.proxy(agent.url, **options), authorization=ANN
    )
    if way == "stream":
        await first_frame(client, asking(*SLOW))
    elif way == "blocking":
        waiting = asyncio.create_task(client.send(asking(*SLOW)))
        await eventually(lambda: agent.tasks)
    else:
        await client.send(
            asking(*["auth-required"] * (way == "paused"), *SLOW[1:]), immediately=way != "paused"
        )
    [header] = (await store.tasks(owner=None)).items
    await old.stop()
    await stage.proxy(agent.url, **options)
    agent.gates["go"].set()
    ending = await ending_of(store, header.task_id, owner=header.owner)
    assert ending.state == "TASK_STATE_COMPLETED"
    assert await texts_of(store, header.task_id, owner=header.owner) == ["done"]
    assert [call.headers["authorization"] for call in agent.called("send", "stream")] == [ANN]
    if way == "blocking":
        await asyncio.gather(waiting, return_exceptions=True)


async def test_with_a_service_credential_in_a_file_a_cancel_arrives_after_a_restart(
    stage, store, tmp_path
):
    agent, file = await guarded(stage), tmp_path / "token"
    old = await stage.proxy(agent.url, lease=0.5)
    task_id = await first_frame(await stage.plain_client(old, authorization=ANN), asking(*SLOW))
    await old.stop()
    file.write_text("an-earlier-token\n")
    await stage.proxy(agent.url, lease=0.5, service_credential_file=file)
    await store.cancel(task_id, owner=(owner := await owner_of(store)))
    file.write_text(f"Authorization: {SERVICE}\r\n", encoding="utf-16")
    assert await cancel_outcome(store, task_id, owner=owner) == "canceled"


@pytest.mark.parametrize("is_canceled", [False, True])
async def test_a_client_may_come_back_to_another_proxy_than_the_one_that_took_over(
    stage, store, is_canceled
):
    agent = await guarded(stage)
    old = await stage.proxy(agent.url, lease=0.5)
    task_id = await first_frame(await stage.plain_client(old, authorization=ANN), asking(*SLOW))
    owner = await owner_of(store)
    await old.stop()
    await stage.proxy(agent.url, lease=0.5)
    await on_record(store, "execution.stopped", task_id, owner=owner)
    if is_canceled:
        await store.cancel(task_id, owner=owner)
    third = await stage.plain_client(await stage.proxy(agent.url, lease=0.5), authorization=ANN)
    assert (await third.get(task_id)).state == ("canceled" if is_canceled else "working")
    if is_canceled:
        assert await cancel_outcome(store, task_id, owner=owner) == "canceled"
    else:
        agent.gates["go"].set()
        assert (await ending_of(store, task_id, owner=owner)).state == "TASK_STATE_COMPLETED"


async def test_with_no_credential_the_outcome_is_said_to_be_unknown(stage, store):
    agent = await guarded(stage)
    old = await stage.proxy(agent.url, lease=0.5)
    task_id = await first_frame(await stage.plain_client(old, authorization=ANN), asking(*SLOW))
    await old.stop()
    agent.gates["go"].set()
    await stage.proxy(agent.url, lease=0.5, timeout=0.5)
    ending = json.dumps((await ending_of(store, task_id, owner=await owner_of(store))).payload)
    assert "outcome of this task is unknown" in ending
    assert "credentials" in ending


async def test_a_message_that_is_sent_again_after_a_restart_waits_for_the_ending(stage, store):
    agent, message = await stage.plain_agent(), asking(*SLOW)
    old = await stage.proxy(agent.url, lease=0.5)
    task_id = await first_frame(await stage.plain_client(old), message)
    await old.stop()
    client = await stage.plain_client(await stage.proxy(agent.url, lease=0.5))
    again = asyncio.create_task(client.stream(message))
    await on_record(store, "execution.stopped", task_id)
    agent.gates["go"].set()
    assert ((await again).state, (await again).texts) == ("completed", ["done"])
    assert len(agent.tasks) == 1


async def test_a_follow_up_that_a_restart_has_lost_runs_when_its_client_sends_it_again(
    stage, store
):
    holding = []

    def losing_one(app):
        async def serve(scope, receive, send):
            if holding == ["next"] and (b"accept", b"text/event-stream") in scope["headers"]:
                holding.append("held")
                await asyncio.Event().wait()
            await app(scope, receive, send)

        return serve

    agent = await stage.plain_agent(wrap=losing_one)
    client = await stage.plain_client(old := await stage.proxy(agent.url, lease=0.5))
    task_id = (await client.send(asking("input-required"))).task_id
    approval = asking("completed", taskId=task_id)
    holding.append("next")
    lost = asyncio.create_task(client.stream(approval))
    await eventually(lambda: "held" in holding)
    await old.stop()
    await asyncio.gather(lost, return_exceptions=True)
    client = await stage.plain_client(await stage.proxy(agent.url, lease=0.5))
    await on_record(store, "execution.failed", task_id)
    assert (await states_of(store, task_id), agent.called("stream")) == (["input-required"], [])
    assert (await client.stream(approval)).state == "completed"
