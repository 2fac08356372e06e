"""The agent's task is the truth, and the record follows it."""

import asyncio

import pytest

from eventstore.proxy.follower import pause_after
from tests.support.calls import on_record, recorded
from tests.support.frames import ending_of, eventually, states_of, texts_of
from tests.support.plain_client import asking, text
from tests.support.plain_dialects import DIALECTS
from tests.support.proxying import cancel_outcome

GOES_ON = ["wait", "go"], "working", text("after"), "completed"


async def staged(stage, **options):
    agent = await stage.plain_agent()
    return agent, await stage.plain_client(await stage.proxy(agent.url, **options))


@pytest.mark.parametrize("way", ["send", "stream"])
@pytest.mark.parametrize("pause", ["auth-required", "input-required"])
async def test_a_task_that_goes_on_after_its_stream_has_ended_is_followed(stage, store, pause, way):
    agent, client = await staged(stage)
    answer = await getattr(client, way)(asking(text("before"), pause, "close", *GOES_ON))
    assert answer.state == pause
    agent.gates["go"].set()
    assert (await ending_of(store, answer.task_id)).state == "TASK_STATE_COMPLETED"
    assert await texts_of(store, answer.task_id) == ["before", "after"]
    assert await cancel_outcome(store, answer.task_id) == "finished"


async def test_a_read_has_what_the_agent_has_done_by_then(stage):
    agent, client = await staged(stage)
    task_id = (await client.send(asking("input-required", *GOES_ON))).task_id
    agent.gates["go"].set()
    assert (await client.get(task_id)).texts == ["after"]


async def test_a_cancel_keeps_what_the_agent_has_done_since_the_last_look(stage):
    agent, client = await staged(stage)
    steps = "input-required", ["wait", "go"], text("half"), ["wait", "never"]
    task_id = (await client.send(asking(*steps))).task_id
    agent.gates["go"].set()
    canceled = await client.call("cancel", {"id": task_id})
    assert (canceled.state, canceled.texts) == ("canceled", ["half"])


async def test_another_proxy_shows_the_work_of_a_follow_up_that_blocks(stage):
    agent, client = await staged(stage)
    other = await stage.plain_client(await stage.proxy(agent.url))
    task_id = (await client.send(asking("input-required"))).task_id
    blocked = asyncio.create_task(client.send(asking(text("a"), ["wait", "never"], taskId=task_id)))

    async def is_shown():
        return (await other.get(task_id)).state == "working"

    await eventually(is_shown)
    for answer in (await other.call("cancel", {"id": task_id}), await blocked):
        assert (answer.state, answer.texts) == ("canceled", ["a"])


async def test_a_read_and_a_cancel_have_the_work_of_a_follow_up_that_blocks(stage):
    agent, client = await staged(stage)
    task_id = (await client.send(asking("input-required"))).task_id
    steps = text("one"), ["wait", "go"], text("two"), ["wait", "never"]
    blocked = asyncio.create_task(client.send(asking(*steps, taskId=task_id)))
    await eventually(lambda: len(agent.called("send")) == 2)
    read = await client.get(task_id)
    assert (read.state, read.texts) == ("working", ["one"])
    agent.gates["go"].set()
    for answer in (await client.call("cancel", {"id": task_id}), await blocked):
        assert (answer.state, answer.texts) == ("canceled", ["one", "two"])


async def test_the_cancel_of_a_first_message_that_blocks_reaches_the_agent(stage, store):
    agent, client = await staged(stage)
    blocked = asyncio.create_task(client.send(asking(text("half"), ["wait", "never"])))
    await eventually(lambda: agent.tasks)
    [header] = (await store.tasks()).items
    await store.cancel(header.task_id)
    assert (await blocked).state == "canceled"
    assert await cancel_outcome(store, header.task_id) == "canceled"
    assert "half" in str((await on_record(store, "write.refused", header.task_id)).payload)


@pytest.mark.parametrize("dialect", [DIALECTS[0], DIALECTS[2]], ids=str)
async def test_a_stream_that_goes_on_after_auth_required_goes_on_for_its_client(stage, dialect):
    agent, client = await staged(stage)
    client = client._replace(dialect=dialect)
    params = client.params(asking("auth-required", *GOES_ON))
    async with client.calling("stream", params) as (_, frames):
        _, pause = await anext(frames), await anext(frames)
        agent.gates["go"].set()
        rest = [frame async for frame in frames]
    assert pause.get("final") is (False if dialect[0] == "0.3" else None)
    assert (str(rest).count("'after'"), "completed" in str(rest[-1]).lower()) == (1, True)


@pytest.mark.parametrize("where", ["the same proxy", "another"])
async def test_a_stream_that_stays_open_at_a_pause_holds_no_follow_up_back(stage, store, where):
    agent, client = await staged(stage)
    other = client if where != "another" else await stage.plain_client(await stage.proxy(agent.url))
    params = client.params(asking("auth-required", ["wait", "go"], text("first")))
    async with client.calling("stream", params) as (_, frames):
        task_id = (await anext(frames))["task"]["id"]
        await anext(frames)
        answer = asyncio.create_task(
            other.stream(asking(text("second"), "completed", taskId=task_id))
        )
        await eventually(lambda: len(agent.called("stream")) == 2)
        agent.gates["go"].set()
        assert (await answer).state == "completed"
    assert await texts_of(store, task_id) == ["first", "second"]


@pytest.mark.parametrize("ending", ["completed", "input-required"])
async def test_an_artifact_that_only_the_agents_task_has_is_recorded_and_sent(stage, store, ending):
    _, client = await staged(stage)
    answer = await client.stream(asking(["keep", {"text": "the answer"}], ending))
    assert (answer.texts, answer.state) == (["the answer"], ending)
    assert await texts_of(store, answer.task_id) == ["the answer"]


async def test_an_artifact_that_the_agent_has_stored_otherwise_is_corrected_silently(stage, store):
    agent, client = await staged(stage)
    params = client.params(asking(text("a"), text("b"), ["wait", "go"], "completed"))
    async with client.calling("stream", params) as (_, frames):
        task_id = (await anext(frames))["task"]["id"]
        [task] = agent.tasks.values()
        task["artifacts"][0]["parts"] = [{"text": "ab"}]
        agent.gates["go"].set()
        kinds = [next(iter(frame)) async for frame in frames]
    assert kinds == ["artifactUpdate", "artifactUpdate", "statusUpdate"]
    assert await texts_of(store, task_id) == ["ab"]
    assert (await store.verify()).ok


async def test_a_task_that_is_left_working_takes_a_follow_up(stage):
    _, client = await staged(stage)
    first = await client.send(asking("working", text("one")))
    assert first.state == "working"
    second = await client.send(asking(text("two"), "completed", taskId=first.task_id))
    assert (second.state, second.texts) == ("completed", ["one", "two"])


async def test_a_broken_stream_goes_on_for_its_client(stage):
    _, client = await staged(stage)
    answer = await client.stream(
        asking(text("one"), "cut", ["sleep", 0.2], text("two"), "completed")
    )
    assert (answer.state, answer.texts) == ("completed", ["one", "two"])


async def test_a_question_outlives_an_agent_that_has_forgotten_it(stage, store):
    agent, client = await staged(stage, timeout=0.2)
    task_id = (await client.send(asking("input-required"))).task_id
    agent.tasks.clear()
    await asyncio.sleep(0.3)
    assert (await client.get(task_id)).state == "input-required"
    assert agent.called("get")[-1].params["id"] != task_id


async def test_the_time_limit_holds_for_a_task_that_is_polled(stage, store):
    _, client = await staged(stage, time_limit=0.3)
    task_id = (await client.send(asking("working", ["wait", "never"]), immediately=True)).task_id
    assert (await on_record(store, "canceled", task_id)).more["cancelCode"] == "timeLimit"
    assert await cancel_outcome(store, task_id) == "canceled"


async def test_a_pause_with_its_stream_open_does_not_count_as_work(stage, store):
    agent, client = await staged(stage, time_limit=0.4)
    params = client.params(asking("auth-required", ["wait", "go"], "working", ["wait", "never"]))
    async with client.calling("stream", params) as (_, frames):
        task_id = (await anext(frames))["task"]["id"]
        await asyncio.sleep(1)
        assert await states_of(store, task_id) == ["auth-required"]
        agent.gates["go"].set()
        assert (await on_record(store, "canceled", task_id)).more["cancelCode"] == "timeLimit"


def delaying(seconds):
    """The frame with the word `first`, though GetTask has it at once."""

    def wrap(app):
        async def serve(scope, receive, send):
            async def send_late(message):
                body = message.get("body", b"")
                await asyncio.sleep(seconds * (body.startswith(b"data:") and b"m-first" in body))
                await send(message)

            await app(scope, receive, send_late)

        return serve

    return wrap


@pytest.mark.parametrize(("delay", "skipped"), [(0.5, 0), (3.5, 3)])
async def test_a_look_leaves_an_open_stream_time_and_loses_none_of_it(stage, store, delay, skipped):
    agent = await stage.plain_agent(wrap=delaying(delay))
    client = await stage.plain_client(await stage.proxy(agent.url))
    steps = "auth-required", ["sleep", 0.1], ["working", "first"], text("a"), "input-required"
    answer = await client.stream(asking(*steps))
    assert (answer.state, answer.texts) == ("input-required", ["a"])
    assert len(await recorded(store, "frame.skipped", answer.task_id)) == skipped


async def test_an_ending_that_the_agent_has_chosen_is_owed_no_cancel(stage, store):
    agent, client = await staged(stage)
    task_id = (await client.send(asking(["wait", "go"], "failed"), immediately=True)).task_id
    agent.gates["go"].set()
    await ending_of(store, task_id)
    [ended] = await recorded(store, "delegation.ended", task_id)
    assert (ended.more["outcome"], agent.called("cancel")) == ("finished", [])
    assert await states_of(store, task_id) == ["failed"]


@pytest.mark.parametrize(("is_question", "most"), [(True, 250), (False, 800)])
def test_a_task_that_nobody_comes_back_to_costs_few_looks_in_a_week(is_question, most):
    idle, looks = 0, 0
    while idle < 7 * 86400:
        idle, looks = idle + pause_after(idle, idle, is_question=is_question), looks + 1
    assert 168 < looks < most
