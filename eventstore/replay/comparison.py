"""Comparing a recorded task with its rerun."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from a2a.utils.errors import InternalError

from eventstore.model.events import EventType
from eventstore.model.lifecycle import INTERRUPTED, TERMINAL, TaskState, state_label
from eventstore.replay.conversation import RecordedTask, RecordedTurn
from eventstore.replay.live_task import LiveTask
from eventstore.replay.trace import (
    Compare,
    Difference,
    Finding,
    Mark,
    Point,
    Trace,
    first_difference,
    mark_label,
    output_differences,
)


@dataclass
class TaskComparison:
    first: RecordedTurn
    live: LiveTask
    compare: Compare
    new_stop: TaskState | None
    """Where the last turn should stop now, if that is not where the recording does."""
    recorded: Trace = field(default_factory=Trace)
    """As far as the rerun has come through the recording."""
    unrecorded_stops: int = 0
    """The live task's pauses from before the recording's first snapshot."""

    @property
    def part(self) -> RecordedTask | None:
        return self.first.part

    @property
    def is_unfinished(self) -> bool:
        return self.part is not None and self.part.is_unfinished and self.new_stop is None

    @property
    def point(self) -> Point:
        """How far the live task must come before the rerun goes on."""
        point = self.recorded.point
        if self.new_stop and point.stops > self._earlier_stops:
            return self.own_stop
        return point._replace(size=0) if self.compare == "states" else point

    @property
    def own_stop(self) -> Point:
        """The end of the last turn, whatever state that is in."""
        return Point(self.unrecorded_stops + self._earlier_stops + 1, has_worked=False, size=0)

    def difference(
        self, recorded_ids: dict[str, str], *, streams: bool, timed_out: bool
    ) -> Difference | None:
        part, refusal = self.part, self.live.refusal
        ids = recorded_ids | self.live.message_ids
        recorded, live = list(self.recorded.marks), list(self.live.trace.marks)
        if self.new_stop:
            recorded = recorded[: _after_stops(recorded, self._earlier_stops)]
            live = live[_after_stops(live, self.unrecorded_stops) :]
        elif self.is_unfinished:
            self._cut_short(recorded, live)
        if not (streams and part and _has_every_state(part)):
            recorded, live = ([m for m in marks if m.is_stop] for marks in (recorded, live))
        if not self.new_stop:
            if part and part.changes and part.changes[0].event.actor.kind == "import":
                # A capture may have missed the earlier stops.
                live = live[max(len(live) - len(recorded), 0) :]
            raised = part and next(filter(None, (t.error for t in reversed(part.turns))), None)
            has_raised = raised and (isinstance(refusal, InternalError) or raised in str(refusal))
            if has_raised and not live:
                return None
        why = "the time was up" if timed_out else "the agent sent no more"
        why = why if self.live.message_ids else f"{why} before its message was sent"
        why = f"the agent answered with an error: {refusal}" if refusal else why
        found = first_difference(recorded, live, why, ids, self.compare)
        if found is None and self.new_stop:
            stop = next((mark for mark in live[len(recorded) :] if mark.is_stop), None)
            found = self._unmet(self.new_stop, stop, why, ids)
        if found is None:
            return None
        return Difference(
            task_id=part.task_id if part else None,
            live_task_id=self.live.task_id,
            **found._asdict(),
        )

    @property
    def _last_sequence(self) -> int:
        changes = self.part.changes if self.part else []
        return changes[-1].event.sequence if changes else self.first.sequence

    @cached_property
    def _earlier_stops(self) -> int:
        """The number of recorded pauses and replies that the task went on from."""
        if self.part is None:
            return 0
        whole, last_turn = Trace(), self.part.turns[-1]
        before_last_turn = 0
        for number, change in enumerate(self.part.changes):
            for frame in change.frames if change.event.state not in TERMINAL else ():
                whole.add(frame)
            if number < last_turn.first_change:
                before_last_turn = whole.point.stops
        is_waiting = bool(whole.marks) and whole.marks[-1].state in INTERRUPTED
        replies = sum(turn.reply is not None for turn in self.part.turns[:-1])
        return max(before_last_turn, whole.point.stops - is_waiting) + replies

    def _unmet(
        self, state: TaskState, stop: Mark | None, why_none: str, ids: dict[str, str]
    ) -> Finding | None:
        expected, sequence = f"{state_label(state)} is expected", self._last_sequence
        marks, refusal = self.live.trace.marks, self.live.refusal
        if stop is None:
            # An executor that raises before it makes a task is only seen as an error.
            if state == TaskState.FAILED and not marks and isinstance(refusal, InternalError):
                return None
            if self.live.is_running:
                how = f"the task was {mark_label(marks[-1].state)}" if marks else "nothing had come"
                why_none = f"it still hangs: {how} when the time was up"
            return Finding(sequence, f"{expected}, but {why_none}", [])
        if stop.state != state:
            return Finding(sequence, f"{expected}, and the agent gave {mark_label(stop.state)}", [])
        if self.compare == "output" and state == TaskState.COMPLETED and self._was_cut_off:
            before = self.recorded.as_it_stands(sequence)
            differing = output_differences(before, replace(stop, state=before.state), ids)
            # The agent may replace a draft once it gets past the point where it hung.
            draft = self.live.trace.up_to(self.recorded.point.size).as_it_stands(sequence)
            if differing and output_differences(before, draft, ids):
                what = "it completed, but its output does not begin with what was recorded"
                return Finding(sequence, what, differing)
        return None

    @property
    def _was_cut_off(self) -> bool:
        """Whether the recorded output is the start of an answer, not a whole one or an error."""
        if self.part is None or self.part.is_unfinished or self.part.hangs_after_pause:
            return True
        ending = self.part.history.ending
        return ending is not None and (
            self.part.changes[-1].is_cut or ending.actor.kind == "reaper"
        )

    def _cut_short(self, recorded: list[Mark], live: list[Mark]) -> None:
        """End both where the recording does. To go on from there is no difference; to fail is."""
        last = self._last_sequence
        stops = [number for number, mark in enumerate(live) if mark.is_stop]
        shared, further = stops[: self.recorded.point.stops], stops[self.recorded.point.stops :]
        has_failed = further and live[further[0]].state in (TaskState.FAILED, TaskState.REJECTED)
        if not has_failed and not self.live.refusal:
            end = max(len(recorded), max(shared, default=-1) + 1)
            live[min([end, *further]) :] = [self.live.trace.as_it_stands(last)]
        recorded.append(self.recorded.as_it_stands(last))


def _after_stops(marks: list[Mark], stops: int) -> int:
    """The number of marks up to and including so many stops."""
    ends = [number + 1 for number, mark in enumerate(marks) if mark.is_stop]
    return max(ends[:stops], default=0)


def _has_every_state(part: RecordedTask) -> bool:
    """Only the handler is sure to have recorded each one that a stream had."""
    is_relayed = any(turn.is_relayed for turn in part.turns)
    is_handlers = part.history.first.type == EventType.REQUEST_RECEIVED and not is_relayed
    made_by_agent = bool(part.changes) and part.changes[0].event.actor.kind == "agent"
    return is_handlers and made_by_agent and "sentAsError" not in part.changes[0].event.more
