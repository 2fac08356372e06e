"""What a verification found."""

from pydantic import Field

from eventstore.ledger.checks import BadEventError, scope_in
from eventstore.model.chain import Envelope
from eventstore.model.document import from_text
from eventstore.model.events import Instant, Record


class Problem(Record):
    message: str
    owner: str | None
    context_id: str | None
    sequence: int | None
    task_id: str | None
    position: int | None


class RedactionSeen(Record):
    owner: str
    context_id: str
    sequence: int
    task_id: str | None
    scope: str
    at: Instant
    actor: str
    reason: str | None
    after_checkpoint: bool | None
    """Whether it came after the auditor's latest checkpoint. None if they gave none."""


class Verification(Record):
    ok: bool
    problem: Problem | None
    """The first that was found. Verification stops there."""
    authentic: bool
    """Whether it all leads to a checkpoint that is signed with the key that the auditor gave."""
    events: int
    files: int
    checkpoint_size: int | None
    """How many events of the log that checkpoint, or the latest of them, covers."""
    redactions: list[RedactionSeen]
    leftovers: list[Problem] = Field(default_factory=list)
    """The first few names and files that a redaction covers, and that are still in the database."""


def problem_of(error: Exception, owner: str | None = None) -> Problem:
    event = error.envelope if isinstance(error, BadEventError) else None
    return Problem(
        message=str(error),
        owner=owner if event else None,
        context_id=event.context_id if event else None,
        sequence=event.sequence if event else None,
        task_id=event.task_id if event else None,
        position=error.position if isinstance(error, BadEventError) else None,
    )


def redaction_seen(
    event: Envelope, body: str | None, owner: str, actor: str, after_checkpoint: bool | None
) -> RedactionSeen:
    return RedactionSeen(
        owner=owner,
        context_id=event.context_id,
        sequence=event.sequence,
        task_id=event.task_id,
        scope=str(scope_in(event.links).get("scope")),
        at=event.recorded_at,
        actor=actor or event.actor_kind,
        reason=from_text(body or "{}").get("reason"),
        after_checkpoint=after_checkpoint,
    )
