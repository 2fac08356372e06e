"""The settings with which the proxy will not start, what it waits for, and its card."""

import asyncio
from contextlib import suppress
from functools import partial

import httpx
import pytest
from a2a.types import a2a_pb2 as pb
from starlette.responses import Response

from eventstore.errors import AgentUnreachableError, InvalidInputError
from eventstore.listening import listen
from tests.support.cli import Cli
from tests.support.frames import eventually
from tests.support.plain_agent import PlainAgent
from tests.support.plain_client import PlainClient, asking
from tests.support.programs import free_ports
from tests.support.proxy import Proxy as DatabaseProxy
from tests.support.proxying import Guard, running
from tests.support.scripted import card

EXPOSED = {"listening_at": "http://0.0.0.0:1", "url": "https://agents.example.com"}
GET = {"jsonrpc": "2.0", "id": 1, "method": "tasks/get", "params": {"id": "x"}}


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
        (True, {"oidc_issuer": "https://id.example"}, "both --oidc-issuer and --oidc-audience"),
        (True, {"owner_claim": "tenant"}, "both --oidc-issuer and --oidc-audience"),
        (True, {"oidc_issuer": "http://id.example", "oidc_audience": "a"}, "begins with https"),
        (True, {"oidc_issuer": "x", "oidc_audience": "a", "owner_header": "x-u"}, "and not both"),
        (True, {"service_credential": "one\ntwo"}, "several lines"),
        (True, {"owner_header": "Host"}, "not the name of a header that can"),
    ],
)
async def test_it_does_not_start_on_an_unsafe_setting(stage, is_guarded, options, cause):
    upstream = await stage.agent(wrap=Guard() if is_guarded else None)
    with pytest.raises(InvalidInputError, match=cause):
        await stage.proxy(upstream.url, **options)


@pytest.mark.parametrize("answer", [Response(status_code=404), Response("null")])
async def test_it_does_not_start_if_it_cannot_tell_whom_the_upstream_lets_in(stage, answer):
    def only_a_card(app):
        async def serve(scope, receive, send):
            await (app if "well-known" in scope["path"] else answer)(scope, receive, send)

        return serve

    upstream = await stage.agent(wrap=only_a_card)
    with pytest.raises(AgentUnreachableError, match="cannot tell who may call it"):
        await stage.proxy(upstream.url, **EXPOSED)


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


OAUTH = {"type": "oauth2", "flows": {"implicit": {"authorizationUrl": "https://id.example"}}}
OPEN_ID = {"openIdConnectSecurityScheme": {"openIdConnectUrl": "https://id.example"}}


@pytest.mark.parametrize("scheme", [OAUTH, OPEN_ID])
async def test_it_does_not_start_if_tokens_will_change_and_nothing_says_whose(stage, scheme):
    agent = await stage.plain_agent(securitySchemes={"s": scheme})
    with pytest.raises(InvalidInputError, match="Pass --oidc-issuer"):
        await stage.proxy(agent.url)
    await stage.proxy(agent.url, owner_header="X-User")


async def test_the_command_says_why_it_cannot_start(stage, url):
    agent = await stage.plain_agent(securitySchemes={"s": OAUTH})
    command = partial(Cli(url), "proxy", "--upstream", agent.url, "--port", 0, status=1)
    assert "--oidc-issuer" in (await asyncio.to_thread(command)).stderr


async def test_the_command_waits_for_its_agent_and_its_database(stage, url):
    http, agent, (own, its) = await stage.http(), PlainAgent(), free_ports(2)
    address, upstream = f"http://127.0.0.1:{own}", f"http://127.0.0.1:{its}"

    async def readiness():
        with suppress(httpx.ConnectError):
            return (await http.get(f"{address}/readyz")).json().get("detail", "ready")

    async def says(words):
        return words in (await readiness() or "")

    async with DatabaseProxy(url) as database:
        database.is_down = True
        with Cli(database.url).running("proxy", "--upstream", upstream, "--port", own) as run:
            assert "waits for its upstream" in await eventually(readiness)
            assert (await http.get(f"{address}/healthz")).status_code == 200
            early = await http.post(address, json=GET)
            assert (early.status_code, early.headers["retry-after"]) == (503, "2")
            async with running(agent.app(upstream), listen("127.0.0.1", its)):
                await eventually(lambda: says("database"))
                database.is_down = False
                await eventually(lambda: says("ready"))
                answer = await PlainClient(http, address).send(asking("completed"))
                assert answer.state == "completed"
            # It writes to the database as it stops, and that goes through this event loop.
            run.terminate()
            await asyncio.to_thread(run.wait)


async def test_the_command_keeps_an_idle_connection_for_longer_than_uvicorn_would(stage, url):
    agent, [port] = await stage.plain_agent(), free_ports(1)
    with Cli(url).running("proxy", "--upstream", agent.url, "--port", port) as process:
        await asyncio.to_thread(process.stdout.readline)
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for idle in (0, 5.5):
            await asyncio.sleep(idle)
            writer.write(b"GET /healthz HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
            assert b"200 OK" in await reader.readuntil(b"}")
        writer.close()


async def test_the_card_keeps_its_integers_its_unknown_fields_and_its_caching(stage):
    extension = {"uri": "https://example.com/x", "params": {"most": 9007199254740993}}
    agent = await stage.plain_agent(capabilities={"extensions": [extension]}, tomorrow={"n": 3})
    http, proxy = await stage.http(), await stage.proxy(agent.url)
    served = await http.get(f"{proxy.url}/.well-known/agent-card.json")
    assert served.json()["capabilities"]["extensions"][0]["params"] == extension["params"]
    assert '"tomorrow":{"n":3}' in served.text
    again = await http.get(served.url, headers={"if-none-match": served.headers["etag"]})
    assert again.status_code == 304


async def test_the_metrics_are_on_an_address_of_their_own(stage, url):
    upstream, http = await stage.agent(), await stage.http()
    public, own = (f"http://127.0.0.1:{port}" for port in free_ports(2))
    ports = "--port", httpx.URL(public).port, "--metrics-port", httpx.URL(own).port
    with Cli(url).running("proxy", "--upstream", upstream.url, *ports) as process:
        await asyncio.to_thread(process.stdout.readline)
        assert (await http.get(f"{public}/readyz")).status_code == 200
        assert (await http.get(f"{public}/metrics")).status_code == 404
        assert "eventstore_idle_tasks" in (await http.get(f"{own}/metrics")).text
