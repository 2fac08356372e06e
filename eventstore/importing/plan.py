"""A whole file as steps to store. All that can be wrong with it is found here, before any is.

A step's key is the running hash of all that the file has said of its task so far. The same file
again, or a longer capture, gives the same keys; two equal chunks in a row get two. Nested
frames have a running hash of their own, so that the bare frames have the same keys in a file
with those and in one without.
"""

import hashlib
import json
import shutil
from collections.abc import MutableMapping
from dataclasses import dataclass, field
from typing import NamedTuple

from eventstore.errors import InvalidInputError
from eventstore.importing.merge import Timing
from eventstore.importing.normalize import MADE_UP
from eventstore.importing.pairing import Cancels, Requests, SentMessage
from eventstore.importing.report import Report
from eventstore.importing.scratch import Scratch
from eventstore.importing.shapes import Item
from eventstore.model import drafts
from eventstore.model.attachments import SMALLEST_TEXT, large_files, without_files
from eventstore.model.document import Document, canonical, check_json, check_payload, to_text
from eventstore.model.events import Actor, Origin
from eventstore.model.fold import state_of
from eventstore.model.lifecycle import TERMINAL, TaskState
from eventstore.model.limits import check_id, check_name
from eventstore.model.protocol import frame_document

IMPORTER = Actor("import")


class PlannedWrite(NamedTuple):
    place: str
    task_id: str | None
    """None for a message without a task."""
    key: str
    frame: Document
    turns: list[Document]
    """For a snapshot: the user's messages that were sent just before it."""
    is_nested: bool = False
    timing: Timing = "after"

    @classmethod
    def parse(cls, line: str) -> "PlannedWrite":
        return cls(*json.loads(line))

    @property
    def thread(self) -> str:
        """The steps that have the same one must be stored in order."""
        if self.task_id is None:
            return f"context {self.frame['message']['contextId']}"
        return f"task {self.task_id}"

    @property
    def content(self) -> str:
        [(kind, body)] = self.frame.items()
        return _hash(self.task_id or "", {kind: _identity(kind, body) or body})


@dataclass(slots=True)
class PlannedTask:
    """What the file has said of one task."""

    place: str
    context_id: str | None = None
    chains: dict[bool, str] = field(default_factory=dict)
    """By whether the frames were nested."""
    identities: dict[bool, str | None] = field(default_factory=dict)
    """Of the last frame of each chain."""
    last_asked: str | None = None
    request_key: str | None = None
    """Of a plain request whose answer was nested. The plain updates' chain begins with it."""
    is_held: bool = False
    """After an ending that was marked as not final, all but artifacts waits for the file's end."""
    heard_until: float = 0
    """The latest end of an exchange that told of it, but for the one that is being read."""
    exchange: tuple[str | None, float] = None, 0
    """The call and the end of that one."""
    has_updates: bool = False

    @property
    def is_mixed(self) -> bool:
        return len(self.chains) > 1


class Planner:
    def __init__(self, report: Report, scratch: Scratch) -> None:
        self._report = report
        self._scratch = scratch
        self.is_mixed = False
        """Whether any task or context has both bare and nested frames."""
        self.steps = scratch.file()
        """As JSON Lines."""
        self.count = 0
        self.tasks: MutableMapping[str, PlannedTask] = scratch.table()
        self._held = scratch.file()
        self._requests = Requests(report, scratch)
        self.cancels = Cancels(report, scratch)
        self._loose: MutableMapping[str, str] = scratch.table()

    def add(self, item: Item) -> None:
        if item.kind in ("call", "request line"):
            self.cancels.supersede(item.call)
        elif item.kind == "refusal":
            self.cancels.refuse(item.call)
        elif item.kind == "error":
            self._requests.refuse(item)
            self.cancels.refuse(item.call)
        elif item.kind == "cancel":
            _check_cause(item.body["metadata"])
            self.cancels.add(item)
        else:
            self._add_frame(item)

    def finish(self) -> None:
        self._held.seek(0)
        shutil.copyfileobj(self._held, self.steps)
        self.steps.seek(0)
        if self.is_mixed:
            self._drop_nested_copies()
        self._requests.finish()
        self.cancels.finish()

    def _add_frame(self, item: Item) -> None:
        kind = "message" if item.kind == "request" else item.kind
        frame = _checked({kind: item.body})
        body = frame[kind]
        task_id = body.get("id" if kind == "task" else "taskId")
        if item.kind == "request":
            self.cancels.supersede(item.call)
        if item.kind == "request" and not task_id:
            self._requests.add(item, body)
        elif item.kind == "message" and task_id not in self.tasks:
            self._add_exchange(item, body)
        else:
            self._add_to_task(check_id("task id", task_id or ""), frame, item)

    def _add_to_task(self, task_id: str, frame: Document, item: Item) -> None:
        [(kind, body)] = frame.items()
        planned = self.tasks.get(task_id) or PlannedTask(item.place)
        context_id = body.get("contextId") or planned.context_id
        if planned.context_id not in (None, context_id):
            raise InvalidInputError(
                f"task {task_id!r} is in context {context_id!r} here, and in "
                f"{planned.context_id!r} earlier in the file"
            )
        planned.context_id = context_id

        turns = []
        if request := self._request_for(planned, item, body):
            asked = request.message
            planned.context_id = context_id or asked.get("contextId")
            sent = {"message": {**asked, "taskId": task_id}}
            if item.is_nested and not request.is_nested:
                planned.request_key = _hash(task_id, sent)
            if kind == "task":
                turns = [asked]
            else:
                is_nested = item.is_nested or request.is_nested
                self._push(planned, PlannedWrite(item.place, task_id, "", sent, [], is_nested))
        if planned.request_key and not item.is_nested and kind.endswith("Update"):
            planned.chains.setdefault(False, planned.request_key)
        self._requests.see(body)
        self.cancels.see(item, task_id, is_canceled=state_of(body) == TaskState.CANCELED)

        identity = _identity(kind, body)
        if identity and identity == planned.identities.get(item.is_nested) and not turns:
            self._report.skipped[
                "unchanged snapshot" if kind == "task" else "repeated message"
            ] += 1
            return
        planned.identities[item.is_nested] = identity
        planned.is_held |= item.is_final is False and state_of(body) in TERMINAL
        timing = _timing(planned, item)
        step = PlannedWrite(item.place, task_id, "", frame, turns, item.is_nested, timing)
        planned.has_updates |= kind.endswith("Update")
        self._push(planned, step)
        self.tasks[task_id] = planned
        self.is_mixed |= planned.is_mixed

    def _push(self, planned: PlannedTask, step: PlannedWrite) -> None:
        before = planned.chains.get(step.is_nested, step.task_id or "")
        key = planned.chains[step.is_nested] = _hash(before, step.frame)
        is_held = planned.is_held and "artifactUpdate" not in step.frame
        self._emit(step._replace(key=key), hold=is_held)

    def _drop_nested_copies(self) -> None:
        """A log may have a frame twice: as it came, and inside a record."""
        plain: MutableMapping[str, int] = self._scratch.table()
        steps, self.steps, self.count = self.steps, self._scratch.file(), 0
        for step in map(PlannedWrite.parse, steps):
            if not step.is_nested:
                plain[step.content] = plain.get(step.content, 0) + 1
        steps.seek(0)
        for step in map(PlannedWrite.parse, steps):
            if step.is_nested and not step.turns and plain.get(step.content):
                plain[step.content] -= 1
                self._report.assumed["A frame that is both bare and nested was sent once"] += 1
            else:
                self._emit(step)
        self.steps.seek(0)

    def _request_for(
        self, planned: PlannedTask, item: Item, answer: Document
    ) -> SentMessage | None:
        """A task that is under way gets a request only if the recording itself pairs the two."""
        is_first = item.is_nested not in planned.chains and item.kind != "message"
        if item.kind == "request" or not (is_first or item.is_paired):
            return None
        only_nested = item.is_nested and bool(planned.chains)
        request = self._requests.answered_by(item, answer, only_nested=only_nested)
        if request is None:
            return None
        identity = _identity("message", request.message)
        is_retry = not is_first and identity is not None and identity == planned.last_asked
        planned.last_asked = identity
        asked_id = request.message["messageId"]
        is_in_history = any(m["messageId"] == asked_id for m in answer.get("history", ()))
        return None if is_retry or (planned.chains and is_in_history) else request

    def _add_exchange(self, item: Item, answer: Document) -> None:
        """An answer that is a message of no task, and its request."""
        request = self._requests.answered_by(item, answer)
        context_id = answer.get("contextId") or (request and request.message.get("contextId"))
        said = [(request.message, request.is_nested or item.is_nested)] if request else []
        chosen = check_id("context id", context_id or answer["messageId"][:255])
        for message, is_nested in [*said, (answer, item.is_nested)]:
            frame = {"message": {**message, "contextId": chosen}}
            chain = f"{is_nested} {chosen}"
            key = self._loose[chain] = _hash(self._loose.get(chain, ""), frame)
            self._emit(PlannedWrite(item.place, None, key, frame, [], is_nested))
            self.is_mixed |= f"{not is_nested} {chosen}" in self._loose
        if not context_id:
            self._report.assumed["An exchange without a context id is a context of its own"] += 1

    def _emit(self, step: PlannedWrite, *, hold: bool = False) -> None:
        print(json.dumps(step), file=self._held if hold else self.steps)
        self.count += 1


def _timing(planned: PlannedTask, item: Item) -> Timing:
    if item.during is None:
        return "unknown" if planned.has_updates else "after"
    start, end = item.during
    if planned.exchange[0] != item.call:
        planned.heard_until = max(planned.heard_until, planned.exchange[1])
        planned.exchange = item.call, end
    return "during" if start < planned.heard_until else "after"


def _check_cause(metadata: Document) -> None:
    check_json(metadata)
    cause = drafts.Cause.declared_in(metadata)
    check_payload(to_text([cause.reason, metadata]))
    check_name("superseding task id", cause.superseded_by or "")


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
        text = to_text(without_files(payload, [entry for entry, _ in large_files(payload, {})]))
    try:
        check_payload(text)
    except InvalidInputError as error:
        if any("\udc80" <= character <= "\udcff" for character in text):
            raise InvalidInputError("the frame is not UTF-8. Save the file as UTF-8") from error
        raise
    return frame


def _hash(before: str, frame: Document) -> str:
    return hashlib.sha256(canonical([before, frame]).encode()).hexdigest()
