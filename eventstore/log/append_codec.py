"""Drafts on their way to `eventstore.append`, and its answers on their way back."""

import os
import time
from datetime import timedelta

from eventstore.errors import (
    InvalidInputError,
)
from eventstore.model.chain import ERASED_PREFIX
from eventstore.model.document import Document, check_payload, from_text, to_bytes, to_text
from eventstore.model.events import ADMINISTRATION, FORMAT, Draft, EventType
from eventstore.model.executions import NO_TERMS, Terms
from eventstore.model.limits import MAX_VERSION, check_id, check_name, check_range
from eventstore.model.verdicts import Outcome, Verdict
from eventstore.postgres.schema import SCHEMA_VERSION

_AUDIT_TYPES = frozenset({EventType.NOTE, EventType.REDACTION})
_PLAIN_TERMS = (
    "lease",
    "replaces_lost",
    "is_unreached",
    "child",
    "if_owed",
    "was_requested",
    "if_unleased",
    "if_own_task",
)


def encode(draft: Draft, body: str | None) -> bytes:
    """Whatever Postgres could choke on is refused here, before it can share a batch.

    `body` is the draft's payload as the exact text that is to be stored and hashed.
    """
    origin, chosen = draft.origin, draft.idempotency
    # Auditors may still remark on an erased owner's record. Nothing else goes under such a name.
    for name in (
        origin.subject,
        origin.actor.id,
        None if draft.type in _AUDIT_TYPES else origin.owner,
    ):
        if name and isinstance(name, str) and name.startswith(ERASED_PREFIX):
            raise InvalidInputError(
                f"Names that begin with {ERASED_PREFIX!r} stand for erased ones."
            )
    if origin.owner == ADMINISTRATION:
        raise InvalidInputError(f"The owner {ADMINISTRATION!r} is the store's own.")
    fields: dict[str, object] = {
        "schema": SCHEMA_VERSION,
        "owner": check_name("owner", origin.owner),
        "context_id": check_name("context id", draft.context_id),
        "agent": origin.agent,
        "type": str(draft.type),
        "format": FORMAT,
        "actor_kind": origin.actor.kind,
        "idempotency_key": "\\x" + (chosen.key if chosen else mint_key()).hex(),
    }
    if draft.task_id is not None:
        fields["task_id"] = check_id("task id", draft.task_id)
    if body is not None:
        fields["body"] = check_payload(body)
    if draft.payload and "files" in draft.payload:
        fields["files"] = sorted({"\\x" + file["id"] for file in draft.payload["files"]})
    if draft.state:
        fields["state"] = str(draft.state)
    if draft.status_at:
        fields["status_at"] = draft.status_at.isoformat()
    if origin.actor.id:
        fields["actor"] = origin.actor.id
    if origin.subject:
        fields["subject"] = check_name("subject", origin.subject)
    if draft.links:
        fields["links"] = to_text(draft.links)
    if origin.more:
        fields["more"] = to_bytes(origin.more).decode()
    if origin.source_at:
        fields["source_at"] = origin.source_at.isoformat()
    if draft.idle_for is not None:
        fields["idle_for"] = _interval(draft.idle_for)
    if draft.needs_open_request:
        fields["needs_open_request"] = True
    if draft.keeps_key:
        fields["keeps_key"] = True
    if draft.follows:
        fields["follows"] = True
    if draft.is_guess:
        fields["is_guess"] = True
    if draft.error:
        fields["is_invalid"] = True
    if origin.terms != NO_TERMS:
        fields["terms"] = _terms(origin.terms)
    if chosen and chosen.fingerprint:
        fields["fingerprint"] = "\\x" + chosen.fingerprint.hex()
    if draft.expected_version is not None:
        fields["expected_version"] = check_range(
            "expected version", draft.expected_version, 0, MAX_VERSION
        )
    return to_bytes(fields)


def json_array(encoded: list[bytes]) -> str:
    return (b"[%b]" % b",".join(encoded)).decode()


def decode(answers: str) -> list[Outcome]:
    return [
        Outcome(Verdict(verdict), version or 0, state, sequence)
        for verdict, version, state, sequence in from_text(answers)
    ]


def _terms(terms: Terms) -> Document:
    """As the type `eventstore.terms` has them."""
    fields: Document = {}
    if terms.execution:
        fields["request"], fields["attempt"] = terms.execution
    if holder := terms.holder:
        duration = _interval(timedelta(seconds=holder.lease))
        fields |= {"holder": holder.id, "replica": holder.replica, "duration": duration}
    if retry := terms.retry:
        fields["retry_digest"] = "\\x" + retry.digest.hex()
        fields["retry_window"] = _interval(retry.window)
    if terms.webhook:
        fields["webhook"] = terms.webhook._asdict()
    if terms.absence is not None:
        fields["absence"] = _interval(terms.absence)
    return fields | {name: value for name in _PLAIN_TERMS if (value := getattr(terms, name))}


def _interval(duration: timedelta) -> str:
    return f"{duration.total_seconds():f} seconds"


def mint_key() -> bytes:
    # In time order, so that new keys share an index page. Random ones double the WAL.
    return (time.time_ns() // 1000).to_bytes(7) + os.urandom(9)
