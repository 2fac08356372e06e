"""Serving routes inside another program, on an address of their own."""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from typing import Final

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from eventstore.errors import InvalidInputError
from eventstore.listening import listen
from eventstore.logs import logger
from eventstore.settings import Settings

HTTP_PARSER: Final = "h11"
"""uvicorn prefers httptools where it is installed, and then takes headers without end."""


class _GuestServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Ctrl-C belongs to the program that this server runs in."""
        yield


@asynccontextmanager
async def hosting(listener: socket.socket, routes: list[BaseRoute]) -> AsyncIterator[None]:
    config = uvicorn.Config(
        Starlette(routes=routes),
        http=HTTP_PARSER,
        log_config=None,
        lifespan="off",
        timeout_graceful_shutdown=2,
    )
    server = _GuestServer(config)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        await serving


@asynccontextmanager
async def hosting_metrics(
    settings: Settings, endpoint: Callable[[Request], Awaitable[Response]]
) -> AsyncIterator[None]:
    """They tell of every owner, so they never share a port with what callers reach."""
    async with AsyncExitStack() as stack:
        if settings.metrics_port is not None:
            try:
                listener = stack.enter_context(listen(settings.metrics_host, settings.metrics_port))
            except InvalidInputError as error:
                # Of a server's several workers, only one can have the port.
                logger.warning("This process serves no metrics. %s", error)
            else:
                await stack.enter_async_context(hosting(listener, [Route("/metrics", endpoint)]))
        yield
