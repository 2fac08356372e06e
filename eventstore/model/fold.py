"""The fold: a task's payloads in, the task out. Frozen for format 1.

A payload has a `frame` (an A2A stream response), a `patch`, or both. The frame is applied first,
as the protocol applies it; the patch then adds whatever else the writer's task had.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable

from eventstore.errors import InvalidInputError
from eventstore.model.document import Document, canonical
from eventstore.model.lifecycle import TaskState
from eventstore.model.patch import apply_patch


class Fold:
    """A task being built. It never changes a payload, and a chunk costs only its own size."""

    def __init__(self, task: Document | None = None) -> None:
        self.task: Document = {}
        self._artifacts: dict[str, int] = {}
        self._adopt(task or {})

    def apply(self, payload: Document) -> None:
        if frame := payload.get("frame"):
            if update := frame.get("artifactUpdate"):
                self._update_artifact(update)
            elif update := frame.get("statusUpdate"):
                self._update_status(update)
            elif "message" in frame:
                self._retire_status_message()
                self.task.setdefault("history", []).append(frame["message"])
            else:
                self._adopt(frame["task"])
        if (patch := payload.get("patch")) and not self._add_to_history(patch):
            self._adopt(apply_patch(self.task, patch))

    def snapshot(self) -> Document:
        """The task as it is now, safe from later payloads."""
        return Fold(self.task).task

    def artifact(self, artifact_id: str) -> Document:
        """Empty if the task has none with that id."""
        index = self._artifacts.get(artifact_id)
        return {} if index is None else dict(self.task["artifacts"][index])

    def check(self, frame: Document) -> None:
        """Refuse a frame that cannot be applied to this task."""
        update = frame.get("artifactUpdate", {})
        if update.get("append") and _id_of(update["artifact"]) not in self._artifacts:
            raise missing_artifact(self.task["id"], _id_of(update["artifact"]))

    def _adopt(self, task: Document) -> None:
        """Copy the containers that frames change in place."""
        self.task = dict(task)
        if "history" in task:
            self.task["history"] = list(task["history"])
        if "artifacts" in task:
            self.task["artifacts"] = [_own(artifact) for artifact in task["artifacts"]]
        self._artifacts = {}
        for index, artifact in enumerate(task.get("artifacts", ())):
            self._artifacts.setdefault(_id_of(artifact), index)

    def _add_to_history(self, patch: list[Document]) -> bool:
        """In place, if that is all that the patch does. Merged tokens must not copy the task."""
        step, history = patch[0], self.task.get("history")
        if len(patch) > 1 or history is None or step["path"] != ["history"]:
            return False
        if is_at_end := step.get("splice") == [len(history), 0]:
            history += step["add"]
        return bool(is_at_end)

    def _retire_status_message(self) -> None:
        if "message" in self.task.get("status", ()):
            status = self.task["status"] = dict(self.task["status"])
            self.task.setdefault("history", []).append(status.pop("message"))

    def _update_status(self, update: Document) -> None:
        self._retire_status_message()
        _merge_metadata(self.task, update)
        self.task["status"] = update.get("status", {})

    def _update_artifact(self, update: Document) -> None:
        artifact = update.get("artifact", {})
        artifacts = self.task.setdefault("artifacts", [])
        index = self._artifacts.get(_id_of(artifact))
        if index is None:
            self._artifacts[_id_of(artifact)] = len(artifacts)
            artifacts.append(_own(artifact))
        elif not update.get("append"):
            artifacts[index] = _own(artifact)
        else:
            if parts := artifact.get("parts"):
                artifacts[index].setdefault("parts", []).extend(parts)
            _merge_metadata(artifacts[index], artifact)


def fold(payloads: Iterable[Document]) -> Document:
    folded = Fold()
    for payload in payloads:
        folded.apply(payload)
    return folded.task


def held_messages(task: Document) -> list[Document]:
    status = task.get("status", {})
    return [*task.get("history", ()), *([status["message"]] if "message" in status else [])]


def added_messages(
    before: list[Document], after: list[Document], key: Callable[[Document], Hashable] = canonical
) -> list[Document]:
    """Equal tokens follow each other, so each earlier message accounts for only one."""
    if after[: len(before)] == before:
        return after[len(before) :]
    left, added = Counter(map(key, before)), []
    for message in after:
        left[name := key(message)] -= 1
        added += [message] * (left[name] < 0)
    return added


def state_of(holder: Document) -> str:
    """The state of a task or of a status update."""
    state: str = holder.get("status", {}).get("state", TaskState.UNSPECIFIED)
    return state


def state_set_by(frame: Document) -> str | None:
    holder = frame.get("task") or frame.get("statusUpdate")
    return None if holder is None else state_of(holder)


def missing_artifact(task_id: str, artifact_id: str) -> InvalidInputError:
    return InvalidInputError(
        f"Task {task_id!r} has no artifact {artifact_id[:255]!r} to append to. "
        "Send the first chunk with append set to false."
    )


def _id_of(artifact: Document) -> str:
    artifact_id: str = artifact.get("artifactId", "")
    return artifact_id


def _own(artifact: Document) -> Document:
    return {**artifact, "parts": list(artifact["parts"])} if "parts" in artifact else dict(artifact)


def _merge_metadata(target: Document, source: Document) -> None:
    if metadata := source.get("metadata"):
        target["metadata"] = {**target.get("metadata", {}), **metadata}
