"""One execution's steps: those that it finds on record, and the events of those that it runs."""

import asyncio
import time
import uuid
from collections import defaultdict
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property

from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.journal import Journal
from eventstore.a2a.handler.outages import through_outages
from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.handler.turn_lease import TurnLease
from eventstore.errors import StepInterruptedError, StepMismatchError
from eventstore.executions.steps import recorded_steps
from eventstore.model.document import Document, canonical, present
from eventstore.model.events import EventType, Origin
from eventstore.model.executions import ExecutionLostError
from eventstore.model.steps import ABANDONED, StepOutcome, StepRun
from eventstore.model.turns import LeaseState, Signal

MISMATCH_SECONDS: float = 5
"""For steps side by side to come to their records, which they may do in another order."""
_ABANDON_SECONDS = 30


@dataclass(frozen=True)
class CurrentStep:
    name: str
    key: str
    """A UUID that is the same in every run of this step, for another system's idempotency key."""


running_step: ContextVar[tuple["Steps", "StepCall"]] = ContextVar("eventstore_step")


@dataclass(eq=False)
class StepCall:
    facts: Document
    """For the envelopes."""
    arguments: Document
    earlier: StepRun | None
    """Its run in a lost attempt, or in the original of a fork or a rerun."""
    is_within_effect: bool
    """Whether a step around it is not idempotent."""
    began: float = field(default_factory=time.monotonic)
    abandoned_after_ms: int | None = None

    @property
    def current(self) -> CurrentStep:
        return CurrentStep(self.facts["step"], self.facts["key"])

    @property
    def is_given(self) -> bool:
        """Whether that run was the original's."""
        kinds = EventType.STEP_GIVEN, EventType.STEP_REUSED
        return self.earlier is not None and self.earlier.start.type in kinds

    def interrupted(self) -> StepInterruptedError:
        return StepInterruptedError(self.current.name, self.current.key)


class Steps:
    def __init__(
        self,
        config: HandlerConfig,
        journal: Journal,
        origin: Origin,
        lease: TurnLease | None,
        *,
        are_given: bool,
    ) -> None:
        self._config = config
        self._journal = journal
        self._origin = origin
        self._lease = lease
        self._is_loaded = lease is None or not (are_given or lease.execution.attempt > 1)
        self._will_be_canceled = False
        self._loading = asyncio.Lock()
        self._unclaimed: defaultdict[tuple[str | None, str], list[StepRun]] = defaultdict(list)
        """By the key of the step that called them, and their name."""
        self._claimed = asyncio.Condition()

    async def call(self, name: str, arguments: Document, **facts: object) -> StepCall:
        """Nothing is recorded yet."""
        # A task that a step starts in this process inherits its context, and is not within it.
        steps, outer = running_step.get((None, None))
        outer = outer if steps is self else None
        within = outer.current.key if outer else None
        if not self._is_loaded:
            await self._load()
        earlier = await self._claim(within, name, arguments) if self._unclaimed else None
        if earlier and earlier.abandoned_after_ms is not None:
            # Its caller had stopped waiting, as at a timeout, and is to take that way again.
            await asyncio.sleep(earlier.abandoned_after_ms / 500 + _ABANDON_SECONDS)
        key = earlier.key if earlier else str(uuid.uuid4())
        facts = present(step=name, key=key, within=within, **facts)
        is_within_effect = bool(
            outer and (outer.is_within_effect or "idempotent" not in outer.facts)
        )
        return StepCall(facts, arguments, earlier, is_within_effect)

    def note_cancel(self, call: StepCall) -> bool:
        """True if that was its caller's own doing, and no stop of the executor."""
        if self._lease is not None and self._lease.progress.state.is_open:
            call.abandoned_after_ms = round((time.monotonic() - call.began) * 1000)
        return call.abandoned_after_ms is not None

    async def start(
        self,
        call: StepCall,
        kind: EventType = EventType.STEP_STARTED,
        links: Document | None = None,
    ) -> None:
        """Record that it is about to run, or raise: it must not run then.

        Postgres refuses this event once the task has ended or the execution is lost. A check made
        here could not see a cancel that has just been committed elsewhere.
        """
        lease = self._lease
        if lease is not None and time.monotonic() >= self._config.hands_over_from:
            await _leave_for_resume(call, lease.progress)
        if lease is not None and self._awaits_cancel(call):
            await lease.progress.until(lambda state: not state.is_open)
        try:
            await self._journal.write(
                self._fenced.noting(**call.facts), kind, call.arguments, links
            )
        except ExecutionLostError:
            if lease is not None:
                lease.progress.signal(Signal.LOST)
            raise
        except asyncio.CancelledError:
            self.end(call, StepOutcome.PREVENTED, {})
            raise

    def end(self, call: StepCall, outcome: StepOutcome, payload: Document) -> None:
        """It is not fenced: what has happened goes on record, whatever became of its task."""
        named: Document = {
            name: call.facts[name] for name in ("step", "kind", "key") if name in call.facts
        }
        if call.abandoned_after_ms is not None:
            named[ABANDONED] = call.abandoned_after_ms
        origin = self._origin.noting(**named, outcome=outcome)
        self._journal.post(origin, EventType.STEP_ENDED, payload)

    async def reuse(self, call: StepCall) -> Document:
        """The content of its earlier run. It raises if that has no result and no exception."""
        earlier = call.earlier
        assert earlier is not None
        if "awaitsCancel" in earlier.start.more:
            await self.start(call)
        elif earlier.start.type == EventType.STEP_GIVEN:
            origin = self._origin.noting(**call.facts, outcome=earlier.outcome)
            content = {key: value for key, value in earlier.content.items() if key != "ids"}
            self._journal.post(origin, EventType.STEP_REUSED, content | call.arguments)
        if not earlier.is_settled:
            raise call.interrupted()
        return earlier.content

    def _awaits_cancel(self, call: StepCall) -> bool:
        """Its original was canceled before it or during it, and this run gets here sooner."""
        if call.earlier is not None:
            return "awaitsCancel" in call.earlier.start.more
        return self._will_be_canceled and "idempotent" not in call.facts

    @cached_property
    def _fenced(self) -> Origin:
        return self._lease.fenced(self._origin) if self._lease else self._origin

    async def _load(self) -> None:
        assert self._lease is not None
        progress = self._lease.progress
        ids = progress.owner, progress.context_id, progress.request
        async with self._loading:
            if not self._is_loaded:
                for run in await through_outages(
                    self._config.log, lambda log: recorded_steps(log, *ids)
                ):
                    self._unclaimed[run.start.more.get("within"), run.name].append(run)
                    self._will_be_canceled |= "thenCancel" in run.start.more
                self._is_loaded = True

    async def _claim(self, within: str | None, name: str, arguments: Document) -> StepRun | None:
        """The first recorded use of the name with these arguments. None once all are taken."""
        runs, text = self._unclaimed.get((within, name), []), canonical(arguments["arguments"])
        found = next((run for run in runs if self._has_arguments(run, text)), None)
        # What a rerun is to run again needs only its key.
        found = found or next((run for run in runs if "runsAgain" in run.start.more), None)
        if found is not None:
            runs.remove(found)
        async with self._claimed:
            self._claimed.notify_all()
            if found is None and runs:
                with suppress(TimeoutError):
                    async with asyncio.timeout(MISMATCH_SECONDS):
                        await self._claimed.wait_for(lambda: not runs)
        if found is None and runs:
            raise StepMismatchError(name, runs[0].start.sequence)
        return found

    def _has_arguments(self, run: StepRun, text: str) -> bool:
        """The original of a fork or a rerun had other ids, which are no difference."""
        assert self._lease is not None
        progress, content = self._lease.progress, run.content
        if text == (recorded := canonical(content.get("arguments"))):
            return True
        if "ids" not in content:
            return False
        ids = content["ids"]
        for new, old in {progress.task_id: ids["task"], **ids["others"]}.items():
            text = text.replace(new, canonical(old)[1:-1])
        return text == recorded


async def _leave_for_resume(call: StepCall, progress: TurnProgress) -> None:
    """The drain might cut it off. One that a side effect waits for has to go on, though."""
    may_go_on = call.is_within_effect or "idempotent" in call.facts
    if may_go_on or progress.state.lease is not LeaseState.HELD:
        return
    stopped = None
    while progress.state.is_open:
        try:
            await progress.until(lambda state: not state.is_open)
        except asyncio.CancelledError as error:
            # A timeout around it would fail a task that the resume can finish.
            stopped = error
    if stopped or progress.state.is_elsewhere:
        raise stopped or ExecutionLostError(progress.task_id)
