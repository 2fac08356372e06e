"""Serving an A2A application inside another program."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from a2a.types import a2a_pb2 as pb
from starlette.applications import Starlette
from starlette.routing import BaseRoute


class _GuestServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C belongs to the program that this server runs in."""
        yield


@asynccontextmanager
async def hosting(listener: socket.socket, routes: list[BaseRoute]) -> AsyncIterator[None]:
    config = uvicorn.Config(
        Starlette(routes=routes), log_config=None, lifespan="off", timeout_graceful_shutdown=2
    )
    server = _GuestServer(config)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        await serving


def plain_card(name: str, about: str, interfaces: list[pb.AgentInterface]) -> pb.AgentCard:
    return pb.AgentCard(
        name=name,
        description=about,
        version="1",
        supported_interfaces=interfaces,
        capabilities=pb.AgentCapabilities(streaming=True),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[pb.AgentSkill(id=name, name=name, description=about, tags=[name])],
    )
