"""What forms do."""

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from eventstore.access.rules import Action
from eventstore.errors import ConflictError, InvalidInputError, TaskFinishedError
from eventstore.model.lifecycle import state_label
from eventstore.model.limits import check_reason

from ..dependencies import Caller, CurrentService, Owner
from .authorization import console_router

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
    form, response = request.state.form, _done(request, back)
    await service.writes.note(
        form.get("text", "").replace("\r\n", "\n"),
        owner=owner,
        actor=token.actor,
        task_id=task,
        context_id=context,
        event=event,
        reply_to=reply,
        idempotency_key=form.get("key"),
    )
    return response


@router.post("/cancel")
async def cancel(
    request: Request, service: CurrentService, token: Caller, owner: Owner, task: str, back: str
) -> Response:
    token.require(Action.CANCEL)
    form, response, store = request.state.form, _done(request, back), service.writes
    reason, key = check_reason(form["reason"]) if "reason" in form else None, form.get("key")
    try:
        appended = await store.cancel(
            task, owner=owner, reason=reason, actor=token.actor, idempotency_key=key
        )
        if appended.stored:
            return response
        outcome = "canceled"
    except TaskFinishedError as error:
        outcome = state_label(error.state)
    refusal = f"This task had already ended as {outcome}, so your cancel changed nothing."
    if reason is not None:
        await store.note(
            f"Tried to cancel it after it had ended. Reason: {reason}",
            task_id=task,
            owner=owner,
            actor=token.actor,
            idempotency_key=key and f"{key} note",
        )
        refusal += " Your reason is kept as a note on it."
    raise ConflictError(refusal)


def _done(request: Request, back: str) -> Response:
    """A page that sent its form by script stays where it is."""
    if not back.startswith("/console/"):
        raise InvalidInputError("A form leads back to a page of the console.")
    if request.headers.get("prefer") == "return=minimal":
        return Response(status_code=204)
    return RedirectResponse(back, 303)
