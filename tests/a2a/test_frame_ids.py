"""Each frame over HTTP has an id, and a client that reconnects with it misses and repeats none."""

import asyncio
import json
import re
from contextlib import aclosing
from functools import partial

import httpx
import pytest
from a2a.plugins import ServerPlugin, sequential
from google.protobuf.json_format import MessageToDict

from tests.support.calls import on_record
from tests.support.frames import eventually, record, status, task
from tests.support.scripted import request

TOKENS = [*(f"chunk {n}" for n in range(5)), *(f"working {n}" for n in range(5))]


class Caller:
    def __init__(self, url, binding="JSONRPC"):
        self.url, self.binding = url, binding
        self.has_headers = asyncio.Event()

    def send(self, params, last_id=None):
        return self._events(
            "SendStreamingMessage", "/message:stream", MessageToDict(params), last_id
        )

    def subscribe(self, task_id, last_id=None):
        if self.binding == "0.3":
            return self._events("tasks/resubscribe", "", {"id": task_id}, last_id)
        path = f"/tasks/{task_id}:subscribe"
        return self._events("SubscribeToTask", path, {"id": task_id}, last_id)

    async def _events(self, method, path, params, last_id):
        """Each id with its frame, or None with an error."""
        url, body = self.url, {"jsonrpc": "2.0", "id": "100%s", "method": method, "params": params}
        if self.binding == "REST":
            url, body = f"{self.url}/rest{path}", params
        headers = {"A2A-Version": "0.3" if self.binding == "0.3" else "1.0"}
        headers |= {"Last-Event-ID": last_id} if last_id else {}
        async with (
            httpx.AsyncClient(trust_env=False, verify=False, timeout=30) as http,
            http.stream("POST", url, json=body, headers=headers) as response,
        ):
            self.has_headers.set()
            frame_id = None
            async for line in response.aiter_lines():
                if line.startswith("id: "):
                    frame_id = line[4:]
                elif line.startswith(("data: ", "{")):
                    data = json.loads(line.removeprefix("data: "))
                    assert data.get("id", "100%s") == "100%s"
                    yield frame_id, data.get("result", data)
                    frame_id = None


async def whole(events):
    return [event async for event in events]


def also_0_3(card):
    url = card.supported_interfaces[0].url
    card.supported_interfaces.add(url=url, protocol_binding="JSONRPC", protocol_version="0.3")


@pytest.mark.parametrize("binding", ["JSONRPC", "REST"])
@pytest.mark.parametrize("options", [{}, {"plugins": sequential(ServerPlugin())}])
async def test_a_stream_goes_on_after_any_frame_on_any_replica(serve, binding, options):
    here, there = [Caller((await serve(**options)).url, binding) for _ in range(2)]
    params = request("task", *TOKENS, "completed")
    sent = await whole(here.send(params))
    task_id = sent[0][1]["task"]["id"]
    assert len({frame_id for frame_id, _ in sent}) == len(sent) == 12
    for had, (frame_id, _) in enumerate(sent[:-1], start=1):
        assert await whole(there.subscribe(task_id, frame_id)) == sent[had:]
    for had in (1, 3, 8, 12):
        assert await whole(there.send(params, sent[had - 1][0])) == sent[had:]
    [(_, refusal)] = await whole(there.subscribe(task_id, sent[-1][0]))
    assert "has ended" in refusal["error"]["message"]


async def test_a_client_that_drops_while_the_agent_works_gets_the_rest(serve, store):
    caller = Caller((served := await serve()).url)
    params = request("task", *TOKENS, "wait here", *TOKENS, "completed")
    async with aclosing(caller.send(params)) as events:
        before = [await anext(events) for _ in range(3)]
    task_id = before[0][1]["task"]["id"]
    await on_record(store, "client.disconnected", task_id)
    events = caller.subscribe(task_id, before[-1][0])
    before += [await anext(events) for _ in range(8)]
    served.agent.gates["here"].set()
    assert before + await whole(events) == await whole(caller.send(params))


async def holds_open(served, streams):
    async def is_so():
        text = (await served.app.state.handler.metrics(None)).body.decode()
        return float(re.search(r"^\w+_subscribers (\S+)", text, re.MULTILINE)[1]) == streams

    await eventually(is_so)


@pytest.mark.parametrize("binding", ["JSONRPC", "REST"])
@pytest.mark.parametrize("options", [{}, {"plugins": sequential(ServerPlugin())}])
async def test_a_reconnect_to_a_quiet_task_is_answered_at_once_and_let_go(serve, binding, options):
    served = await serve(**options)
    caller, params = Caller(served.url, binding), request("task", "wait here", "raise boom")
    async with aclosing(caller.send(params)) as events:
        frame_id, opening = await anext(events)
    ways = partial(caller.subscribe, opening["task"]["id"]), partial(caller.send, params)
    await holds_open(served, 0)
    for reconnect in ways:
        caller.has_headers.clear()
        waiting = asyncio.create_task(whole(reconnect(frame_id)))
        await eventually(caller.has_headers.is_set)
        await holds_open(served, 1)
        waiting.cancel()
        await holds_open(served, 0)

    subscriber, sender = (asyncio.create_task(whole(way(frame_id))) for way in ways)
    await holds_open(served, 2)
    served.agent.gates["here"].set()
    assert (await subscriber)[-1][1]["statusUpdate"]["status"]["state"] == "TASK_STATE_FAILED"
    assert await sender == await whole(caller.send(params, frame_id))


async def test_head_leaves_no_stream_open(serve, store):
    served = await serve()
    await record(store, task(name="working"), agent="scripted")
    async with httpx.AsyncClient(trust_env=False, headers={"A2A-Version": "1.0"}) as http:
        assert (await http.head(f"{served.url}/rest/tasks/t:subscribe")).status_code == 200
    await holds_open(served, 0)


async def test_a_reply_is_sent_again_only_to_a_client_that_did_not_have_it(serve):
    caller, params = Caller((await serve()).url), request("reply hello")
    [(frame_id, _)] = sent = await whole(caller.send(params))
    assert await whole(caller.send(params, frame_id)) == []
    assert await whole(caller.send(params, frame_id.removesuffix("r"))) == sent


async def test_a_plugin_can_write_a_calls_state_as_json(serve):
    class Logging(ServerPlugin):
        async def before_handler_run(self, request):
            seen.append(json.dumps(request.context.state))

    seen = []
    served = await serve(plugins=sequential(Logging()))
    async with httpx.AsyncClient(trust_env=False, headers={"A2A-Version": "1.0"}) as http:
        assert (await http.get(f"{served.url}/rest/tasks/t")).status_code == 404
    assert len(seen) == 1


async def test_a_subscriptions_task_has_an_id_and_so_have_frames_of_0_3(serve, store):
    caller = Caller((await serve(edit_card=also_0_3)).url, "0.3")
    await record(store, task(name="working"), agent="scripted")
    async with aclosing(caller.subscribe("t")) as events:
        frame_id, opening = await anext(events)
    await record(store, status("working", says="more"), status("completed"), agent="scripted")
    missed = await whole(caller.subscribe("t", frame_id))
    assert [frame["status"]["state"] for _, frame in missed] == ["working", "completed"]
    assert (opening["kind"], await whole(caller.subscribe("t", missed[0][0]))) == (
        "task",
        missed[1:],
    )


async def test_an_id_that_is_not_this_tasks_is_refused_or_skips_nothing(serve):
    caller = Caller((await serve()).url)
    params = request("task", "chunk 1", "input-required")
    ours, other = await whole(caller.send(params)), await whole(caller.send(request("task")))
    task_id = ours[0][1]["task"]["id"]
    for wrong in (other[0][0], "7", f"9{ours[-1][0]}"):
        [(_, refusal)] = await whole(caller.subscribe(task_id, wrong))
        assert "Last-Event-ID is not" in refusal["error"]["message"]
    assert await whole(caller.send(params, other[0][0])) == ours


async def test_nothing_of_a_redacted_task_is_sent_again(serve, store):
    caller = Caller((await serve()).url)
    sent = await whole(caller.send(request("task", "chunk 1", "completed")))
    await store.redact(task_id=(task_id := sent[0][1]["task"]["id"]), reason="asked")
    [(_, refusal)] = await whole(caller.subscribe(task_id, sent[0][0]))
    assert "has ended" in refusal["error"]["message"]


@pytest.mark.parametrize("binding", ["JSONRPC", "REST"])
async def test_an_error_after_the_first_frame_ends_the_stream_and_has_no_id(serve, binding):
    caller = Caller((await serve()).url, binding)
    *frames, (frame_id, last) = await whole(caller.send(request("task", "chunk 1", "raise boom")))
    assert (len(frames), frame_id, "error" in last) == (2, None, True)


async def test_numbers_are_written_as_they_are_stored(serve, store):
    caller = Caller((await serve()).url)
    await record(store, task(name="working"), agent="scripted")
    events = caller.subscribe("t")
    await anext(events)
    await store.append(status("completed", metadata={"n": 2**53 + 1}), agent="scripted")
    [(_, frame)] = await whole(events)
    assert frame["statusUpdate"]["metadata"] == {"n": 2**53 + 1}
