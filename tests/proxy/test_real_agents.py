"""The same conversations through the proxy, before each SDK's own server."""

import asyncio
import json
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from a2a.client import A2AClientError, ClientConfig, create_client
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InternalError

from tests.support.calls import on_record, recorded
from tests.support.cli import Cli
from tests.support.frames import ending_of, eventually, texts_of
from tests.support.programs import node_project, python_with
from tests.support.proxying import cancel_outcome, ids_of, say, upstream_link
from tests.support.scripted import card

UPSTREAMS = Path(__file__).parent / "upstreams"


@contextmanager
def agent_process(*command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


@pytest.fixture(scope="module")
def python_0_3(tmp_path_factory):
    folder, pinned = tmp_path_factory.mktemp("a2a-sdk-0.3"), UPSTREAMS / "constraints-0.3.txt"
    return python_with(folder, "--constraint", pinned, "a2a-sdk[http-server]", "uvicorn")


@pytest.fixture(scope="module")
def agent_0_3(python_0_3):
    with agent_process(python_0_3, UPSTREAMS / "agent_0_3.py") as url:
        yield url


@pytest.fixture(scope="module")
def agent_js(tmp_path_factory):
    folder = tmp_path_factory.mktemp("javascript")
    environment = node_project(Path(__file__).parents[2] / "examples/javascript", folder)
    shutil.copy(UPSTREAMS / "agent.js", folder)
    with agent_process("node", "agent.js", cwd=folder, env=environment) as url:
        yield url


@pytest.fixture(params=["1.x", "1.x over REST", "1.x without streams", "0.3", "JavaScript"])
async def upstream(request, stage):
    if request.param.startswith("1.x"):
        binding = "HTTP+JSON" if "REST" in request.param else "JSONRPC"
        return (await stage.agent(streaming="without" not in request.param, binding=binding)).url
    return request.getfixturevalue("agent_0_3" if request.param == "0.3" else "agent_js")


@pytest.fixture
async def client(stage, upstream):
    return await stage.client((await stage.proxy(upstream)).url)


async def upstream_task(stage, upstream, store, task_id):
    config = ClientConfig(httpx_client=await stage.http())
    config.supported_protocol_bindings = ["JSONRPC", "HTTP+JSON"]
    link = await upstream_link(store, task_id)
    return await (await create_client(upstream, config)).get_task(
        pb.GetTaskRequest(id=link["taskId"])
    )


def said(task):
    messages = [*task.history, *[task.status.message] * task.status.HasField("message")]
    return [message.parts[0].text for message in messages]


async def test_a_conversation_with_a_question_a_reference_and_a_reply(
    stage, upstream, client, store
):
    first = say(client, "task", "working Thinking", "chunk one", "input-required Which?")
    assert (await first.closed())[-1].endswith("input-required")
    task_id, context_id = ids_of(first)
    second = say(client, "working", "chunk two", "completed", task_id=task_id)
    assert (await second.closed())[-1] == "completed"
    assert not any("input-required" in word for word in second.words[1:])

    ours = await client.get_task(pb.GetTaskRequest(id=task_id))
    theirs = await upstream_task(stage, upstream, store, task_id)
    assert theirs.id != ours.id
    assert theirs.status.state == ours.status.state == pb.TASK_STATE_COMPLETED
    assert [part.text for part in ours.artifacts[0].parts] == ["one", "two"]
    assert said(ours)[1:3] == ["Thinking", "Which?"]
    assert len(ours.history) == 4
    assert theirs.id not in str(ours)
    assert theirs.context_id not in str(ours)

    third = say(client, "task", "related", "completed", context_id=context_id, references=[task_id])
    await third.closed()
    later = await upstream_task(stage, upstream, store, ids_of(third)[0])
    assert later.context_id == theirs.context_id
    references = [list(message.reference_task_ids) for message in later.history]
    assert [theirs.id] in references or await texts_of(store, ids_of(third)[0]) == [theirs.id]
    reply = say(client, "reply Hello", context_id=context_id)
    assert (await reply.closed(), ids_of(reply)) == (["reply Hello"], ("", context_id))
    branches = (await store.branches(context_id)).branches
    assert [branch.references for branch in branches] == [[], [task_id]]


async def test_a_cancel_is_final_here_and_reaches_the_upstream(stage, upstream, client, store):
    stream = say(client, "task", "working", "chunk half", "hang")
    await stream.until("task")
    task_id, _ = ids_of(stream)
    await eventually(lambda: texts_of(store, task_id))
    canceled = await client.cancel_task(pb.CancelTaskRequest(id=task_id))
    assert canceled.status.state == pb.TASK_STATE_CANCELED
    assert (await stream.closed())[-1] == "canceled"
    assert await cancel_outcome(store, task_id) == "canceled"
    theirs = await upstream_task(stage, upstream, store, task_id)
    assert theirs.status.state == pb.TASK_STATE_CANCELED
    assert await texts_of(store, task_id) == ["half"]


async def test_an_agent_that_raises_leaves_a_failed_task(stage, upstream, store):
    client = await stage.client((await stage.proxy(upstream, timeout=2)).url)
    stream = say(client, "task", "working", "sleep 0.1", "raise broken")
    with suppress(InternalError):
        await stream.closed()
    assert (await ending_of(store, ids_of(stream)[0])).state == "TASK_STATE_FAILED"


async def test_a_new_proxy_picks_the_task_up_and_doubles_no_chunk(stage, upstream, store):
    old = await stage.proxy(upstream, lease=0.5)
    steps = [step for n in range(12) for step in (f"chunk {n}", f"working note{n}", "sleep 0.1")]
    stream = say(await stage.client(old.url), "task", *steps, "completed")
    await stream.until("task")
    task_id, _ = ids_of(stream)
    await eventually(lambda: texts_of(store, task_id))
    await old.stop()
    await stage.proxy(upstream, lease=0.5)
    assert (await ending_of(store, task_id)).state == "TASK_STATE_COMPLETED"
    assert await texts_of(store, task_id) == [str(n) for n in range(12)]
    history = (await store.task(task_id)).task.history
    assert [message.parts[0].text for message in history[1:]] == [f"note{n}" for n in range(12)]


async def test_the_command_is_killed_and_started_again(stage, agent_0_3, store, url):
    arguments = "proxy", "--upstream", agent_0_3, "--port", 0, "--lease", "0.5s"
    steps = [step for n in range(20) for step in (f"chunk {n}", "sleep 0.1")]
    with Cli(url).running(*arguments) as process:
        address = (await asyncio.to_thread(process.stdout.readline)).split()[3]
        stream = await say(await stage.client(address), "task", *steps, "completed").until(
            "chunk 2"
        )
        process.send_signal(signal.SIGKILL)
        with pytest.raises(A2AClientError):
            await stream.closed()
    task_id, _ = ids_of(stream)
    with Cli(url).running(*arguments):
        assert (await ending_of(store, task_id)).state == "TASK_STATE_COMPLETED"
    assert await texts_of(store, task_id) == [str(n) for n in range(20)]
    assert (await on_record(store, "execution.lost", task_id)).more["cause"] == "expired"


@pytest.mark.parametrize("interval", [None, "2000ms", "0s"])
async def test_the_command_merges_chunks_unless_that_is_turned_off(stage, store, url, interval):
    arguments = "proxy", "--upstream", (await stage.agent()).url, "--port", 0
    with Cli(url).running(*arguments, *(("--flush-interval", interval) if interval else ())) as run:
        address = (await asyncio.to_thread(run.stdout.readline)).split()[3]
        stream = say(await stage.client(address), "task", "chunks 100", "completed")
        assert (await stream.closed())[1:-1] == [f"chunk {n}" for n in range(100)]
    stored = await recorded(store, "task.artifact", ids_of(stream)[0])
    assert (len(stored) == 100) == (interval == "0s")
    assert await texts_of(store, ids_of(stream)[0]) == [str(n) for n in range(100)]


@pytest.mark.parametrize("upstream", ["1.x", "JavaScript"], indirect=True)
async def test_a_real_client_of_0_3_talks_to_an_agent_of_1_0(stage, upstream, python_0_3):
    command = python_0_3, UPSTREAMS / "client_0_3.py", (await stage.proxy(upstream)).url
    process = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE)
    seen, parts = json.loads((await process.communicate())[0])
    assert (seen[1], seen[-1], parts) == ("input-required", "canceled", ["half"])


@pytest.mark.parametrize("binding", ["JSONRPC", "HTTP+JSON"])
@pytest.mark.parametrize("version", ["1.0", "0.3"])
@pytest.mark.parametrize("streaming", [True, False])
async def test_every_interface_on_the_card_works(stage, agent_0_3, binding, version, streaming):
    http = await stage.http()
    proxy = await stage.proxy(agent_0_3)
    served = (await http.get(f"{proxy.url}/.well-known/agent-card.json")).json()
    [address] = [
        found["url"]
        for found in served["supportedInterfaces"]
        if (found["protocolBinding"], found["protocolVersion"]) == (binding, version)
    ]
    only = card((binding, address))
    only.supported_interfaces[0].protocol_version = version
    config = ClientConfig(streaming, httpx_client=http, supported_protocol_bindings=[binding])
    stream = say(await create_client(only, config), "task", "chunk x", "completed")
    assert (await stream.closed())[-1].endswith("completed")


async def test_an_executor_of_0_3_that_raises_on_a_follow_up_is_no_answer(stage, agent_0_3):
    client = await stage.client((await stage.proxy(agent_0_3)).url)
    await (first := say(client, "task", "input-required Which?")).closed()
    with pytest.raises(InternalError, match="broke off its answer"):
        await say(client, "raise broken", task_id=ids_of(first)[0]).closed()
    assert (await say(client, "completed", task_id=ids_of(first)[0]).closed())[-1] == "completed"


async def test_extensions_reach_an_agent_of_0_3(stage, store, agent_0_3):
    asked = {"a2a-extensions": "https://example.com/x"}
    client = await stage.client((await stage.proxy(agent_0_3)).url, **asked)
    await (stream := say(client, "task", "extensions", "completed")).closed()
    assert await texts_of(store, ids_of(stream)[0]) == ["https://example.com/x"]
