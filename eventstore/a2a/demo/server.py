"""The demo's A2A server: the official SDK, on this store, on loopback."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from a2a.auth.user import User
from a2a.server.agent_execution import AgentExecutor
from a2a.server.routes import (
    DefaultServerCallContextBuilder,
    create_agent_card_routes,
    create_jsonrpc_routes,
)
from a2a.types import a2a_pb2 as pb
from starlette.applications import Starlette
from starlette.requests import Request

from eventstore.a2a import EventSourcedRequestHandler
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


class _GuestServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C belongs to the program that this server runs in."""
        yield


@asynccontextmanager
async def agent_server(database_url: str, name: str, agent: AgentExecutor) -> AsyncIterator[str]:
    """Serve the agent on a free port, and give its URL."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        card = _card(url)
        async with EventStore(database_url, agent=name) as store:
            # Everything is the unauthenticated owner's, so that the CLI needs no --owner.
            handler = EventSourcedRequestHandler(
                agent_executor=agent, agent_card=card, store=store, owner_resolver=lambda _: ""
            )
            routes = create_agent_card_routes(card)
            routes += create_jsonrpc_routes(handler, "/", _CallerFromHeader())
            config = uvicorn.Config(
                Starlette(routes=routes), log_level="warning", timeout_graceful_shutdown=2
            )
            server = _GuestServer(config)
            serving = asyncio.create_task(server.serve([listener]))
            try:
                yield url
            finally:
                await handler.aclose()
                server.should_exit = True
                await serving


def _card(url: str) -> pb.AgentCard:
    about = "Scans markets and writes summaries, from a script."
    return pb.AgentCard(
        name="research",
        description=about,
        version="1",
        supported_interfaces=[
            pb.AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")
        ],
        capabilities=pb.AgentCapabilities(streaming=True),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[pb.AgentSkill(id="research", name="Research", description=about, tags=["demo"])],
    )
