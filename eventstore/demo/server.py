"""The demo's A2A server: the official SDK, on this store, on loopback."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from a2a.auth.user import User
from a2a.server.agent_execution import AgentExecutor
from a2a.server.routes import (
    DefaultServerCallContextBuilder,
    create_agent_card_routes,
    create_jsonrpc_routes,
)
from a2a.types import a2a_pb2 as pb
from starlette.requests import Request

from eventstore.a2a import EventSourcedRequestHandler
from eventstore.a2a.hosting import hosting, plain_card
from eventstore.listening import base_url, listen
from eventstore.store import EventStore

CALLER_HEADER = "x-demo-caller"


class _Caller(User):
    def __init__(self, name: str) -> None:
        self._name = name

    @property
    def is_authenticated(self) -> bool:
        return True

    @property
    def user_name(self) -> str:
        return self._name


class _CallerFromHeader(DefaultServerCallContextBuilder):
    """Stands in for authentication: the demo believes whatever name it is given."""

    def build_user(self, request: Request) -> User:
        return _Caller(request.headers.get(CALLER_HEADER, ""))


@asynccontextmanager
async def agent_server(database_url: str, name: str, agent: AgentExecutor) -> AsyncIterator[str]:
    """Serve the agent on a free port, and give its URL."""
    with listen("127.0.0.1", 0) as listener:
        url = base_url(listener)
        interface = pb.AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")
        card = plain_card(
            "research", "Scans markets and writes summaries, by a script.", [interface]
        )
        async with EventStore(database_url, agent=name) as store:
            # Everything is the unauthenticated owner's, so that the CLI needs no --owner.
            handler = EventSourcedRequestHandler(
                agent_executor=agent, agent_card=card, store=store, owner_resolver=lambda _: ""
            )
            routes = create_jsonrpc_routes(handler, "/", _CallerFromHeader())
            async with hosting(listener, [*create_agent_card_routes(card), *routes]):
                try:
                    yield url
                finally:
                    await handler.aclose()
