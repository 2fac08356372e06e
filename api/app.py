"""The application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles

from eventstore.hosting import hosting_metrics
from eventstore.settings import Settings

from . import monitoring, problems
from .console import actions, company_sign_in, downloads, jobs, lists, news, pages, session
from .middleware import RequestMiddleware
from .service import Service
from .v1 import administration, contexts, proof, queries, streams, tasks, writes

_API = contexts, tasks, queries, streams, writes, proof, administration, monitoring
_CONSOLE = session, company_sign_in, lists, pages, actions, jobs, news, downloads


def create_app(settings: Settings | None = None) -> FastAPI:
    service = Service(settings or Settings())
    metrics = monitoring.Metrics(service)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with service.running(), hosting_metrics(service.settings, metrics.endpoint):
            yield

    app = FastAPI(
        title="a2a-eventstore",
        version=version("a2a-eventstore"),
        lifespan=lifespan,
        # FastAPI's documentation pages load their scripts from elsewhere.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.service = service
    app.state.metrics = metrics
    app.add_middleware(RequestMiddleware)
    problems.install(app)
    # `include_router` would build every route a second time.
    app.router.routes += [route for module in (*_API, *_CONSOLE) for route in module.router.routes]
    app.mount("/console/static", StaticFiles(packages=[(f"{__package__}.console", "static")]))
    app.add_route("/", lambda _: RedirectResponse("/console/"), include_in_schema=False)
    return app
