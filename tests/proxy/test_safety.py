"""Whom the proxy lets in, what it shows them, and whom it calls."""

import asyncio
import subprocess

import httpx
import pytest
from a2a.client import A2AClientError
from a2a.types import a2a_pb2 as pb
from a2a.utils import errors
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from eventstore.errors import AgentUnreachableError, InvalidInputError
from eventstore.postgres.binaries import installations
from eventstore.proxy import callers
from eventstore.proxy.addresses import parse_address
from tests.support.calls import on_record, recorded
from tests.support.cli import Cli
from tests.support.frames import ending_of, eventually
from tests.support.programs import free_ports
from tests.support.proxying import cancel_outcome, ids_of, say
from tests.support.scripted import card, request

ANN, BOB = "Bearer ann-s3cret-token", "Bearer bob-s3cret-token"
GET = {"jsonrpc": "2.0", "id": 1, "method": "tasks/get", "params": {"id": "x"}}


class Guard:
    """An upstream's authentication. It also tries to give each caller a cookie."""

    def __init__(self, header="authorization", accepted=(ANN, BOB)):
        self.header, self.accepted, self.seen = header, set(accepted), []

    def __call__(self, app):
        async def guarded(scope, receive, send):
            headers = dict(Request(scope).headers)

            async def with_cookie(message):
                if message["type"] == "http.response.start":
                    message["headers"] = [*message["headers"], (b"set-cookie", b"session=1")]
                await send(message)

            if "well-known" not in scope["path"]:
                self.seen.append(headers)
                if headers.get(self.header) not in self.accepted:
                    refusal = Response(status_code=401, headers={"www-authenticate": "Bearer"})
                    return await refusal(scope, receive, send)
            return await app(scope, receive, with_cookie)

        return guarded


async def owner_of(store):
    return (await store.tasks(owner=None)).items[0].owner


async def test_credentials_pass_upstream_part_the_owners_and_are_stored_nowhere(stage, store, url):
    upstream = await stage.agent(wrap=(guard := Guard()))
    proxy = await stage.proxy(upstream.url)
    extras = {"x-private": "1", "cookie": "mine=1", "a2a-extensions": "https://example.com/x"}
    ann, bob = (
        await stage.client(proxy.url, authorization=ANN, **extras),
        await stage.client(proxy.url, authorization=BOB),
    )
    stream = await say(ann, "task", "hang").until("task")
    task_id, owner = ids_of(stream)[0], await owner_of(store)
    assert guard.seen[-1]["a2a-extensions"] == "https://example.com/x"
    with pytest.raises(errors.TaskNotFoundError):
        await bob.get_task(pb.GetTaskRequest(id=task_id))
    with pytest.raises(errors.TaskNotFoundError):
        await bob.cancel_task(pb.CancelTaskRequest(id=task_id))
    assert [len((await c.list_tasks(pb.ListTasksRequest())).tasks) for c in (ann, bob)] == [1, 0]
    await store.cancel(task_id, owner=owner)
    assert await cancel_outcome(store, task_id, owner=owner) == "canceled"

    async def echo(params, context):
        raise errors.InvalidParamsError(f"no scope in {ANN.split()[1]}")
        yield

    upstream.handler.on_message_send_stream = echo
    with pytest.raises(errors.InvalidParamsError, match=r"no scope in \[credential\]"):
        await say(ann, "task").closed()
    assert not any({"cookie", "x-private"} & headers.keys() for headers in guard.seen)
    folder, _ = max(installations(), key=lambda installation: installation[1])
    dump = subprocess.run([folder / "pg_dump", url], capture_output=True, text=True, check=True)  # noqa: ASYNC221
    assert "no scope in" in dump.stdout
    assert "s3cret" not in dump.stdout


async def test_a_caller_whom_the_upstream_refuses_reads_and_records_nothing(
    stage, store, monkeypatch
):
    proxy = await stage.proxy((await stage.agent(wrap=(guard := Guard()))).url)
    for headers in ({}, {"authorization": "Bearer guess"}):
        response = await (await stage.http(**headers)).post(proxy.url, json=GET)
        assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")
        with pytest.raises(A2AClientError, match="401"):
            await say(await stage.client(proxy.url, **headers), "task").closed()
    assert (await store.contexts(owner=None)).items == []

    ann = await stage.client(proxy.url, authorization=ANN)
    stream = say(ann, "task", "completed")
    await stream.closed()
    guard.accepted.remove(ANN)
    monkeypatch.setattr(callers, "FRESH_SECONDS", 0)
    with pytest.raises(A2AClientError, match="401"):
        await ann.get_task(pb.GetTaskRequest(id=ids_of(stream)[0]))


async def test_while_the_upstream_is_down_only_known_callers_are_served_and_not_for_long(
    stage, monkeypatch
):
    monkeypatch.setattr(callers, "FRESH_SECONDS", 0)
    upstream = await stage.agent(wrap=Guard())
    proxy = await stage.proxy(upstream.url)
    ann, bob = [await stage.http(authorization=token) for token in (ANN, BOB)]
    await ann.post(proxy.url, json=GET)
    await upstream.stop()
    assert [(await http.post(proxy.url, json=GET)).status_code for http in (ann, bob)] == [200, 503]
    monkeypatch.setattr(callers, "STALE_SECONDS", 0)
    assert (await ann.post(proxy.url, json=GET)).status_code == 503


async def test_a_refusal_inside_a_200_is_no_welcome(stage):
    upstream = await stage.agent()

    async def unauthorized(params, context):
        raise errors.InvalidRequestError("unauthorized")

    upstream.handler.on_get_task = unauthorized
    proxy = await stage.proxy(upstream.url)
    assert (
        await (await stage.http(authorization=ANN)).post(proxy.url, json=GET)
    ).status_code == 502


@pytest.mark.parametrize("is_on_card", [True, False])
async def test_an_api_key_is_a_credential_if_the_card_or_an_option_names_it(stage, is_on_card):
    def name_key(agent_card):
        key = agent_card.security_schemes["key"].api_key_security_scheme
        key.location, key.name = "header", "X-Key"

    upstream = await stage.agent(
        wrap=Guard("x-key", "ab"), edit_card=name_key if is_on_card else None
    )
    proxy = await stage.proxy(upstream.url, credential_headers=() if is_on_card else ["X-Key:"])
    a, b = [await stage.client(proxy.url, **{"x-key": key}) for key in "ab"]
    await say(a, "task", "completed").closed()
    assert [len((await c.list_tasks(pb.ListTasksRequest())).tasks) for c in (a, b)] == [1, 0]


async def test_a_gateways_header_keeps_the_owner_as_tokens_change(stage, store):
    proxy = await stage.proxy((await stage.agent(wrap=Guard())).url, owner_header="X-User")
    before, after = [
        await stage.client(proxy.url, authorization=t, **{"x-user": "acme"}) for t in (ANN, BOB)
    ]
    await say(before, "task", "completed").closed()
    assert len((await after.list_tasks(pb.ListTasksRequest())).tasks) == 1
    assert await owner_of(store) == "acme"
    assert (
        await (await stage.http(authorization=ANN)).post(proxy.url, json=GET)
    ).status_code == 401


@pytest.mark.parametrize("is_empty", [True, False])
async def test_callers_without_credentials_get_no_list_that_the_upstream_does_not_give(
    stage, is_empty
):
    upstream = await stage.agent()

    async def no_list(params, context):
        if is_empty:
            return pb.ListTasksResponse()
        raise errors.UnsupportedOperationError

    upstream.handler.on_list_tasks = no_list
    client = await stage.client((await stage.proxy(upstream.url)).url)
    await say(client, "task", "completed").closed()
    with pytest.raises(errors.UnsupportedOperationError):
        await client.list_tasks(pb.ListTasksRequest())


async def test_after_a_restart_the_task_waits_for_its_owners_credentials(stage, store):
    upstream = await stage.agent(wrap=(guard := Guard()))
    old = await stage.proxy(upstream.url, lease=0.5)
    stream = await say(
        await stage.client(old.url, authorization=ANN), "task", "wait go", "completed"
    ).until("task")
    task_id, owner = ids_of(stream)[0], await owner_of(store)
    await old.stop()
    upstream.agent.gates["go"].set()
    new = await stage.proxy(upstream.url, lease=0.5)
    guard.seen.clear()
    await eventually(lambda: len(guard.seen) > 1)
    assert not await recorded(store, "failed", task_id, owner=owner)
    await (await stage.client(new.url, authorization=ANN)).get_task(pb.GetTaskRequest(id=task_id))
    assert (await ending_of(store, task_id, owner=owner)).state == "TASK_STATE_COMPLETED"


@pytest.mark.parametrize("is_canceled_first", [True, False])
async def test_after_a_restart_a_cancel_waits_for_its_owners_credentials(
    stage, store, is_canceled_first
):
    upstream = await stage.agent(wrap=(guard := Guard()))
    old = await stage.proxy(upstream.url, lease=0.5)
    stream = await say(await stage.client(old.url, authorization=ANN), "task", "hang").until("task")
    task_id, owner = ids_of(stream)[0], await owner_of(store)
    await old.stop()
    if is_canceled_first:
        await store.cancel(task_id, owner=owner)
    new = await stage.proxy(upstream.url, lease=0.5)
    if not is_canceled_first:
        await on_record(store, "delegation.started", task_id, owner=owner, times=2)
        await store.cancel(task_id, owner=owner)
    guard.seen.clear()
    await eventually(lambda: len(guard.seen) > 2)
    await (await stage.client(new.url, authorization=ANN)).get_task(pb.GetTaskRequest(id=task_id))
    assert await cancel_outcome(store, task_id, owner=owner) == "canceled"


async def test_behind_a_gateway_a_task_outlives_its_token(stage, store):
    upstream = await stage.agent(wrap=(guard := Guard()), streaming=False)
    proxy = await stage.proxy(upstream.url, owner_header="X-User")
    before, after = [
        await stage.client(proxy.url, authorization=t, **{"x-user": "acme"}) for t in (ANN, BOB)
    ]
    stream = await say(before, "task", "wait go", "completed").until("task")
    guard.accepted.remove(ANN)
    guard.seen.clear()
    await eventually(lambda: len(guard.seen) > 1)
    upstream.agent.gates["go"].set()
    await after.get_task(pb.GetTaskRequest(id=ids_of(stream)[0]))
    assert (await stream.closed())[-1] == "completed"


async def test_it_serves_only_the_tenant_of_the_upstreams_card(stage):
    def of_acme(agent_card):
        agent_card.supported_interfaces[0].tenant = "acme"

    upstream, tenants = await stage.agent(edit_card=of_acme), []
    send = upstream.handler.on_message_send_stream
    upstream.handler.on_message_send_stream = lambda params, context: (
        tenants.append(params.tenant) or send(params, context)
    )
    client = await stage.client((await stage.proxy(upstream.url)).url)
    await (stream := say(client, "task", "completed")).closed()
    assert tenants == ["acme"]
    task_id, other = ids_of(stream)[0], request("task")
    await client.get_task(pb.GetTaskRequest(id=task_id, tenant="acme"))
    other.tenant = "other"
    for call in (
        client.get_task(pb.GetTaskRequest(id=task_id, tenant="other")),
        client.list_tasks(pb.ListTasksRequest(tenant="other")),
        anext(client.send_message(other)),
    ):
        with pytest.raises(errors.InvalidParamsError, match="tenant 'other'"):
            await call


@pytest.mark.parametrize("answer", [Response(status_code=404), Response("null")])
async def test_it_does_not_start_if_it_cannot_tell_whom_the_upstream_lets_in(stage, answer):
    def only_a_card(app):
        async def serve(scope, receive, send):
            await (app if "well-known" in scope["path"] else answer)(scope, receive, send)

        return serve

    upstream = await stage.agent(wrap=only_a_card)
    with pytest.raises(AgentUnreachableError, match="cannot tell who may call it"):
        await stage.proxy(upstream.url, **EXPOSED)


def test_an_owners_name_never_changes():
    assert (
        callers.owner_name({"authorization": "Bearer x"}, b"salt")
        == "credential-da2e143179bb135f24bbba796e3efc76"
    )


EXPOSED = {"listening_at": "http://0.0.0.0:1", "url": "https://agents.example.com"}


@pytest.mark.parametrize(
    ("is_guarded", "options", "cause"),
    [
        (False, EXPOSED, "lets in callers without credentials"),
        (False, {"url": "https://agents.example.com"}, "lets in callers without credentials"),
        (True, {**EXPOSED, "owner_header": "x-user"}, "could claim any owner"),
        (True, {"listening_at": "http://0.0.0.0:1"}, "Pass --url"),
        (True, {"url": "0.0.0.0:8080"}, "Pass --url"),
        (True, {"agent": " "}, "--agent is empty"),
        (True, {"owner_header": "Authorization"}, "holds a credential"),
        (True, {"owner_header": "Cookie"}, "holds a credential"),
        (True, {"owner_header": "x-key", "credential_headers": ["X-Key"]}, "holds a credential"),
        (True, {"owner_header": ""}, "not the name of a header that can"),
        (True, {"owner_header": "Host"}, "not the name of a header that can"),
    ],
)
async def test_it_does_not_start_on_an_unsafe_setting(stage, is_guarded, options, cause):
    upstream = await stage.agent(wrap=Guard() if is_guarded else None)
    with pytest.raises(InvalidInputError, match=cause):
        await stage.proxy(upstream.url, **options)


async def test_it_starts_exposed_before_an_agent_that_authenticates_or_when_told(stage):
    guarded = await stage.proxy((await stage.agent(wrap=Guard())).url, **EXPOSED)
    trusting = await stage.proxy((await stage.agent()).url, **EXPOSED, trust_network=True)
    for proxy in (guarded, trusting):
        served = await (await stage.http()).get(f"{proxy.url}/.well-known/agent-card.json")
        assert served.json()["url"] == "https://agents.example.com/"


async def test_it_does_not_start_if_it_cannot_pass_any_credential(stage):
    def by_certificate(agent_card):
        agent_card.security_schemes["tls"].mtls_security_scheme.SetInParent()

    with pytest.raises(InvalidInputError, match="client certificate"):
        await stage.proxy((await stage.agent(edit_card=by_certificate)).url)


async def test_the_card_has_the_proxys_address_and_what_it_can_do(stage):
    def edit(agent_card):
        agent_card.signatures.add(protected="x", signature="y")
        agent_card.capabilities.extended_agent_card = True
        agent_card.security_schemes["tls"].mtls_security_scheme.SetInParent()
        agent_card.security_schemes["token"].http_auth_security_scheme.scheme = "bearer"
        for name in ("tls", "token"):
            agent_card.security_requirements.add().schemes[name].SetInParent()

    extended = card()
    extended.description = "for members"
    upstream = await stage.agent(streaming=False, edit_card=edit, extended_agent_card=extended)
    proxy, http = await stage.proxy(upstream.url), await stage.http()
    response = await http.get(f"{proxy.url}/.well-known/agent-card.json")
    served = response.json()
    assert upstream.url not in response.text
    assert (
        served["capabilities"]["streaming"] is served["capabilities"]["pushNotifications"] is True
    )
    assert (served["skills"][0]["id"], "signatures" in served) == ("s", False)
    assert [*served["securitySchemes"]] == ["token"]
    assert [[*option["schemes"]] for option in served["securityRequirements"]] == [["token"]]
    client = await stage.client(proxy.url)
    members = await client.get_extended_agent_card(pb.GetExtendedAgentCardRequest())
    assert (members.description, members.supported_interfaces[0].url) == (
        "for members",
        f"{proxy.url}/",
    )
    rebound = await http.post(proxy.url, json=GET, headers={"host": "attacker.example"})
    assert rebound.status_code == 400


async def test_it_calls_no_address_that_a_card_or_a_redirect_names(stage):
    calls = []

    def elsewhere_app(url):
        return Starlette(routes=[Route("/{_:path}", calls.append, methods=["GET", "POST"])])

    elsewhere = await stage.app(elsewhere_app)

    def point_elsewhere(agent_card):
        agent_card.supported_interfaces[0].url = elsewhere.url

    client = await stage.client(
        (await stage.proxy((await stage.agent(edit_card=point_elsewhere)).url)).url
    )
    assert (await say(client, "task", "completed").closed())[-1] == "completed"

    def redirecting(what):
        def wrap(app):
            async def redirect(scope, receive, send):
                is_chosen = (
                    what == "card"
                    or ("accept", "text/event-stream") in Request(scope).headers.items()
                )
                await (RedirectResponse(elsewhere.url, 307) if is_chosen else app)(
                    scope, receive, send
                )

            return redirect

        return wrap

    with pytest.raises(AgentUnreachableError, match="HTTP status 307"):
        await stage.proxy((await stage.agent(wrap=redirecting("card"))).url)
    client = await stage.client(
        (await stage.proxy((await stage.agent(wrap=redirecting("calls"))).url)).url
    )
    assert (await say(client, "task").closed())[-1] == "failed"
    assert calls == []


@pytest.mark.parametrize(
    ("given", "claimed", "called"),
    [
        ("http://h:1", "http://0.0.0.0:9/a2a/", "http://h:1/a2a/"),
        ("http://h/agents/a", "http://inner/", "http://h/agents/a"),
        ("http://h/agents/a", "http://h/agents/ab", "http://h/agents/a"),
        ("http://h/agents/a", "http://h/agents/a/%2e%2e/b", "http://h/agents/a"),
        ("http://h/agents/a", "http://h/agents/a/rpc?key=1", "http://h/agents/a/rpc"),
        ("http://h", "http://x//evil/", "http://h//evil/"),
        ("http://h", "", "http://h/"),
        (" h:9000/.well-known/agent-card.json ", "http://h:9000", "http://h:9000/"),
    ],
)
def test_a_cards_path_counts_only_below_the_given_address(given, claimed, called):
    [interface] = pinned(
        card(("JSONRPC", claimed)), parse_address("It", given)
    ).supported_interfaces
    assert httpx.URL(interface.url) == httpx.URL(called)


@pytest.mark.parametrize(
    "text", ["http://user:pw@h", "http://h?key=1", "ftp://h", "", "9000", "http://h:x"]
)
def test_an_address_with_credentials_or_without_sense_is_refused(text):
    with pytest.raises(InvalidInputError, match="--upstream"):
        parse_address("--upstream", text)


async def test_the_command_says_why_it_cannot_start(stage, url):
    gone = await stage.agent()
    await gone.stop()
    said = Cli(url)("proxy", "--upstream", gone.url, "--port", 0, status=1).stderr
    assert "could not be reached" in said


async def test_the_metrics_are_on_an_address_of_their_own(stage, url):
    upstream, http = await stage.agent(), await stage.http()
    public, own = (f"http://127.0.0.1:{port}" for port in free_ports(2))
    ports = "--port", httpx.URL(public).port, "--metrics-port", httpx.URL(own).port
    with Cli(url).running("proxy", "--upstream", upstream.url, *ports) as process:
        await asyncio.to_thread(process.stdout.readline)
        assert (await http.get(f"{public}/readyz")).status_code == 200
        assert (await http.get(f"{public}/metrics")).status_code == 404
        assert "eventstore_idle_tasks" in (await http.get(f"{own}/metrics")).text
