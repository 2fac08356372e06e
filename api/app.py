"""The application."""

from importlib.metadata import version

from fastapi import FastAPI

from eventstore.service import Service
from eventstore.settings import Settings

from . import openapi, operation, problems
from .edge import Edge
from .v1 import contexts, live, proof, queries, tasks, writes


def create_app(settings: Settings | None = None) -> FastAPI:
    service = Service(settings or Settings())
    app = FastAPI(
        title="a2a-eventstore",
        version=version("a2a-eventstore"),
        lifespan=lambda _: service.running(),
        # FastAPI's documentation pages load their scripts from elsewhere.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    app.state.metrics = operation.Metrics(service)
    app.add_middleware(Edge)
    problems.install(app)
    for module in (contexts, tasks, queries, live, writes, proof, operation):
        app.include_router(module.router)
    openapi.complete(app)
    return app
