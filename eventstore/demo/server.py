"""The demo's A2A server: the official SDK, on this store, on loopback."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from a2a.auth.user import User
from a2a.server.agent_execution import AgentExecutor
from a2a.server.routes import DefaultServerCallContextBuilder
from a2a.types import a2a_pb2 as pb
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.routing import Mount

from eventstore.a2a import create_app
from eventstore.a2a.callers import NamedUser
from eventstore.a2a.cards import plain_card
from eventstore.demo.agent import ResearchAgent
from eventstore.demo.shop import shop_route
from eventstore.hosting import hosting
from eventstore.listening import base_url, listen
from eventstore.store import EventStore

CALLER_HEADER = "x-demo-caller"


class _CallerFromHeader(DefaultServerCallContextBuilder):
    """Stands in for authentication: the demo believes whatever name it is given."""

    def build_user(self, request: Request) -> User:
        return NamedUser(request.headers.get(CALLER_HEADER, ""))


def demo_app(store: EventStore, url: str, agent: AgentExecutor) -> Starlette:
    interface = pb.AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")
    return create_app(
        agent,
        plain_card("research", "Scans markets and writes summaries, by a script.", [interface]),
        store=store,
        context_builder=_CallerFromHeader(),
        # Everything is the unauthenticated owner's, so that the CLI needs no --owner.
        owner_resolver=lambda _: "",
        orphans="resume",
        lease=2,
        cancel_on_disconnect=30,
        time_limit=3600,
    )


@asynccontextmanager
async def agent_server(
    database_url: str, name: str, agent: AgentExecutor | None = None
) -> AsyncIterator[str]:
    """Serve an agent, by default the demo's, on a free port, and give its URL. It has the shop."""
    with listen("127.0.0.1", 0) as listener:
        async with EventStore(database_url, agent=name, replica="replica-a") as store:
            url = base_url(listener)
            app = demo_app(store, url, agent or ResearchAgent(url, url))
            async with hosting(listener, [shop_route(), Mount("", app)]):
                try:
                    yield url
                finally:
                    await app.state.handler.aclose()
