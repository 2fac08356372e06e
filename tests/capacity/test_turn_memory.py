"""What running and waiting turns hold is bounded. The servers here have a cap on their memory."""

import asyncio
import gc
import json
import os
from contextlib import AsyncExitStack
from functools import partial

import httpx
import pytest
from a2a.server.agent_execution import AgentExecutor
from a2a.server.tasks import TaskUpdater
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InternalError, InvalidParamsError, TaskNotFoundError
from google.protobuf.json_format import MessageToDict

from eventstore.a2a import EventSourcedRequestHandler
from eventstore.a2a.handler import replica, turn_inputs
from eventstore.capacity.holdings import Holdings
from tests.support.apps import visitor
from tests.support.calls import follow_up, leave, on_record, recorded, send, start
from tests.support.capped import MIB, agent_server, capped
from tests.support.frames import child, eventually, file_chunk, record, status, task
from tests.support.postgres import value
from tests.support.scripted import ChosenIds, ScriptedAgent, card, request
from tests.support.sdk import ANYONE

REQUESTS = "SELECT count(*) FROM eventstore.events WHERE type = 'request.received'"


async def with_files(store, count, size, prefix="f", **options):
    names = [f"{prefix}{number}" for number in range(count)]
    for name in names:
        frames = task(name, name), file_chunk(os.urandom(size), name), status("completed", name)
        await record(store, *frames, **options)
    return names


def padded(size, *steps, **options):
    return request(*steps, metadata={"pad": "x" * size}, **options)


@pytest.fixture
async def make(store):
    made = []

    def make(agent=None, **options):
        options["request_context_builder"] = ChosenIds()
        made.append(EventSourcedRequestHandler(agent or ScriptedAgent(), store, card(), **options))
        return made[-1]

    yield make
    for handler in made:
        await handler.aclose()


async def test_turns_that_refer_to_the_same_files_hold_them_once(url, store):
    names = await with_files(store, 10, 2 * MIB, agent="scripted", owner="ann@x")
    async with capped(agent_server, url=url, megabytes=150) as server:
        ann = visitor(server.url, "ann@x")
        asked = [request("task", "related", "hang", references=names) for _ in range(12)]
        for stream in list(map(ann.send, asked)):
            await stream.until(f"chunk {','.join(names)}")
        await visitor(server.url, "bo@x").begin()


async def test_turns_wait_for_room_for_their_references_and_other_owners_do_not(url, store):
    names = await with_files(store, 24, 2 * MIB, agent="scripted", owner="ann@x")
    theirs = await with_files(store, 2, 2 * MIB, agent="scripted", owner="bo@x")
    async with capped(partial(agent_server, turn_memory=10 * MIB), url=url) as server:
        ann, bo = visitor(server.url, "ann@x"), visitor(server.url, "bo@x")
        with pytest.raises(InvalidParamsError, match="Refer to fewer tasks"):
            await ann.send(request("task", references=names)).closed()
        first = await ann.begin("related", "hang", until="chunk", references=names[:4])
        waiting = [
            ann.send(request("task", "related", "completed", references=names[n : n + 4]))
            for n in range(4, 24, 4)
        ]
        await bo.begin("related", until="chunk f0,f1", references=theirs)
        assert not any(stream.frames for stream in waiting)
        await ann.cancel(first)
        for n, stream in zip(range(4, 24, 4), waiting, strict=True):
            assert (await stream.closed())[1] == f"chunk {','.join(names[n : n + 4])}"


@pytest.mark.parametrize("binding", ["JSONRPC", "HTTP+JSON"])
async def test_follow_ups_of_a_client_that_leaves_are_not_held(url, sql, binding):
    async with capped(agent_server, url=url, megabytes=110) as server:
        ann = visitor(server.url, "ann@x", binding)
        task_id = await ann.begin("working", "hang", until="working")
        for number in range(20):
            stream = ann.send(padded(2 * MIB, "completed", task_id=task_id))
            await eventually(lambda n=number: value(sql, REQUESTS) == n + 2)
            await leave(stream)
        await visitor(server.url, "bo@x").begin()


async def test_a_follow_up_that_waited_reaches_the_executor_whole(make, store):
    class Echo(ScriptedAgent):
        async def execute(self, context, event_queue):
            self.got = context.message, context.metadata, context.configuration
            await super().execute(context, event_queue)

    handler = make(agent := Echo())
    await start(handler, "task", "working", "wait go").until("working")
    params = padded(MIB, "completed", task_id="t", context_id="c", history_length=3)
    params.message.parts.add(raw=os.urandom(MIB))
    params.metadata["why"] = "because"
    stream = send(handler, params)
    await on_record(store, "request.received", times=2)
    agent.gates["go"].set()
    assert await stream.closed() == ["completed"]
    assert agent.got == (params.message, {"why": "because"}, params.configuration)


async def test_a_tasks_queue_has_a_limit_which_a_retry_passes(make, store, monkeypatch):
    monkeypatch.setattr(replica, "MOST_WAITING", 3)
    handler = make(agent := ScriptedAgent())
    await start(handler, "task", "working", "wait go").until("working")
    asked = [request("working", task_id="t") for _ in range(3)]
    streams = [send(handler, params) for params in asked]
    await on_record(store, "request.received", times=4)
    with pytest.raises(InternalError, match="3 messages already wait") as refusal:
        await follow_up(handler, "working").closed()
    assert refusal.value.data["code"] == "overloaded"
    streams.append(send(handler, asked[0]))
    await on_record(store, "request.retried")
    agent.gates["go"].set()
    for stream in streams:
        assert "working" in await stream.closed()
    assert len(await recorded(store, "request.received")) == 4


async def test_large_messages_whose_callers_wait_have_a_limit_for_each_owner(make, store):
    handler = make(turn_memory=2 * MIB)
    await start(handler, "task", "working", "hang").until("working")
    large = partial(request, "x" * 600_000, task_id="t")
    waiting, _ = send(handler, large()), send(handler, large())
    await on_record(store, "request.received", times=3)
    with pytest.raises(InternalError, match="Too many large messages"):
        await send(handler, large()).closed()
    await leave(waiting)
    send(handler, large())
    await on_record(store, "request.received", times=4)


@pytest.mark.parametrize("field", ["metadata", "unknown"])
async def test_so_have_retries_and_what_the_sdk_drops(url, field):
    server = partial(agent_server, turn_memory=16 * MIB)
    async with (
        capped(server, url=url, megabytes=130) as server,
        httpx.AsyncClient(trust_env=False, headers={"A2A-Version": "1.0"}, timeout=60) as http,
    ):
        params = MessageToDict(request("task", "hang")) | {field: {"pad": "x" * 2 * MIB}}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": params})
        calls = []
        for _ in range(20):
            calls.append(asyncio.create_task(http.post(server.url, content=body)))
            await asyncio.wait(calls[-1:], timeout=0.3)
        await eventually(lambda: sum(call.done() for call in calls) == 17)
        for call in calls:
            assert call.cancel() or "Too many large messages" in call.result().text
        await visitor(server.url, "bo@x").begin()


async def test_so_have_subscriptions_with_a_large_body(url):
    async with (
        capped(partial(agent_server, turn_memory=16 * MIB), url=url, megabytes=130) as server,
        httpx.AsyncClient(trust_env=False, headers={"A2A-Version": "1.0"}, timeout=60) as http,
        AsyncExitStack() as streams,
    ):
        task_id = await visitor(server.url, "ann@x").begin("working", "hang", until="working")
        params = {"id": task_id, "unknown": "x" * 2 * MIB}
        body = {"jsonrpc": "2.0", "id": 1, "method": "SubscribeToTask", "params": params}
        subscribe, headers = partial(http.stream, "POST", server.url, json=body), {"user": "ann@x"}
        async with subscribe(headers=headers) as first:
            headers["Last-Event-ID"] = (await anext(first.aiter_lines())).removeprefix("id: ")
        answers = [await streams.enter_async_context(subscribe(headers=headers)) for _ in range(20)]
        assert all("event-stream" in answer.headers["content-type"] for answer in answers[:2])
        for answer in answers[4:]:
            assert "Too many large messages" in await anext(answer.aiter_lines())


@pytest.mark.parametrize("method", ["SendStreamingMessage", "SubscribeToTask"])
async def test_the_id_that_every_frame_repeats_has_a_limit(url, method):
    headers = {"A2A-Version": "1.0", "user": "ann@x"}
    async with (
        capped(agent_server, url=url) as server,
        httpx.AsyncClient(trust_env=False, headers=headers, timeout=60) as http,
    ):
        params = MessageToDict(request("task", "chunks 1000", "completed"))
        if method == "SubscribeToTask":
            params = {"id": await visitor(server.url, "ann@x").begin()}
        body = {"jsonrpc": "2.0", "method": method, "params": params}
        async with http.stream("POST", server.url, json=body | {"id": "i" * 300_000}) as answer:
            assert "at most 1,000 characters" in await anext(answer.aiter_lines())
        async with http.stream("POST", server.url, json=body | {"id": "i" * 1000}) as answer:
            assert (await anext(answer.aiter_lines())).startswith("id: ")


def server_that_python_never_collects():
    gc.disable()
    agent_server()


@pytest.mark.parametrize("content", ["refused message", "references"])
async def test_the_content_of_requests_that_have_ended_is_freed(url, store, content):
    [name] = await with_files(store, 1, 4 * MIB, agent="scripted", owner="ann@x")
    often = {"eventstore.capacity.garbage:COLLECT_BYTES": 8 * MIB}
    server = capped(server_that_python_never_collects, url=url, megabytes=120, constants=often)
    async with server as server:
        ann = visitor(server.url, "ann@x")
        for _ in range(30):
            if content == "references":
                asked = request("task", "related", "completed", references=[name])
                assert (await ann.send(asked).closed())[-1] == "completed"
            else:
                with pytest.raises(TaskNotFoundError):
                    await ann.send(padded(2 * MIB, task_id="missing")).closed()


ROWS = {"rows": [{"a": None}] * 4000}


async def test_small_tasks_and_messages_count_by_the_memory_that_their_rows_take(url, store, sql):
    names = [f"r{number}" for number in range(10)]
    for name in names:
        await store.append(task(name, name, metadata=ROWS), agent="scripted", owner="ann@x")
    async with capped(agent_server, url=url, megabytes=80) as server:
        ann = visitor(server.url, "ann@x")
        for _ in range(8):
            task_id = await ann.begin("working", "hang", until="working", references=names)
        for number in range(20):
            stream = ann.send(request("completed", metadata=ROWS, task_id=task_id))
            await eventually(lambda n=number: value(sql, REQUESTS) == n + 9)
            await leave(stream)
        await visitor(server.url, "bo@x").begin()


@pytest.mark.parametrize("sign", ["\n", "\x12"])
async def test_text_in_json_counts_as_its_size_whatever_its_characters(make, store, sign):
    await record(store, task("csv", "csv", metadata={"text": sign * 500_000}), agent="scripted")
    stream = start(make(turn_memory=MIB), "task", "related", "completed", references=["csv"])
    assert (await stream.closed())[1:] == ["chunk csv", "completed"]


async def test_children_and_small_turns_pass_a_large_one_that_waits(make, store, monkeypatch):
    handler = make(turn_memory=32 * MIB)
    one, two = await with_files(store, 2, 17 * MIB, agent="scripted")
    await start(handler, "task", "hang", name="parent", references=[one]).until("task")
    waits, take = [], Holdings.take
    monkeypatch.setattr(Holdings, "take", lambda *given: waits.append(given) or take(*given))
    waiting = start(handler, "task", name="large", references=[two])
    await eventually(lambda: waits)
    small = padded(100_000, "task", "completed")
    link = child("child", "parent")["task"]["history"][0]["metadata"]
    for params in (small, request("task", "completed", metadata=link, references=[two])):
        assert (await send(handler, params).closed())[-1] == "completed"
    assert not waiting.frames


@pytest.mark.parametrize("references", [0, 1])
async def test_a_small_turn_that_had_to_wait_passes_a_large_one_too(
    make, store, monkeypatch, references
):
    handler = make(turn_memory=32 * MIB)
    for name, size in {"most": 31 * MIB, "rest": MIB - 50_000, "large": 4 * MIB}.items():
        await with_files(store, 1, size, name, agent="scripted")
    tiny = await with_files(store, references, 20_000, "tiny", agent="scripted")
    for name in ("most", "rest"):
        await start(handler, "task", "hang", name=name, references=[f"{name}0"]).until("task")
    waits, take = [], Holdings.take
    monkeypatch.setattr(Holdings, "take", lambda *given: waits.append(given) or take(*given))
    large = start(handler, "task", name="large", references=["large0"])
    await eventually(lambda: waits)
    small = send(handler, padded(90_000, "task", "related", "completed", references=tiny))
    await eventually(lambda: len(waits) == 2)
    await handler.on_cancel_task(pb.CancelTaskRequest(id="rest"), ANYONE)
    assert (await small.closed())[1:] == [f"chunk {','.join(tiny)}", "completed"]
    assert not large.frames


async def test_a_wait_for_memory_ends_with_a_cancel_or_in_time(make, store, monkeypatch):
    handler = make(turn_memory=MIB)
    one, two = await with_files(store, 2, 700_000, agent="scripted")
    await start(handler, "task", "hang", name="holder", references=[one]).until("task")
    waiting = start(handler, "task", references=[two])
    await on_record(store, "request.received")
    await handler.on_cancel_task(pb.CancelTaskRequest(id="t"), ANYONE)
    assert await waiting.closed() == ["task canceled"]
    monkeypatch.setattr(turn_inputs, "WAIT_SECONDS", 0.05)
    with pytest.raises(InternalError, match="memory for running turns"):
        await start(handler, "task", name="late", references=[two]).closed()
    await on_record(store, "request.dropped", "late")


async def test_a_shared_task_that_an_executor_changed_is_given_to_no_other(make, store):
    class Careless(AgentExecutor):
        async def execute(self, context, event_queue):
            [related] = context.related_tasks
            await TaskUpdater(event_queue, context.task_id, context.context_id).add_artifact(
                [pb.Part(text=related.history.pop().parts[0].text)]
            )
            await asyncio.Event().wait()

        async def cancel(self, context, event_queue):
            pass

    handler, names = make(Careless()), await with_files(store, 1, 100_000, agent="scripted")
    for name in "ab":
        await start(handler, name=name, references=names).until("chunk do it")
