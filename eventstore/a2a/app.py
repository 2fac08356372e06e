"""A whole A2A server in one call."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any
from urllib.parse import unquote, urlsplit

from a2a.server.agent_execution import AgentExecutor
from a2a.server.owner_resolver import resolve_user_scope
from a2a.server.routes import (
    ServerCallContextBuilder,
    create_agent_card_routes,
    create_jsonrpc_routes,
    create_rest_routes,
)
from a2a.types import a2a_pb2 as pb
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Match, Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from eventstore.a2a.body_limits import BodyLimits
from eventstore.a2a.callers import RequireSignIn, user_id
from eventstore.a2a.handler import DRAIN_SECONDS, EventSourcedRequestHandler
from eventstore.a2a.routes import CallContexts, RequestReader, answering
from eventstore.a2a.usage.providers import record_global_spans
from eventstore.a2a.versions import version_named
from eventstore.environment import VARIABLE, database_url, named_database
from eventstore.errors import InvalidInputError
from eventstore.hosting import hosting_metrics
from eventstore.listening import is_loopback
from eventstore.model.limits import MAX_VALUES, check_seconds
from eventstore.settings import Settings
from eventstore.store import EventStore

REST_PATH = "/rest"


def create_app(
    agent: AgentExecutor,
    card: pb.AgentCard,
    *,
    store: EventStore | None = None,
    middleware: Sequence[Middleware] = (),
    allow_anonymous: bool = False,
    context_builder: ServerCallContextBuilder | None = None,
    drain: float = DRAIN_SECONDS,
    max_values: int | None = MAX_VALUES,
    record_spans: bool = True,
    **options: Any,
) -> Starlette:
    """An ASGI app with the card, JSON-RPC, REST, `/healthz` and `/readyz`.

    Its handler is `app.state.handler`, and takes the other options.

    Args:
        store: In place of the one that the environment names. It is yours to close.
        middleware: Starlette's, such as for authentication. The two probes do not pass through it.
        allow_anonymous: Let in callers who have not signed in, although others have. They are all
            one owner.
        context_builder: The SDK's, for the routes.
        drain: Seconds that running turns get to finish when the server is to stop.
        max_values: The most JSON values in a request.
        record_spans: Record the model and tool spans of turns, if OpenTelemetry's SDK is installed.
    """
    settings, own_store = Settings(), None
    if store is None:
        store = own_store = EventStore(
            _database_for(card), listen_url=settings.listen_url, files_url=settings.files_url
        )
    handler = EventSourcedRequestHandler(agent, store, card, **options)
    goes_by_user = options.get("owner_resolver", user_id) in (user_id, resolve_user_scope)
    knows_callers = context_builder is not None or not goes_by_user
    needs_user = bool(card.security_requirements) and not knows_callers
    if record_spans:
        record_global_spans()
        middleware = [*middleware, Middleware(_RecordingSpans)]
    return app_of(
        handler,
        settings,
        own_store=own_store,
        middleware=middleware,
        gate=None if allow_anonymous else partial(RequireSignIn, needs_user=needs_user),
        context_builder=context_builder,
        drain=drain,
        max_values=max_values,
    )


def app_of(
    handler: EventSourcedRequestHandler,
    settings: Settings,
    *,
    own_store: EventStore | None,
    middleware: Sequence[Middleware],
    gate: Callable[[ASGIApp], ASGIApp] | None,
    context_builder: ServerCallContextBuilder | None,
    drain: float,
    max_values: int | None,
    card_routes: list[Route] | None = None,
    reader: RequestReader | None = None,
) -> Starlette:
    """`gate` stands before the protocol's routes, and before any body is read."""
    check_seconds("drain", drain, 0)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            if own_store is not None:
                stack.push_async_callback(own_store.close)
            await stack.enter_async_context(hosting_metrics(settings, handler.metrics))
            await stack.enter_async_context(handler.lifespan(app, drain=drain))
            yield

    card = handler.agent_card
    speaks_0_3 = any(way.protocol_version.startswith("0.3") for way in card.supported_interfaces)
    cards = card_routes or create_agent_card_routes(card)
    if speaks_0_3 and not card_routes:
        cards += create_agent_card_routes(card, card_url="/.well-known/agent.json")
    probes = [Route("/healthz", health), Route("/readyz", handler.readiness)]
    app = Starlette(
        routes=cards, middleware=[Middleware(_Ahead, probes), *middleware], lifespan=lifespan
    )
    routes = _protocol_routes(handler, context_builder, reader, speaks_0_3=speaks_0_3)
    protocol = BodyLimits(Router(routes, redirect_slashes=False), max_values=max_values)
    # REST takes any first segment for a tenant, and would hide routes that are added later.
    app.router.default = gate(protocol) if gate else protocol
    app.state.handler = handler
    return app


def _database_for(card: pb.AgentCard) -> str:
    """A server that other machines call, and that has lost its variable, must not start empty."""
    remote = [way.url for way in card.supported_interfaces if not _is_local(way.url)]
    if remote and not named_database():
        raise InvalidInputError(
            f"Set {VARIABLE}. The private database is only for an agent whose card has a loopback "
            f"address, and this one has {remote[0]!r}."
        )
    return database_url(may_create=True)


def _is_local(url: str) -> bool:
    """A gRPC address has no scheme."""
    host = urlsplit(url if "://" in url else f"//{url}").hostname or ""
    return host == "0.0.0.0" or is_loopback(host)


def _protocol_routes(
    handler: EventSourcedRequestHandler,
    contexts: ServerCallContextBuilder | None,
    reader: RequestReader | None,
    *,
    speaks_0_3: bool,
) -> list[Route]:
    """At the usual paths, and at each end of the card's: a gateway or a mount strips the rest."""

    def paths(binding: str, *usual: str) -> list[str]:
        ways = [w for w in handler.agent_card.supported_interfaces if w.protocol_binding == binding]
        named = [unquote(urlsplit(way.url).path).rstrip("/") for way in ways]
        ends = {path[at:] for path in named for at, letter in enumerate(path) if letter == "/"}
        return sorted({*ends, *usual}, key=len, reverse=True)

    contexts = CallContexts(contexts)
    [rpc] = create_jsonrpc_routes(handler, "/", contexts, enable_v0_3_compat=speaks_0_3)
    rpc_paths = [path + end for path in paths("JSONRPC", "") for end in ("/", "")]
    endpoint = answering(rpc.endpoint, is_rpc=True, reader=reader)
    routes = [Route(path, endpoint, methods=["POST"]) for path in rpc_paths if path]

    # Not mounts: a start such as /v1 or /tasks would hide the routes that begin like it.
    starts = paths("HTTP+JSON", REST_PATH, "")
    rest = [
        (route.path, answering(route.endpoint, is_rpc=False, reader=reader), route.methods)
        for route in create_rest_routes(handler, contexts, enable_v0_3_compat=speaks_0_3)
        if isinstance(route, Route)
    ]
    for kind, tenant in ((_Of03, ""), (Route, ""), (Route, "/{tenant}")):
        routes += [
            kind(start + tenant + path, endpoint, methods=methods)
            for start in starts
            if not (tenant and tenant in start)
            for path, endpoint, methods in rest
            if path.startswith("/v1/") == (kind is _Of03)
        ]
    return routes


class _Of03(Route):
    """Only for calls of A2A 0.3, which is what one without a version is."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        is_0_3 = version_named(Headers(raw=scope["headers"])) == "0.3"
        return super().matches(scope) if is_0_3 else (Match.NONE, {})


async def health(request: Request) -> Response:
    return JSONResponse({"status": "ok"})


class _RecordingSpans:
    """Finds a tracer provider that was set after the app was made, at its start or a later call."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        record_global_spans()
        await self._app(scope, receive, send)


class _Ahead:
    """Answers these routes ahead of the other middleware. A probe has no credentials."""

    def __init__(self, app: ASGIApp, routes: list[Route]) -> None:
        self._app = app
        self._routes = routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        found = (route for route in self._routes if route.matches(scope)[0] == Match.FULL)
        await next(found, self._app)(scope, receive, send)
