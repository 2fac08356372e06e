"""A turn's state machine. Every other module signals to it, and asks it.

A turn's state has four parts:

    phase       the step that it is taking. Only the end of that step moves it on
    standing    what has become of its request. That can change at any moment
    lease       whether it has its lease
    result      what its caller is told. The first result stays
"""

from enum import Enum, auto
from typing import NamedTuple

from eventstore.model.executions import LeaseStep
from eventstore.model.lifecycle import INTERRUPTED, TERMINAL


class Phase(Enum):
    ARRIVING = auto()
    """Its request is being put on record."""
    QUEUED = auto()
    """It waits for the task's earlier turns, and for room in memory."""
    RUNNING = auto()
    OVERDUE = auto()
    """`execute` runs past its time limit."""
    RETURNED = auto()
    """`execute` is over, or is being stopped. What it has sent is being stored."""
    FAILING = auto()
    """It fails the task for an executor that raised."""
    REPORTING = auto()
    """It records the executor's error."""
    RELEASING = auto()
    """It records that the executor returned with the task still working."""
    DROPPING = auto()
    """It records that the request never ran, since the task had ended."""
    TURNING_AWAY = auto()
    """The same, since the caller may not have the context, or its inputs could not be loaded."""
    CLOSED = auto()
    REFUSED = auto()
    """Its request is not known to be on record."""


class Standing(Enum):
    OPEN = auto()
    REPLIED = auto()
    """The executor has answered by a Message."""
    ENDED = auto()
    """This replica's own write has ended the task."""
    STOPPED = auto()
    """Someone else has ended the task, or hidden it."""
    ELSEWHERE = auto()
    """No turn here runs the request, or does any longer. Only the log can tell the rest."""


class LeaseState(Enum):
    FREE = auto()
    HELD = auto()
    IN_DOUBT = auto()
    """A write that takes or releases it may or may not have been stored."""


class Result(Enum):
    ANSWER = auto()
    """The task as far as it has come, or the executor's reply."""
    ERROR = auto()
    CUT_SHORT = auto()


class Signal(Enum):
    # A step ends with one of these.
    DONE = auto()
    TIME_UP = auto()
    RAISED = auto()
    DECLINED = auto()
    """There is an error for the caller, and the task is to stay as it is."""
    WRITE_FAILED = auto()
    # These come at any moment.
    REPLIED = auto()
    ENDED_HERE = auto()
    ENDED_ELSEWHERE = auto()
    LOST = auto()
    """Its execution is on record as lost, or the drain has given it up."""
    LINGERED = auto()
    """`execute` still runs, a while after the task has ended."""
    CUT = auto()
    """The handler closes."""
    LEASE_SENT = auto()
    LEASE_TAKEN = auto()
    LEASE_GONE = auto()
    # These tell what the log says of a request that is elsewhere.
    FOUND_ANSWER = auto()
    FOUND_ERROR = auto()


_STANDINGS = {
    (Standing.OPEN, Signal.REPLIED): Standing.REPLIED,
    (Standing.OPEN, Signal.ENDED_HERE): Standing.ENDED,
    (Standing.OPEN, Signal.ENDED_ELSEWHERE): Standing.STOPPED,
    # A turn that is stopped is not lost: it has yet to tell its executor of the cancel.
    (Standing.OPEN, Signal.LOST): Standing.ELSEWHERE,
    (Standing.REPLIED, Signal.LOST): Standing.ELSEWHERE,
    (Standing.ENDED, Signal.LOST): Standing.ELSEWHERE,
}
_STEP_ENDS = Signal.DONE, Signal.TIME_UP, Signal.RAISED, Signal.DECLINED, Signal.WRITE_FAILED
_LAST_WRITES = Phase.REPORTING, Phase.RELEASING, Phase.DROPPING, Phase.TURNING_AWAY
_EXECUTING = Phase.RUNNING, Phase.OVERDUE
_STARTED = *_EXECUTING, Phase.RETURNED, Phase.FAILING, Phase.REPORTING, Phase.RELEASING


class TurnState(NamedTuple):
    phase: Phase = Phase.ARRIVING
    standing: Standing = Standing.OPEN
    lease: LeaseState = LeaseState.FREE
    result: Result | None = None

    def after(self, signal: Signal) -> "TurnState":
        phase = self._phase_after(signal) if signal in _STEP_ENDS else self.phase
        standing = _STANDINGS.get((self.standing, signal), self.standing)
        result = self.result or self._result_after(signal, phase, standing)
        return TurnState(phase, standing, self._lease_after(signal), result)

    @property
    def is_open(self) -> bool:
        return self.standing is Standing.OPEN

    @property
    def is_elsewhere(self) -> bool:
        return self.standing is Standing.ELSEWHERE

    @property
    def is_executing(self) -> bool:
        """What `execute` leaves running may write on afterwards, and takes no lease."""
        return self.phase in _EXECUTING

    @property
    def is_on_record(self) -> bool:
        return self.phase not in (Phase.ARRIVING, Phase.REFUSED)

    @property
    def was_taken_over(self) -> bool:
        """Whether the request was lost with its lease, and so is now another's to see to."""
        return self.is_elsewhere and self.lease is LeaseState.HELD

    @property
    def withholds_frames(self) -> bool:
        """What fails the task is not sent. The caller gets the error, unless a cancel wins."""
        is_failing = self.phase in (Phase.FAILING, Phase.REPORTING)
        return is_failing and self.result is None and not self.is_elsewhere

    def lease_step(self, task_state: str | None) -> LeaseStep | None:
        """For a write that sets this state. A task that waits for a person needs no lease."""
        if task_state in INTERRUPTED:
            return LeaseStep.RELEASE
        # An ending takes all of the task's leases with it.
        is_working = task_state is not None and task_state not in TERMINAL
        needs_lease = is_working and self.is_executing and self.lease is not LeaseState.HELD
        return LeaseStep.TAKE if needs_lease else None

    def _phase_after(self, signal: Signal) -> Phase:
        match self.phase, signal:
            case Phase.ARRIVING, Signal.DONE:
                return Phase.QUEUED
            case Phase.ARRIVING, Signal.WRITE_FAILED:
                return Phase.REFUSED
            case _, Signal.WRITE_FAILED:
                return Phase.CLOSED
            case Phase.QUEUED | Phase.RETURNED, _ if self.is_elsewhere:
                return Phase.CLOSED
            case Phase.QUEUED, Signal.DECLINED:
                return Phase.TURNING_AWAY
            case Phase.QUEUED, Signal.DONE:
                return Phase.RUNNING if self.is_open else Phase.DROPPING
            case Phase.RUNNING, Signal.TIME_UP:
                return Phase.OVERDUE
            case Phase.RUNNING | Phase.OVERDUE, Signal.DONE:
                return Phase.RETURNED
            case Phase.RETURNED, Signal.RAISED if self.is_open:
                return Phase.FAILING
            case (Phase.RETURNED, Signal.RAISED | Signal.DECLINED) | (Phase.FAILING, Signal.DONE):
                return Phase.REPORTING
            case Phase.RETURNED, Signal.DONE:
                is_leased = self.is_open and self.lease is not LeaseState.FREE
                return Phase.RELEASING if is_leased else Phase.CLOSED
            case phase, Signal.DONE if phase in _LAST_WRITES:
                return Phase.CLOSED
        raise AssertionError(f"A turn that is {self.phase.name} cannot take {signal.name}.")

    def _lease_after(self, signal: Signal) -> LeaseState:
        match signal:
            case Signal.DONE if self.phase is Phase.ARRIVING:
                return LeaseState.HELD
            case Signal.DONE if self.phase in _LAST_WRITES:
                return LeaseState.FREE
            case Signal.LEASE_SENT:
                return LeaseState.IN_DOUBT
            case Signal.LEASE_TAKEN if self.lease is LeaseState.IN_DOUBT:
                return LeaseState.HELD
            case Signal.LEASE_GONE | Signal.REPLIED | Signal.ENDED_HERE:
                return LeaseState.FREE
        return self.lease

    def _result_after(self, signal: Signal, phase: Phase, standing: Standing) -> Result | None:
        if signal is Signal.CUT:
            return Result.CUT_SHORT
        if phase is Phase.REFUSED:
            return Result.ERROR
        if standing is Standing.ELSEWHERE:
            found = {Signal.FOUND_ANSWER: Result.ANSWER, Signal.FOUND_ERROR: Result.ERROR}
            return found.get(signal)
        # In these cases the caller does not wait for `execute`, which may never return.
        if (
            standing is Standing.REPLIED
            or (standing is Standing.STOPPED and phase in _STARTED)
            or (signal is Signal.LINGERED and standing is Standing.ENDED and self.is_executing)
        ):
            return Result.ANSWER
        if phase is not Phase.CLOSED:
            return None
        has_error = self.phase in (Phase.REPORTING, Phase.TURNING_AWAY)
        # Once someone else has ended the task, that is the answer, whatever could not be written.
        has_failed = signal is Signal.WRITE_FAILED and standing is not Standing.STOPPED
        return Result.ERROR if has_error or has_failed else Result.ANSWER


JOINED = TurnState(Phase.CLOSED, Standing.ELSEWHERE)
"""That of a retry, which follows its first run."""
