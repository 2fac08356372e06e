"""Drafts on their way to `eventstore.append`, and its answers on their way back."""

import os
import time
from typing import NamedTuple

from eventstore.errors import (
    ConflictError,
    IdempotencyKeyReusedError,
    InvalidInputError,
    StaleVersionError,
    TaskFinishedError,
    TaskHiddenError,
    TaskNotFoundError,
)
from eventstore.model.chain import ERASED_PREFIX
from eventstore.model.document import check_payload, from_text, to_bytes, to_text
from eventstore.model.events import ADMINISTRATION, FORMAT, Appended, Draft, EventType
from eventstore.model.executions import ExecutionLostError, RepeatedRequestError
from eventstore.model.limits import MAX_VERSION, check_id, check_name, check_range

_AUDIT_TYPES = frozenset({EventType.NOTE, EventType.REDACTION})


class Outcome(NamedTuple):
    verdict: str
    version: int
    """The task's version afterwards, or 0 if there is no task."""
    state: str | None
    sequence: int | None = None
    """The event's place in its context, if there is an event."""

    @property
    def is_accepted(self) -> bool:
        return self.verdict in ("stored", "repeated", "unchanged")

    def appended(self) -> Appended:
        return Appended(version=self.version or None, stored=self.verdict != "unchanged")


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
        fields["idle_for"] = f"{draft.idle_for.total_seconds():f} seconds"
    if draft.needs_open_request:
        fields["needs_open_request"] = True
    if draft.keeps_key:
        fields["keeps_key"] = True
    if draft.follows:
        fields["follows"] = True
    if draft.error:
        fields["is_invalid"] = True
    if origin.execution:
        fields["execution"] = origin.execution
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
    return [_outcome(*answer) for answer in from_text(answers)]


def _outcome(
    verdict: str, version: int | None, state: str | None, sequence: int | None = None
) -> Outcome:
    # `eventstore.judge` answers a second cancel with the first one's place. That is no error.
    if verdict == "finished" and sequence is not None:
        verdict = "unchanged"
    return Outcome(verdict, version or 0, state, sequence)


def raise_if_refused(draft: Draft, outcome: Outcome) -> None:
    if outcome.is_accepted:
        return
    task_id = draft.task_id or ""
    match outcome.verdict:
        case "stale":
            raise StaleVersionError(task_id, draft.expected_version or 0, outcome.version)
        case "finished":
            raise TaskFinishedError(task_id, outcome.state or "", outcome.version)
        case "missing":
            raise TaskNotFoundError(task_id, draft.origin.owner)
        case "hidden":
            raise TaskHiddenError(task_id)
        case "active":
            raise ConflictError(f"Task {task_id!r} is being worked on.")
        case "lost":
            raise ExecutionLostError(task_id)
        case "duplicate":
            raise RepeatedRequestError(task_id)
        case "invalid" if draft.error:
            raise draft.error
        case "key_reused":
            raise IdempotencyKeyReusedError
        case "other_context":
            raise InvalidInputError(
                f"Task {task_id!r} is not in context {draft.context_id!r}, and cannot move to it."
            )
        case "other_agent":
            raise InvalidInputError(
                f"Task {task_id!r} belongs to another agent than {draft.origin.agent!r}. "
                "An owner's task ids must be unique across the agents that share a database."
            )
    raise ConflictError(f"The write to task {task_id!r} was refused: {outcome.verdict}.")


def mint_key() -> bytes:
    # In time order, so that new keys share an index page. Random ones double the WAL.
    return (time.time_ns() // 1000).to_bytes(7) + os.urandom(9)
