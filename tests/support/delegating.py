"""The scripted agent's `delegate` step, and servers for it to delegate to."""

import asyncio
import json
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module

from a2a.client import ClientCallContext, ClientConfig, ClientFactory
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes

from eventstore.a2a import Delegation
from eventstore.hosting import hosting
from eventstore.listening import base_url, listen
from tests.support.scripted import card, request, words


def delegate(url, *steps, **options):
    """A step that sends these steps to the agent at `url`, and waits for its answer."""
    return f"delegate {json.dumps({'url': url, 'steps': steps, **options})}"


@cache
def _shared_client(loop, library):
    httpx = import_module(library)
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    return httpx.AsyncClient(trust_env=False, verify=False, timeout=None, limits=limits)


async def run_step(
    notes,
    *,
    url,
    steps,
    name=None,
    task_id=None,
    times=1,
    cascade=True,
    user=None,
    streaming=True,
    wait=True,
    closes=False,
    library="httpx",
    **options,
):
    http = None if closes else _shared_client(asyncio.get_running_loop(), library)
    config = ClientConfig(streaming=streaming, httpx_client=http)
    client = ClientFactory(config).create(
        card(("JSONRPC", url)), [Delegation(cascade=cascade, **options)]
    )
    context = ClientCallContext(service_parameters={"user": user}) if user else None

    async def send():
        params = request(*steps, task_id=task_id, metadata={"id": name} if name else None)
        params.configuration.return_immediately = not wait
        async for frame in client.send_message(params, context=context):
            if times == 1:
                notes.append(f"heard: {words(frame)}")

    async with client:
        await asyncio.gather(*(send() for _ in range(times)))


@asynccontextmanager
async def serving(make_handler, context_builder=None, **capabilities):
    """A handler on loopback, in this process. Gives its URL."""
    with listen("127.0.0.1", 0) as listener:
        url = base_url(listener)
        agent_card = card(("JSONRPC", url))
        for name, value in capabilities.items():
            setattr(agent_card.capabilities, name, value)
        routes = create_jsonrpc_routes(make_handler(agent_card), "/", context_builder)
        async with hosting(listener, [*create_agent_card_routes(agent_card), *routes]):
            yield url
