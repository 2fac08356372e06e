"""The terms of a turn's writes. Its lease is taken and released in the commits of its events."""

from dataclasses import replace
from typing import NamedTuple

from eventstore.a2a.handler.progress import TurnProgress
from eventstore.model.events import Origin
from eventstore.model.executions import Execution, Holder, LeaseStep, Terms
from eventstore.model.lifecycle import INTERRUPTED, TERMINAL
from eventstore.model.turns import Signal


class TurnLease(NamedTuple):
    execution: Execution
    holder: Holder
    progress: TurnProgress

    def opening(self, origin: Origin) -> Origin:
        """For the event that records the request, or its resume."""
        step = LeaseStep.RESUME if self.execution.attempt > 1 else LeaseStep.TAKE
        terms = origin.terms._replace(execution=self.execution, lease=step, holder=self.holder)
        return replace(origin.naming(self.execution), terms=terms)

    def fenced(self, origin: Origin) -> Origin:
        """For an event that names the execution, and that a lost one must not write."""
        return origin.naming(self.execution).on(Terms(self.execution))

    def releasing(self, origin: Origin, *, is_unreached: bool = False) -> Origin:
        terms = Terms(self.execution, LeaseStep.RELEASE, is_unreached=is_unreached)
        return origin.naming(self.execution).on(terms)

    def changing(self, origin: Origin, state: str | None) -> Origin:
        """For a change to the task, with the state that it sets, if any."""
        if step := self.progress.state.lease_step(state):
            self.progress.signal(Signal.LEASE_SENT)
        if state in INTERRUPTED or state in TERMINAL:
            origin = origin.naming(self.execution)
        return origin.on(Terms(self.execution, step, self.holder if step else None))

    def changed(self, state: str | None) -> None:
        if state is not None:
            is_at_rest = state in INTERRUPTED or state in TERMINAL
            self.progress.signal(Signal.LEASE_GONE if is_at_rest else Signal.LEASE_TAKEN)
