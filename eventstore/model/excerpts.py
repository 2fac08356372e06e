"""Folding a task without its artifacts, or with only its latest messages."""

from collections.abc import Iterable
from typing import NamedTuple

from eventstore.model.document import Document
from eventstore.model.fold import Fold


class Excerpt(NamedTuple):
    """Which parts of a task are wanted."""

    artifacts: bool
    messages: int | None
    """How many of the latest in its history. None is all."""

    def fold(self, task: Document, payloads: Iterable[Document]) -> Document:
        """An earlier message leaves None behind, since a patch names places in the history."""
        folded = Fold(task)
        for payload in payloads:
            if not self.artifacts and "patch" in payload:
                steps = [step for step in payload["patch"] if step["path"][0] != "artifacts"]
                payload = {**payload, "patch": steps}
            folded.apply(payload)
        kept, history = self.of(folded.task), folded.task.get("history", [])
        if history:
            latest = kept.get("history", [])
            kept["history"] = [None] * (len(history) - len(latest)) + latest
        return kept

    def of(self, task: Document) -> Document:
        kept = {key: value for key, value in task.items() if self.artifacts or key != "artifacts"}
        if self.messages is not None and "history" in kept:
            kept["history"] = kept["history"][-self.messages :] if self.messages else []
        return kept
