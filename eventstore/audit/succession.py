"""Which task took over from which. What is not declared is inferred, and says so."""

from bisect import bisect
from collections import defaultdict

from eventstore.audit.task_history import TaskHistory
from eventstore.model.events import Record
from eventstore.model.lifecycle import TaskState


class Successor(Record):
    task_id: str
    inferred: bool


class Succession:
    """`histories` are a context's, in order of creation."""

    def __init__(self, histories: list[TaskHistory]) -> None:
        self.superseded_by: dict[str, Successor] = {}
        self.continued_by: dict[str, Successor] = {}
        self.referenced_by: dict[str, list[TaskHistory]] = defaultdict(list)

        next_sibling: dict[frozenset[str], TaskHistory] = {}
        for history in reversed(histories):
            parents = frozenset(history.references) - {history.task_id}
            if successor := _superseder(history, next_sibling.get(parents) if parents else None):
                self.superseded_by[history.task_id] = successor
            next_sibling[parents] = history
        for history in histories:
            for task_id in history.references.keys() - {history.task_id}:
                self.referenced_by[task_id].append(history)
        for history in histories:
            if successor := self._continuer(history, histories):
                self.continued_by[history.task_id] = successor

    def _continuer(self, history: TaskHistory, histories: list[TaskHistory]) -> Successor | None:
        if history.ending is None:
            return None
        later = [
            other
            for other in self.referenced_by.get(history.task_id, ())
            if other.first.sequence > history.first.sequence
        ]
        if later:
            # The work went on in the first of them that was not itself a dead end.
            live = (other for other in later if other.state != TaskState.CANCELED)
            return Successor(task_id=next(live, later[-1]).task_id, inferred=False)
        if history.state == TaskState.CANCELED and history.task_id not in self.superseded_by:
            after = bisect(
                histories, history.ending.sequence, key=lambda other: other.first.sequence
            )
            if after < len(histories):
                return Successor(task_id=histories[after].task_id, inferred=True)
        return None


def _superseder(history: TaskHistory, sibling: TaskHistory | None) -> Successor | None:
    if history.ending is None or history.state != TaskState.CANCELED:
        return None
    if declared := history.ending.links.get("supersededBy"):
        return Successor(task_id=declared, inferred=False)
    if sibling is not None and history.ending.actor.kind != "reaper":
        return Successor(task_id=sibling.task_id, inferred=True)
    return None
