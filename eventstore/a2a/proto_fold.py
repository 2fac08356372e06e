"""The fold again, on protobuf, so that a change to a long task does not mean converting all of it.

The SDK has the same rules, but they may change, and the store's may not. A property test holds
this copy to `model.fold`.
"""

from dataclasses import dataclass
from typing import Any

from a2a.types import a2a_pb2 as pb
from google.protobuf.message import DecodeError, EncodeError

from eventstore.a2a.to_proto import frame_proto, task_proto
from eventstore.errors import InvalidInputError
from eventstore.log.read_folded import Form
from eventstore.model.document import Document
from eventstore.model.fold import missing_artifact
from eventstore.model.merging import as_sent, is_patched

Update = pb.TaskStatusUpdateEvent | pb.TaskArtifactUpdateEvent

# Each chunk looks through the artifacts. Beyond this, the fold of JSON is the faster one.
_MOST_LOOKS = 100_000


@dataclass(slots=True)
class ProtoFold:
    """A private copy of a task at a version. The SDK changes its own copies in place."""

    task: pb.Task
    version: int
    size: int = 0
    """The most memory that it takes, for a cache to keep up."""

    @classmethod
    def of(cls, task: pb.Task, version: int) -> "ProtoFold":
        copy = pb.Task()
        copy.CopyFrom(task)
        return cls(copy, version)

    def apply(self, update: Update | pb.Message) -> None:
        task = self.task
        if not isinstance(update, pb.TaskArtifactUpdateEvent) and task.status.HasField("message"):
            task.history.append(task.status.message)
            task.status.ClearField("message")
        if isinstance(update, pb.Message):
            task.history.append(update)
            return
        if isinstance(update, pb.TaskStatusUpdateEvent):
            _merge_metadata(task, update)
            task.status.CopyFrom(update.status)
            task.status.SetInParent()
            return
        chunk = update.artifact
        existing = next((a for a in task.artifacts if a.artifact_id == chunk.artifact_id), None)
        if existing is None and update.append:
            raise missing_artifact(task.id, chunk.artifact_id)
        if existing is None:
            task.artifacts.append(chunk)
        elif update.append:
            existing.parts.extend(chunk.parts)
            _merge_metadata(existing, chunk)
        else:
            existing.CopyFrom(chunk)


def _merge_metadata(target: Any, source: Any) -> None:
    if source.HasField("metadata"):
        for key, value in source.metadata.fields.items():
            target.metadata.fields[key].CopyFrom(value)


def _dump(task: pb.Task) -> bytes | None:
    try:
        return bytes(task.SerializeToString())
    except EncodeError:
        return None


def _resume(snapshot: bytes, payloads: list[Document]) -> pb.Task | None:
    if any(map(is_patched, payloads)):
        return None
    payloads = [one for p in payloads for one in (as_sent(p) if "patch" in p else [p])]
    try:
        folded = ProtoFold(pb.Task.FromString(snapshot), 0)
        for event in (frame_proto(payload["frame"]) for payload in payloads if "frame" in payload):
            looks = len(payloads) * len(folded.task.artifacts)
            if isinstance(event, pb.Task) or looks > _MOST_LOOKS:
                return None
            folded.apply(event)
    except (DecodeError, EncodeError, InvalidInputError):
        # Protobuf builds deeper messages than it parses.
        return None
    return folded.task


PROTO = Form(task_proto, _dump, _resume)
