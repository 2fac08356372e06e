"""What an agent did, folded from a task's events. A resume, a fork and the audit all read it so."""

from datetime import timedelta
from enum import StrEnum, auto
from itertools import chain
from typing import Any, Literal

from eventstore.model.document import Document, present
from eventstore.model.events import Event, EventType, Instant, Record
from eventstore.model.lifecycle import TERMINAL, TaskState

_STARTS = EventType.STEP_STARTED, EventType.DELEGATION_REQUESTED
_WHOLE = EventType.STEP_OBSERVED, EventType.STEP_GIVEN, EventType.STEP_REUSED

ABANDONED = "abandonedAfterMs"
"""In the `more` of a step's end, if its own caller had stopped waiting for it."""
STILL_WORKING = {"status": {"state": TaskState.WORKING.value}}
"""As the `rest` of a delegation whose child is not to be seen resting."""


class StepOutcome(StrEnum):
    RUNNING = auto()
    FINISHED = auto()
    FAILED = auto()
    INTERRUPTED = auto()
    """It was cut off, and may have had its effect."""
    PREVENTED = auto()
    """It never began, since its task had ended or its execution was lost."""


class StepException(Record):
    type: str
    message: str


class RecordedStep(Record):
    """One run of a step. Its content is None once it has been redacted."""

    sequence: int
    task_id: str | None
    request: str | None
    attempt: int
    name: str
    kind: Literal["step", "delegation", "tool", "model"]
    """A tool's or a model's call was only observed."""
    key: str | None
    within: str | None
    """The key of the step that called it."""
    idempotent: bool
    outcome: StepOutcome
    reused: bool
    """Whether it did not run, and gave the result that a fork's or a rerun's original had."""
    started_at: Instant
    ended_at: Instant | None
    outlasted_task: bool
    """Whether it ended after its task had."""
    arguments: Any
    result: Any
    error: StepException | None
    usage: Document | None


class StepRun:
    """The events of one run of a step."""

    def __init__(self, start: Event, end: Event | None, outcome: StepOutcome) -> None:
        self.start, self.end, self.outcome = start, end, outcome
        self.name: str = start.more["step"]
        self.key: str = start.more.get("key", "")
        self.child: str | None = start.links.get("delegatedTo", {}).get("taskId")
        """For a delegation, the task that it began or wrote to, once that is known."""
        self.met_ending = False
        """Whether its task ended while it ran, or before it could."""

    @property
    def is_settled(self) -> bool:
        """Whether it has a result or an exception to give again."""
        return self.outcome in (StepOutcome.FINISHED, StepOutcome.FAILED)

    @property
    def abandoned_after_ms(self) -> int | None:
        return self.end.more.get(ABANDONED) if self.end else None

    @property
    def content(self) -> Document:
        return {**(self.start.payload or {}), **((self.end and self.end.payload) or {})}

    @property
    def facts(self) -> Document:
        """What its start says of it, in an envelope."""
        names = "step", "kind", "key", "within", "idempotent"
        return present(**{name: self.start.more.get(name) for name in names})

    def recorded(self) -> RecordedStep:
        start, more, content = self.start, self.start.more, self.content
        error = content.get("error")
        return RecordedStep(
            sequence=start.sequence,
            task_id=start.task_id,
            request=more.get("request"),
            attempt=more.get("attempt", 1),
            name=self.name,
            kind=more.get("kind", "step"),
            key=self.key or None,
            within=more.get("within"),
            idempotent=more.get("idempotent", False),
            outcome=self.outcome,
            reused=start.type == EventType.STEP_REUSED,
            started_at=start.recorded_at - timedelta(milliseconds=more.get("ms", 0)),
            ended_at=self.end.recorded_at if self.end else None,
            outlasted_task=self.met_ending and self.is_settled,
            arguments=content.get("arguments"),
            result=content.get("result"),
            error=error and StepException(type=error["type"], message=error.get("message", "")),
            usage=more.get("usage"),
        )


class StepHistory:
    def __init__(self) -> None:
        self.runs: list[StepRun] = []
        self._unended: dict[str, list[StepRun]] = {}
        """By key."""
        self._has_task_ended = False

    def add(self, event: Event) -> None:
        more = event.more
        if event.state in TERMINAL or event.type == EventType.HIDDEN:
            self._has_task_ended = True
            self._cut_off(None)
        elif event.type == EventType.EXECUTION_LOST:
            self._cut_off(more["request"])
        elif event.type == EventType.DELEGATION_STARTED:
            for run in self._unended.get(more.get("key", ""), ()):
                run.child = event.links["delegatedTo"].get("taskId")
        elif "step" not in more:
            return
        elif event.type in _STARTS:
            self.runs.append(run := StepRun(event, None, StepOutcome.RUNNING))
            self._unended.setdefault(run.key, []).append(run)
        elif event.type in _WHOLE:
            self.runs.append(StepRun(event, event, StepOutcome(more["outcome"])))
        elif more.get("attempted") in _STARTS:
            self.runs.append(run := StepRun(event, None, StepOutcome.PREVENTED))
            run.met_ending = self._has_task_ended
        elif runs := self._unended.get(more.get("key", "")):
            self._end(runs, event)

    def standing(self, request: str | None) -> list[StepRun]:
        """One run for each of a request's steps: the first that was settled, or else the last.

        What it was given counts until it has a run of its own.
        """
        found: dict[str, StepRun] = {}
        for run in self.runs:
            if not run.key or run.start.more.get("request") != request:
                continue
            earlier = found.get(run.key)
            is_open = not earlier or not earlier.is_settled or not earlier.start.task_id
            if is_open and run.outcome is not StepOutcome.PREVENTED:
                found[run.key] = run
        return list(found.values())

    def _end(self, runs: list[StepRun], event: Event) -> None:
        """A delegation that a resume has followed to its end was begun by an earlier attempt."""
        attempt = event.more.get("attempt")
        own = [run for run in runs if run.start.more.get("attempt") == attempt]
        for run in own or runs[-1:] * (event.more.get("kind") == "delegation"):
            run.end, run.outcome = event, StepOutcome(event.more["outcome"])
            run.met_ending = self._has_task_ended
            runs.remove(run)

    def _cut_off(self, request: str | None) -> None:
        for run in chain(*self._unended.values()):
            is_meant = request in (None, run.start.more.get("request"))
            if is_meant and (run.outcome is StepOutcome.RUNNING or run.child):
                run.outcome = StepOutcome.INTERRUPTED
                run.met_ending = request is None
