"""The example in examples/javascript, run by Node against the real API."""

import asyncio
import json
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from a2a.client import ClientConfig, create_client
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import TaskNotCancelableError, TaskNotFoundError

from tests.support.apps import serving_app, visitor
from tests.support.frames import task as task_frame
from tests.support.programs import node_project
from tests.support.scripted import Stream

EXAMPLE = Path(__file__).parents[2] / "examples/javascript"
LONG = "word " * 400

PRELUDE = """
import { Task, TaskState } from '@a2a-js/sdk';
import { AgentEvent, ServerCallContext } from '@a2a-js/sdk/server';
import { HttpTaskStore, StoreRequestHandler } from './task-store.js';

const { EVENTSTORE_URL: url, EVENTSTORE_TOKEN: token } = process.env;
const store = new HttpTaskStore({ url, token });
const context = new ServerCallContext();
const working = (id) => Task.fromJSON({ id, contextId: 'c', status: { state: 2 } });
const print = (value) => console.log(JSON.stringify(value));
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("javascript")
    return folder, node_project(EXAMPLE, folder)


@pytest.fixture
async def node(installed, api):
    folder, environment = installed
    token = await api.token("writer", name="node")
    environment = environment | {"EVENTSTORE_URL": api.url, "EVENTSTORE_TOKEN": token}

    @asynccontextmanager
    async def run(*arguments):
        process = await asyncio.create_subprocess_exec(
            "node", *arguments, cwd=folder, env=environment, stdout=subprocess.PIPE
        )
        try:
            yield process
        finally:
            if process.returncode is None:
                process.kill()
            await process.wait()

    return run


@pytest.fixture
async def echo(node):
    async with (
        node("server.js", "0") as process,
        httpx.AsyncClient(trust_env=False, timeout=30) as http,
    ):
        url = (await line_from(process)).removeprefix("Listening on ")
        client = await create_client(url, ClientConfig(httpx_client=http))
        yield SimpleNamespace(client=client, process=process, url=url)


async def line_from(process):
    return (await asyncio.wait_for(process.stdout.readline(), 30)).decode().strip()


async def printed_by(node, script):
    async with node("--input-type=module", "--eval", PRELUDE + script) as process:
        printed, _ = await asyncio.wait_for(process.communicate(), 30)
    assert process.returncode == 0
    return json.loads(printed)


async def ask(client, text, references=()):
    message = pb.Message(
        message_id="m",
        context_id="c",
        role=pb.ROLE_USER,
        parts=[{"text": text}],
        reference_task_ids=references,
    )
    stream = Stream(client.send_message(pb.SendMessageRequest(message=message)))
    return (await stream.until("chunk")).frames[0].task.id, stream


async def branches(http):
    return (await http.get("/v1/contexts/c/branches")).json()["branches"]


async def test_a_canceled_branch_stands_beside_the_one_that_took_over(echo, http):
    client = echo.client
    first, stream = await ask(client, "one two")
    assert await stream.closed() == ["task working", "chunk one ", "chunk two ", "completed"]

    dropped, stream = await ask(client, LONG, [first])
    canceled = await client.cancel_task(
        pb.CancelTaskRequest(id=dropped, metadata={"reason": "Too long"})
    )
    assert canceled.status.state == pb.TASK_STATE_CANCELED
    assert (await stream.closed())[-1] == "canceled"

    kept, stream = await ask(client, "short", [first])
    await stream.closed()

    _, left, right = await branches(http)
    assert (left["cancellation"]["actor"], left["cancellation"]["reason"]) == ("node", "Too long")
    assert left["supersededBy"] == {"taskId": kept, "inferred": True}
    assert left["artifacts"][0]["partial"]
    assert left["artifacts"][0]["text"].startswith("word ")
    assert (right["state"], right["artifacts"][0]["text"]) == ("TASK_STATE_COMPLETED", "short ")
    assert right["refusedWrites"] == []

    page = await client.list_tasks(pb.ListTasksRequest(page_size=2))
    assert ([task.id for task in page.tasks], page.total_size) == ([kept, dropped], 3)
    page = await client.list_tasks(pb.ListTasksRequest(page_token=page.next_page_token))
    assert ([task.id for task in page.tasks], page.next_page_token) == ([first], "")
    page = await client.list_tasks(pb.ListTasksRequest(status=pb.TASK_STATE_CANCELED))
    assert [task.id for task in page.tasks] == [dropped]

    with pytest.raises(TaskNotCancelableError):
        await client.cancel_task(pb.CancelTaskRequest(id=kept))
    with pytest.raises(TaskNotFoundError):
        await client.cancel_task(pb.CancelTaskRequest(id="no/such task"))


async def test_a_cancel_from_outside_ends_the_stream_and_stops_the_agent(echo, api, http):
    task_id, stream = await ask(echo.client, LONG)
    # The watch has to outlive its connection.
    api.service.streams.end({"node"})
    await http.post(f"/v1/tasks/{task_id}/cancel")

    assert (await stream.closed())[-1] == "canceled"
    assert await line_from(echo.process) == f"Stopped working on {task_id}"
    [branch] = await branches(http)
    assert branch["cancellation"]["actor"] == "tester"


async def test_a_stale_snapshot_undoes_nothing(node, http):
    script = """
    await store.save(working('t'), context);
    const [first, second] = [await store.load('t', context), await store.load('t', context)];
    await store.save(Object.assign(first, { metadata: { by: 'first' } }), context);
    const code = await store.save(second, context).catch((error) => error.code);

    await store.cancel('t', context);
    first.status.state = TaskState.TASK_STATE_COMPLETED;
    await store.save(first, context);
    print([code, Task.toJSON(first)]);
    """
    code, task = await printed_by(node, script)

    [branch] = await branches(http)
    assert (code, task) == ("stale-version", branch["task"])
    assert (branch["state"], task["metadata"]) == ("TASK_STATE_CANCELED", {"by": "first"})
    assert len(branch["refusedWrites"]) == 1


async def test_an_agent_that_finishes_just_after_a_cancel_ends_as_canceled(node):
    script = """
    store.ending = () => new Promise(() => {});
    let finish;
    const agent = {
      async execute({ taskId, contextId }, bus) {
        bus.publish(AgentEvent.task(working(taskId)));
        await new Promise((resolve) => (finish = resolve));
        const status = { state: TaskState.TASK_STATE_COMPLETED };
        bus.publish(AgentEvent.statusUpdate({ taskId, contextId, status }));
      },
    };
    const handler = new StoreRequestHandler({ capabilities: { streaming: true } }, store, agent);
    const message = { messageId: 'm', contextId: 'c', role: 1, parts: [] };
    const frames = handler.sendMessageStream({ message }, context);
    await store.cancel((await frames.next()).value.payload.value.id, context);
    finish();
    print((await frames.next()).value.payload.value.status.state);
    """
    assert await printed_by(node, script) == pb.TASK_STATE_CANCELED


async def test_a_save_whose_answer_was_lost_is_stored_once(node, http):
    script = """
    await store.save(working('t'), context);
    const task = await store.load('t', context);
    const send = fetch;
    globalThis.fetch = async (...request) => {
      globalThis.fetch = send;
      await send(...request);
      throw new TypeError('fetch failed');
    };
    await store.save(Object.assign(task, { metadata: { n: 1 } }), context);
    print(fetch === send);
    """
    assert await printed_by(node, script)
    assert (await http.get("/v1/tasks/t")).headers["etag"] == '"2"'


async def test_owners_are_kept_apart(node):
    script = """
    const ann = new ServerCallContext({ user: { isAuthenticated: true, userName: 'ann' } });
    await store.save(working('a/b %'), ann);
    const seenBy = async (caller) => [
      Boolean(await store.load('a/b %', caller)),
      (await store.list({}, caller)).totalSize,
    ];
    print([await seenBy(ann), await seenBy(context)]);
    """
    assert await printed_by(node, script) == [[True, 1], [False, 0]]


async def test_it_and_an_agent_in_python_find_nothing_of_each_others(echo, store):
    async with serving_app("billing/€", store=store) as served:
        billing, of_echo = visitor(served.url), visitor(echo.url)
        charge = await billing.begin()
        said, _ = await ask(echo.client, LONG)
        for stranger, task_id in ((of_echo, charge), (billing, said)):
            for attempt in (stranger.get, stranger.cancel, lambda one: stranger.answer(one, "ok")):  # noqa: B023
                with pytest.raises(TaskNotFoundError):
                    await attempt(task_id)
        assert (await of_echo.listed(), await billing.listed()) == ({said}, {charge})
        assert await billing.answer(charge, "completed") == ["completed"]


async def test_it_goes_on_with_an_unclaimed_task_and_finds_no_hidden_one(echo, store):
    for name in ("earlier", "hidden"):
        await store.append(task_frame(name, name="input-required"))
    await store.hide("hidden")
    caller = visitor(echo.url)
    assert await caller.listed() == {"earlier"}
    with pytest.raises(TaskNotFoundError):
        await caller.get("hidden")
    assert (await caller.answer("earlier", "yes"))[-1] == "completed"
    assert (await store.task("earlier")).task.status.state == "TASK_STATE_COMPLETED"


async def test_hiding_a_running_task_ends_its_stream(echo, store):
    task_id, stream = await ask(echo.client, "word " * 40)
    await store.hide(task_id)
    with pytest.raises(TaskNotFoundError):
        await stream.closed()
    [artifact] = (await store.task(task_id)).task.artifacts
    assert sum(word.startswith("chunk") for word in stream.words) == len(artifact.parts)


async def test_a_task_that_is_hidden_just_before_a_save_is_not_found(node, store):
    await store.append(task_frame(), agent="(unnamed)")
    await store.hide("t")
    script = """
    const { TaskNotFoundError } = await import('@a2a-js/sdk/errors');
    const error = await store.save(working('t'), context).catch((error) => error);
    print(error instanceof TaskNotFoundError);
    """
    assert await printed_by(node, script)


async def test_one_store_does_not_serve_two_cards(node):
    script = """
    const handlerOf = (name) => new StoreRequestHandler({ name, capabilities: {} }, store, {});
    handlerOf('one');
    try { handlerOf('two'); } catch (error) { print([store.agent, error.message]); }
    """
    refusal = "This store has the tasks of one. Make another for two."
    assert await printed_by(node, script) == ["one", refusal]
