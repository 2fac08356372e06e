"""What comes before every page: the cookie's token or session, and the defences of a form."""

import hmac
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from fastapi.routing import APIRoute

from eventstore.access.rules import Action
from eventstore.capacity.bodies import receiving
from eventstore.errors import (
    DatabaseError,
    DatabaseUnavailableError,
    EventStoreError,
    ForbiddenError,
    NotFoundError,
    UnauthorizedError,
)

from ..admission import run_read
from ..dependencies import refuse_repeated_parameters, service_of
from ..problems import headers_of, problem_of
from .cookies import public_origin
from .rendering import link, page

COOKIE = "eventstore_token"

_FORM_BYTES = 1024 * 1024


def console_router(*, needs_token: bool = True, timed: bool = True) -> APIRouter:
    class ConsoleRoute(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            handle = super().get_route_handler()

            async def authorize(request: Request) -> Response:
                try:
                    if secret := request.cookies.get(COOKIE, ""):
                        # Only a page that was served to the holder of this cookie can know it.
                        request.state.csrf = hmac.digest(secret.encode(), b"form", "sha256").hex()
                    if needs_token:
                        token = await service_of(request).holder_of_cookie(secret)
                        token.require(Action.AUDIT)
                        request.state.token = token
                    if request.method == "POST":
                        refuse_repeated_parameters(request)
                        await _read_form(request, needs_token=needs_token)
                    if request.method == "POST" or not needs_token:
                        return await handle(request)
                    return await run_read(request, handle, is_query=True, timed=timed)
                except UnauthorizedError:
                    here = f"{request.url.path}?{request.url.query}"
                    back = here if request.method == "GET" else None
                    return RedirectResponse(link("sign-in", next=back), 303)
                except (EventStoreError, RequestValidationError) as error:
                    return await _refusal(request, error)

            return authorize

    return APIRouter(prefix="/console", route_class=ConsoleRoute, include_in_schema=False)


async def _read_form(request: Request, *, needs_token: bool) -> None:
    refusal = ForbiddenError("This form did not come from this console. Load its page again.")
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    # Over plain HTTP, a browser tells only of the origin.
    hosts = request.url.netloc, urlsplit(public_origin(request)).netloc
    if site not in (None, "same-origin") or (
        not site and origin and origin.partition("//")[2] not in hosts
    ):
        raise refusal
    async with receiving(request, _FORM_BYTES) as body:
        fields = parse_qsl(body.read().decode(errors="replace"), keep_blank_values=True)
    form = request.state.form = dict(fields)
    if needs_token and not hmac.compare_digest(
        form.get("csrf", "").encode(), request.state.csrf.encode()
    ):
        raise refusal


async def _refusal(request: Request, error: Exception) -> Response:
    problem, missing, near = problem_of(error), None, []
    if type(error) is DatabaseUnavailableError:
        problem.detail = "The database is not available. Try again in a moment."
    elif isinstance(error, RequestValidationError):
        name, _, cause = problem.detail.removeprefix("query.").partition(": ")
        problem.detail = f"“{name}” in this page's address is wrong. {cause}"
    elif problem.code == "record-damaged":
        problem.title = "Damaged record"
    elif isinstance(error, NotFoundError) and (error.task_id or error.context_id):
        missing = error
        with suppress(DatabaseError):
            near = (await service_of(request).lookups.near_what_is_missing(error)).found
    response = page(request, "problem", problem.status, problem=problem, missing=missing, near=near)
    response.headers.update(headers_of(error))
    return response
