"""The application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from starlette.middleware.trustedhost import TrustedHostMiddleware

from eventstore import EventStore
from eventstore.settings import Settings

from . import problems, routes


def create_app(url: str | None = None) -> FastAPI:
    # A client would rather hear 503 soon than wait out an outage.
    store = EventStore(url or Settings().database_url or "", outage_timeout=2)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with store:
            yield

    # FastAPI's documentation pages load their scripts from elsewhere.
    app = FastAPI(
        title="a2a-eventstore",
        version=version("a2a-eventstore"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
    )
    app.state.store = store
    # With no authentication, a web page must not reach the API by pointing its own name here.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["localhost", "127.0.0.1", "[::1]"])
    problems.install(app)
    app.include_router(routes.router)
    return app
