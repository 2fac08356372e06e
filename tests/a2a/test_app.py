"""`create_app`."""

import asyncio
import gc
import signal
import subprocess

import httpx
import pytest
from a2a.server.owner_resolver import resolve_user_scope
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InternalError
from cryptography.fernet import Fernet
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.routing import Mount

from eventstore import EventStore, errors
from eventstore.a2a import Webhooks, create_app
from eventstore.capacity.garbage import freeze_what_is_loaded
from tests.support import apps
from tests.support.apps import SIGN_IN, named_card, runs, visitor
from tests.support.calls import on_record
from tests.support.cli import Cli
from tests.support.forks import Forked
from tests.support.frames import eventually
from tests.support.postgres import value
from tests.support.programs import free_ports
from tests.support.scripted import ScriptedAgent, request


async def status_of(url, path):
    return (await visitor(url).http.get(path)).status_code


@pytest.mark.parametrize("binding", ["JSONRPC", "HTTP+JSON"])
async def test_it_serves_the_card_the_protocol_and_the_probes(serve, binding):
    served = await serve()
    client = visitor(served.url, binding=binding)
    card = (await client.http.get("/.well-known/agent-card.json")).json()
    assert card["name"] == served.app.state.handler.agent_card.name == "scripted"
    task_id = await client.begin()
    assert (await client.cancel(task_id)).status.state == pb.TASK_STATE_CANCELED
    statuses = [await status_of(served.url, path) for path in ("/healthz", "/readyz", "/metrics")]
    assert statuses == [200, 200, 404]


async def test_it_serves_at_the_cards_paths_and_leaves_room_for_other_routes(serve):
    def move(card):
        for way in card.supported_interfaces:
            way.url = way.url.removesuffix("/rest") + "/a2a/v1"

    served = await serve(edit_card=move)
    served.app.add_route("/own/page", lambda _: PlainTextResponse("own"))
    http = visitor(served.url).http
    http.headers["A2A-Version"] = "1.0"
    call = {"jsonrpc": "2.0", "id": 1, "method": "ListTasks", "params": {}}
    for path in ("/a2a/v1", "/a2a/v1/", "/"):
        assert (await http.post(path, json=call)).json()["result"]["totalSize"] == 0
    for path in ("/a2a/v1/tasks", "/a2a/v1/a-tenant/tasks", "/tasks"):
        assert (await http.get(path)).json()["totalSize"] == 0
    assert (await http.get("/own/page")).text == "own"


@pytest.mark.parametrize(("path", "mount"), [("/agents/a/rpc", "/agents/a"), ("/my%20agent", "")])
async def test_it_serves_at_the_cards_paths_when_it_is_mounted(store, path, mount):
    url = f"http://127.0.0.1{path}"
    app = create_app(ScriptedAgent(), named_card("a", url), store=store)
    transport = httpx.ASGITransport(Starlette(routes=[Mount(mount, app)]))
    http = httpx.AsyncClient(transport=transport, headers={"A2A-Version": "1.0"})
    async with app.router.lifespan_context(app), http:
        call = {"jsonrpc": "2.0", "id": 1, "method": "ListTasks", "params": {}}
        assert (await http.post(url, json=call)).json()["result"]["totalSize"] == 0
        assert (await http.get(f"{url}/rest/tasks")).json()["totalSize"] == 0


@pytest.mark.parametrize("path", ["/api/v1", "/agents/tasks", "/{tenant}/a2a"])
async def test_rest_is_served_however_much_of_its_path_a_gateway_strips(serve, path):
    def edit(card):
        card.supported_interfaces[1].url = url = card.supported_interfaces[0].url + path
        card.supported_interfaces.add(url=url, protocol_binding="HTTP+JSON", protocol_version="0.3")

    caller = visitor((await serve(edit_card=edit)).url)
    task_id = await caller.begin()
    del caller.http.headers["A2A-Version"]
    for left in (path, path[path.rindex("/") :], ""):
        for rest, version in (("", "1.0"), ("/v1", "0.3"), ("/v1", None)):
            headers = {"A2A-Version": version} if version else {}
            answer = await caller.http.get(f"{left}{rest}/tasks/{task_id}", headers=headers)
            assert answer.is_success, (answer.url, version, answer.text)
            assert answer.json()["id"] == task_id


async def test_a_caller_who_has_not_signed_in_gets_only_the_card_and_the_probes(serve):
    served = await serve(middleware=SIGN_IN)
    paths = "/.well-known/agent-card.json", "/readyz", "/tasks"
    assert [await status_of(served.url, path) for path in paths] == [200, 200, 401]
    assert (await visitor(served.url).http.post("/", json={})).status_code == 401
    assert await visitor((await serve(middleware=SIGN_IN, allow_anonymous=True)).url).begin()


async def test_a_card_that_asks_for_credentials_which_nothing_checks_lets_nobody_in(serve):
    def secure(card):
        card.security_requirements.add().schemes["bearer"].SetInParent()

    for options in ({}, {"owner_resolver": resolve_user_scope}):
        answer = await visitor((await serve(edit_card=secure, **options)).url).http.get("/tasks")
        assert (answer.status_code, "middleware" in answer.text) == (401, True)
    behind_a_gateway = await serve(edit_card=secure, owner_resolver=lambda _: "acme")
    assert await visitor(behind_a_gateway.url).begin()


async def test_the_probes_pass_no_middleware(serve):
    url = (await serve(middleware=[Middleware(TrustedHostMiddleware, ["agent.test"])])).url
    assert [await status_of(url, path) for path in ("/healthz", "/tasks")] == [200, 400]


async def test_a_request_of_too_many_values_is_refused_unparsed(serve):
    served = await serve()
    answer = await visitor(served.url).http.post("/", json=[0] * 100_001)
    assert (answer.status_code, runs(served.agent)) == (413, 0)


async def test_it_waits_for_a_database_that_is_not_up(proxy, serve, monkeypatch):
    monkeypatch.setenv("EVENTSTORE_DATABASE_URL", proxy.url)
    proxy.go_down()
    url = (await serve()).url
    answer = await visitor(url).http.get("/readyz")
    assert (answer.status_code, answer.json()["status"]) == (503, "not ready")
    assert await status_of(url, "/healthz") == 200
    with pytest.raises(InternalError, match="not available"):
        await visitor(url).send(request("task")).closed()
    proxy.is_down = False
    assert await status_of(url, "/readyz") == 200
    assert await visitor(url).begin()


async def test_it_waits_for_the_schema_and_does_not_make_it(empty_url, serve, monkeypatch, caplog):
    monkeypatch.setenv("EVENTSTORE_DATABASE_URL", empty_url)
    url = (await serve()).url
    await eventually(lambda: "eventstore migrate" in caplog.text)
    assert "schema" in (await visitor(url).http.get("/readyz")).text
    await EventStore(empty_url).migrate()
    assert await visitor(url).begin()


def test_it_takes_no_private_database_for_a_variable_that_was_lost(monkeypatch, tmp_path):
    monkeypatch.setenv("EVENTSTORE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("EVENTSTORE_DATABASE_URL", raising=False)
    for address in ("https://agent.test", "agent.test:443", "/a2a"):
        with pytest.raises(errors.InvalidInputError, match="Set EVENTSTORE_DATABASE_URL"):
            create_app(ScriptedAgent(), named_card("a", address))
    monkeypatch.setenv("EVENTSTORE_DATABASE_URL", "")
    with pytest.raises(errors.InvalidInputError, match="is empty"):
        create_app(ScriptedAgent(), named_card("a"))
    assert not (tmp_path / "home").exists()


async def test_collections_pass_over_what_was_loaded_before_the_first_start(serve):
    freeze_what_is_loaded.cache_clear()
    early = []
    await serve()
    late = []
    await serve()
    walked = set(map(id, gc.get_objects()))
    assert (id(early) in walked, id(late) in walked) == (False, True)


async def test_webhooks_are_on_and_call_no_private_address(serve, receiver):
    served = await serve()
    with pytest.raises(Exception, match="does not send notifications to that URL"):
        await visitor(served.url).send(request("task", **receiver.hook())).closed()


async def test_webhooks_take_their_key_from_the_environment(
    serve, store, sql, receiver, monkeypatch
):
    monkeypatch.setenv("EVENTSTORE_WEBHOOK_KEY", key := Fernet.generate_key().decode())
    served = await serve(store=store, webhooks=Webhooks(store, private_hosts=["127.0.0.1"]))
    task_id = await visitor(served.url).begin(**receiver.hook(token="secret"))
    await receiver.until("input-required", task_id)
    sealed = value(sql, "SELECT settings FROM eventstore.webhook_secrets")
    assert b"secret" in Fernet(key).decrypt(sealed)


async def test_metrics_have_an_address_of_their_own(serve, monkeypatch, caplog):
    [port] = free_ports(1)
    monkeypatch.setenv("EVENTSTORE_METRICS_PORT", str(port))
    served = await serve()
    assert await status_of(served.url, "/metrics") == 404
    own = visitor(f"http://127.0.0.1:{port}").http
    assert "eventstore_database_up 1.0" in (await own.get("/metrics")).text
    assert (await own.get("/tasks")).status_code == 404
    second_worker = await serve()
    assert await status_of(second_worker.url, "/readyz") == 200
    assert "serves no metrics" in caplog.text


async def test_a_crash_and_a_deploy_fail_their_tasks(serve, url, store):
    """With the real lease and the real drain, so the two wait side by side."""
    survivor = await serve(middleware=SIGN_IN)

    async def stopped_by(its_signal):
        process = Forked(apps.main, "scripted", env=Cli(url).environment, stdout=subprocess.PIPE)
        try:
            client = visitor((await asyncio.to_thread(process.stdout.readline)).strip(), "ann")
            stream = await client.send(request("task", "chunk so far", "hang")).until("chunk")
            task_id = stream.frames[0].task.id
            watching = await visitor(survivor.url, "ann").subscribe(task_id).until("task")
            process.send_signal(its_signal)
            await asyncio.wait_for(watching.reading, 90)
            await asyncio.to_thread(process.wait)
        finally:
            process.kill()
        ending = watching.frames[-1].status_update.status
        assert ending.state == pb.TASK_STATE_FAILED
        assert "the server that ran it stopped" in ending.message.parts[0].text
        await asyncio.wait([stream.reading])
        lost = await on_record(store, "execution.lost", task_id, owner="ann")
        return lost.more["cause"], stream.words[-1]

    assert await asyncio.gather(stopped_by(signal.SIGKILL), stopped_by(signal.SIGTERM)) == [
        ("expired", "chunk so far"),
        ("shutdown", "failed"),
    ]
