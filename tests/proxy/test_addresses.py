"""Which addresses the proxy calls."""

import pytest
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from eventstore.errors import AgentUnreachableError, InvalidInputError
from eventstore.proxy.addresses import endpoint, parse_address
from tests.support.plain_client import asking
from tests.support.proxying import failure_text, say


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
    stream = say(client, "task")
    assert (await stream.closed())[-1] == "failed"
    assert "HTTP status 307" in failure_text(stream)
    assert calls == []


@pytest.mark.parametrize(
    ("given", "claimed", "called"),
    [
        ("http://h:1", "http://0.0.0.0:9/a2a/", "http://h:1/a2a/"),
        ("http://h/agents/a", "http://inner/", "http://h/agents/a"),
        ("http://h/agents/a", "http://h/agents/ab", "http://h/agents/a"),
        ("http://h/agents/a", "http://h/agents/a/%2e%2e/b", "http://h/agents/a"),
        ("http://h/agents/a", "http://h/agents/a/rpc?v=1", "http://h/agents/a/rpc?v=1"),
        ("http://h/agents/a/", "http://inner/agents/a", "http://h/agents/a/"),
        ("http://h/run/arn%3A1%2Fa/call?q=B", "http://inner/", "http://h/run/arn%3A1%2Fa/call?q=B"),
        ("http://h", "http://x//evil/", "http://h//evil/"),
        ("http://h", "", "http://h/"),
        (" h:9000/.well-known/agent-card.json ", "http://h:9000", "http://h:9000/"),
        ("http://h/api/.well-known/w/agent-card.json", "/api/a2a/w", "http://h/api/a2a/w"),
        ("http://h/cards/w.json", "http://h/rpc/w", "http://h/rpc/w"),
        ("http://h/cards/w.json", "http://inner/rpc/w", "http://h/cards"),
    ],
)
def test_a_cards_path_counts_only_where_it_cannot_be_another_agents(given, claimed, called):
    address = parse_address("It", given)
    assert str(endpoint(address, claimed, is_card=".json" in given)) == called


@pytest.mark.parametrize(
    "path", ["/api/.well-known/weather/agent-card.json", "/card?v=2", "/run/arn%3A1%2Fa/card.json"]
)
async def test_a_card_at_a_path_of_its_own_is_read_at_that_very_address(stage, path):
    def moved(app):
        async def serve(scope, receive, send):
            asked = b"?".join(filter(None, [scope["raw_path"], scope["query_string"]])).decode()
            if scope["method"] == "GET":
                is_card = asked == path
                scope = {**scope, "path": "/.well-known/agent-card.json" if is_card else "/none/x"}
            await app(scope, receive, send)

        return serve

    agent = await stage.plain_agent(wrap=moved)
    client = await stage.plain_client(await stage.proxy(agent.url + path))
    assert (await client.send(asking("completed"))).state == "completed"


@pytest.mark.parametrize("text", ["http://user:pw@h", "ftp://h", "", "9000", "http://h:x"])
def test_an_address_with_credentials_or_without_sense_is_refused(text):
    with pytest.raises(InvalidInputError, match="--upstream"):
        parse_address("--upstream", text)


async def test_the_card_is_found_past_a_place_that_refuses_strangers(stage):
    def guarding(app):
        async def serve(scope, receive, send):
            is_guarded = scope["path"].startswith("/a2a/.well-known")
            scope["path"] = scope["path"].removeprefix("/a2a") or "/"
            await (Response(status_code=401) if is_guarded else app)(scope, receive, send)

        return serve

    proxy = await stage.proxy((await stage.plain_agent(wrap=guarding)).url.rstrip("/") + "/a2a")
    assert (await (await stage.plain_client(proxy)).send(asking("completed"))).state == "completed"
