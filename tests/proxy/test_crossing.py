"""What crosses the proxy unchanged: calls, content, statuses and headers."""

import asyncio
import json
import uuid

import pytest

from eventstore.proxy import calls
from tests.support.calls import on_record, recorded
from tests.support.frames import ending_of, eventually
from tests.support.plain_client import asking, text
from tests.support.plain_dialects import DIALECTS
from tests.support.proxying import ANN, BOB, cancel_outcome, owner_of

EXACT = {"data": {"small": 3, "large": 9007199254740993}, "tomorrow": [1]}
EXTENSION = "https://example.com/x"


async def through_proxy(stage, agent, dialect=DIALECTS[0], **headers):
    return await stage.plain_client(await stage.proxy(agent.url), dialect, **headers)


@pytest.mark.parametrize("dialect", DIALECTS, ids=str)
async def test_a_blocking_send_is_one_call_in_its_own_dialect(stage, dialect):
    agent = await stage.plain_agent(*DIALECTS)
    client = await through_proxy(stage, agent, dialect)
    agent.calls.clear()
    answer = await client.send(asking("working", ["sleep", 0.1], text("x"), "completed"))
    assert (answer.state, answer.texts) == ("completed", ["x"])
    assert (await client.get(answer.task_id)).state == "completed"
    assert [(call.name, call.dialect) for call in agent.calls] == [("send", dialect)]


async def test_numbers_and_unknown_fields_reach_the_agent_the_record_and_each_answer(stage, store):
    agent = await stage.plain_agent()
    client, deep = await through_proxy(stage, agent), json.loads("[" * 40 + "]" * 40)
    message = asking(["chunk", EXACT], ["chunk", {"data": deep}], "completed", parts=[EXACT], new=1)
    more = {"metadata": {"id": 2**70}, "configuration": {"later": 1}, "soon": 2}
    answer = await client.send(message, **more)
    [sent] = agent.called("send")
    assert json.dumps(sent.params["message"]["parts"][1]) == json.dumps(EXACT)
    assert sent.params == {"message": message, **more}
    request = (await on_record(store, "request.received", answer.task_id)).payload["request"]
    assert (request["message"]["parts"][1], request["metadata"]) == (EXACT, more["metadata"])
    listed = (await client.call("list", {"includeArtifacts": True})).last["tasks"][0]
    for task in (answer.last, (await client.get(answer.task_id)).last, listed):
        assert json.dumps(task["artifacts"][0]["parts"]) == json.dumps([EXACT, {"data": deep}])


@pytest.mark.parametrize("dialect", DIALECTS, ids=str)
async def test_files_and_data_that_is_no_object_survive_an_agent_of_any_dialect(stage, dialect):
    parts = [
        {"raw": "AAEC/w==", "filename": "a.bin", "mediaType": "image/png"},
        {"url": "https://example.com/a", "mediaType": "text/plain"},
        {"data": [1, "two"]},
    ]
    upstream = await stage.agent(version=dialect[0], binding=dialect[1])
    client = await through_proxy(stage, upstream)
    message = asking(parts=parts)
    message["parts"][0]["text"] = '["task", "completed"]'
    assert (await client.send(message)).last["history"][0]["parts"][1:] == parts


@pytest.mark.parametrize("way", ["send", "stream"])
@pytest.mark.parametrize("status", [429, 503])
async def test_an_approval_that_is_turned_away_runs_when_it_is_sent_again(stage, status, way):
    agent = await stage.plain_agent()
    client = await through_proxy(stage, agent)
    task_id = (await client.send(asking("input-required"))).task_id
    approval = asking(["refuse", status], text("paid"), "completed", taskId=task_id)
    refused = await getattr(client, way)(approval)
    assert (refused.status, refused.headers["retry-after"]) == (status, "7")
    assert (await client.get(task_id)).state == "input-required"
    for _ in ("runs", "is joined"):
        assert (await getattr(client, way)(approval)).texts == ["paid"]
    assert len(agent.called(way)) == 2 + (way == "send")


async def test_the_proxys_own_calls_name_a_required_extension(stage, store):
    def requiring(app):
        async def serve(scope, receive, send):
            is_named = (b"a2a-extensions", EXTENSION.encode()) in scope["headers"]
            assert is_named or "well-known" in scope["path"]
            await app(scope, receive, send)

        return serve

    capabilities = {"extensions": [{"uri": EXTENSION, "required": True}]}
    agent = await stage.plain_agent(wrap=requiring, capabilities=capabilities)
    agent.answer_headers = {"A2A-Extensions": EXTENSION}
    client = await through_proxy(stage, agent, **{"A2A-Extensions": EXTENSION})
    answer = await client.send(asking(text("x"), ["wait", "never"]), immediately=True)
    assert answer.headers["a2a-extensions"] == EXTENSION
    await on_record(store, "task.artifact", answer.task_id)
    await store.cancel(answer.task_id)
    assert await cancel_outcome(store, answer.task_id) == "canceled"


async def test_two_owners_who_choose_one_context_id_have_two_conversations(stage):
    agent = await stage.plain_agent()
    proxy = await stage.proxy(agent.url)
    for token in (ANN, BOB, ANN):
        client = await stage.plain_client(proxy, authorization=token)
        answer = await client.send(asking("completed", contextId="chat-1"))
        assert answer.last["contextId"] == "chat-1"
    ann, bob, ann_again = (task["contextId"] for task in agent.tasks.values())
    assert ann == ann_again != bob


async def test_a_task_and_its_context_stay_on_the_agents_own_replica(stage, store, sql):
    agent = await stage.plain_agent()
    proxies = [await stage.proxy(agent.url) for _ in range(2)]
    first = await stage.plain_client(proxies[0], authorization=ANN, **{"X-Session-Id": "s-1"})
    second = await stage.plain_client(proxies[1], authorization=ANN)
    agent.answer_headers = {"Set-Cookie": "AWSALB=replica-2; Path=/", "Fly-Force-Instance-Id": "i"}
    asked = await first.send(asking("input-required", contextId="chat"))
    agent.answer_headers, owner = {}, await owner_of(store)
    await second.get("admits her")
    agent.calls.clear()
    await second.send(asking(["wait", "never"], taskId=asked.task_id), immediately=True)
    await second.call("cancel", {"id": asked.task_id})
    assert await cancel_outcome(store, asked.task_id, owner=owner) == "canceled"
    await second.send(asking("completed", contextId="chat"))
    names = "cookie", "x-session-id", "fly-force-instance-id"
    assert {"send", "get", "cancel"} <= {call.name for call in agent.calls}
    assert {tuple(map(call.headers.get, names)) for call in agent.calls} == {
        ("AWSALB=replica-2", "s-1", "i")
    }
    await (await stage.plain_client(proxies[0], authorization=BOB)).send(
        asking("completed", contextId="chat")
    )
    assert "cookie" not in agent.called("send")[-1].headers
    await store.redact(context_id="chat", owner=owner, reason="why")
    assert sql.execute("SELECT * FROM eventstore.affinities").fetchall() == []


@pytest.mark.parametrize("context_id", ["chat", str(uuid.UUID(int=7))])
async def test_strangers_get_no_cookie_by_guessing_a_context(stage, context_id):
    agent = await stage.plain_agent()
    client = await through_proxy(stage, agent)
    agent.answer_headers = {"Set-Cookie": "session=hers"}
    for _ in range(2):
        await client.send(asking("completed", contextId=context_id))
    assert ("cookie" in agent.called("send")[1].headers) == (context_id != "chat")


@pytest.mark.parametrize("end", ["Max-Age=0", "expires=Thu, 01-Jan-1970 00:00:00 GMT", "Max-Age=1"])
async def test_a_cookie_that_has_expired_goes_with_no_message(stage, end):
    agent = await stage.plain_agent()
    client = await through_proxy(stage, agent)
    agent.answer_headers = {"Set-Cookie": f"session=hers; {end}"}
    task_id = (await client.send(asking("input-required"))).task_id
    await asyncio.sleep(1.05 * end.endswith("1"))
    await client.send(asking("completed", taskId=task_id))
    assert "cookie" not in agent.called("send")[1].headers


@pytest.mark.parametrize("dialect", DIALECTS[:3], ids=str)
async def test_the_metadata_of_a_cancel_keeps_its_integers(stage, dialect):
    agent = await stage.plain_agent()
    client = await through_proxy(stage, agent, dialect)
    task_id = (await client.send(asking("input-required"))).task_id
    await client.call("cancel", {"id": task_id, "metadata": EXACT["data"]})
    await eventually(lambda: agent.called("cancel"))
    metadata = agent.called("cancel")[0].params["metadata"]
    assert json.dumps({key: metadata[key] for key in EXACT["data"]}) == json.dumps(EXACT["data"])


async def test_a_follow_ups_stream_begins_with_the_task_before_an_agent_without_streams(stage):
    client = await through_proxy(stage, await stage.plain_agent(streaming=False))
    task_id = (await client.send(asking("input-required"))).task_id
    answer = await client.stream(asking(text("x"), "completed", taskId=task_id))
    assert [[*frame] for frame in answer.frames] == [["task"], ["artifactUpdate"], ["statusUpdate"]]


@pytest.mark.parametrize("dialect", DIALECTS[:2], ids=str)
async def test_a_later_version_is_refused(stage, dialect):
    agent = await stage.plain_agent()
    client = await through_proxy(stage, agent, dialect, **{"A2A-Version": "1.1"})
    assert "VERSION_NOT_SUPPORTED" in json.dumps((await client.send(asking("completed"))).last)
    assert agent.tasks == {}


@pytest.mark.parametrize("refusal", [None, 429])
@pytest.mark.parametrize("dialect", DIALECTS, ids=str)
async def test_a_stream_is_kept_alive_while_its_agent_wakes(stage, monkeypatch, dialect, refusal):
    monkeypatch.setattr(calls, "OPENING_SECONDS", 0.05)
    is_awake = asyncio.Event()
    is_awake.set()

    def sleepy(app):
        async def serve(scope, receive, send):
            await is_awake.wait()
            await app(scope, receive, send)

        return serve

    agent = await stage.plain_agent(wrap=sleepy)
    # The agent is first asked about this caller, and so before the call's body is read.
    headers = {"authorization": ANN, "accept": "text/event-stream"}
    client = await through_proxy(stage, agent, dialect, **headers)
    is_awake.clear()
    message = asking(*[["refuse", refusal]] * bool(refusal), "completed")
    async with client.calling("stream", client.params(message)) as (response, _):
        chunks = response.aiter_text()
        assert await anext(chunks) == ": ping\r\n\r\n"
        is_awake.set()
        rest = "".join([chunk async for chunk in chunks])
    assert ('"status":429,"retryAfter":"7"' if refusal else "completed") in rest.replace(
        "COMPLETED", "completed"
    )


async def test_a_webhook_gets_the_version_of_the_client_that_set_it(stage, store):
    agent, hooks = await stage.plain_agent(), await stage.hooks()
    proxy = await stage.proxy(agent.url, webhook_hosts=["127.0.0.1"])
    for dialect, name in (
        (DIALECTS[0], "taskPushNotificationConfig"),
        (DIALECTS[2], "pushNotificationConfig"),
    ):
        hook = {name: {"url": f"{hooks.url}/{dialect[0]}", "token": "hook-secret"}}
        client = await stage.plain_client(proxy, dialect)
        answer = await client.stream(asking(["chunk", EXACT], "completed"), configuration=hook)
        await ending_of(store, answer.task_id)
        [request] = await recorded(store, "request.received", answer.task_id)
        assert "hook-secret" not in json.dumps([request.payload, agent.called("stream")[-1].params])
    await eventually(lambda: (len(hooks.got["1.0"]), len(hooks.got["0.3"])) == (3, 2))
    assert hooks.got["1.0"][1]["artifactUpdate"]["artifact"]["parts"] == [EXACT]
    last = hooks.got["0.3"][1]
    assert (last["kind"], last["status"]) == ("task", {"state": "completed"})
    assert last["artifacts"][0]["parts"] == [{**EXACT, "kind": "data"}]
