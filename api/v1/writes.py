"""Writing."""

from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import Body, Depends, Query, Request, Response
from pydantic import SkipValidation

from eventstore.access.rules import Action
from eventstore.commands.note import add_note
from eventstore.commands.redact_request import RedactionTarget, redact_once
from eventstore.errors import InvalidInputError
from eventstore.model.document import check_json
from eventstore.model.drafts import Cause
from eventstore.model.events import Origin
from eventstore.model.times import parse_duration
from eventstore.types import Appended, Note, RedactionReport, Task

from ..dependencies import Caller, ExpectedVersion, Id, IdempotencyKey, Live, Owner, Owners, Writes
from ..responses import as_json
from .authorization import LARGE_BODY, SMALL_BODY, authorized_router, needs
from .schemas import AppendedAll, Cancel, NewNote, Redact, StreamFrame

router = authorized_router("Writes")


async def _measure(request: Request) -> AsyncIterator[None]:
    with request.app.state.metrics.appending():
        yield


def _write(action: Action, body_bytes: int) -> dict[str, Any]:
    measured = Depends(_measure, scope="function")
    return {"openapi_extra": needs(action, body_bytes=body_bytes), "dependencies": [measured]}


async def _origin(
    token: Caller,
    owner: Owner,
    agent: Annotated[str, Query(description="Whose task it is, where agents share a store.")] = "",
    subject: Annotated[str | None, Query(description="On whose behalf.")] = None,
) -> Origin:
    return token.origin(owner, agent, subject)


From = Annotated[Origin, Depends(_origin)]


@router.post("/events", response_model=Appended | AppendedAll, **_write(Action.WRITE, LARGE_BODY))
async def append_events(
    frames: Annotated[SkipValidation[StreamFrame | list[StreamFrame]], Body()],
    request: Request,
    writes: Writes,
    origin: From,
    expected: ExpectedVersion,
    key: IdempotencyKey,
) -> Response:
    """Record one stream frame, or an array of them. An array is stored whole or not at all."""
    if "if-none-match" in request.headers or request.headers.get("if-match") == "*":
        raise InvalidInputError('Here, only If-Match with a version holds. "0" is a new task.')
    if isinstance(frames, list):
        items = await writes.append_all(origin, frames, expected, key)
        return as_json(AppendedAll(items=items), None if expected is None else items[-1].version)
    appended = await writes.append(origin, frames, expected, key)
    return as_json(appended, appended.version)


@router.put("/tasks/{task_id}", response_model=Appended, **_write(Action.WRITE, LARGE_BODY))
async def put_task(
    task_id: Id,
    task: Annotated[SkipValidation[Task], Body()],
    request: Request,
    writes: Writes,
    origin: From,
    expected: ExpectedVersion,
    key: IdempotencyKey,
) -> Response:
    """Record a snapshot of a task, as its difference from what is stored."""
    must_be_new = request.headers.get("if-none-match") == "*"
    appended = await writes.put(
        origin,
        task_id,
        task,
        0 if must_be_new else expected,
        key,
        must_exist=request.headers.get("if-match") == "*",
    )
    return as_json(appended, appended.version)


@router.post(
    "/tasks/{task_id}/cancel", response_model=Appended, **_write(Action.CANCEL, SMALL_BODY)
)
async def cancel_task(
    task_id: Id,
    writes: Writes,
    token: Caller,
    owner: Owner,
    expected: ExpectedVersion,
    key: IdempotencyKey,
    cause: Cancel | None = None,
) -> Response:
    """End a task as canceled, keeping all that it has. To do so twice is no error."""
    given = cause or Cancel()
    check_json(given.model_extra)
    whole = Cause(given.reason, given.superseded_by, given.model_extra)
    appended = await writes.cancel(token.origin(owner), task_id, whole, expected, key)
    return as_json(appended, appended.version)


_NOTE: dict[str, Any] = {"response_model": Note, "status_code": 201}
_NOTE |= _write(Action.NOTE, SMALL_BODY)


@router.post("/tasks/{task_id}/notes", **_NOTE)
async def note_task(
    task_id: Id,
    note: NewNote,
    writes: Writes,
    token: Caller,
    owner: Owner,
    expected: ExpectedVersion,
    key: IdempotencyKey,
) -> Response:
    """Remark on a task, or on one of its events."""
    added = await add_note(
        writes.log,
        token.origin(owner),
        **vars(note),
        task_id=task_id,
        expected_version=expected,
        idempotency_key=key,
    )
    return as_json(added, status=201)


@router.post("/contexts/{context_id}/notes", **_NOTE)
async def note_context(
    context_id: Id,
    note: NewNote,
    writes: Writes,
    token: Caller,
    owner: Owner,
    expected: ExpectedVersion,
    key: IdempotencyKey,
) -> Response:
    """Remark on a context, or on one of its events."""
    added = await add_note(
        writes.log,
        token.origin(owner),
        **vars(note),
        context_id=context_id,
        expected_version=expected,
        idempotency_key=key,
    )
    return as_json(added, status=201)


@router.post(
    "/redactions",
    response_model=RedactionReport,
    openapi_extra=needs(Action.REDACT, body_bytes=SMALL_BODY),
)
async def redact(
    wish: Redact,
    live: Live,
    token: Caller,
    owner: Owners,
    expected: ExpectedVersion,
    key: IdempotencyKey,
) -> Response:
    """Remove content for good. Without `owner`, a subject or an age reaches all the token's."""
    age = None if wish.older_than is None else parse_duration(wish.older_than)
    report = await redact_once(
        live.log,
        token.origin(""),
        RedactionTarget(owner, wish.task_id, wish.context_id, wish.subject, age, wish.whole_owner),
        wish.reason,
        dry_run=wish.dry_run,
        expected_version=expected,
        idempotency_key=key,
    )
    return as_json(report)
