"""The fold again, on protobuf, to learn cheaply whether a saved task is just what its event gives.

The SDK has the same rules, but they may change, and the store's may not. A property test holds
this copy to `model.fold`.
"""

from dataclasses import dataclass
from typing import Any

from a2a.types import a2a_pb2 as pb

from eventstore.model.fold import missing_artifact

Update = pb.TaskStatusUpdateEvent | pb.TaskArtifactUpdateEvent


@dataclass(slots=True)
class ProtoFold:
    """A private copy of a task at a version. The SDK changes its own copies in place."""

    task: pb.Task
    version: int
    size: int

    @classmethod
    def of(cls, task: pb.Task, version: int) -> "ProtoFold":
        copy = pb.Task()
        copy.CopyFrom(task)
        return cls(copy, version, copy.ByteSize())

    def apply(self, update: Update) -> None:
        task = self.task
        # Protobuf frees nothing until the whole task goes, so what is replaced still counts.
        self.size += update.ByteSize()
        if isinstance(update, pb.TaskStatusUpdateEvent):
            if task.status.HasField("message"):
                task.history.append(task.status.message)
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
