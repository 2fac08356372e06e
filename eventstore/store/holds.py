"""Legal holds. Postgres refuses every redaction that would touch one."""

import secrets
from typing import Any

from eventstore.commands.redaction_scopes import Target, scopes_of
from eventstore.commands.sql import SQL
from eventstore.errors import InvalidInputError, NotFoundError
from eventstore.ledger.administration import record_act
from eventstore.log.log import Log
from eventstore.model.events import OPERATOR, Actor, EventType, Instant, Record
from eventstore.model.limits import check_name, check_reason
from eventstore.store.connection import Connected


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


class Holding(Connected):
    async def add_hold(
        self,
        *,
        reason: str,
        context_id: str | None = None,
        subject: str | None = None,
        whole_owner: bool = False,
        owner: str | None = "",
        actor: Actor | None = None,
    ) -> list[Hold]:
        """Stop every redaction of a context, a subject or an owner, until the hold is released.

        For a subject, `owner=None` places one for each owner who has such a subject.
        """
        log = await self._open()
        check_reason(reason)
        if (context_id is not None) + (subject is not None) + whole_owner != 1:
            raise InvalidInputError(
                "Name one thing to hold: a context, a subject or a whole owner."
            )
        target = Target(owner, context_id=context_id, subject=subject, whole_owner=whole_owner)
        ids = []
        for scope in await scopes_of(log, target):
            ids.append(hold_id := secrets.token_hex(6))
            place = {"owner": scope.owner, "contextId": scope.context_id, "subject": scope.subject}
            facts = {"hold": hold_id, **place, "reason": reason}
            await record_act(log, EventType.HOLD_PLACED, actor or OPERATOR, facts)
        return list(map(_hold, await _rows(log, None, ids)))

    async def holds(self, *, owner: str | None = "") -> list[Hold]:
        """The legal holds that are in force. `owner=None` lists every owner's."""
        return list(map(_hold, await _rows(await self._open(), owner, None)))

    async def release_hold(
        self,
        hold_id: str,
        *,
        owner: str | None = None,
        reason: str | None = None,
        actor: Actor | None = None,
    ) -> Hold:
        """End a hold. With `owner`, it must be that owner's."""
        log, why = await self._open(), None if reason is None else check_reason(reason)
        for row in await _rows(log, owner, [check_name("hold's id", hold_id).strip().lower()]):
            place = {"owner": row["owner_digest"], "subject": row["subject_digest"]}
            facts = {"hold": row["id"], **place, "contextId": row["context_id"], "reason": why}
            await record_act(log, EventType.HOLD_RELEASED, actor or OPERATOR, facts)
            return _hold(row)
        raise NotFoundError(f"No hold {hold_id!r} is in force. `eventstore hold list` shows them.")


async def _rows(log: Log, owner: str | None, ids: list[str] | None) -> list[dict[str, Any]]:
    wanted = {"owner": owner and check_name("owner", owner), "ids": ids}
    return await log.bulk.db.records(SQL["holds"], wanted)


def _hold(row: dict[str, Any]) -> Hold:
    return Hold.model_validate(row | {"placed_by": Actor(row["actor_kind"], row["actor"] or "")})
