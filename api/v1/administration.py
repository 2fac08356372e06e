"""Legal holds, retention, and the record of what administrators did."""

from functools import partial
from typing import Annotated

from fastapi import Query, Response

from eventstore.access.rules import Action
from eventstore.errors import ForbiddenError
from eventstore.model.ages import parse_age
from eventstore.model.periods import check_order
from eventstore.types import Act, ActTopic, Hold, Page, RetentionReport, RetentionRule

from ..dependencies import Caller, CurrentService, Id, Owners, Paged, Time
from ..responses import OR_CSV, as_json, as_list
from .authorization import SMALL_BODY, authorized_router, needs
from .schemas import ApplyRetention, Holds, NewHold, NewRule, ReleaseHold, Rules

router = authorized_router("Administration")
_AUDIT = needs(Action.AUDIT)
_REDACT = needs(Action.REDACT, body_bytes=SMALL_BODY)

Agent = Annotated[str | None, Query(description="The default is every agent.")]


@router.get("/acts", response_model=Page[Act], responses=OR_CSV, openapi_extra=_AUDIT)
async def list_acts(
    service: CurrentService,
    owner: Owners,
    paging: Paged,
    topic: ActTopic | None = None,
    after: Time | None = None,
    before: Time | None = None,
    by: Annotated[str | None, Query(description="An actor's name, or a kind of actor.")] = None,
) -> Response:
    """Who made or revoked tokens, placed holds, set rules, changed keys, took copies and erased."""
    check_order(after, before, ("after", "before"))
    read = partial(service.audits.acts, owner=owner, topic=topic, after=after, before=before, by=by)
    return await as_list(service, "acts", Act, read, paging)


@router.get("/holds", response_model=Holds, openapi_extra=_AUDIT)
async def list_holds(service: CurrentService, owner: Owners) -> Response:
    """The legal holds that are in force."""
    return await as_json(service, Holds(items=await service.live.holds(owner=owner)))


@router.post("/holds", response_model=Holds, status_code=201, openapi_extra=_REDACT)
async def add_hold(
    asked: NewHold, service: CurrentService, token: Caller, owner: Owners
) -> Response:
    """Stop every redaction of this. Without `owner`, a subject is held under each that has one."""
    placed = await service.live.add_hold(**vars(asked), owner=owner, actor=token.actor)
    return await as_json(service, Holds(items=placed), status=201)


@router.post("/holds/{hold_id}/release", response_model=Hold, openapi_extra=_REDACT)
async def release_hold(
    hold_id: Id,
    service: CurrentService,
    token: Caller,
    owner: Owners,
    asked: ReleaseHold | None = None,
) -> Response:
    """End a hold. A token for one owner can end only those that it placed."""
    if token.owner is not None:
        for hold in await service.live.holds(owner=owner):
            if hold.id == hold_id.strip().lower() and hold.placed_by != token.actor:
                raise ForbiddenError(
                    "Someone else placed that hold, and this token is one owner's."
                )
    why = asked.reason if asked else None
    released = await service.live.release_hold(hold_id, owner=owner, reason=why, actor=token.actor)
    return await as_json(service, released)


@router.get("/retention", response_model=Rules, openapi_extra=_AUDIT)
async def list_retention_rules(service: CurrentService, owner: Owners) -> Response:
    """For one owner, that includes the rules for all that can apply to it."""
    return await as_json(service, Rules(items=await service.live.retention_rules(owner=owner)))


@router.put("/retention", response_model=RetentionRule, openapi_extra=_REDACT)
async def set_retention_rule(
    asked: NewRule, service: CurrentService, token: Caller, owner: Owners, agent: Agent = None
) -> Response:
    """Store the rule for an owner and an agent. It removes nothing until it is applied.

    What the rule says of archiving stays, since no token may choose where the server writes.
    """
    rules = await service.live.retention_rules(owner=None) if (owner, agent) == (None, None) else []
    old = next((rule for rule in rules if rule.archive_after), None)
    rule = await service.live.set_retention(
        owner=owner,
        agent=agent,
        redact_after=None if asked.redact_after is None else parse_age(asked.redact_after),
        hide_after=None if asked.hide_after is None else parse_age(asked.hide_after),
        dates=asked.dates,
        archive_after=parse_age(old.archive_after) if old and old.archive_after else None,
        archive_to=old.archive_to if old else None,
        actor=token.actor,
    )
    return await as_json(service, rule)


@router.delete("/retention", response_model=RetentionRule, openapi_extra=_REDACT)
async def remove_retention_rule(
    service: CurrentService, token: Caller, owner: Owners, agent: Agent = None
) -> Response:
    """The next less specific rule then applies."""
    removed = await service.live.remove_retention(owner=owner, agent=agent, actor=token.actor)
    return await as_json(service, removed)


@router.post("/retention/apply", response_model=RetentionReport, openapi_extra=_REDACT)
async def apply_retention_rules(
    service: CurrentService, token: Caller, owner: Owners, asked: ApplyRetention | None = None
) -> Response:
    """Hide, redact and archive what is due. Legal holds are passed over."""
    dry_run = bool(asked and asked.dry_run)
    report = await service.live.apply_retention(owner=owner, actor=token.actor, dry_run=dry_run)
    return await as_json(service, report)
