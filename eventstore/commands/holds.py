"""Legal holds. Postgres refuses every redaction that would touch one."""

import secrets
from typing import Any

from eventstore.commands.redaction_scopes import scopes_of
from eventstore.commands.sql import SQL
from eventstore.errors import InvalidInputError, NotFoundError
from eventstore.ledger.administration import record_policy
from eventstore.log.log import Log
from eventstore.model.events import Actor, EventType, Instant, Record
from eventstore.model.limits import check_name, check_reason


class Hold(Record):
    """With neither a context nor a subject, it is on the whole owner."""

    id: str
    owner: str
    context_id: str | None
    subject: str | None
    reason: str
    placed_at: Instant
    placed_by: Actor
    database_role: str


async def add_hold(
    log: Log,
    actor: Actor,
    reason: str,
    *,
    owner: str | None,
    context_id: str | None,
    subject: str | None,
    whole_owner: bool,
) -> list[Hold]:
    """One for each owner that has such a subject, as erasing them would reach each."""
    check_reason(reason)
    if (context_id is not None) + (subject is not None) + whole_owner != 1:
        raise InvalidInputError("Name one thing to hold: a context, a subject or a whole owner.")
    scopes = await scopes_of(
        log, owner=owner, context_id=context_id, subject=subject, whole_owner=whole_owner
    )
    ids = []
    for scope in scopes:
        ids.append(hold_id := secrets.token_hex(6))
        place = {"owner": scope.owner, "contextId": scope.context_id, "subject": scope.subject}
        facts = {"hold": hold_id, **place, "reason": reason}
        await record_policy(log, EventType.HOLD_PLACED, actor, facts)
    return list(map(_hold, await _rows(log, None, ids)))


async def list_holds(log: Log, owner: str | None) -> list[Hold]:
    return list(map(_hold, await _rows(log, owner, None)))


async def release_hold(
    log: Log, actor: Actor, hold_id: str, owner: str | None, reason: str | None
) -> Hold:
    why = None if reason is None else check_reason(reason)
    for row in await _rows(log, owner, [check_name("hold's id", hold_id).strip().lower()]):
        place = {"owner": row["owner_digest"], "subject": row["subject_digest"]}
        facts = {"hold": row["id"], **place, "contextId": row["context_id"], "reason": why}
        await record_policy(log, EventType.HOLD_RELEASED, actor, facts)
        return _hold(row)
    raise NotFoundError(f"No hold {hold_id!r} is in force. `eventstore hold list` shows them.")


async def _rows(log: Log, owner: str | None, ids: list[str] | None) -> list[dict[str, Any]]:
    wanted = {"owner": owner and check_name("owner", owner), "ids": ids}
    return await log.bulk.db.records(SQL["holds"], wanted)


def _hold(row: dict[str, Any]) -> Hold:
    return Hold.model_validate(row | {"placed_by": Actor(row["actor_kind"], row["actor"] or "")})
