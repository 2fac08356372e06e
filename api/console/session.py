"""Signing in and out."""

from contextlib import suppress

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from eventstore.access.rules import Action
from eventstore.errors import ForbiddenError, UnauthorizedError

from ..dependencies import CurrentService
from .authorization import COOKIE, console_router
from .rendering import link, page

router = console_router(needs_token=False)


@router.get("/sign-in")
async def sign_in_page(request: Request, service: CurrentService) -> Response:
    with suppress(UnauthorizedError, ForbiddenError):
        token = await service.authenticate(request.cookies.get(COOKIE), counted=False)
        token.require(Action.AUDIT)
        return _onward(request)
    return page(request, "sign_in", refusal=None)


@router.post("/sign-in")
async def sign_in(request: Request, service: CurrentService) -> Response:
    secret = request.state.form.get("token", "").strip() or "none"
    try:
        (await service.authenticate(secret)).require(Action.AUDIT)
    except (UnauthorizedError, ForbiddenError) as error:
        return page(request, "sign_in", 403, refusal=str(error))
    response = _onward(request)
    is_secure = "https" in (request.url.scheme, request.headers.get("x-forwarded-proto"))
    # Lax, so that a link which a colleague shares opens signed in.
    response.set_cookie(
        COOKIE, secret, path="/console", httponly=True, samesite="lax", secure=is_secure
    )
    return response


@router.post("/sign-out")
async def sign_out() -> Response:
    """It needs neither the database nor a proof from a recent page, so it always works."""
    response = RedirectResponse(link("sign-in"), 303)
    response.delete_cookie(COOKIE, path="/console")
    return response


def _onward(request: Request) -> Response:
    wanted = request.query_params.get("next", "")
    return RedirectResponse(wanted if wanted.startswith("/console/") else "/console/", 303)
