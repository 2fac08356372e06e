"""What forms do."""

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from eventstore.access.rules import Action
from eventstore.errors import InvalidInputError

from ..dependencies import Caller, CurrentService, Owner
from .authorization import COOKIE, console_router
from .rendering import link

router = console_router()


@router.post("/note")
async def note(
    request: Request,
    service: CurrentService,
    token: Caller,
    owner: Owner,
    back: str,
    task: str | None = None,
    context: str | None = None,
    event: int | None = None,
    reply: int | None = None,
) -> Response:
    token.require(Action.NOTE)
    text = request.state.form.get("text", "").replace("\r\n", "\n")
    response = _back(back)
    await service.writes.note(
        text,
        owner=owner,
        actor=token.actor,
        task_id=task,
        context_id=context,
        event=event,
        reply_to=reply,
    )
    return response


@router.post("/cancel")
async def cancel(
    request: Request, service: CurrentService, token: Caller, owner: Owner, task: str, back: str
) -> Response:
    token.require(Action.CANCEL)
    response = _back(back)
    await service.writes.cancel(
        task, owner=owner, reason=request.state.form.get("reason"), actor=token.actor
    )
    return response


@router.post("/sign-out")
async def sign_out() -> Response:
    response = RedirectResponse(link("sign-in"), 303)
    response.delete_cookie(COOKIE, path="/console")
    return response


def _back(place: str) -> Response:
    if not place.startswith("/console/"):
        raise InvalidInputError("A form leads back to a page of the console.")
    return RedirectResponse(place, 303)
