"""What Postgres answers to a draft."""

from enum import StrEnum, auto
from typing import NamedTuple

from eventstore.errors import (
    ConflictError,
    IdempotencyKeyReusedError,
    InvalidInputError,
    StaleVersionError,
    TaskFinishedError,
    TaskFullError,
    TaskHiddenError,
    TaskNotFoundError,
)
from eventstore.model.events import Appended, Draft
from eventstore.model.executions import ExecutionLostError, RepeatedRequestError
from eventstore.model.limits import MAX_PER_TASK


class Verdict(StrEnum):
    STORED = auto()
    REPEATED = auto()
    """An earlier draft with its key was stored."""
    UNCHANGED = auto()
    """It would change nothing, as a second cancel would not."""

    # The rest are refusals, which `raise_if_refused` explains.
    STALE = auto()
    FINISHED = auto()
    LOST = auto()
    MISSING = auto()
    HIDDEN = auto()
    ACTIVE = auto()
    DUPLICATE = auto()
    INVALID = auto()
    KEY_REUSED = auto()
    OTHER_CONTEXT = auto()
    OTHER_AGENT = auto()
    ERASED = auto()
    """It is a late copy of what has been redacted."""
    FULL = auto()
    """The task has as many events of this type as it may."""
    NEEDS_FILE = auto()
    """It would be recorded, but lacks a file. The committer stores that, and tries again."""
    BUSY = auto()
    """Its context is locked. The committer tries again, and waits."""


class Outcome(NamedTuple):
    verdict: Verdict
    version: int
    """The task's version afterwards, or 0 if there is no task."""
    state: str | None
    sequence: int | None = None
    """The event's place in its context, if there is an event."""

    @property
    def is_stored(self) -> bool:
        """Now, or by an earlier attempt."""
        return self.verdict in (Verdict.STORED, Verdict.REPEATED)

    @property
    def is_accepted(self) -> bool:
        return self.is_stored or self.verdict is Verdict.UNCHANGED

    def appended(self) -> Appended:
        return Appended(version=self.version or None, stored=self.is_stored)


def raise_if_refused(draft: Draft, outcome: Outcome) -> None:
    if outcome.is_accepted:
        return
    task_id = draft.task_id or ""
    match outcome.verdict:
        case Verdict.STALE:
            raise StaleVersionError(task_id, draft.expected_version or 0, outcome.version)
        case Verdict.FINISHED:
            raise TaskFinishedError(task_id, outcome.state or "", outcome.version)
        case Verdict.MISSING:
            raise TaskNotFoundError(task_id, draft.origin.owner)
        case Verdict.HIDDEN:
            raise TaskHiddenError(task_id)
        case Verdict.ERASED:
            raise TaskHiddenError(
                task_id or draft.links["delegatedFrom"]["taskId"],
                "was erased, or works for a task that was redacted, so this is not stored",
            )
        case Verdict.FULL:
            raise TaskFullError(task_id, draft.type, MAX_PER_TASK[draft.type])
        case Verdict.ACTIVE:
            raise ConflictError(f"Task {task_id!r} is being worked on.")
        case Verdict.LOST:
            raise ExecutionLostError(task_id)
        case Verdict.DUPLICATE:
            raise RepeatedRequestError(task_id)
        case Verdict.INVALID if draft.error:
            raise draft.error
        case Verdict.KEY_REUSED:
            raise IdempotencyKeyReusedError
        case Verdict.OTHER_CONTEXT:
            raise InvalidInputError(
                f"Task {task_id!r} is not in context {draft.context_id!r}, and cannot move to it."
            )
        case Verdict.OTHER_AGENT:
            raise InvalidInputError(
                f"Task {task_id!r} belongs to another agent than {draft.origin.agent!r}. "
                "An owner's task ids must be unique across the agents that share a database."
            )
    raise ConflictError(f"The write to task {task_id!r} was refused: {outcome.verdict}.")
