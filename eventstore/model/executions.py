"""An execution, which is one run of an executor for one request, and the terms of its writes."""

from datetime import timedelta
from enum import StrEnum, auto
from typing import NamedTuple

from eventstore.errors import InvalidInputError


class ExecutionLostError(Exception):
    """The execution is on record as lost, so its writes are refused."""


class RepeatedRequestError(Exception):
    """The same message has come before, within the retry window."""


class Execution(NamedTuple):
    request: str
    attempt: int = 1


class Holder(NamedTuple):
    """One start of one handler."""

    id: str
    replica: str
    lease: float


class LeaseStep(StrEnum):
    TAKE = auto()
    RELEASE = auto()
    LOSE = auto()
    """Stored only if the lease has expired, or is the holder's own."""
    RESUME = auto()
    """Stored only if the attempt before was lost, and no other replica works on the task."""
    END = auto()
    """To fail or cancel an orphan. Stored only if all of the task's executions were lost."""


class Retry(NamedTuple):
    digest: bytes
    """Of the whole request and its sender. One with the same is a retry of it."""
    window: timedelta


class NewWebhook(NamedTuple):
    id: str
    site: str
    endpoint: int
    settings: str


class Terms(NamedTuple):
    """What a handler's draft means for the working state. It is not recorded.

    Postgres judges the draft by its terms, and carries them out in the draft's own commit.
    """

    execution: Execution | None = None
    """Once that is lost, the draft is refused."""
    lease: LeaseStep | None = None
    holder: Holder | None = None
    """Who takes or loses the lease, or has the client of a remote child."""
    replaces_lost: bool = False
    """The request takes the place of the task's lost ones."""
    retry: Retry | None = None
    is_unreached: bool = False
    """The request never reached the agent, so it may be sent anew."""
    webhook: NewWebhook | None = None
    absence: timedelta | None = None
    """For how long a client that has left may stay away."""
    child: str | None = None
    """The key of a remote child that begins or ends."""
    if_owed: bool = False
    """Store it only if that child is still owed its CancelTask."""
    was_requested: bool = False
    """The task's request is on record. If the log lacks it, the owner has been erased since."""
    if_unleased: bool = False
    """Store it only if no other request has a lease on the task."""
    if_own_task: bool = False
    """Store it only if its task is new, or began on behalf of the draft's subject."""


NO_TERMS = Terms()


_MOST_HANDOVERS, _MOST_FAILED_TRIALS, _MOST_RESUMES = 3, 1, 10


def may_resume(attempt: int, crashes: int, failed_trials: int) -> bool:
    """Whether a lost attempt is followed by another. A crash is seldom its own doing."""
    return (
        attempt - crashes <= _MOST_HANDOVERS
        and failed_trials <= _MOST_FAILED_TRIALS
        and attempt <= _MOST_RESUMES
    )


class OrphanPolicy(StrEnum):
    LEAVE = auto()
    FAIL = auto()
    RESUME = auto()

    @classmethod
    def _missing_(cls, value: object) -> None:
        raise InvalidInputError(f"orphans must be 'leave', 'fail' or 'resume', not {value!r}.")

    @property
    def is_loss_final(self) -> bool:
        """Whether nobody takes a lost request up. Its caller is told so, and may send another."""
        return self is OrphanPolicy.LEAVE

    @property
    def resumes(self) -> bool:
        return self is OrphanPolicy.RESUME

    def what_follows(self, task_id: str) -> str:
        """For a caller whose request was given up before its first frame."""
        if self.resumes:
            return f"Another replica will take it up, as task {task_id!r}, which may not exist yet."
        return "It was accepted, and has been stopped."
