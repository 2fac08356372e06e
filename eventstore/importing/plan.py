"""A whole file as steps to store. All that can be wrong with it is found here, before any is.

A step's key is the running hash of all that the file has said of its task so far. The same file
again, or a longer capture, gives the same keys; two equal chunks in a row get two.
"""

import hashlib
import json
import shutil
from collections.abc import MutableMapping
from dataclasses import dataclass
from typing import NamedTuple

from eventstore.errors import InvalidInputError
from eventstore.importing.normalize import MADE_UP, Item
from eventstore.importing.report import Report
from eventstore.importing.scratch import Scratch
from eventstore.model import drafts
from eventstore.model.attachments import SMALLEST_TEXT, large_files, without_files
from eventstore.model.document import Document, canonical, check_payload, to_text
from eventstore.model.events import Actor, Origin
from eventstore.model.fold import state_of
from eventstore.model.lifecycle import TERMINAL
from eventstore.model.limits import check_id, check_name
from eventstore.model.protocol import frame_document

IMPORTER = Actor("import")

_UNANSWERED = "request that no answer ties to a task"


class Step(NamedTuple):
    line: int
    task_id: str | None
    """None for a message without a task."""
    key: str
    frame: Document
    turns: list[Document]
    """For a snapshot: the user's messages that were sent just before it."""


@dataclass(slots=True)
class PlannedTask:
    """What the file has said of one task."""

    line: int
    context_id: str | None = None
    chain: str = ""
    last_identity: str | None = None
    is_held: bool = False
    """After an ending that was marked as not final, all but artifacts waits for the file's end."""


class Planner:
    def __init__(self, report: Report, scratch: Scratch) -> None:
        self._report = report
        self.steps = scratch.file()
        """As JSON Lines."""
        self.count = 0
        self.tasks: MutableMapping[str, PlannedTask] = scratch.table()
        self._held = scratch.file()
        self._unanswered: MutableMapping[str | None, tuple[Document, bool]] = scratch.table()
        """By JSON-RPC id: the latest request, and whether an earlier one had no answer yet."""
        self._loose: MutableMapping[str, str] = scratch.table()

    def add(self, line: int, item: Item) -> None:
        if item.kind == "error":
            self._give_up_on(item.call)
            return
        kind = "message" if item.kind == "request" else item.kind
        frame = _checked({kind: item.body})
        body = frame[kind]
        task_id = body.get("id" if kind == "task" else "taskId")
        if item.kind == "request" and not task_id:
            has_rival = self._give_up_on(item.call) not in (None, body)
            self._unanswered[item.call] = body, has_rival
        elif item.kind == "message" and task_id not in self.tasks:
            asked = self._request_for(item.call, body)
            context_id = body.get("contextId") or asked.get("contextId")
            for message in filter(None, (asked, body)):
                self._add_loose(line, message, context_id or body["messageId"][:255])
            if not context_id:
                self._report.assumed[
                    "An exchange without a context id is a context of its own"
                ] += 1
        else:
            self._add_to_task(line, check_id("task id", task_id or ""), frame, item)

    def finish(self) -> None:
        self._held.seek(0)
        shutil.copyfileobj(self._held, self.steps)
        self.steps.seek(0)
        if self._unanswered:
            self._report.skipped[_UNANSWERED] += len(self._unanswered)

    def _add_to_task(self, line: int, task_id: str, frame: Document, item: Item) -> None:
        [(kind, body)] = frame.items()
        planned = self.tasks.get(task_id) or PlannedTask(line)
        is_new = not planned.chain
        context_id = body.get("contextId") or planned.context_id
        if planned.context_id not in (None, context_id):
            raise InvalidInputError(
                f"task {task_id!r} is in context {context_id!r} here, and in "
                f"{planned.context_id!r} earlier in the file"
            )
        planned.context_id = context_id

        turns = []
        if is_new and kind != "message" and (asked := self._request_for(item.call, body)):
            planned.context_id = context_id or asked.get("contextId")
            if kind == "task":
                turns = [asked]
            else:
                self._push(planned, line, task_id, {"message": {**asked, "taskId": task_id}}, [])
        identity = _identity(kind, body)
        if identity and identity == planned.last_identity:
            self._report.skipped[
                "unchanged snapshot" if kind == "task" else "repeated message"
            ] += 1
            return
        planned.last_identity = identity
        is_early_ending = item.is_final is False and state_of(body) in TERMINAL
        self._push(planned, line, task_id, frame, turns, hold=is_early_ending)
        self.tasks[task_id] = planned

    def _push(
        self,
        planned: PlannedTask,
        line: int,
        task_id: str,
        frame: Document,
        turns: list[Document],
        *,
        hold: bool = False,
    ) -> None:
        planned.chain = _hash(planned.chain or task_id, frame)
        step = Step(line, task_id, planned.chain, frame, turns)
        planned.is_held |= hold
        self._emit(step, hold=planned.is_held and "artifactUpdate" not in frame)

    def _emit(self, step: Step, *, hold: bool = False) -> None:
        print(json.dumps(step), file=self._held if hold else self.steps)
        self.count += 1

    def _add_loose(self, line: int, message: Document, context_id: str) -> None:
        frame = {"message": {**message, "contextId": check_id("context id", context_id)}}
        key = self._loose[context_id] = _hash(self._loose.get(context_id, ""), frame)
        self._emit(Step(line, None, key, frame, []))

    def _request_for(self, call: str | None, answer: Document) -> Document:
        """REST has no ids and people reuse theirs, so what the answer says counts first."""
        asked, has_rival = self._unanswered.get(call, ({}, False))
        contexts = {asked.get("contextId"), answer.get("contextId")} - {None, ""}
        turns = [m["messageId"] for m in answer.get("history", ()) if m["role"] == "ROLE_USER"]
        if not asked or len(contexts) > 1 or (turns and asked["messageId"] not in turns):
            return {}
        if has_rival and not turns:
            self._report.assumed["Of requests that share an id, the latest got the answer"] += 1
        del self._unanswered[call]
        return asked

    def _give_up_on(self, call: str | None) -> Document | None:
        # Stored now, it would be stored again by a longer capture that has its task.
        asked, _ = self._unanswered.pop(call, (None, False))
        if asked:
            self._report.skipped[_UNANSWERED] += 1
        return asked


def _identity(kind: str, body: Document) -> str | None:
    """Of frames that say nothing new when they come twice in a row: a poll, an echo, a retry."""
    if kind == "message" and not body["messageId"].startswith(MADE_UP):
        return _hash(body["messageId"], {"parts": body["parts"]})
    return _hash("", body) if kind == "task" else None


def _checked(given: Document) -> Document:
    """The frame in its reference form, having passed every check that an append makes."""
    frame = frame_document(given)
    [body] = frame.values()
    check_name("context id", body.get("contextId", ""))
    payload = {"frame": frame}
    drafts.change(Origin("", "", IMPORTER), "", "", payload, body.get("status", {}), None)
    if len(text := to_text(payload)) >= SMALLEST_TEXT:
        text = to_text(without_files(payload, [entry for entry, _ in large_files(payload)]))
    try:
        check_payload(text)
    except InvalidInputError as error:
        if any("\udc80" <= character <= "\udcff" for character in text):
            raise InvalidInputError("the frame is not UTF-8. Save the file as UTF-8") from error
        raise
    return frame


def _hash(before: str, frame: Document) -> str:
    return hashlib.sha256(canonical([before, frame]).encode()).hexdigest()
