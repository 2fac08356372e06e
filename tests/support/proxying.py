"""`eventstore proxy` in this process, agents for it to stand before, and clients of it."""

import asyncio
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from types import SimpleNamespace

import httpx
import uvicorn
from a2a.client import ClientConfig, create_client
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from eventstore.listening import base_url, listen
from eventstore.proxy.server import open_proxy
from eventstore.settings import Settings
from tests.support.calls import on_record
from tests.support.plain_agent import PlainAgent
from tests.support.plain_client import PlainClient
from tests.support.plain_dialects import DIALECTS
from tests.support.scripted import ScriptedAgent, Stream, card, request


@asynccontextmanager
async def running(app, listener):
    config = uvicorn.Config(app, log_config=None, lifespan="off", timeout_graceful_shutdown=0)
    server = uvicorn.Server(config)
    server.capture_signals = nullcontext
    serving = asyncio.create_task(server.serve([listener]))
    try:
        yield server
    finally:
        server.should_exit = server.force_exit = True
        await serving
        for connection in list(server.server_state.connections):
            connection.transport.abort()


class Stage:
    """What it starts is stopped at the end of the test, the last first."""

    def __init__(self, database_url, stack):
        self._database_url, self._stack = database_url, stack

    async def app(self, make_app):
        """Serve the ASGI application that is made for a URL. Gives `url` and `stop`."""
        own = await self._stack.enter_async_context(AsyncExitStack())
        listener = own.enter_context(listen("127.0.0.1", 0))
        await own.enter_async_context(running(make_app(base_url(listener)), listener))
        return SimpleNamespace(url=base_url(listener), stop=own.aclose)

    async def agent(
        self,
        *,
        streaming=True,
        binding="JSONRPC",
        version="1.0",
        edit_card=None,
        wrap=None,
        **options,
    ):
        """The scripted agent on the SDK's own handler and in-memory store."""
        agent, made = ScriptedAgent(), []

        def make_app(url):
            agent_card = card((binding, url))
            agent_card.supported_interfaces[0].protocol_version = version
            agent_card.capabilities.streaming = streaming
            agent_card.capabilities.push_notifications = False
            if edit_card:
                edit_card(agent_card)
            made.append(DefaultRequestHandler(agent, InMemoryTaskStore(), agent_card, **options))
            older = {"enable_v0_3_compat": version == "0.3"}
            routes = create_agent_card_routes(agent_card)
            routes += create_jsonrpc_routes(made[0], "/", **older)
            app = Starlette(routes=[*routes, *create_rest_routes(made[0], **older)])
            return wrap(app) if wrap else app

        served = await self.app(make_app)
        self._stack.push_async_callback(made[0].aclose)
        served.agent, served.handler = agent, made[0]
        return served

    async def plain_agent(self, *dialects, wrap=None, **options):
        """It is given `url` and `stop`."""
        agent = PlainAgent(dialects or DIALECTS[:1], **options)
        served = await self.app(lambda url: wrap(agent.app(url)) if wrap else agent.app(url))
        self._stack.push_async_callback(agent.aclose)
        agent.url, agent.stop = served.url, served.stop
        return agent

    async def hooks(self):
        """A receiver of webhooks. `got` has the JSON bodies, by path."""
        got = defaultdict(list)

        async def receive(request):
            got[request.path_params["name"]].append(await request.json())
            return Response()

        route = Route("/{name}", receive, methods=["POST"])
        served = await self.app(lambda url: Starlette(routes=[route]))
        served.got = got
        return served

    async def plain_client(self, server, dialect=DIALECTS[0], **headers):
        return PlainClient(await self.http(**headers), server.url, dialect)

    async def proxy(self, upstream, *, service_credential=None, **options):
        """Gives `url`, `agent` and `stop`, which is a deploy with no time to drain."""
        own = await self._stack.enter_async_context(AsyncExitStack())
        listener = own.enter_context(listen("127.0.0.1", 0))
        options = {"listening_at": base_url(listener), "drain": 0, **options}
        settings = Settings(database_url=self._database_url, service_credential=service_credential)
        opened = await own.enter_async_context(open_proxy(upstream, settings, **options))
        await own.enter_async_context(running(opened.app, listener))
        await own.enter_async_context(opened.app.router.lifespan_context(opened.app))
        return SimpleNamespace(url=base_url(listener), agent=opened.agent, stop=own.aclose)

    async def http(self, **headers):
        http = httpx.AsyncClient(headers=headers, timeout=60, trust_env=False, verify=False)
        return await self._stack.enter_async_context(http)

    async def client(self, url, *, streaming=True, binding="JSONRPC", **headers):
        """From the card that is served at `url`."""
        config = ClientConfig(streaming, httpx_client=await self.http(**headers))
        config.supported_protocol_bindings = [binding]
        return await create_client(url, config)


def say(client, *steps, **options):
    return Stream(client.send_message(request(*steps, **options)))


def ids_of(stream):
    """The task's and the context's."""
    event = getattr(stream.frames[0], stream.frames[0].WhichOneof("payload"))
    return getattr(event, "id", None) or event.task_id, event.context_id


async def upstream_link(store, task_id, **options):
    return (await on_record(store, "delegation.started", task_id, **options)).links["delegatedTo"]


async def cancel_outcome(store, task_id, **options):
    return (await on_record(store, "delegation.ended", task_id, **options)).more["outcome"]


def failure_text(stream):
    frame = stream.frames[-1]
    return getattr(frame, frame.WhichOneof("payload")).status.message.parts[0].text


ANN, BOB = "Bearer ann-s3cret-token", "Bearer bob-s3cret-token"


class Guard:
    """An upstream's authentication."""

    def __init__(self, header="authorization", accepted=(ANN, BOB)):
        self.header, self.accepted, self.seen = header, set(accepted), []

    def __call__(self, app):
        async def guarded(scope, receive, send):
            headers = dict(Request(scope).headers)

            if "well-known" not in scope["path"]:
                self.seen.append(headers)
                if headers.get(self.header) not in self.accepted:
                    refusal = Response(status_code=401, headers={"www-authenticate": "Bearer"})
                    return await refusal(scope, receive, send)
            return await app(scope, receive, send)

        return guarded


async def owner_of(store):
    return (await store.tasks(owner=None)).items[0].owner
