"""The proxy before fasta2a, the server of Pydantic AI.

Its worker may write only to storage, its send never blocks, and each message is a new task.
"""

import asyncio

import pytest
from fasta2a import FastA2A, Worker
from fasta2a.broker import InMemoryBroker
from fasta2a.storage import InMemoryStorage

from tests.support.frames import ending_of, texts_of
from tests.support.plain_client import asking
from tests.support.plain_dialects import DIALECTS
from tests.support.proxying import cancel_outcome


class StoringWorker(Worker):
    async def run_task(self, params):
        task_id, script = params["id"], params["message"]["parts"][0]["text"]
        await self.storage.update_task(task_id, "working")
        await asyncio.sleep(0.05)
        if "raise" in script:
            raise RuntimeError("broken")
        if "tokens" in script:
            for number, token in enumerate(("the ", "answer")):
                chunk = {"artifact_id": "a", "parts": [{"text": token}]}
                await self.publish_artifact(task_id, params["context_id"], chunk, append=number > 0)
        said = {"message_id": f"m-{task_id}", "role": "agent", "parts": [{"text": "Said"}]}
        if "ask" in script:
            await self.storage.update_task(task_id, "input-required", new_messages=[said])
        else:
            answer = {"artifact_id": "a", "parts": [{"text": "the answer"}]}
            await self.storage.update_task(task_id, "completed", [answer], [said])

    async def cancel_task(self, params):
        await self.storage.update_task(params["id"], "canceled")

    def build_message_history(self, history):
        return history

    def build_artifacts(self, result):
        return []


@pytest.fixture
async def proxy(stage):
    storage, broker, apps = InMemoryStorage(), InMemoryBroker(), []
    is_up, is_over = asyncio.Event(), asyncio.Event()

    def make_app(url):
        apps.append(FastA2A(storage=storage, broker=broker, url=url))
        return apps[0]

    async def work():
        async with apps[0].task_manager, StoringWorker(broker, storage).run():
            is_up.set()
            await is_over.wait()

    agent = await stage.app(make_app)
    working = asyncio.create_task(work())
    await is_up.wait()
    yield await stage.proxy(agent.url)
    is_over.set()
    await working


@pytest.mark.parametrize("dialect", [DIALECTS[0], DIALECTS[2]], ids=str)
async def test_a_stream_that_has_only_the_ending_gives_the_answer(stage, store, proxy, dialect):
    answer = await (await stage.plain_client(proxy, dialect)).stream(asking("answer"))
    assert (answer.state, answer.texts) == ("completed", ["the answer"])
    stored = (await store.task(answer.task_id)).task
    assert [one.parts[0].text for one in stored.history[1:]] == ["Said"]
    assert stored.status.timestamp.endswith("Z")


async def test_tokens_come_once_and_the_record_has_the_stored_answer(stage, store, proxy):
    answer = await (await stage.plain_client(proxy)).stream(asking("tokens"))
    assert answer.texts == ["the ", "answer"]
    assert await texts_of(store, answer.task_id) == ["the answer"]


@pytest.mark.parametrize(("step", "ending"), [("answer", "COMPLETED"), ("raise", "FAILED")])
async def test_a_send_returns_at_once_and_is_followed(stage, store, proxy, step, ending):
    answer = await (await stage.plain_client(proxy)).send(asking(step))
    assert answer.state in ("submitted", "working")
    assert (await ending_of(store, answer.task_id)).state == f"TASK_STATE_{ending}"


@pytest.mark.parametrize("way", ["send", "stream"])
async def test_a_follow_up_that_becomes_a_new_task_there_is_one_task_here(stage, store, proxy, way):
    client = await stage.plain_client(proxy)
    task_id = (await client.stream(asking("ask"))).task_id
    assert (await getattr(client, way)(asking("answer", taskId=task_id))).task_id == task_id
    assert (await ending_of(store, task_id)).state == "TASK_STATE_COMPLETED"
    stored = (await store.task(task_id)).task
    assert [one.role for one in stored.history] == ["ROLE_USER", "ROLE_AGENT"] * 2


async def test_a_cancel_reaches_it(stage, store, proxy):
    client = await stage.plain_client(proxy)
    task_id = (await client.stream(asking("ask"))).task_id
    assert (await client.call("cancel", {"id": task_id})).state == "canceled"
    assert await cancel_outcome(store, task_id) == "canceled"
