"""Signing in at the company's issuer: the way there, and the way back."""

import base64
import hmac
import json
from typing import Literal

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from eventstore.access.code_flow import Attempt, refusal
from eventstore.access.oidc import IssuerUnavailableError, TokenRefusedError
from eventstore.access.sessions import Sessions
from eventstore.errors import ForbiddenError, NotFoundError

from ..dependencies import CurrentService
from ..service import Service
from .authorization import COOKIE, console_router
from .cookies import page_within, public_origin, set_cookie
from .session import end_session, sign_in_form, signed_in

router = console_router(needs_token=False)

_CALLBACK = "/console/callback"
_ATTEMPT_SECONDS = 15 * 60
# A browser drops a cookie of over 4 kB.
_LONGEST_NEXT = 2400


@router.get("/company")
async def go_to_issuer(
    request: Request, service: CurrentService, prompt: Literal["none", "login"] | None = None
) -> Response:
    """A link leads here, since `form-action 'self'` would stop a form's redirect."""
    attempt = Attempt.new(public_origin(request) + _CALLBACK)
    wanted = page_within(request.query_params.get("next"))
    try:
        url = await _sessions(service).flow.authorization_url(attempt, prompt)
    except (IssuerUnavailableError, TokenRefusedError) as error:
        return sign_in_form(request, 503, refusal=str(error), next_page=wanted)
    response = RedirectResponse(url, 303)
    kept = json.dumps([*attempt, wanted if len(json.dumps(wanted)) <= _LONGEST_NEXT else None])
    value = base64.urlsafe_b64encode(kept.encode()).decode().rstrip("=")
    set_cookie(request, response, _cookie_of(attempt.state), value, _CALLBACK, _ATTEMPT_SECONDS)
    return response


@router.get("/callback")
async def come_back(request: Request, service: CurrentService) -> Response:
    sessions, answer = _sessions(service), request.query_params
    if (found := _attempt(request, answer.get("state", ""))) is None:
        why = "That sign-in is over, or did not begin in this browser. Try again."
        return sign_in_form(request, 400, refusal=why)
    attempt, wanted = found
    try:
        if error := answer.get("error"):
            raise refusal(error, answer.get("error_description"))
        secret = await sessions.begin(attempt, answer.get("code", ""))
        response = await signed_in(request, secret, wanted)
    except IssuerUnavailableError as error:
        response = sign_in_form(request, 503, refusal=str(error), next_page=wanted)
    except (TokenRefusedError, ForbiddenError) as error:
        # The issuer's answer to `prompt=none`, when it wants to see the person first.
        if answer.get("error", "").endswith("_required"):
            notice = "Your session has ended. Sign in again."
            response = sign_in_form(request, notice=notice, next_page=wanted)
        else:
            response = sign_in_form(
                request, 403, refusal=str(error), next_page=wanted, prompt="login"
            )
        if await end_session(request, response):
            response.delete_cookie(COOKIE, path="/console")
    response.delete_cookie(_cookie_of(attempt.state), path=_CALLBACK)
    return response


def _sessions(service: Service) -> Sessions:
    if service.company is None:
        raise NotFoundError("This server has no company sign-in: it has no --oidc-issuer.")
    return service.company.sessions


def _cookie_of(state: str) -> str:
    """Each attempt has its own, so that two tabs can sign in at once."""
    return f"eventstore_sign_in_{state[:12]}"


def _attempt(request: Request, state: str) -> tuple[Attempt, str] | None:
    try:
        kept = base64.urlsafe_b64decode(request.cookies[_cookie_of(state)] + "==")
        *fields, wanted = map(str, json.loads(kept))
        attempt = Attempt(*fields)
        is_same = hmac.compare_digest(attempt.state, state)
    except (KeyError, TypeError, ValueError):
        return None
    return (attempt, page_within(wanted)) if is_same else None
