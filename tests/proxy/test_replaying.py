"""What the proxy has recorded can be replayed and rerun."""

from types import SimpleNamespace

import pytest

from eventstore.replay import replay_server, rerun
from tests.support.frames import ending_of
from tests.support.plain_client import asking, text

WORK = "working", text("a")
ASKS = *WORK, ["input-required", "Sure?"]
TURNS = {
    "blocking": ("send", [ASKS, (*WORK, "completed")]),
    "streamed": ("stream", [ASKS, (*WORK, "completed")]),
    "never streamed": ("stream", [(["keep", {"text": "b"}], "completed")]),
    "past a pause": ("stream", [("auth-required", "close", ["sleep", 0.3], *WORK, "completed")]),
    "cut": ("stream", [(*WORK, "cut", ["sleep", 0.2], text("b"), "completed")]),
}


async def talk(client, way, turns):
    answers = []
    for steps in turns:
        ids = {"taskId": answers[0].task_id} if answers else {}
        answers.append(await getattr(client, way)(asking(*steps, **ids)))
    return answers


async def recorded(stage, store, name):
    agent = await stage.plain_agent()
    answers = await talk(await stage.plain_client(await stage.proxy(agent.url)), *TURNS[name])
    await ending_of(store, answers[0].task_id)
    return agent, answers, await store.recording(task_id=answers[0].task_id)


@pytest.mark.parametrize("name", TURNS)
async def test_a_rerun_on_the_same_agent_is_the_same(stage, store, name):
    agent, _, recording = await recorded(stage, store, name)
    report = await rerun(recording, agent.url)
    assert (report.same, report.differences) == (True, [])


async def test_a_rerun_finds_an_answer_that_has_changed(stage, store):
    agent, _, recording = await recorded(stage, store, "never streamed")

    async def forget(call):
        agent.tasks[call.params["id"]].pop("artifacts")

    agent.instead["get"] = forget
    [difference] = (await rerun(recording, agent.url)).differences
    assert difference.what == "at completed, the output differs"


@pytest.mark.parametrize("name", ["blocking", "streamed"])
async def test_a_replay_gives_the_answers_that_the_client_got(stage, store, name):
    _, answers, recording = await recorded(stage, store, name)
    async with replay_server(recording) as url:
        again = await talk(await stage.plain_client(SimpleNamespace(url=url)), *TURNS[name])
    assert [one.frames for one in again] == [one.frames for one in answers]
