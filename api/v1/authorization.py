"""What comes before every route: the token, its role, and the limits on the request."""

from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Query
from fastapi.routing import APIRoute

from eventstore.access.rules import Action, closed_to_subjects, roles_for
from eventstore.errors import DatabaseError, InvalidInputError, NotFoundError
from eventstore.model.document import Document

from ..admission import run_read, run_write
from ..dependencies import authenticate, refuse_repeated_parameters, service_of

SMALL_BODY = 1024 * 1024


def needs(
    action: Action,
    *,
    body_bytes: int | None = None,
    timed: bool = True,
    is_query: bool = False,
    for_subjects: bool = False,
) -> Document:
    """A route's `openapi_extra`. The guard reads it there, so the document cannot be wrong.

    It may be `for_subjects` only if it uses nothing but what a `SubjectStore` narrows.
    """
    extra: Document = {
        "security": [{"token": []}],
        "x-action": action,
        "x-roles": roles_for(action),
        "x-for-subjects": for_subjects,
    }
    reading = {"x-times-out": timed, "x-is-query": is_query}
    return extra | ({"x-max-body-bytes": body_bytes} if body_bytes else reading)


def authorized_router(tag: str) -> APIRouter:
    return APIRouter(
        prefix="/v1",
        tags=[tag],
        route_class=_AuthorizedRoute,
        generate_unique_id_function=lambda route: route.name,
    )


class _AuthorizedRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        extra = self.openapi_extra or {}
        action = extra["x-action"]
        known = {
            p.alias for p in get_flat_params(self.dependant) if isinstance(p.field_info, Query)
        }

        async def guard(request: Request) -> Response:
            token = await authenticate(request, action)
            if token.subject and not extra["x-for-subjects"]:
                raise closed_to_subjects()
            token.require(action)
            # A filter that is misspelled must not give an unfiltered list.
            if unknown := request.query_params.keys() - known:
                raise InvalidInputError(
                    f"There is no parameter {min(unknown)[:60]!r} here. "
                    f"There are: {', '.join(sorted(known)) or 'none'}."
                )
            refuse_repeated_parameters(request)
            try:
                if most := extra.get("x-max-body-bytes"):
                    return await run_write(request, handle, action, most)
                timed = extra["x-times-out"]
                return await run_read(request, handle, is_query=extra["x-is-query"], timed=timed)
            except NotFoundError as error:
                # The near matches are of the whole owner.
                if token.subject:
                    raise
                # A program may be asking whether that very id exists, so none is taken for it.
                with suppress(DatabaseError):
                    near = await service_of(request).lookups.near_what_is_missing(error)
                    error.args = (f"{error}{near.question}",)
                raise

        return guard
