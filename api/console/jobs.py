"""An operator's jobs: holds, erasures, webhooks and orphans.

What cannot be undone is first shown. The confirmation names what was shown, and no more is done.
"""

import hashlib
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from eventstore.access.rules import Action, Token
from eventstore.errors import (
    ConflictError,
    ErasureIncompleteError,
    InvalidInputError,
    NotFoundError,
)
from eventstore.model.document import canonical
from eventstore.model.formatting import count
from eventstore.types import RedactionReport, TaskHeader

from ..dependencies import Caller, CurrentService
from ..problems import problem_of
from ..v1 import administration
from ..v1.schemas import ReleaseHold
from .authorization import console_router
from .filters import Form, Owners
from .rendering import link, page
from .task_rows import task_rows

router = console_router()

_ORPHANS_AT_ONCE = 10_000
_ORPHANS_SHOWN = 200
_EVERYWHERE = "everywhere"
_KINDS = {"context": "context_id", "task": "task_id", "subject": "subject"}


@router.get("/hold")
async def hold_form(request: Request, token: Caller, owner: Owners) -> Response:
    token.require(Action.REDACT)
    return page(request, "hold", typed=_prefilled(request), refusal=None)


@router.post("/hold")
async def hold(request: Request, service: CurrentService, token: Caller, _: Owners) -> Response:
    token.require(Action.REDACT)
    typed = request.state.form

    async def place() -> Response:
        target = _target(typed, token, "context", "subject")
        await service.live.add_hold(**target, reason=typed.get("reason", ""), actor=token.actor)
        return RedirectResponse(link("administration") + "#holds", 303)

    return await _keeping_the_form(request, "hold", place)


@router.get("/release")
async def release_form(
    request: Request, hold: str, service: CurrentService, token: Caller, owner: Owners
) -> Response:
    token.require(Action.REDACT)
    for found in await service.live.holds(owner=owner):
        if found.id == hold:
            return page(request, "release", hold=found)
    raise NotFoundError(f"No hold {hold[:40]!r} is in force.")


@router.post("/release")
async def release(
    request: Request, hold: str, service: CurrentService, token: Caller, owner: Owners
) -> Response:
    token.require(Action.REDACT)
    why = ReleaseHold(reason=request.state.form.get("reason", "").strip() or None)
    await administration.release_hold(hold, service, token, owner, why)
    return RedirectResponse(link("administration") + "#holds", 303)


@router.get("/erase")
async def erase_form(request: Request, token: Caller, owner: Owners) -> Response:
    token.require(Action.REDACT)
    return page(request, "erase", typed=_prefilled(request), refusal=None)


@router.post("/erase")
async def erase(request: Request, service: CurrentService, token: Caller, _: Owners) -> Response:
    """A subject's name stays out of the address, and so out of the browser's history."""
    token.require(Action.REDACT)
    typed = request.state.form

    async def preview_or_erase() -> Response:
        redact = partial(
            service.live.redact,
            **_target(typed, token, *_KINDS, _EVERYWHERE),
            reason=typed.get("reason", ""),
            actor=token.actor,
            other_owners=token.owner is None,
        )
        plan = await redact(dry_run=True, is_attempt=True)
        if typed.get("confirmed") != _extent(plan):
            shown = {"extent": _extent(plan), "has_changed": "confirmed" in typed}
            return page(request, "receipt", report=plan, typed=typed, **shown)
        try:
            return page(request, "receipt", report=await redact())
        except ErasureIncompleteError as error:
            return page(request, "receipt", 409, report=error.report)

    return await _keeping_the_form(request, "erase", preview_or_erase)


@router.post("/retry-webhooks")
async def retry_webhooks(
    request: Request, service: CurrentService, token: Caller, form: Form, task: str | None = None
) -> Response:
    token.require(Action.WRITE)
    owner, agent = form.owner, form.typed.get("agent")
    retried = await service.writes.retry_webhooks(task_id=task, owner=owner, agent=agent)
    back = link("tasks", failingWebhook=1, owner=form.typed.get("owner"), agent=agent)
    return page(
        request,
        "done",
        title="Webhooks",
        outcome=f"A running server will call {count(retried, 'webhook')} again."
        if retried
        else "No webhook is failing.",
        back=back if task is None else link("task", id=task, owner=owner),
    )


@router.get("/orphans")
async def orphans(request: Request, service: CurrentService, token: Caller, form: Form) -> Response:
    token.require(Action.CANCEL)
    found = await service.live.reap(
        orphaned=True, owner=form.owner, agent=form.typed.get("agent"), dry_run=True
    )
    return page(
        request,
        "orphans",
        total=len(found),
        rows=task_rows(found[:_ORPHANS_SHOWN]),
        chosen=list(map(_key, found[:_ORPHANS_AT_ONCE])),
    )


@router.post("/orphans")
async def end_orphans(
    request: Request, service: CurrentService, token: Caller, form: Form
) -> Response:
    token.require(Action.CANCEL)
    typed, agent = request.state.form, form.typed.get("agent")
    chosen = set(typed.get("confirmed", "").split())
    ended = await service.live.reap(
        orphaned=True,
        owner=form.owner,
        agent=agent,
        reason=typed.get("reason", "").strip() or None,
        actor=token.actor,
        only=lambda task: _key(task) in chosen,
    )
    outcome = f"Canceled {count(len(ended), 'orphaned task')}."
    if spared := len(chosen) - len(ended):
        outcome += f" {spared:,} had ended, or had been taken over, meanwhile."
    back = link("hung", orphaned=1, owner=form.typed.get("owner"), agent=agent)
    return page(request, "done", title="Orphaned tasks", outcome=outcome, back=back)


def _prefilled(request: Request) -> dict[str, str]:
    """A link from a context's or a task's page names it."""
    given = request.query_params
    named = [{"kind": kind, "name": given[kind]} for kind in ("task", "context") if kind in given]
    return {"owner": given.get("owner", ""), **next(iter(named), {})}


def _target(typed: dict[str, str], token: Token, *kinds: str) -> dict[str, Any]:
    kind, name = typed.get("kind", ""), typed.get("name", "")
    owner = token.owners(typed.get("owner") or None)
    if kind == _EVERYWHERE and kind in kinds:
        if owner is not None:
            raise InvalidInputError("For a subject under every owner, leave the owner empty.")
        return {"owner": None, "subject": name, "all_owners": True}
    if kind == "owner":
        if name or not owner:
            raise InvalidInputError("For a whole owner, name the owner, and leave the id empty.")
        return {"owner": owner, "whole_owner": True}
    # Messages without a context id are in a context with the empty one.
    if kind not in kinds or not (name.strip() or kind == "context"):
        raise InvalidInputError("Choose what this is for, and give its id or name.")
    return {"owner": owner if kind == "subject" else owner or "", _KINDS[kind]: name}


async def _keeping_the_form(
    request: Request, name: str, work: Callable[[], Awaitable[Response]]
) -> Response:
    try:
        return await work()
    except (InvalidInputError, NotFoundError, ConflictError) as error:
        status = problem_of(error).status
        return page(request, name, status, typed=request.state.form, refusal=str(error))


def _extent(plan: RedactionReport) -> str:
    return f"{plan.contexts} {plan.tasks} {plan.payloads} {plan.bytes} {plan.names}"


def _key(task: TaskHeader) -> str:
    return hashlib.sha256(canonical([task.owner, task.task_id]).encode()).hexdigest()[:16]
