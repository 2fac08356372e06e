"""One task's events, read for all that happened and not only for what the task holds now."""

from collections import Counter, defaultdict, deque
from datetime import datetime, timedelta
from typing import NamedTuple

from eventstore.audit.attempts import Attempts
from eventstore.log.read_tasks import REDACTED, bare_task
from eventstore.model.damage import DAMAGED
from eventstore.model.document import Document
from eventstore.model.drafts import requested_task
from eventstore.model.events import Event, EventType
from eventstore.model.fold import Fold, added_messages, held_messages
from eventstore.model.lifecycle import TERMINAL, TaskState
from eventstore.model.merging import event_as_sent
from eventstore.model.protocol import Artifact, Message, Role
from eventstore.model.reading import breaks_among
from eventstore.model.steps import StepHistory
from eventstore.model.threads import Joint, Sent, joints

_EXCHANGE = (EventType.REQUEST_RECEIVED, EventType.REQUEST_ANSWERED)
_KEPT_VERSIONS = 10


class Replaced(NamedTuple):
    """An artifact as it was until an event replaced or removed it."""

    artifact: Document
    breaks: list[int]
    by: Event
    changed_at: int
    """The last event that had changed it."""


class Arrival(NamedTuple):
    """How a message came."""

    event: Event
    state: str | None = None
    """Of the status that had it."""
    metadata: Document | None = None
    """Of the update that had it."""


class TaskHistory:
    def __init__(self, first: Event) -> None:
        self.first = first
        self.agent = first.agent
        self.latest: Event | None = None
        """The last event that changed the task."""
        self.fold = Fold()
        self.messages: list[Document] = []
        """Every message that the task has ever held, also those that a later snapshot dropped."""
        self.arrivals: list[Arrival] = []
        """One for each."""
        self.status_said_at = 0
        """The last event whose status had another message than the last status that had one."""
        self.replaced: dict[str, deque[Replaced]] = {}
        """The last few, by artifact id."""
        self.replacements: Counter[str] = Counter()
        self._breaks: defaultdict[str, list[int]] = defaultdict(list)
        self.references: dict[str, None] = {}
        self.refused: list[Event] = []
        self.retries: list[Event] = []
        self.hidden = False
        self.created_at = first.recorded_at
        self.remarks: list[Event] = []
        """Its notes and redactions."""
        self.delegated_from: Document | None = None
        self.rerun_of: Document | None = None
        self.exchange: list[Event] = []
        """Requests, and the replies that were a message alone."""
        self.failure: Event | None = None
        self.stop: Event | None = None
        self.steps = StepHistory()
        self.attempts = Attempts()
        self.forks: list[Event] = []
        self.changed_at: dict[str, int] = {}
        """By artifact id, the last event that changed it."""
        self.resumed_at: defaultdict[str, list[int]] = defaultdict(list)
        """By artifact id, the numbers of the parts with which a resumed attempt went on."""
        self.last_unversioned = 0
        """The sequence number of its last event without a version, other than a redaction."""
        self._status_message: Document | None = None
        self._lacks_content = False
        self._has_damaged_event = False
        self._awaited: list[str] = []
        self._closed_artifacts: set[str] = set()

    @property
    def task_id(self) -> str:
        return self.first.task_id or ""

    @property
    def state(self) -> TaskState:
        return (self.latest and self.latest.state) or TaskState.SUBMITTED

    @property
    def ending(self) -> Event | None:
        return self.latest if self.state in TERMINAL else None

    @property
    def duration(self) -> timedelta | None:
        """None until it has ended, or if it was imported without the times to tell."""
        if self.ending is None:
            return None
        took = happened_at(self.ending) - self.created_at
        is_untimed = self.ending.actor.kind == "import" and not (self.ending.source_at and took)
        return None if is_untimed else took

    @property
    def is_redacted(self) -> bool:
        return any(event.type == EventType.REDACTION for event in self.remarks)

    @property
    def is_damaged(self) -> bool:
        return self._has_damaged_event or (self._lacks_content and not self.is_redacted)

    def task(self) -> Document:
        if self.is_redacted or self._lacks_content:
            at = self.latest.status_at if self.latest else None
            mark = REDACTED if self.is_redacted else DAMAGED
            return bare_task(self.task_id, self.first.context_id, self.state, at, mark)
        first = next(iter(self.messages), None)
        ids = self.task_id, self.first.context_id
        return self.fold.task or requested_task(*ids, first, {"state": self.state})

    def is_partial(self, artifact_id: str) -> bool:
        """Neither the artifact's last chunk nor the task's completion says that it is whole."""
        return self.state != TaskState.COMPLETED and artifact_id not in self._closed_artifacts

    def breaks_in(self, artifacts: list[Artifact]) -> list[list[int]]:
        """For each of the task's, the text parts that came together with an earlier one."""
        updated = {artifact.artifact_id: artifact for artifact in reversed(artifacts)}
        return [
            self._breaks[artifact.artifact_id]
            if updated[artifact.artifact_id] is artifact
            else breaks_among([part.text is not None for part in artifact.parts])
            for artifact in artifacts
        ]

    def add(self, event: Event) -> None:
        self.created_at = min(self.created_at, happened_at(event))
        self.agent = self.agent or claimed_by(event)
        self._has_damaged_event |= event.damaged
        self.references.update(dict.fromkeys(event.links.get("references", ())))
        self.delegated_from = self.delegated_from or event.links.get("delegatedFrom")
        if (original := event.links.get("rerunOf")) and (not self.rerun_of or "at" in original):
            self.rerun_of = original
        self.steps.add(event)
        self.attempts.add(event)
        if event.version is None and event.type != EventType.REDACTION:
            self.last_unversioned = event.sequence
        if event.version is not None:
            self.latest = event
            self._lacks_content |= event.payload is None
            if event.payload is not None and not self._lacks_content:
                for payload in event_as_sent(event.payload, event.more):
                    self._apply(event, payload)
                    said = self.fold.task.get("status", {}).get("message")
                    if said is not None and said != self._status_message:
                        self._status_message, self.status_said_at = said, event.sequence
        elif event.type == EventType.REFUSED:
            self.refused.append(event)
        elif event.type == EventType.REQUEST_RETRIED:
            self.retries.append(event)
        elif event.type == EventType.HIDDEN:
            self.hidden = True
        elif event.type in (EventType.NOTE, EventType.REDACTION):
            self.remarks.append(event)
        elif event.type == EventType.EXECUTION_FAILED:
            self.failure = event
        elif event.type == EventType.FORK_STARTED:
            self.forks.append(event)
        elif event.type == EventType.EXECUTION_STOPPED and self.ending:
            self.stop = event
        elif event.type in _EXCHANGE and (message := message_of(event)):
            self.exchange.append(event)
            self.messages.append(message)
            self.arrivals.append(Arrival(event))
            if event.type == EventType.REQUEST_RECEIVED:
                self._awaited.append(message.get("messageId", ""))

    def joints_of(self, messages: list[Message]) -> list[Joint]:
        """For all of its messages, or for some of them, in order."""
        came: defaultdict[str, deque[Arrival]] = defaultdict(deque)
        for message, arrival in zip(self.messages, self.arrivals, strict=True):
            came[message.get("messageId", "")].append(arrival)
        sent = []
        for one in messages:
            event, state, metadata = (
                came[one.message_id] or deque([Arrival(self.first)])
            ).popleft()
            sent.append(Sent(one, state, metadata, self.attempts.lost_at(event.sequence)))
        return joints(sent)

    def _note(self, message: Document, event: Event, metadata: Document | None) -> None:
        # A request's message is listed on arrival, and not again when the task takes it in.
        message_id = message.get("messageId", "")
        if message_id in self._awaited and message.get("role") != Role.AGENT:
            self._awaited.remove(message_id)
            return
        status = self.fold.task.get("status", {})
        is_status = status.get("message") is message
        self.messages.append(message)
        self.arrivals.append(
            Arrival(event, status.get("state"), metadata) if is_status else Arrival(event)
        )

    def _apply(self, event: Event, payload: Document) -> None:
        frame = payload.get("frame", {})
        if update := frame.get("artifactUpdate"):
            artifact_id = update.get("artifact", {}).get("artifactId", "")
            self._closed_artifacts.discard(artifact_id)
            if update.get("lastChunk"):
                self._closed_artifacts.add(artifact_id)
            if "patch" not in payload:
                old, new = self.fold.artifact(artifact_id), update.get("artifact", {})
                if not update.get("append"):
                    self._keep_if_replaced(old, new, event)
                held = len(old.get("parts", ())) if update.get("append") else 0
                self._added(artifact_id, held, new.get("parts", []), event)

        metadata = frame.get("statusUpdate", {}).get("metadata")
        if "patch" in payload or "task" in frame:
            before = held_messages(self.fold.task)
            earlier = _artifacts_by_id(self.fold.snapshot())
            self.fold.apply(payload)
            for artifact_id in earlier | _artifacts_by_id(self.fold.task):
                old, new = earlier.get(artifact_id, {}), self.fold.artifact(artifact_id)
                held = 0 if self._keep_if_replaced(old, new, event) else len(old.get("parts", ()))
                self._added(artifact_id, held, new.get("parts", [])[held:], event)
            for message in added_messages(before, held_messages(self.fold.task)):
                self._note(message, event, metadata)
        else:
            self.fold.apply(payload)
            holder = frame.get("statusUpdate", {}).get("status", frame)
            if "message" in holder:
                self._note(holder["message"], event, metadata)

    def _keep_if_replaced(self, old: Document, new: Document, event: Event) -> bool:
        """One that has only grown has lost nothing."""
        parts = old.get("parts", [])
        if new.get("parts", [])[: len(parts)] == parts:
            return False
        artifact_id = old.get("artifactId", "")
        self.replacements[artifact_id] += 1
        kept = self.replaced.setdefault(artifact_id, deque(maxlen=_KEPT_VERSIONS))
        kept.append(
            Replaced(
                old, self._breaks.pop(artifact_id, []), event, self.changed_at.get(artifact_id, 0)
            )
        )
        return True

    def _added(self, artifact_id: str, held: int, added: list[Document], event: Event) -> None:
        """`added` came together, and runs on from the `held` parts, unless those were lost."""
        if not held:
            self._breaks.pop(artifact_id, None)
            self.resumed_at.pop(artifact_id, None)
        elif added and self.attempts.lost_at(self.changed_at.get(artifact_id, 0)):
            self.resumed_at[artifact_id].append(held)
        if added or not held:
            self.changed_at[artifact_id] = event.sequence
        if len(added) > 1:
            self._breaks[artifact_id] += breaks_among(["text" in part for part in added], held)


def happened_at(event: Event) -> datetime:
    """An imported event happened when its source says, if it says."""
    return event.source_at or event.recorded_at


def claimed_by(event: Event) -> str:
    """The agent that a task under the empty name has from this event on, as in `next_task`."""
    is_claim = event.version is not None or event.type == EventType.REQUEST_RECEIVED
    return event.agent if is_claim else ""


def message_of(event: Event) -> Document | None:
    """The message of a request, of a reply, or of a message without a task."""
    payload = event.payload or {}
    message: Document | None = (payload.get("request") or payload.get("frame", {})).get("message")
    return message


def _artifacts_by_id(task: Document) -> dict[str, Document]:
    """Updates go to the first of those that share an id."""
    found: dict[str, Document] = {}
    for artifact in task.get("artifacts", ()):
        found.setdefault(artifact.get("artifactId", ""), artifact)
    return found
