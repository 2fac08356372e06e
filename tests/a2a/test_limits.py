"""One caller of an A2A server, or of the proxy, beside the others."""

import asyncio
import json

import httpx
import pytest
from a2a.server.context import ServerCallContext
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_jsonrpc_routes
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InternalError
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from eventstore import EventStore
from eventstore.a2a import BodyLimits, EventSourcedEventStream, EventSourcedTaskStore, conversions
from eventstore.capacity import budget
from eventstore.postgres import pool
from eventstore.projections.sql import SQL
from tests.support.frames import eventually, file_chunk, message, state, task
from tests.support.light_client import LightClient, encode
from tests.support.scripted import ScriptedAgent, Stream, card, request
from tests.support.sdk import Named, caller
from tests.support.watching import blocked_queries, calls_of, slowed

MIB = 2**20


def lists(handler, count=20):
    """Of several owners, so that they take every connection that reads may."""
    asking = (
        handler.on_list_tasks(pb.ListTasksRequest(), caller("abc"[n % 3])) for n in range(count)
    )
    return asyncio.gather(*asking, return_exceptions=True)


@pytest.mark.parametrize("kind", ["ours", "the SDK's", "the SDK's, on REST"])
async def test_cancels_and_new_tasks_pass_while_reads_have_every_connection(make, url, sql, kind):
    def calling(method):
        return ServerCallContext(
            user=Named("a"), state={} if "REST" in kind else {"method": method}
        )

    async with EventStore(url, pool_size=4, outage_timeout=0.2) as store:
        await store.append(task("elsewhere", name="working"), owner="a")
        sdk = DefaultRequestHandler(
            ScriptedAgent(),
            EventSourcedTaskStore(store),
            card(),
            event_stream=EventSourcedEventStream(store),
        )
        handler = make(on=store) if kind == "ours" else sdk
        with slowed(url, SQL, "server_tasks"):
            slow = lists(handler)
            await eventually(lambda: blocked_queries(sql) >= 4)
            asked = request("task", "working", "hang", return_immediately=True)
            begun = await handler.on_message_send(asked, calling("SendMessage"))
            for task_id in (begun.id, "elsewhere"):
                cancel = pb.CancelTaskRequest(id=task_id)
                ended = await handler.on_cancel_task(cancel, calling("CancelTask"))
                assert ended.status.state == pb.TASK_STATE_CANCELED
            assert not slow.done()
        assert {type(answer) for answer in await slow} == {pb.ListTasksResponse}
        await handler.aclose()


async def test_overload_is_told_from_an_outage(make, url, sql, monkeypatch):
    async with EventStore(url, pool_size=2) as store:
        handler = make(on=store)
        with slowed(url, SQL, "server_tasks"):
            slow = lists(handler, 2)
            await eventually(lambda: blocked_queries(sql) >= 2)
            # Only now, since those two may have had to wait for the handler's own queries.
            monkeypatch.setattr(pool, "WAIT_SECONDS", 0.05)
            [refusal] = await lists(handler, 1)
        assert refusal.data == {"code": "overloaded", "retryAfter": "5"}
        await slow
        await handler.aclose()


async def test_room_for_streams_is_kept_for_other_owners(make, store):
    handler = make(max_streams=4)

    def subscribe(owner):
        asked = pb.SubscribeToTaskRequest(id="t")
        return Stream(handler.on_subscribe_to_task(asked, caller(owner))).until("task")

    for owner in ("greedy", "modest"):
        await store.append(task(), owner=owner)
    streams = [await subscribe("greedy") for _ in range(4)]
    refused = Stream(handler.on_message_send_stream(request("task"), caller("greedy")))
    with pytest.raises(InternalError, match="4 of them are yours"):
        await refused.closed()
    assert len((await store.tasks(owner="greedy")).items) == 1
    streams.append(await subscribe("modest"))
    for owner in ("greedy", "modest"):
        await store.cancel("t", owner=owner)
    assert [(await stream.closed())[-1] for stream in streams] == ["canceled"] * 5
    again = Stream(handler.on_message_send_stream(request("task", "failed"), caller("greedy")))
    assert (await again.closed())[-1] == "failed"


async def test_large_chunks_are_converted_off_the_event_loop(make, monkeypatch):
    handler = make()
    converted = calls_of(monkeypatch, conversions, "frame_proto")
    asked = request("task", "large-chunk", "completed")
    await Stream(handler.on_message_send_stream(asked, caller("a"))).closed()
    assert converted.count(False) == 1


def sending(part):
    asked = message(json.dumps(["task", "completed"]))
    asked["parts"].append(part)
    return encode(
        {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": asked}}
    )


@pytest.mark.parametrize("front", ["handler", "proxy"])
async def test_a_body_that_is_too_large_is_refused_before_the_sdk_reads_it(
    make, stage, monkeypatch, front
):
    if front == "proxy":
        served = await stage.proxy((await stage.agent()).url)
    else:
        app = Starlette(routes=create_jsonrpc_routes(make(), "/"))
        served = await stage.app(lambda _: BodyLimits(app, max_values=100_000))
    client = LightClient(served.url, {"A2A-Version": "1.0"})
    file = file_chunk(bytes(MIB))["artifactUpdate"]["artifact"]["parts"][0]
    for part in (file, {"data": [1] * 20_000}):
        answer = (await client.request("POST", "/", sending(part))).json()
        assert answer["result"]["task"]["status"]["state"] == state("completed")
    sizes, parse = [], Request.json

    def measuring(request):
        sizes.append(int(request.headers["content-length"]))
        return parse(request)

    monkeypatch.setattr(Request, "json", measuring)
    for part, limit in [({"text": "x" * 40 * MIB}, "33,554,432"), ({"data": [1] * MIB}, "100,000")]:
        refused = await client.request("POST", "/", sending(part))
        assert (refused.status, limit in refused.json()["error"]["message"]) == (413, True)
    # The proxy also asks its upstream whether the caller is welcome.
    assert [size for size in sizes if size > MIB] == []
    client.close()


async def test_a_body_passes_unchanged_and_its_turn_ends_before_a_slow_answer():
    arrived, may_answer = [], asyncio.Event()

    async def echo(request):
        arrived.append(await request.body())
        await may_answer.wait()
        return Response()

    app = BodyLimits(Starlette(routes=[Route("/", echo, methods=["POST"])]))
    text = "a;b " * 30_000
    sent = [b"\0\0\0\x18" + b"\xff" * 9 * MIB, text.encode("utf-16"), text.encode("utf-8-sig")]
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as http:
        posts = asyncio.gather(*(http.post("http://127.0.0.1/", content=body) for body in sent))
        await eventually(lambda: len(arrived) == len(sent))
        with budget.Work("another") as work:
            await work.reserve(2 * budget.SHARED_BYTES)
        may_answer.set()
        assert [response.status_code for response in await posts] == [200] * 3
    assert set(arrived) == set(sent)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32"])
async def test_another_encoding_hides_no_values_from_the_limit(encoding):
    """The first character has the byte of a quotation mark, so the rest looks like one string."""
    body = json.dumps(["\u2200", *[0] * 200_000], ensure_ascii=False).encode(encoding)
    app = BodyLimits(Starlette(routes=[Route("/", lambda _: Response(), methods=["POST"])]))
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as http:
        assert (await http.post("http://127.0.0.1/", content=body)).status_code == 413
