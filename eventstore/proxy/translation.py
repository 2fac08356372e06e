"""From the upstream's frames and snapshots to the proxy's own."""

from dataclasses import dataclass

from a2a.server.events import Event
from a2a.types import a2a_pb2 as pb

from eventstore.model.document import Document, same
from eventstore.model.lifecycle import TaskState
from eventstore.model.protocol import Role
from eventstore.model.snapshots import updates_between


@dataclass(frozen=True)
class Renaming:
    task_id: str
    context_id: str
    asked: pb.Message
    """As the caller sent it."""
    references: dict[str, str]
    """The proxy's id for each upstream task that the request names."""

    def apply(self, event: Event) -> None:
        if isinstance(event, pb.Message):
            self._message(event)
            return
        event.context_id = self.context_id
        if isinstance(event, pb.Task):
            event.id = self.task_id
            for message in event.history:
                self._message(message)
        else:
            event.task_id = self.task_id
        if not isinstance(event, pb.TaskArtifactUpdateEvent) and event.status.HasField("message"):
            self._message(event.status.message)

    def _message(self, message: pb.Message) -> None:
        if message.message_id == self.asked.message_id and message.role == self.asked.role:
            message.CopyFrom(self.asked)
            return
        message.context_id = self.context_id
        if message.task_id:
            message.task_id = self.task_id
        named = message.reference_task_ids
        named[:] = [self.references.get(task_id, task_id) for task_id in named]


def catching_up(known: Document, snapshot: Document, *, with_status: bool) -> list[Document]:
    """The updates that the snapshot has and the known task lacks. Nothing comes twice.

    `with_status` repeats the snapshot's status even if it is the known one.
    """
    ids = {"taskId": known["id"], "contextId": known.get("contextId", "")}
    had = {artifact.get("artifactId"): artifact for artifact in known.get("artifacts", ())}
    ahead = [a for a in snapshot.get("artifacts", ()) if not _is_behind(a, had)]
    frames = updates_between(known, {**known, "artifacts": ahead})

    status = snapshot.get("status", {})
    heard = {message.get("messageId") for message in _messages(known)}
    heard.add(status.get("message", {}).get("messageId"))
    missed = [
        {"statusUpdate": {**ids, "status": {"state": TaskState.WORKING, "message": message}}}
        for message in snapshot.get("history", ())
        if message.get("role") == Role.AGENT and message.get("messageId") not in heard
    ]
    if with_status or missed or not is_same_status(known.get("status", {}), status):
        metadata = {"metadata": snapshot["metadata"]} if "metadata" in snapshot else {}
        frames += [*missed, {"statusUpdate": {**ids, "status": status, **metadata}}]
    return frames


def is_same_status(known: Document, status: Document) -> bool:
    """A server moves a status's message to the history when the next message comes."""
    return same(known, status) or same(known, {**status, "message": known.get("message")})


def _is_behind(artifact: Document, had: dict[str, Document]) -> bool:
    """A server may stream a chunk before it has stored it."""
    parts, known = artifact.get("parts", []), had.get(artifact.get("artifactId", ""), {})
    return len(parts) < len(known.get("parts", ())) and same(parts, known["parts"][: len(parts)])


def _messages(task: Document) -> list[Document]:
    return [*task.get("history", ()), task.get("status", {}).get("message", {})]
