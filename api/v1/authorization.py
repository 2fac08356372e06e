"""What comes before every route: the token, its role, and the limits on the request."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Query
from fastapi.routing import APIRoute

from eventstore.access.rules import Action, roles_for
from eventstore.errors import InvalidInputError, QueryTimeoutError
from eventstore.model.document import Document, parse_sent

from ..bodies import read_body
from ..dependencies import refuse_repeated_parameters

SMALL_BODY = 1024 * 1024
# The largest file, in base64, and the event around it.
LARGE_BODY = 170 * 1024 * 1024


def needs(action: Action, *, body_bytes: int | None = None, timed: bool = True) -> Document:
    """A route's `openapi_extra`. The guard reads it there, so the document cannot be wrong."""
    extra: Document = {
        "security": [{"token": []}],
        "x-action": action,
        "x-roles": roles_for(action),
    }
    return extra | ({"x-max-body-bytes": body_bytes} if body_bytes else {"x-times-out": timed})


def authorized_router(tag: str) -> APIRouter:
    return APIRouter(prefix="/v1", tags=[tag], route_class=_AuthorizedRoute)


class _AuthorizedRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        extra = self.openapi_extra or {}
        action = extra["x-action"]
        known = {
            p.alias for p in get_flat_params(self.dependant) if isinstance(p.field_info, Query)
        }

        async def guard(request: Request) -> Response:
            service = request.app.state.service
            scheme, _, secret = request.headers.get("authorization", "").partition(" ")
            token = await service.authenticate(secret.strip() if scheme.lower() == "bearer" else "")
            request.state.token = token
            token.require(action)
            # A filter that is misspelled must not give an unfiltered list.
            if unknown := request.query_params.keys() - known:
                raise InvalidInputError(
                    f"There is no parameter {min(unknown)[:60]!r} here. "
                    f"There are: {', '.join(sorted(known)) or 'none'}."
                )
            refuse_repeated_parameters(request)
            if most := extra.get("x-max-body-bytes"):
                return await handle(_Parsed(request, await read_body(request, most)))
            seconds = service.settings.query_timeout.total_seconds()
            try:
                async with asyncio.timeout(seconds if extra["x-times-out"] else None):
                    return await handle(request)
            except TimeoutError:
                raise QueryTimeoutError(seconds) from None

        return guard


class _Parsed(Request):
    """Its body is JSON, whatever its Content-Type says: `curl -d` says it is a form."""

    def __init__(self, request: Request, body: bytes) -> None:
        others = [pair for pair in request.scope["headers"] if pair[0] != b"content-type"]
        request.scope["headers"] = [*others, (b"content-type", b"application/json")]
        super().__init__(request.scope, request.receive)
        self._is_empty = not body
        self._value = parse_sent(body) if body else None

    async def body(self) -> bytes:
        return b"" if self._is_empty else b"parsed"

    async def json(self) -> Any:
        return self._value
