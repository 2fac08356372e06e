"""One task's events, read for all that happened and not only for what the task holds now."""

from collections import Counter

from eventstore.model.document import Document, canonical
from eventstore.model.events import Event, EventType
from eventstore.model.fold import Fold
from eventstore.model.lifecycle import TERMINAL, TaskState


class Story:
    def __init__(self, first: Event) -> None:
        self.first = first
        self.latest: Event | None = None
        """The last event that changed the task."""
        self.fold = Fold()
        self.messages: list[Document] = []
        """Every message that the task has ever held, also those that a later snapshot dropped."""
        self.last_spoke_at = 0
        self.references: dict[str, None] = {}
        self.refused: list[Event] = []
        self.hidden = False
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

    def is_partial(self, artifact_id: str) -> bool:
        """Neither the artifact's last chunk nor the task's completion says that it is whole."""
        return self.state != TaskState.COMPLETED and artifact_id not in self._closed_artifacts

    def add(self, event: Event) -> None:
        self.references.update(dict.fromkeys(event.links.get("references", ())))
        if event.version is not None:
            self.latest = event
            spoken = len(self.messages)
            self._apply(event.payload or {})
            if len(self.messages) > spoken:
                self.last_spoke_at = event.sequence
        elif event.type == EventType.REFUSED:
            self.refused.append(event)
        elif event.type == EventType.HIDDEN:
            self.hidden = True

    def _apply(self, payload: Document) -> None:
        frame = payload.get("frame", {})
        if update := frame.get("artifactUpdate"):
            artifact_id = update.get("artifact", {}).get("artifactId", "")
            self._closed_artifacts.discard(artifact_id)
            if update.get("lastChunk"):
                self._closed_artifacts.add(artifact_id)

        if "patch" in payload or "task" in frame:
            before = Counter(map(canonical, _held_messages(self.fold.task)))
            self.fold.apply(payload)
            for message in _held_messages(self.fold.task):
                before[key := canonical(message)] -= 1
                if before[key] < 0:
                    self.messages.append(message)
        else:
            self.fold.apply(payload)
            holder = frame.get("statusUpdate", {}).get("status", frame)
            if "message" in holder:
                self.messages.append(holder["message"])


def _held_messages(task: Document) -> list[Document]:
    status = task.get("status", {})
    return [*task.get("history", ()), *([status["message"]] if "message" in status else [])]
