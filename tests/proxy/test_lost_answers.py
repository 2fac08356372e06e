"""Finding the agent's task for a first message whose answer was lost, and no other."""

import asyncio
import uuid

import pytest
from starlette.responses import Response

from tests.support.frames import ending_of, eventually, texts_of
from tests.support.plain_client import asking, text
from tests.support.proxying import ANN, BOB, Guard

SAMPLE = str(uuid.UUID(int=7))


async def garbled(call):
    return Response("<html>", 200)


@pytest.mark.parametrize("rival", ["paused", "under way", "direct"])
async def test_the_task_of_anothers_message_with_the_same_id_is_not_taken(stage, rival):
    agent = await stage.plain_agent(wrap=Guard())
    proxy = await stage.proxy(agent.url)
    ann = await stage.plain_client(agent if rival == "direct" else proxy, authorization=ANN)
    bob = await stage.plain_client(proxy, authorization=BOB)
    steps = text("hers"), ["wait", "go"], "input-required"
    hers = asyncio.create_task(ann.send(asking(*steps, messageId=SAMPLE)))
    await eventually(lambda: agent.tasks)
    if rival != "under way":
        agent.gates["go"].set()
        await hers
    agent.instead["send"] = garbled
    his = await bob.send(asking(*steps[rival == "direct" :], messageId=SAMPLE))
    assert (his.state, his.texts) == ("failed", [])
    agent.gates["go"].set()
    assert ((await hers).state, agent.called("cancel")) == ("input-required", [])


async def test_work_that_outlives_a_gateways_timeout_is_recorded(stage, store):
    agent = await stage.plain_agent()
    client = await stage.plain_client(await stage.proxy(agent.url))

    async def give_up(call):
        call.params["configuration"] = {"returnImmediately": True}
        await agent.answer(call)
        return Response("Too slow", 504)

    async def listed():
        return (await store.tasks()).items

    agent.instead["send"] = give_up
    assert (await client.send(asking(["wait", "go"], text("a"), "completed"))).status == 504
    agent.gates["go"].set()
    [header] = await eventually(listed)
    assert (await ending_of(store, header.task_id)).state == "TASK_STATE_COMPLETED"
    assert await texts_of(store, header.task_id) == ["a"]
