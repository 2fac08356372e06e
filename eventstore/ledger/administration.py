"""What administrators did: tokens, holds, retention rules, keys and exports, as events."""

import logging
from datetime import datetime

from eventstore.errors import InvalidInputError
from eventstore.ledger.sql import SQL
from eventstore.log.append_codec import mint_key
from eventstore.log.log import Log
from eventstore.model.document import Document, to_text
from eventstore.model.events import Actor, EventType, Instant, Record
from eventstore.model.formatting import age_text
from eventstore.model.limits import MAX_PAGE_SIZE, check_name, check_range
from eventstore.model.pages import Page
from eventstore.model.times import in_utc
from eventstore.projections.cursor import Position, cursor_parameters

logger = logging.getLogger("eventstore")

TOPICS = ("token", "hold", "retention", "key", "export")


class Act(Record):
    at: Instant
    type: str
    actor: Actor
    database_role: str
    owner: str | None
    """Whose data it concerns. None for the whole store's."""
    subject: str | None
    facts: Document
    """The rest, which depends on the type."""

    @property
    def details(self) -> str:
        """For display."""
        facts = {"subject": self.subject} if self.subject else {}
        return ", ".join(
            f"{name.removesuffix('Seconds')} {age_text(value)}"
            if name.endswith("Seconds") and isinstance(value, int | float)
            else f"{name} {to_text(value)}"
            for name, value in (facts | self.facts).items()
        )


async def record_policy(log: Log, kind: EventType, actor: Actor, facts: Document) -> None:
    await _record(log, "record_policy", kind, actor, facts)


async def record_signing(log: Log, kind: EventType, actor: Actor, facts: Document) -> None:
    await _record(log, "record_signing", kind, actor, facts)


async def record_if_allowed(log: Log, kind: EventType, actor: Actor, facts: Document) -> None:
    """Signing and exporting also work where nothing can be written."""
    if await log.bulk.db.may_run("eventstore.record_signing"):
        await record_signing(log, kind, actor, facts)
    else:
        logger.warning(
            "This %s is not on the ledger: the database is read-only, or `eventstore roles` has "
            "not been run since the upgrade.",
            "export" if kind.startswith("export.") else "change of key",
        )


def actor_json(actor: Actor) -> Document:
    return {"actor_kind": actor.kind, "actor": actor.id or None}


async def _record(log: Log, function: str, kind: EventType, actor: Actor, facts: Document) -> None:
    stated = {
        name: value.hex() if isinstance(value, bytes) else value
        for name, value in facts.items()
        if value is not None
    }
    act = {"type": str(kind), "facts": stated, "idempotency_key": "\\x" + mint_key().hex()}
    await log.bulk.db.write(SQL[function], [to_text(act | actor_json(actor))])
    await log.sealer.drain()


async def list_acts(
    log: Log,
    owner: str | None,
    topic: str | None,
    after: datetime | None,
    limit: int,
    cursor: str | None,
) -> Page[Act]:
    if topic not in (None, *TOPICS):
        raise InvalidInputError(f"The topic must be one of {', '.join(TOPICS)}.")
    wanted = {
        "owner": owner and check_name("owner", owner),
        "topic": topic,
        "after": after and in_utc(after),
        "limit": check_range("page size", limit, 1, MAX_PAGE_SIZE) + 1,
    }
    rows = await log.db.records(SQL["acts"], wanted | cursor_parameters("acts", cursor))
    items = [
        Act.model_validate(row | {"actor": Actor(row["actor_kind"], row["actor"] or "")})
        for row in rows[:limit]
    ]
    last = rows[limit - 1] if len(rows) > limit else None
    position = last and Position(last["at"], last["context_id"], last["place"].hex())
    return Page(items=items, next_cursor=position.cursor("acts") if position else None)
