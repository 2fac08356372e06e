"""What a verification found."""

from typing import Any

from pydantic import Field

from eventstore.ledger.checks import BadEventError
from eventstore.model.chain import Envelope
from eventstore.model.coverage import scope_in
from eventstore.model.document import from_text
from eventstore.model.events import Instant, Record

_MOST_PROBLEMS = 1000


class ConsistencyProof(Record):
    """That the tree of `new_size` events begins with the tree of `old_size`, as RFC 6962 has it."""

    old_size: int
    new_size: int
    hashes: list[str]
    """In base64."""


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
    database_role: str | None = None
    """Who was logged in to Postgres, if the actor is an operator."""
    reason: str | None
    after_checkpoint: bool | None
    """Whether it came after the auditor's latest checkpoint. None if they gave none."""


class Conclusion(Record):
    ok: bool
    problem: Problem | None
    """The first that was found."""
    problems: list[Problem] = Field(default_factory=list)
    """The first thousand."""
    problem_count: int = 0
    authentic: bool
    """Whether it all leads to a checkpoint that is signed with a key that the auditor gave."""
    events: int
    files: int
    checkpoint_size: int | None
    """How many events of the log that checkpoint, or the latest of them, covers."""
    checkpoint_at: Instant | None = None
    """Its signed time, if it has one. It covers every event that was recorded before."""


class Verification(Conclusion):
    redactions: list[RedactionSeen]
    leftovers: list[Problem] = Field(default_factory=list)
    """Those of the problems that are erased names and files which are in the database."""
    subject: str | None = None
    """For an excerpt: whose content it has. The rest of its context's is withheld."""
    delegated: list[str] = Field(default_factory=list)
    """For an excerpt: the tasks that it has because they worked for what was exported."""


class HistoryVerification(Conclusion):
    owner: str | None
    """Whose history it is. None for a subject of any owner."""
    subject: str | None
    owners: int
    """How many owners have such a subject. They may be as many people."""
    contexts: int
    redactions: int
    extends: int | None
    """The size of the latest kept checkpoint that its log is shown to extend."""


class Findings:
    def __init__(self) -> None:
        self._problems: list[Problem] = []
        self.count = 0

    def add(self, error: Exception, owner: str | None = None) -> None:
        self.count += 1
        if len(self._problems) < _MOST_PROBLEMS:
            self._problems.append(problem_of(error, owner))

    def add_all(self, found: Conclusion, prefix: str) -> None:
        self.count += found.problem_count
        self._problems += [
            problem.model_copy(update={"message": prefix + problem.message})
            for problem in found.problems[: _MOST_PROBLEMS - len(self._problems)]
        ]

    def verdict(self, *, is_signed: bool) -> dict[str, Any]:
        return {
            "ok": not self.count,
            "problem": next(iter(self._problems), None),
            "problems": self._problems,
            "problem_count": self.count,
            "authentic": is_signed and not self.count,
        }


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
        database_role=event.database_role if event.actor_kind == "operator" else None,
        reason=from_text(body or "{}").get("reason"),
        after_checkpoint=after_checkpoint,
    )
