"""Tying requests to their answers: a first message to its task, and a cancel to its ending."""

import hashlib
from collections.abc import MutableMapping
from typing import NamedTuple

from eventstore.importing.report import Loss, Report
from eventstore.importing.scratch import Scratch
from eventstore.importing.shapes import Item
from eventstore.model.document import Document, canonical

_CANCELS_PER_TASK = 20


class SentMessage(NamedTuple):
    message: Document
    is_nested: bool
    has_rival: bool
    """Whether an earlier one with the same JSON-RPC id had no answer yet."""


class Requests:
    """Users' messages that name no task. Only their answers tell where they belong."""

    def __init__(self, report: Report, scratch: Scratch) -> None:
        self._report = report
        self._waiting: MutableMapping[str | None, SentMessage] = scratch.table()
        """By call: the latest."""
        self._untied: MutableMapping[str, str] = scratch.table()
        """The place of each message that no task has yet, by its content."""
        self._untied_count = 0

    def add(self, item: Item, message: Document) -> None:
        earlier = self._waiting.get(item.call)
        has_rival = earlier is not None and earlier.message != message
        is_nested = item.is_nested and (earlier is None or has_rival or earlier.is_nested)
        self._waiting[item.call] = SentMessage(message, is_nested, has_rival)
        if (key := _content(message)) not in self._untied:
            self._untied[key] = item.place
            self._untied_count += 1

    def refuse(self, error: Item) -> None:
        # An error inside a log record may be anything's, so it leaves a request outside one alone.
        request = self._waiting.get(error.call)
        if request and (request.is_nested or not error.is_nested):
            del self._waiting[error.call]

    def answered_by(
        self, item: Item, answer: Document, *, only_nested: bool = False
    ) -> SentMessage | None:
        """REST has no ids and people reuse theirs, so what the answer says counts first."""
        request = self._waiting.get(item.call)
        if request is None or (only_nested and not request.is_nested):
            return None
        asked, turns = request.message, _turns(answer)
        is_in_history = asked["messageId"] in [turn["messageId"] for turn in turns]
        contexts = {asked.get("contextId"), answer.get("contextId")} - {None, ""}
        if not item.is_paired and (len(contexts) > 1 or (turns and not is_in_history)):
            return None
        if request.has_rival and not turns:
            self._report.assumed["Of requests that share an id, the latest got the answer"] += 1
        del self._waiting[item.call]
        self._tie(asked)
        is_renamed = bool(turns) and not is_in_history and turns[-1]["parts"] == asked["parts"]
        return None if is_renamed else request

    def see(self, answer: Document) -> None:
        """A request that some task's history has is not lost, whatever became of its answer."""
        for turn in _turns(answer) if self._untied_count else ():
            self._tie(turn)

    def finish(self) -> None:
        # Stored now, they would be stored again by a longer capture that has their tasks.
        for place in self._untied.values():
            self._report.warn(Loss.UNANSWERED, place)

    def _tie(self, message: Document) -> None:
        self._untied_count -= self._untied.pop(_content(message), None) is not None


class _Cancel(NamedTuple):
    place: str
    metadata: Document


class Cancels:
    """A cancel request changes no task. It gives its cause to the ending that the file shows."""

    def __init__(self, report: Report, scratch: Scratch) -> None:
        self._report = report
        self._standing: MutableMapping[str, list[_Cancel]] = scratch.table()
        """By task: those that were not refused."""
        self._waiting: MutableMapping[str | None, tuple[str, str]] = scratch.table()
        """By call: the task and the place of a cancel request that has no answer yet."""
        self._canceled: MutableMapping[str, bool] = scratch.table()
        self._has_any = False

    def add(self, item: Item) -> None:
        task_id = item.body["id"]
        standing = self._standing.get(task_id, [])
        self.supersede(item.call)
        if len(standing) == _CANCELS_PER_TASK:
            self._report.warn(Loss.IDLE_CANCEL, item.place)
            return
        self._standing[task_id] = [*standing, _Cancel(item.place, item.body["metadata"])]
        self._waiting[item.call] = task_id, item.place
        self._has_any = True

    def supersede(self, call: str | None) -> None:
        """Another request has taken the id, so the next error with it is not the cancel's."""
        if self._has_any:
            self._waiting.pop(call, None)

    def refuse(self, call: str | None) -> None:
        if waiting := self._waiting.pop(call, None):
            task_id, place = waiting
            standing = self._standing[task_id]
            refused = max(n for n, cancel in enumerate(standing) if cancel.place == place)
            self._standing[task_id] = standing[:refused] + standing[refused + 1 :]
            self._report.warn(Loss.IDLE_CANCEL, place)

    def see(self, item: Item, task_id: str, *, is_canceled: bool) -> None:
        if is_canceled:
            self._canceled[task_id] = True
        is_answer = self._has_any and item.kind == "task"
        if is_answer and self._waiting.get(item.call, [None])[0] == task_id:
            del self._waiting[item.call]

    def metadata_for(self, task_id: str) -> Document:
        """The first request's, as the first ending wins."""
        standing = self._standing.get(task_id)
        return standing[0].metadata if standing else {}

    def place_of(self, task_id: str) -> str:
        return self._standing[task_id][0].place

    def has_ending(self, task_id: str) -> bool:
        return task_id in self._canceled

    def finish(self) -> None:
        for task_id, standing in self._standing.items():
            for cancel in standing:
                if task_id not in self._canceled or cancel.metadata != standing[0].metadata:
                    self._report.warn(Loss.IDLE_CANCEL, cancel.place)


def _turns(answer: Document) -> list[Document]:
    return [message for message in answer.get("history", ()) if message["role"] == "ROLE_USER"]


def _content(message: Document) -> str:
    return hashlib.sha256(canonical([message["messageId"], message["parts"]]).encode()).hexdigest()
