"""What answers on the proxy's port while it waits for its upstream."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from starlette.applications import Starlette
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from eventstore.a2a.app import health
from eventstore.a2a.handler import not_ready
from eventstore.capacity.background import wait_at_most
from eventstore.logs import logger
from eventstore.proxy.server import Proxy

_HELD_SECONDS = 30


class Starting:
    """An ASGI app, which becomes the proxy. If that cannot be, `error` says why."""

    def __init__(
        self,
        opening: Callable[..., AbstractAsyncContextManager[Proxy]],
        on_ready: Callable[[Proxy], None],
        on_error: Callable[[], None],
    ) -> None:
        self._opening = opening
        self._on_ready = on_ready
        self._on_error = on_error
        self._own = Starlette(routes=[Route("/healthz", health)], lifespan=self._lifespan)
        self._proxy: ASGIApp | None = None
        self._waits_for = ""
        self._has_tried, self._is_stopping = asyncio.Event(), asyncio.Event()
        self.error: Exception | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] == "/healthz":
            await self._own(scope, receive, send)
            return
        if self._proxy is None and scope["path"] != "/readyz":
            # An upstream that is waking has not failed yet.
            await wait_at_most(self._has_tried, _HELD_SECONDS)
        await (self._proxy or self._refuse)(scope, receive, send)

    async def _refuse(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Its addresses are for the log.
        response = not_ready("The proxy waits for its upstream agent, or for the tokens' issuer.")
        response.headers["Retry-After"] = "2"
        await response(scope, receive, send)

    @asynccontextmanager
    async def _lifespan(self, app: Starlette) -> AsyncIterator[None]:
        running = asyncio.create_task(self._run())
        try:
            yield
        finally:
            self._is_stopping.set()
            if self._proxy is None:
                running.cancel()
            await asyncio.wait([running])

    async def _run(self) -> None:
        try:
            async with (
                self._opening(on_wait=self._note_wait) as opened,
                opened.app.router.lifespan_context(opened.app),
            ):
                self._proxy = opened.app
                self._has_tried.set()
                self._on_ready(opened)
                await self._is_stopping.wait()
        except Exception as error:
            self.error = error
            self._on_error()
        finally:
            self._has_tried.set()

    def _note_wait(self, why: str) -> None:
        if why != self._waits_for:
            logger.warning("%s The proxy waits, and is not ready.", why)
        self._waits_for = why
        self._has_tried.set()
