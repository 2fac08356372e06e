"""A message to another agent, as a step. It ends when the call does.

Its result is the child's reply, or the child's id. A child that only paused goes on changing, so
then the result also has its `rest`: its status, and the lengths of its artifacts.
"""

import asyncio
import hashlib
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from functools import partial
from typing import Any

from a2a.types import a2a_pb2 as pb
from a2a.utils.constants import INTERRUPTED_TASK_STATES, TERMINAL_TASK_STATES
from a2a.utils.errors import TaskNotFoundError

from eventstore.a2a.handler import Parent, StepCall, on_loop
from eventstore.a2a.payloads import step_error_payload
from eventstore.a2a.remote_task import AT_REST, AWAY_SECONDS, SLOWEST_POLL, pauses, snapshots
from eventstore.a2a.to_json import message_json, status_json, task_json
from eventstore.a2a.to_proto import frame_proto, message_proto, task_proto
from eventstore.executions.requests import request_outcome
from eventstore.executions.steps import child_of_step
from eventstore.model.document import Document, present
from eventstore.model.events import EventType
from eventstore.model.lifecycle import TaskState
from eventstore.model.snapshots import updates_between
from eventstore.model.step_values import exception_of
from eventstore.model.steps import STILL_WORKING, StepOutcome, StepRun

_FIELDS: dict[type, str] = {
    pb.TaskStatusUpdateEvent: "status_update",
    pb.TaskArtifactUpdateEvent: "artifact_update",
}
_WHOLE = pb.TASK_STATE_COMPLETED, *INTERRUPTED_TASK_STATES


def delegation_arguments(message: pb.Message) -> Document:
    """What a resume must send again to mean the same. The message's own ids may well be new."""
    parts = message_json(pb.Message(parts=message.parts)).get("parts", [])
    for part in filter(lambda part: "raw" in part, parts):
        part["raw"] = hashlib.sha256(part["raw"].encode()).hexdigest()
    return {"arguments": present(parts=parts, taskId=message.task_id)}


class DelegationStep:
    def __init__(
        self, parent: Parent, call: StepCall, get_task: Callable[[str], Awaitable[pb.Task]]
    ) -> None:
        self._parent = parent
        self.call = call
        self._get_task = get_task
        self.answer: Document | None = None
        """From an earlier run. The message is not sent, then."""
        self._is_open = True
        self._unanswered: StepRun | None = None
        """An earlier follow-up. Its child may still show the pause that it answered."""
        self._task_id = ""
        self._status = pb.TaskStatus()
        self._parts: dict[str, int] = {}
        self._had: dict[str, int] | None = None
        """The parts that its stream opened with."""
        self._deadline = time.monotonic() + AWAY_SECONDS

    async def recall(self, message: pb.Message) -> None:
        """Finds the `answer`, if there was an earlier run. It raises if that is in doubt."""
        if (run := self.call.earlier) is None:
            return
        if run.is_settled or self.call.is_given:
            self._is_open = False
            recorded = await on_loop(self._parent.loop, self._parent.steps.reuse(self.call))
            if "error" in recorded:
                raise exception_of(run.name, recorded["error"])
            self.answer = recorded["result"]
            return
        link, parent = run.start.links["delegatedTo"], self._parent
        find_child = partial(child_of_step, parent_id=parent.task_id, key=run.key)
        if "taskId" in link:
            self._unanswered, child = run, link["taskId"]
            if await parent.read(find_child) or _has_message(await self._get_task(child), run):
                self.answer = {"taskId": child}
        elif run.child:
            self.answer = {"taskId": run.child}
        elif found := await parent.read(find_child):
            self.answer = await self._first_answer(*found)
        if self.answer is None and "idempotent" not in self.call.facts:
            raise self.call.interrupted()
        message.message_id = link.get("messageId", "")

    def heard(self, event: Any, task_id: str) -> None:
        if isinstance(event, pb.Message):
            self._end(StepOutcome.FINISHED, {"result": {"message": message_json(event)}})
            return
        self._task_id = self._task_id or task_id
        if isinstance(event, pb.TaskArtifactUpdateEvent):
            name = event.artifact.artifact_id
            self._parts[name] = self._parts.get(name, 0) * event.append + len(event.artifact.parts)
            return
        if isinstance(event, pb.Task):
            self._parts = {one.artifact_id: len(one.parts) for one in event.artifacts}
            self._had = dict(self._parts) if self._had is None else self._had
        self._status = event.status
        if event.status.state in TERMINAL_TASK_STATES:
            self.closed()

    def closed(self) -> None:
        """The call is over."""
        result: Document = present(
            taskId=self._task_id, had=self._had if self._is_follow_up else None
        )
        if self._status.state in INTERRUPTED_TASK_STATES:
            result["rest"] = {"status": status_json(self._status), "parts": self._parts}
        if self._task_id:
            self._end(StepOutcome.FINISHED, {"result": result})

    def failed(self, error: BaseException) -> None:
        if isinstance(error, Exception):
            self._end(StepOutcome.FAILED, step_error_payload(error))
        elif self._parent.steps.note_cancel(self.call):
            self._end(StepOutcome.INTERRUPTED, {})

    async def single_answer(self) -> pb.SendMessageResponse:
        assert self.answer is not None
        if "message" in self.answer:
            return pb.SendMessageResponse(message=message_proto(self.answer["message"]))
        return pb.SendMessageResponse(task=await anext(snapshots(self.look)))

    async def streamed_answer(self) -> AsyncGenerator[pb.StreamResponse, None]:
        """What the call brought about comes as updates, since its reader may take only those."""
        assert self.answer is not None
        if "message" in self.answer:
            yield pb.StreamResponse(message=message_proto(self.answer["message"]))
            return
        seen: Document = {}
        async for task in snapshots(self.look):
            now = task_json(task)
            if not seen:
                opening = {"status": {"state": TaskState.SUBMITTED.value}}
                seen = _as_it_was(now, opening | {"parts": self.answer.get("had", {})})
                yield pb.StreamResponse(task=task_proto(seen))
            # Each artifact comes once, and closed: ADK drops one that it takes for partial.
            if task.status.state not in AT_REST and "rest" not in self.answer:
                now["artifacts"] = seen["artifacts"]
            for update in map(frame_proto, updates_between(seen, now)):
                if isinstance(update, pb.TaskArtifactUpdateEvent):
                    update.last_chunk = task.status.state in _WHOLE
                fields: dict[str, Any] = {_FIELDS[type(update)]: update}
                yield pb.StreamResponse(**fields)
            seen = now

    async def look(self) -> pb.Task:
        """The child of the earlier run, as that call left it or would have."""
        assert self.answer is not None
        task, rest = await self._get_task(self.answer["taskId"]), self.answer.get("rest")
        if self._unanswered and _still_asks(task, self._unanswered):
            if time.monotonic() > self._deadline:
                raise self.call.interrupted()
            rest = STILL_WORKING
        return task_proto(_as_it_was(task_json(task), rest)) if rest else task

    @property
    def _is_follow_up(self) -> bool:
        return "taskId" in self.call.arguments["arguments"]

    def _end(self, outcome: StepOutcome, payload: Document) -> None:
        if self._is_open:
            self._parent.steps.end(self.call, outcome, payload)
        self._is_open = False

    async def _first_answer(self, task_id: str, request: str | None) -> Document | None:
        """Of a child on this store, whose request is on record before it has made its task."""
        owner, waits = self._parent.owner, pauses(SLOWEST_POLL)
        while time.monotonic() < self._deadline:
            found = await self._parent.read(
                lambda log: request_outcome(log, owner, task_id, request or "")
            )
            if found.closed_by == EventType.REQUEST_ANSWERED and found.payload:
                return {"message": found.payload["frame"]["message"]}
            try:
                return {"taskId": (await self._get_task(task_id)).id}
            except TaskNotFoundError:
                if found.closed_by:
                    break
            await asyncio.sleep(next(waits))
        return None


def _as_it_was(task: Document, rest: Document) -> Document:
    if (lengths := rest.get("parts")) is None:
        return {**task, "status": rest["status"]}
    artifacts = [
        {**artifact, "parts": artifact.get("parts", [])[: lengths[name]]}
        for artifact in task.get("artifacts", ())
        if (name := artifact.get("artifactId", "")) in lengths
    ]
    return {**task, "status": rest["status"], "artifacts": artifacts}


def _has_message(task: pb.Task, run: StepRun) -> bool:
    sent_id = run.start.links["delegatedTo"].get("messageId")
    return any(message.message_id == sent_id for message in task.history)


def _still_asks(task: pb.Task, run: StepRun) -> bool:
    """The SDK's handler takes a follow-up into the history, and leaves the state as it was."""
    status = task.status
    is_old = status.timestamp.ToMicroseconds() / 1e6 < run.start.recorded_at.timestamp()
    is_unmoved = not _has_message(task, run) or (is_old and not status.HasField("message"))
    return status.state in INTERRUPTED_TASK_STATES and is_unmoved
