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
from eventstore.model.events import FORMAT, Appended, Draft, EventType
from eventstore.model.lifecycle import TaskState
from eventstore.model.limits import MAX_VERSION, check_id, check_name, check_range

_REMARKS = frozenset({EventType.NOTE, EventType.REDACTION})


class FileGoneError(ConflictError):
    pass


class Outcome(NamedTuple):
    verdict: str
    version: int
    """The task's version afterwards, or 0 if there is no task."""
    state: str | None
    sequence: int | None = None
    """The event's place in its context, if there is an event."""

    def appended(self) -> Appended:
        return Appended(version=self.version or None, stored=self.verdict != "unchanged")


def encode(draft: Draft, body: str | None) -> bytes:
    """Whatever Postgres could choke on is refused here, before it can share a batch.

    `body` is the draft's payload as the exact text that is to be stored and hashed.
    """
    origin, chosen = draft.origin, draft.idempotency
    # Auditors may still remark on an erased owner's record. Nothing else goes under such a name.
    for name in (origin.subject, origin.actor.id, None if draft.type in _REMARKS else origin.owner):
        if name and isinstance(name, str) and name.startswith(ERASED_PREFIX):
            raise InvalidInputError(
                f"Names that begin with {ERASED_PREFIX!r} stand for erased ones."
            )
    fields: dict[str, object] = {
        "owner": check_name("owner", origin.owner),
        "context_id": check_name("context id", draft.context_id),
        "agent": origin.agent,
        "type": str(draft.type),
        "format": FORMAT,
        "actor_kind": origin.actor.kind,
        "idempotency_key": "\\x" + (chosen.key if chosen else _mint_key()).hex(),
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
    if chosen:
        fields["fingerprint"] = "\\x" + chosen.fingerprint.hex()
    if draft.expected_version is not None:
        fields["expected_version"] = check_range(
            "expected version", draft.expected_version, 0, MAX_VERSION
        )
    return to_bytes(fields)


def decode(answers: str | bytes) -> list[Outcome]:
    return [Outcome(verdict, version or 0, *rest) for verdict, version, *rest in from_text(answers)]


def is_accepted(draft: Draft, outcome: Outcome) -> bool:
    """As `eventstore.append_all` sees it: to cancel a canceled task is no refusal."""
    if outcome.verdict == "finished":
        sets_status = draft.type not in (EventType.ARTIFACT, EventType.MESSAGE)
        return sets_status and draft.state == outcome.state == TaskState.CANCELED
    return outcome.verdict in ("stored", "repeated", "unchanged")


def raise_if_refused(draft: Draft, outcome: Outcome) -> None:
    task_id = draft.task_id or ""
    match outcome.verdict:
        case "stored" | "repeated" | "unchanged":
            return
        case "stale":
            raise StaleVersionError(task_id, draft.expected_version or 0, outcome.version)
        case "finished":
            raise TaskFinishedError(task_id, outcome.state or "", outcome.version)
        case "missing":
            raise TaskNotFoundError(task_id, draft.origin.owner)
        case "hidden":
            raise TaskHiddenError(task_id)
        case "active":
            raise ConflictError(f"Task {task_id!r} has made progress, so it is not idle.")
        case "file_gone":
            raise FileGoneError("A file of this event was being redacted. Write it again.")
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


def _mint_key() -> bytes:
    # In time order, so that new keys share an index page. Random ones double the WAL.
    return (time.time_ns() // 1000).to_bytes(7) + os.urandom(9)
