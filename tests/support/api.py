"""The real HTTP API on a loopback port, and clients of it."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from urllib.parse import quote

import httpx
import uvicorn

from eventstore.access.rules import Role
from eventstore.access.tokens import create_token
from eventstore.listening import base_url, listen
from eventstore.settings import Settings
from eventstore_api.app import create_app


class Api:
    def __init__(self, url, app, stack):
        self.url, self.app, self.service, self._stack = url, app, app.state.service, stack

    async def token(self, role="operator", owner=None, name=None, **limits):
        return await create_token(self.service.writes, Role(role), name, owner, **limits)

    async def client(self, role="operator", owner=None, name=None, **limits):
        """With no role, it has no token."""
        token = role and await self.token(role, owner, name, **limits)
        bearer = {"Authorization": f"Bearer {token}"} if role else {}
        http = httpx.AsyncClient(
            base_url=self.url, headers=bearer, timeout=60, trust_env=False, verify=False
        )
        return await self._stack.enter_async_context(http)


@asynccontextmanager
async def api_server(url, **settings):
    app = create_app(Settings(database_url=url, **settings))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, lifespan="off"))
    server.capture_signals = nullcontext
    with listen("127.0.0.1", 0) as listener:
        async with app.router.lifespan_context(app):
            serving = asyncio.create_task(server.serve([listener]))
            try:
                async with AsyncExitStack() as clients:
                    yield Api(base_url(listener), app, clients)
            finally:
                app.state.service.streams.end_all()
                server.should_exit = True
                await serving


def segment(name):
    return quote(name, safe="").replace(".", "%2E")


def problem(response):
    """The status and the code of what must be a problem document."""
    assert response.headers["content-type"] == "application/problem+json", response.text
    assert response.json()["status"] == response.status_code
    return response.status_code, response.json()["code"]


async def sse_events(response):
    """Each event's id and data."""
    assert response.status_code == 200
    event_id = None
    async for line in response.aiter_lines():
        if line.startswith("id: "):
            event_id = line[4:]
        elif line.startswith("data: "):
            yield event_id, json.loads(line[6:])
