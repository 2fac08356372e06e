"""Writing."""

from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import Body, Depends, Query, Request, Response
from pydantic import SkipValidation

from eventstore.access.rules import Action
from eventstore.capacity.bodies import LARGEST_BODY
from eventstore.errors import InvalidInputError
from eventstore.model.ages import parse_age
from eventstore.types import Appended, Note, RedactionReport, Task

from ..dependencies import (
    Caller,
    CurrentService,
    ExpectedVersion,
    Id,
    IdempotencyKey,
    Owner,
    Owners,
)
from ..responses import as_json
from .authorization import SMALL_BODY, authorized_router, needs
from .schemas import AppendedAll, Cancel, NewNote, Redact, StreamFrame

router = authorized_router("Writes")


async def _measure(request: Request) -> AsyncIterator[None]:
    with request.app.state.metrics.appending():
        yield


def _write(action: Action, body_bytes: int, *, for_subjects: bool = False) -> dict[str, Any]:
    measured = Depends(_measure, scope="function")
    extra = needs(action, body_bytes=body_bytes, for_subjects=for_subjects)
    return {"openapi_extra": extra, "dependencies": [measured]}


_FRAMES = _write(Action.WRITE, LARGEST_BODY, for_subjects=True)
_CANCEL = _write(Action.CANCEL, SMALL_BODY, for_subjects=True)


async def _terms(
    token: Caller, owner: Owner, expected: ExpectedVersion, key: IdempotencyKey
) -> dict[str, Any]:
    """The arguments that all of the store's writes to a task take."""
    return {
        "owner": owner,
        "actor": token.actor,
        "expected_version": expected,
        "idempotency_key": key,
    }


Terms = Annotated[dict[str, Any], Depends(_terms)]
Agent = Annotated[str, Query(description="Whose task it is, where agents share a store.")]
Subject = Annotated[str | None, Query(description="On whose behalf.")]


@router.post("/events", response_model=Appended | AppendedAll, **_FRAMES)
async def append_events(
    frames: Annotated[SkipValidation[StreamFrame | list[StreamFrame]], Body()],
    request: Request,
    service: CurrentService,
    terms: Terms,
    agent: Agent = "",
    subject: Subject = None,
) -> Response:
    """Record one stream frame, or an array of them. An array is stored whole or not at all."""
    # The types above are for the OpenAPI document. The store checks the JSON itself.
    sent: Any = frames
    if "if-none-match" in request.headers or request.headers.get("if-match") == "*":
        raise InvalidInputError('Here, only If-Match with a version holds. "0" is a new task.')
    if isinstance(sent, list):
        items = await service.writes.append_all(sent, agent=agent, subject=subject, **terms)
        return await as_json(
            service,
            AppendedAll(items=items),
            None if terms["expected_version"] is None else items[-1].version,
        )
    appended = await service.writes.append(sent, agent=agent, subject=subject, **terms)
    return await as_json(service, appended, appended.version)


@router.put("/tasks/{task_id}", response_model=Appended, **_FRAMES)
async def put_task(
    task_id: Id,
    task: Annotated[SkipValidation[Task], Body()],
    request: Request,
    service: CurrentService,
    terms: Terms,
    agent: Agent = "",
    subject: Subject = None,
) -> Response:
    """Record a snapshot of a task, as its difference from what is stored."""
    snapshot: Any = task
    if not isinstance(snapshot, dict) or snapshot.get("id") != task_id:
        raise InvalidInputError(f"The snapshot must be a Task whose id is {task_id[:255]!r}.")
    if request.headers.get("if-none-match") == "*":
        terms["expected_version"] = 0
    must_exist = request.headers.get("if-match") == "*"
    appended = await service.writes.put_task(
        snapshot, must_exist=must_exist, agent=agent, subject=subject, **terms
    )
    return await as_json(service, appended, appended.version)


@router.post("/tasks/{task_id}/cancel", response_model=Appended, **_CANCEL)
async def cancel_task(
    task_id: Id,
    service: CurrentService,
    terms: Terms,
    cause: Cancel | None = None,
    cascade: Annotated[bool, Query(description="Also all below it, by plain links too.")] = False,
) -> Response:
    """End a task as canceled, keeping all that it has. To do so twice is no error."""
    given = cause or Cancel()
    appended = await service.writes.cancel(
        task_id,
        reason=given.reason,
        superseded_by=given.superseded_by,
        metadata=given.model_extra,
        cascade=cascade,
        **terms,
    )
    return await as_json(service, appended, appended.version)


_NOTE: dict[str, Any] = {"response_model": Note, "status_code": 201}
_NOTE |= _write(Action.NOTE, SMALL_BODY)


@router.post("/tasks/{task_id}/notes", **_NOTE)
async def note_task(
    task_id: Id,
    note: NewNote,
    service: CurrentService,
    terms: Terms,
) -> Response:
    """Remark on a task, or on one of its events."""
    added = await service.writes.note(**vars(note), task_id=task_id, **terms)
    return await as_json(service, added, status=201)


@router.post("/contexts/{context_id}/notes", **_NOTE)
async def note_context(
    context_id: Id,
    note: NewNote,
    service: CurrentService,
    terms: Terms,
) -> Response:
    """Remark on a context, or on one of its events."""
    added = await service.writes.note(**vars(note), context_id=context_id, **terms)
    return await as_json(service, added, status=201)


@router.post(
    "/redactions",
    response_model=RedactionReport,
    openapi_extra=needs(Action.REDACT, body_bytes=SMALL_BODY),
)
async def redact(
    asked: Redact,
    service: CurrentService,
    token: Caller,
    owner: Owners,
    expected: ExpectedVersion,
    key: IdempotencyKey,
) -> Response:
    """Remove content for good. Without `owner`, an age reaches all the token's owners."""
    age = None if asked.older_than is None else parse_age(asked.older_than)
    given: dict[str, Any] = {"older_than": age, "all_owners": asked.all_owners and owner is None}
    given |= {"owner": owner, "actor": token.actor, "other_owners": token.owner is None}
    report = await service.live.redact(
        **vars(asked) | given, expected_version=expected, idempotency_key=key
    )
    return await as_json(service, report)
