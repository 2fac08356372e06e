"""A recording as a conversation: what was asked, and what the asker was sent."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from eventstore.audit.recording import Recording
from eventstore.audit.task_history import TaskHistory, happened_at, message_of
from eventstore.model.document import Document
from eventstore.model.events import Event, EventType
from eventstore.model.fold import Fold
from eventstore.model.lifecycle import INTERRUPTED, TaskState
from eventstore.model.merging import MERGED_OVER, event_as_sent
from eventstore.model.protocol import Role
from eventstore.model.snapshots import apply_as_frames


@dataclass(frozen=True)
class RecordedChange:
    """A change to a task, and the frames that a client was sent for it."""

    event: Event
    payload: Document
    frames: list[Document]
    at: datetime
    follows_resent_task: bool

    @property
    def is_status(self) -> bool:
        return any("artifactUpdate" not in frame for frame in self.frames)

    @property
    def is_pause(self) -> bool:
        return self.event.state in INTERRUPTED and any(
            "statusUpdate" in frame or "task" in frame for frame in self.frames
        )

    @property
    def is_cut(self) -> bool:
        """Whether it is a cancel from outside. An agent that gave up is expected to do so again."""
        gave_up = self.event.actor.kind == "agent" and "replica" in self.event.more
        return self.event.state == TaskState.CANCELED and not gave_up


@dataclass(eq=False)
class RecordedTurn:
    context_id: str
    sequence: int
    at: datetime
    part: "RecordedTask | None"
    """None for an exchange of messages without a task."""
    request: Document | None
    """Its message, metadata and configuration. None if the recording does not have the message."""
    first_change: int = 0
    reply: Document | None = None
    error: str | None = None
    request_id: str | None = None
    was_dropped: bool = False
    is_relayed: bool = False
    """Whether the proxy recorded it, from the agent's answers and from looks at its task."""

    @property
    def is_opening(self) -> bool:
        return self.part is None or self.part.turns[0] is self

    @property
    def task_id(self) -> str | None:
        return self.part.task_id if self.part and self.part.is_task else None


@dataclass(eq=False)
class RecordedTask:
    """One task's part in the conversation."""

    task_id: str
    history: TaskHistory
    fold: Fold = field(default_factory=Fold)
    changes: list[RecordedChange] = field(default_factory=list)
    turns: list[RecordedTurn] = field(default_factory=list)

    @property
    def is_task(self) -> bool:
        """The handler gives each request a task's id, also one that gets only a reply."""
        return bool(self.changes) or any(turn.reply is None for turn in self.turns)

    @property
    def is_unfinished(self) -> bool:
        if not self.changes:
            return any(turn.reply is None and turn.error is None for turn in self.turns)
        return not self.history.ending and self.history.state not in INTERRUPTED

    @property
    def hangs_after_pause(self) -> bool:
        """Whether the recording ends on an answer that the agent has not acted on."""
        if self.history.state not in INTERRUPTED or not self.turns:
            return False
        last = self.turns[-1]
        since = self.changes[last.first_change :]
        return last.reply is None and not any(change.is_pause for change in since)

    def was_cut_in(self, request_id: str | None) -> bool:
        """Whether a cancel came while the agent worked on this request."""
        last = self.turns[-1]
        since = self.changes[last.first_change :]
        is_cut = bool(since) and since[-1].is_cut and not any(change.is_pause for change in since)
        return is_cut and last.request_id == request_id

    @property
    def has_paused(self) -> bool:
        return any(change.event.state in INTERRUPTED for change in self.changes)

    def turn_of(self, event: Event) -> RecordedTurn:
        request = event.more.get("request")
        return next((t for t in reversed(self.turns) if t.request_id == request), self.turns[-1])

    def dequeue(self, turn: RecordedTurn) -> None:
        """The changes so far answered earlier turns, though this one had arrived."""
        for waiting in self.turns[self.turns.index(turn) :]:
            waiting.first_change = len(self.changes)

    def end_of(self, turn: RecordedTurn) -> int:
        """The number of changes that there were when the next turn came."""
        later = self.turns[self.turns.index(turn) + 1 :]
        return later[0].first_change if later else len(self.changes)

    def pauses_passed_in(self, turn: RecordedTurn) -> int:
        """The number of those that the agent went on from by itself."""
        changes = [c for c in self.changes[turn.first_change : self.end_of(turn)] if not c.is_cut]
        statuses = [change for change in changes if change.is_status]
        return sum(change.is_pause for change in statuses[:-1])

    def pause_in(self, turn: RecordedTurn) -> int:
        """Where its caller's stream closed. That is before a cancel that found the task waiting."""
        end = self.end_of(turn)
        if end - turn.first_change >= 2:
            before, last = self.changes[end - 2].event, self.changes[end - 1].event
            if before.state in INTERRUPTED and last.state not in INTERRUPTED:
                return end - (last.state == TaskState.CANCELED)
        return end


class Conversation:
    def __init__(self, recording: Recording) -> None:
        self.parts: dict[str, RecordedTask] = {}
        self.turns: list[RecordedTurn] = []
        self._latest: datetime | None = None
        for event in recording.events:
            if event.task_id is not None:
                if event.task_id not in self.parts:
                    self.parts[event.task_id] = RecordedTask(event.task_id, TaskHistory(event))
                self._add(self.parts[event.task_id], event)
            elif message := message_of(event):
                self._add_context_message(event, message)

    def _time(self, event: Event) -> datetime:
        """Of an import, only some events have their source's time. The rest follow at once."""
        if self._latest is None or event.source_at or event.actor.kind != "import":
            self._latest = happened_at(event)
        return self._latest

    def _add_context_message(self, event: Event, message: Document) -> None:
        where = event.context_id, event.sequence
        if message.get("role") != Role.AGENT:
            self.turns.append(RecordedTurn(*where, self._time(event), None, {"message": message}))
            return
        if not self.turns or self.turns[-1].part or self.turns[-1].reply:
            self.turns.append(RecordedTurn(*where, self._time(event), None, None))
        self.turns[-1].reply = message

    def _begin(self, part: RecordedTask, event: Event, request: Document | None) -> None:
        turn = RecordedTurn(
            event.context_id, event.sequence, self._time(event), part, request, len(part.changes)
        )
        part.turns.append(turn)
        self.turns.append(turn)

    def _add(self, part: RecordedTask, event: Event) -> None:
        payload, known = event.payload or {}, len(part.history.messages)
        part.history.add(event)
        if event.type == EventType.REQUEST_RECEIVED:
            self._begin(part, event, payload["request"])
            part.turns[-1].request_id = event.more.get("request")
            part.turns[-1].is_relayed = "relayedMessageId" in event.more
        elif event.type == EventType.REQUEST_DEQUEUED and part.turns:
            part.dequeue(part.turn_of(event))
        elif event.type == EventType.REQUEST_DROPPED and part.turns:
            # Its caller was sent a cancel, and an error for any other ending.
            if part.history.state != TaskState.CANCELED:
                part.dequeue(turn := part.turn_of(event))
                turn.was_dropped = True
        elif event.type == EventType.REQUEST_ANSWERED and part.turns:
            part.turn_of(event).reply = message_of(event)
        elif event.type == EventType.EXECUTION_FAILED and part.turns:
            if not part.history.ending or part.history.state == TaskState.FAILED:
                part.turn_of(event).error = payload["error"]["message"]
        elif event.version is not None:
            # Where requests were not recorded, the user's new messages stand for them.
            asked = [m for m in part.history.messages[known:] if m.get("role") == Role.USER]
            was_recorded = part.history.first.type == EventType.REQUEST_RECEIVED
            for message in () if was_recorded else asked:
                if part.turns and part.turns[-1].request is None and not part.has_paused:
                    # The task was made first, and then given its message.
                    part.turns[-1].request = {"message": message}
                else:
                    self._begin(part, event, {"message": message})
            if not part.turns:
                self._begin(part, event, None)
            self._add_changes(part, event, payload)

    def _add_changes(self, part: RecordedTask, event: Event, whole: Document) -> None:
        """Merged frames come at even times, the last of which is the event's."""
        payloads = event_as_sent(whole, event.more)
        last = len(payloads) - 1
        step = timedelta(milliseconds=event.more.get(MERGED_OVER, 0)) / max(last, 1)
        for number, payload in enumerate(payloads):
            at = self._time(event) - step * (last - number)
            frames = apply_as_frames(part.fold, payload)
            is_after_task = number == 0 and "afterResentTask" in event.more
            part.changes.append(RecordedChange(event, payload, frames, at, is_after_task))
