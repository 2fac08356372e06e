"""An execution: one run of an executor for one request.

A draft that is part of one says so in its origin's `execution`. Postgres fences it by that, and
changes the execution's lease in the same commit. `judge_execution.sql` lists the keys.
"""

from dataclasses import replace
from typing import Literal, NamedTuple

from eventstore.model.events import Origin

LeaseStep = Literal["take", "release", "lose", "resume", "end"]


class ExecutionLostError(Exception):
    """The execution is on record as lost, so its writes are refused."""


class RepeatedRequestError(Exception):
    """The same message has come before, within the retry window."""


class Holder(NamedTuple):
    """One start of one handler."""

    id: str
    replica: str
    lease: float


class Execution(NamedTuple):
    request: str
    attempt: int = 1

    def fenced(self, origin: Origin, **more: object) -> Origin:
        """For a write that is refused once this execution is lost."""
        execution = {"request": self.request, "attempt": self.attempt, **more}
        return replace(origin, execution={**(origin.execution or {}), **execution})

    def named(self, origin: Origin) -> Origin:
        """For an event that says in the record which request it is of."""
        attempt = {"attempt": self.attempt} if self.attempt > 1 else {}
        return replace(origin, more={**origin.more, "request": self.request, **attempt})

    def leased(self, origin: Origin, step: LeaseStep, holder: Holder) -> Origin:
        return self.fenced(
            origin, lease=step, holder=holder.id, replica=holder.replica, seconds=holder.lease
        )


def unreached(origin: Origin) -> Origin:
    """For the event that closes a request which never reached the agent. It may be sent anew."""
    return replace(origin, execution={**(origin.execution or {}), "unreached": True})
