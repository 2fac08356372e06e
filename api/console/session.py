"""Signing in with a token, and signing out."""

from contextlib import suppress

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from starlette.background import BackgroundTask

from eventstore.access.oidc import IssuerUnavailableError
from eventstore.access.rules import Action
from eventstore.errors import ForbiddenError, UnauthorizedError

from ..dependencies import CurrentService, service_of
from .authorization import COOKIE, console_router
from .cookies import page_within, set_cookie
from .rendering import link, page

router = console_router(needs_token=False)


@router.get("/sign-in")
async def sign_in_page(request: Request, service: CurrentService) -> Response:
    secret, wanted = request.cookies.get(COOKIE, ""), request.query_params.get("next")
    try:
        (await service.holder_of_cookie(secret, counted=False)).require(Action.AUDIT)
        return RedirectResponse(page_within(wanted), 303)
    except UnauthorizedError:
        # The issuer may well still know them. It is asked by the page, and not by a redirect,
        # which the policy would stop after a form or a fetch.
        if wanted and service.sessions_with(secret):
            return page(request, "renewing", onward=link("company", next=wanted, prompt="none"))
    except (ForbiddenError, IssuerUnavailableError):
        pass
    return sign_in_form(request, next_page=wanted)


@router.post("/sign-in")
async def sign_in(request: Request, service: CurrentService) -> Response:
    secret = request.state.form.get("token", "").strip() or "none"
    wanted = request.query_params.get("next")
    try:
        (await service.authenticate(secret)).require(Action.AUDIT)
    except (UnauthorizedError, ForbiddenError) as error:
        return sign_in_form(request, 403, refusal=str(error), next_page=wanted)
    return await signed_in(request, secret, page_within(wanted))


@router.post("/sign-out")
async def sign_out(request: Request, service: CurrentService) -> Response:
    """It needs no database, no issuer and no proof from a recent page, so it always works."""
    had_session = service.sessions_with(request.cookies.get(COOKIE, ""))
    response = RedirectResponse(link("signed-out" if had_session else "sign-in"), 303)
    response.delete_cookie(COOKIE, path="/console")
    await end_session(request, response)
    return response


@router.get("/signed-out")
async def signed_out(request: Request, service: CurrentService) -> Response:
    """The issuer still knows the browser, so the button here has it ask who is there."""
    if COOKIE in request.cookies:
        return RedirectResponse(link("sign-in"), 303)
    elsewhere = None
    if service.company:
        with suppress(IssuerUnavailableError):
            elsewhere = await service.company.sessions.flow.sign_out_url()
    return sign_in_form(request, notice="You are signed out.", prompt="login", elsewhere=elsewhere)


def sign_in_form(
    request: Request,
    status: int = 200,
    *,
    refusal: str | None = None,
    notice: str | None = None,
    next_page: str | None = None,
    prompt: str | None = None,
    elsewhere: str | None = None,
) -> Response:
    has_company = service_of(request).company is not None
    return page(
        request,
        "sign_in",
        status,
        refusal=refusal,
        notice=notice,
        next_page=next_page,
        company=link("company", next=next_page, prompt=prompt) if has_company else None,
        elsewhere=elsewhere,
    )


async def signed_in(request: Request, secret: str, wanted: str) -> Response:
    response = RedirectResponse(wanted, 303)
    set_cookie(request, response, COOKIE, secret, "/console")
    await end_session(request, None)
    return response


async def end_session(request: Request, response: Response | None) -> bool:
    """Whether the cookie was a session's. The issuer is told once the response has been sent."""
    secret = request.cookies.get(COOKIE, "")
    if (sessions := service_of(request).sessions_with(secret)) is None:
        return False
    if (grant := await sessions.end(secret)) and response:
        response.background = BackgroundTask(sessions.flow.revoke, grant)
    return True
