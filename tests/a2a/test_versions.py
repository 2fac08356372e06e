"""Each client of a server gets the version of the protocol that it spoke."""

import json

import pytest
from a2a.server.routes import create_jsonrpc_routes
from a2a.types import a2a_pb2 as pb
from starlette.applications import Starlette

from eventstore.a2a import Webhooks, create_app
from tests.support.frames import eventually
from tests.support.plain_client import asking
from tests.support.plain_dialects import DIALECTS
from tests.support.scripted import ScriptedAgent, card

OF_0_3 = DIALECTS[2:]


def scripted(*steps, **fields):
    return asking(**fields) | {"parts": [{"text": json.dumps(steps)}]}


@pytest.fixture(params=["create_app"])
async def served(request, stage, store):
    apps = []

    def make_app(url):
        its_card = card(("JSONRPC", url))
        its_card.supported_interfaces.append(
            pb.AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="0.3")
        )
        webhooks = Webhooks(store, private_hosts=["127.0.0.1"])
        apps.append(create_app(ScriptedAgent(), its_card, store=store, webhooks=webhooks))
        if request.param == "create_app":
            return apps[0]
        handler = apps[0].state.handler
        return Starlette(routes=create_jsonrpc_routes(handler, "/", enable_v0_3_compat=True))

    yield await stage.app(make_app)
    await apps[0].state.handler.aclose()


@pytest.mark.parametrize("dialect", OF_0_3, ids=str)
@pytest.mark.parametrize("last", ["input-required", "auth-required", "completed"])
async def test_in_0_3_a_streams_last_status_is_final(stage, served, dialect, last):
    answer = await (await stage.plain_client(served, dialect)).stream(
        scripted("task", "working", last)
    )
    assert (answer.state, [one.get("final") for one in answer.bodies]) == (
        last,
        [None, False, True],
    )


@pytest.mark.parametrize("dialect", OF_0_3, ids=str)
async def test_in_0_3_a_subscription_ends_at_a_question(stage, served, dialect):
    client = await stage.plain_client(served, dialect)
    task_id = (await client.send(scripted("task", "input-required Which?"))).task_id
    waiting = await client.call("subscribe", {"id": task_id})
    assert (len(waiting.bodies), waiting.state, waiting.last["final"]) == (
        2,
        "input-required",
        True,
    )
    await client.send(
        scripted("working", "sleep 0.5", "input-required And?", taskId=task_id), immediately=True
    )
    working = await client.call("subscribe", {"id": task_id})
    assert (working.state, working.last["final"]) == ("input-required", True)


@pytest.mark.parametrize("served", ["create_app", "the SDK's routes"], indirect=True)
async def test_a_webhook_of_0_3_gets_whole_tasks_and_its_subscriptions_end(stage, served):
    client, hooks = await stage.plain_client(served, OF_0_3[0]), await stage.hooks()
    hook = {"pushNotificationConfig": {"url": f"{hooks.url}/old"}}
    message = scripted("task", "working", "chunks 5", "input-required Which?")
    task_id = (await client.send(message, configuration=hook)).task_id
    await eventually(lambda: len(hooks.got["old"]) == 3)
    assert [(one["kind"], one["status"]["state"]) for one in hooks.got["old"]] == [
        ("task", state) for state in ("submitted", "working", "input-required")
    ]
    assert hooks.got["old"][2] == (await client.get(task_id)).last
    assert (await client.call("subscribe", {"id": task_id})).state == "input-required"


@pytest.mark.parametrize(("version", "is_refused"), [("1.1", True), ("2", True), ("1.0.1", False)])
async def test_a_later_version_is_refused(stage, served, version, is_refused):
    client = await stage.plain_client(served, **{"A2A-Version": version})
    answer = await client.send(scripted("task", "completed"))
    assert answer.last.get("error", {}).get("code") == (-32009 if is_refused else None)
