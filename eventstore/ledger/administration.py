"""What administrators did: tokens, holds, rules, keys, exports, erasures and archiving."""

from eventstore.ledger.sql import SQL
from eventstore.log.append_codec import mint_key
from eventstore.log.log import Log
from eventstore.logs import logger
from eventstore.model.document import Document, to_text
from eventstore.model.events import Actor, EventType

CANNOT_RECORD = (
    "the database is read-only, or `eventstore roles` has not been run since the upgrade"
)


async def can_record(log: Log) -> bool:
    """A change of key or an export."""
    return await log.bulk.db.may_run("eventstore.record_signing")


async def record_if_allowed(log: Log, kind: EventType, actor: Actor, facts: Document) -> None:
    if await can_record(log):
        await record_act(log, kind, actor, facts)
    else:
        what = "export" if kind.startswith("export.") else "change of key"
        logger.warning("This %s is not on the ledger: %s.", what, CANNOT_RECORD)


def actor_json(actor: Actor) -> Document:
    return {"actor_kind": actor.kind, "actor": actor.id or None}


def act_json(kind: EventType, actor: Actor, facts: Document) -> str:
    stated = {
        name: value.hex() if isinstance(value, bytes) else value
        for name, value in facts.items()
        if value is not None
    }
    act = {"type": str(kind), "facts": stated, "idempotency_key": "\\x" + mint_key().hex()}
    return to_text(act | actor_json(actor))


async def record_act(log: Log, kind: EventType, actor: Actor, facts: Document) -> None:
    function = "record_signing" if kind.startswith(("key.", "export.")) else "record_policy"
    await log.bulk.db.write(SQL[function], [act_json(kind, actor, facts)])
    await log.sealer.drain()
