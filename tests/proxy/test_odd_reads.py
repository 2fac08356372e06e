"""Agents whose GetTask fails, is limited, or says the same thing in new words."""

import asyncio
import itertools
import uuid
from datetime import UTC, datetime

import pytest
from starlette.responses import Response

from tests.support.frames import ending_of, eventually, states_of
from tests.support.plain_agent import PlainAgent
from tests.support.plain_client import asking, text

KEPT = "keep", {"text": "the answer"}


async def staged(stage, on_get=None, **options):
    """`on_get` is given the task, and may change it or give a response."""
    agent = await stage.plain_agent()

    async def get(call):
        return on_get(agent.tasks[call.params["id"]])

    agent.instead["get"] = on_get and get
    return agent, await stage.plain_client(await stage.proxy(agent.url, **options))


def new_id():
    return str(uuid.uuid4())


MADE_ANEW = {
    "time": lambda task: task["status"].update(timestamp=datetime.now(UTC).isoformat()),
    "status": lambda task: task["status"]["message"].update(messageId=new_id()),
    "history": lambda task: task["history"][-1].update(messageId=new_id()),
    "artifact": lambda task: task["artifacts"][0].update(artifactId=new_id()),
    "metadata": lambda task: task.update(metadata={"readAt": new_id()}),
}


@pytest.mark.parametrize("what", MADE_ANEW)
async def test_what_is_made_anew_for_each_look_is_no_news(stage, store, what):
    agent, client = await staged(stage, MADE_ANEW[what])
    steps = ["working", "one"], text("a"), ["auth-required", "two"]
    task_id = (await client.send(asking(*steps))).task_id
    before = await store.task(task_id)
    await eventually(lambda: len(agent.called("get")) > 8)
    assert await store.task(task_id) == before


async def test_a_question_whose_words_keep_changing_is_looked_at_no_more_for_that(stage):
    agent, client = await staged(
        stage, lambda task: task["status"]["message"].update(parts=[{"text": new_id()}])
    )
    await client.get((await client.send(asking(["input-required", "Soon?"]))).task_id)
    agent.calls.clear()
    await asyncio.sleep(1)
    assert agent.calls == []


async def test_metadata_and_messages_without_a_new_status_are_progress(stage, store):
    agent, client = await staged(stage, timeout=0.6)
    task_id = (await client.send(asking("working", ["wait", "never"]), immediately=True)).task_id
    [task] = agent.tasks.values()
    for percent in range(12):
        task["metadata"] = {"percent": percent}
        await asyncio.sleep(0.1)
    read = await client.get(task_id)
    assert (read.state, read.last["metadata"]) == ("working", {"percent": 11})
    task["history"].append({"messageId": "h", "role": "ROLE_AGENT", "parts": [{"text": "note"}]})
    assert (await client.get(task_id)).last["history"][1:] == task["history"][1:]


async def test_a_look_leaves_the_proxys_ids_in_the_references_of_a_status(stage):
    agent, client = await staged(stage)
    first = (await client.send(asking("completed"))).task_id
    asked = await client.send(asking("input-required", referenceTaskIds=[first]))
    theirs, task = agent.tasks.values()
    said = {"messageId": "q", "role": "ROLE_AGENT", "parts": [{"text": "This one?"}]}
    task["status"]["message"] = said | {"referenceTaskIds": [theirs["id"]]}
    read = await client.get(asked.task_id)
    assert read.last["status"]["message"]["referenceTaskIds"] == [first]


@pytest.mark.parametrize(("status", "times"), [(500, 1), (503, 6), (429, 1)])
async def test_an_ending_without_an_answer_waits_for_a_check_that_fails(stage, status, times):
    failures = [Response("", status, {"Retry-After": "1"} if status == 429 else {})] * times
    _, client = await staged(stage, lambda _: failures and failures.pop())
    assert (await client.stream(asking(KEPT, "completed"))).texts == ["the answer"]


@pytest.mark.parametrize("is_follow_up", [False, True])
async def test_an_ending_that_could_not_be_checked_says_so(stage, store, is_follow_up):
    _, client = await staged(stage, lambda _: Response("", 500))
    ids = {"taskId": (await client.send(asking("input-required"))).task_id} if is_follow_up else {}
    answer = await client.stream(asking("failed", **ids))
    assert "status 500" in (await ending_of(store, answer.task_id)).more["unchecked"]


async def test_an_ending_that_comes_as_a_task_is_checked_too(stage):
    agent, client = await staged(stage)
    agent.streams_tasks = True
    answer = await client.stream(asking(KEPT, "completed"))
    assert (answer.state, answer.texts) == ("completed", ["the answer"])


async def test_looks_keep_to_retry_after(stage, store):
    agent, client = await staged(stage, lambda _: Response("", 429, {"Retry-After": "60"}))
    task_id = (await client.send(asking(["wait", "never"]), immediately=True)).task_id
    await asyncio.sleep(0.5)
    await client.get(task_id)
    assert [call.params["id"] in agent.tasks for call in agent.called("get")].count(True) == 1
    assert await states_of(store, task_id) == ["submitted"]


async def test_a_task_that_only_one_of_the_agents_replicas_has_is_followed(stage):
    def balancer(url):
        apps = itertools.cycle([PlainAgent(streaming=False).app(url) for _ in range(3)])

        async def serve(scope, receive, send):
            await next(apps)(scope, receive, send)

        return serve

    client = await stage.plain_client(await stage.proxy((await stage.app(balancer)).url))
    answer = await client.stream(asking("working", ["sleep", 0.3], text("a"), "completed"))
    assert (answer.state, answer.texts) == ("completed", ["a"])
