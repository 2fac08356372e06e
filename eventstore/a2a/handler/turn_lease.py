"""When a turn holds its lease: from its arrival until the task waits for a person or has ended,
or `execute` returns. Each change rides in the commit of the event that causes it."""

import asyncio

from eventstore.model.events import Origin
from eventstore.model.executions import Execution, Holder, LeaseStep
from eventstore.model.lifecycle import INTERRUPTED, TERMINAL


class TurnLease:
    def __init__(self, execution: Execution, holder: Holder) -> None:
        self.execution = execution
        self._holder = holder
        self.is_held: bool | None = False
        """None while a write that would change it may or may not have been stored."""
        self.has_returned = False
        """Whether `execute` has. What it left running may write on, and takes no lease."""
        self.lost: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def lose(self) -> None:
        if not self.lost.done():
            self.lost.set_result(None)

    def opening(self, origin: Origin) -> Origin:
        """For the event that records the request, or its resume."""
        step: LeaseStep = "resume" if self.execution.attempt > 1 else "take"
        return self.execution.leased(self.execution.named(origin), step, self._holder)

    def fenced(self, origin: Origin) -> Origin:
        """For an event that names the execution, and that a lost one must not write."""
        return self.execution.fenced(self.execution.named(origin))

    def releasing(self, origin: Origin) -> Origin:
        return self.execution.fenced(self.execution.named(origin), lease="release")

    def changing(self, origin: Origin, state: str | None) -> Origin:
        """For a change to the task, with the state that it sets, if any."""
        if state in INTERRUPTED:
            self.is_held = None
            return self.releasing(origin)
        if state in TERMINAL:
            # An ending takes all of the task's leases with it.
            return self.fenced(origin)
        if state is not None and not self.is_held and not self.has_returned:
            self.is_held = None
            return self.execution.leased(origin, "take", self._holder)
        return self.execution.fenced(origin)

    def changed(self, state: str | None) -> None:
        if state in INTERRUPTED or state in TERMINAL:
            self.is_held = False
        elif state is not None and self.is_held is None:
            self.is_held = True
