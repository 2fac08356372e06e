"""Comparing a recorded task with its rerun."""

from dataclasses import dataclass, field

from a2a.utils.errors import InternalError

from eventstore.model.events import EventType
from eventstore.model.lifecycle import INTERRUPTED, TaskState
from eventstore.replay.conversation import RecordedTask, Turn
from eventstore.replay.live_task import LiveTask
from eventstore.replay.trace import Difference, Mark, Trace, first_difference


@dataclass
class TaskComparison:
    first: Turn
    live: LiveTask
    recorded: Trace = field(default_factory=Trace)
    """As far as the rerun has come through the recording."""

    @property
    def part(self) -> RecordedTask | None:
        return self.first.part

    @property
    def is_unfinished(self) -> bool:
        if self.part is None:
            return False
        if not self.part.changes:
            return any(turn.reply is None and turn.error is None for turn in self.part.turns)
        return not self.part.history.ending and self.part.history.state not in INTERRUPTED

    def difference(
        self, recorded_ids: dict[str, str], *, streams: bool, timed_out: bool
    ) -> Difference | None:
        part, refusal = self.part, self.live.refusal
        recorded, live = list(self.recorded.marks), list(self.live.trace.marks)
        if self.is_unfinished:
            self._cut_short(recorded, live)
        if not (streams and part and _has_every_state(part)):
            recorded, live = ([m for m in marks if m.is_stop] for marks in (recorded, live))
        if part and part.changes and part.changes[0].event.actor.kind == "import":
            # A capture may have missed the earlier stops.
            live = live[max(len(live) - len(recorded), 0) :]
        raised = part and next(filter(None, (t.error for t in reversed(part.turns))), None)
        if raised and not live and (isinstance(refusal, InternalError) or raised in str(refusal)):
            return None
        why = "the time was up" if timed_out else "the agent sent no more"
        why = f"the agent answered with an error: {refusal}" if refusal else why
        found = first_difference(recorded, live, why, recorded_ids | self.live.message_ids)
        if found is None:
            return None
        sequence, what, artifacts = found
        return Difference(
            task_id=part.task_id if part else None,
            live_task_id=self.live.task_id,
            sequence=sequence,
            what=what,
            artifacts=artifacts,
        )

    def _cut_short(self, recorded: list[Mark], live: list[Mark]) -> None:
        """End both where the recording does. To go on from there is no difference; to fail is."""
        changes = self.part.changes if self.part else []
        last = changes[-1].event.sequence if changes else self.first.sequence
        stops = [number for number, mark in enumerate(live) if mark.is_stop]
        shared, further = stops[: self.recorded.point.stops], stops[self.recorded.point.stops :]
        has_failed = further and live[further[0]].state in (TaskState.FAILED, TaskState.REJECTED)
        if not has_failed and not self.live.refusal:
            end = max(len(recorded), max(shared, default=-1) + 1)
            live[min([end, *further]) :] = [self.live.trace.as_it_stands(last)]
        recorded.append(self.recorded.as_it_stands(last))


def _has_every_state(part: RecordedTask) -> bool:
    """Only the handler is sure to have recorded each one that a stream had."""
    is_handlers = part.history.first.type == EventType.REQUEST_RECEIVED
    made_by_agent = bool(part.changes) and part.changes[0].event.actor.kind == "agent"
    return is_handlers and made_by_agent and "sentAsError" not in part.changes[0].event.more
