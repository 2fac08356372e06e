"""From the upstream's ids to the proxy's own."""

from collections.abc import Mapping
from typing import NamedTuple

from eventstore.model.document import Document


class Renaming(NamedTuple):
    task_id: str
    context_id: str
    references: Mapping[str, str] = {}
    """The proxy's id for each upstream task that is known to be named."""

    def frame(self, frame: Document) -> Document:
        [(kind, body)] = frame.items()
        if kind in ("task", "message"):
            return {kind: self.task(body) if kind == "task" else self.message(body)}
        renamed = {**body, "taskId": self.task_id, "contextId": self.context_id}
        return {kind: self._with_status(renamed) if kind == "statusUpdate" else renamed}

    def task(self, task: Document) -> Document:
        renamed = self._with_status({**task, "id": self.task_id, "contextId": self.context_id})
        if "history" in task:
            renamed["history"] = list(map(self.message, task["history"]))
        return renamed

    def message(self, message: Document) -> Document:
        ids = {"taskId": self.task_id, "contextId": self.context_id}
        renamed = message | {key: ours for key, ours in ids.items() if message.get(key)}
        if named := message.get("referenceTaskIds"):
            renamed["referenceTaskIds"] = [self.references.get(one, one) for one in named]
        return renamed

    def _with_status(self, holder: Document) -> Document:
        if message := holder["status"].get("message"):
            holder["status"] = {**holder["status"], "message": self.message(message)}
        return holder
