"""The queue that an executor is given."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import NamedTuple

from a2a.server.agent_execution import RequestContext
from a2a.server.events import Event, EventQueue
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InvalidAgentResponseError, InvalidParamsError

from eventstore.a2a.conversions import from_proto, wire_size
from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.handler.recorder import Recorder
from eventstore.a2a.handler.turn_lease import TurnLease
from eventstore.a2a.handler.write_buffer import WriteBuffer
from eventstore.a2a.payloads import failed_update
from eventstore.a2a.proto_fold import Update
from eventstore.a2a.remote_task import AT_REST
from eventstore.a2a.to_json import frame_json, message_json
from eventstore.capacity.budget import LARGE
from eventstore.errors import (
    ConflictError,
    DatabaseError,
    DatabaseUnavailableError,
    InvalidInputError,
    TaskFinishedError,
    TaskHiddenError,
)
from eventstore.logs import logger
from eventstore.model.append_request import AppendRequest
from eventstore.model.document import Document
from eventstore.model.drafts import requested_task
from eventstore.model.events import Actor, Origin
from eventstore.model.executions import ExecutionLostError
from eventstore.model.fold import state_set_by
from eventstore.model.lifecycle import INTERRUPTED, RESTING, TaskState
from eventstore.model.turns import LeaseState, Signal, Standing

_NAMES = {
    "task": "Task",
    "message": "Message",
    "statusUpdate": "TaskStatusUpdateEvent",
    "artifactUpdate": "TaskArtifactUpdateEvent",
}


class _Change(NamedTuple):
    frame: Document
    size: int
    then: Document | None = None
    is_unleased: bool = False


class ExecutorQueue(EventQueue):
    """Holds an executor to the protocol: one Message, or a Task and then its updates."""

    def __init__(
        self,
        recorder: Recorder,
        origin: Origin,
        sender: Actor,
        request: RequestContext,
        progress: TurnProgress,
        lease: TurnLease | None,
        buffer: WriteBuffer | None = None,
    ) -> None:
        """What changes no task, a reply or a Task that exists already, is left in `progress`."""
        self._recorder = recorder
        self._origin = origin
        self._sender = sender
        self._request = request
        self._progress = progress
        self._lease = lease
        self._buffer = buffer
        self._owes_message = not _has_message(request, progress, lease)
        self.sent: Document | None = None
        """For a relay: the request as it is recorded."""
        self._in_order = asyncio.Lock()
        self._next_mark: Document = {}
        self._has_task = self._is_paused = False
        self._rested_at = 0.0
        self.violation: Exception | None = None
        """Kept, because an executor may swallow what its queue raises."""
        self.refusal: DatabaseError | None = None
        """The same, for what the database refused. It stands until the executor ends its turn."""

    async def enqueue_event(self, event: Event) -> None:
        if isinstance(event, Update) and self._may_join and (size := wire_size(event)) < LARGE:
            try:
                if self._joins(frame_json(event), size):
                    return
            except InvalidInputError:
                pass
        async with self._in_order, self._noting_errors(owed=_is_last_event(event)):
            self._check_standing()
            if not isinstance(event, Event):
                raise InvalidAgentResponseError(
                    f"The agent sent a {type(event).__name__}, which is not an A2A event."
                )
            frame = await from_proto(self._recorder.owner, frame_json, event)
            await self._accept(_Change(frame, event.ByteSize()))

    async def enqueue_frame(self, frame: Document, size: int, then: Document | None = None) -> None:
        """For a relay, whose frames have been checked. `then` is as in `AppendRequest`.

        After a pause it has no lease, and others may write. Once one has, this raises a conflict.
        """
        state = self._progress.state
        is_unleased = state.is_open and state.lease is LeaseState.FREE
        if (
            not (then or is_unleased)
            and size < LARGE
            and self._may_join
            and self._joins(frame, size)
        ):
            return
        async with self._in_order, self._noting_errors(owed=_ends_turn(frame)):
            self._check_standing()
            await self._accept(_Change(frame, size, then, is_unleased))
            if new_state := state_set_by(frame):
                self._rested_at, self._is_paused = self.rested_at, new_state in INTERRUPTED

    def mark_next(self, more: Document) -> None:
        """The next change has this in its `more`."""
        self._next_mark |= more

    @property
    def rested_at(self) -> float:
        """For a relay: the last moment at which its task was at a pause, or 0."""
        return time.monotonic() if self._is_paused else self._rested_at

    async def take_in_message(self, *, owed: bool = False) -> None:
        """The request's message joins the history just before the first update that it causes."""
        message, recorder, size = None, self._recorder, 0
        if self._owes_message and (asked := self._request.message):
            size = wire_size(asked)
            message = (self.sent or {}).get("message")
            message = message or await from_proto(recorder.owner, message_json, asked)
        self._owes_message = False
        if not self._is_task_made:
            status = {"state": TaskState.SUBMITTED.value}
            task = requested_task(recorder.task_id, recorder.context_id, message, status)
            await self._change(_Change({"task": task}, size), owed=owed)
        elif message is not None:
            await self._change(_Change({"message": message}, size), owed=owed)

    @asynccontextmanager
    async def _noting_errors(self, *, owed: bool) -> AsyncIterator[None]:
        try:
            yield
            if owed:
                self.refusal = None
        except DatabaseError as error:
            if owed or not isinstance(error, DatabaseUnavailableError):
                self.refusal = error
            raise
        except ExecutionLostError:
            self._progress.signal(Signal.LOST)
            # The turn stops the executor, and needs the event loop for that.
            await asyncio.sleep(0)
        except InvalidInputError as error:
            self.violation = InvalidAgentResponseError(str(error))
            raise self.violation from error
        except (InvalidAgentResponseError, InvalidParamsError) as error:
            self.violation = error
            raise

    async def flush(self) -> Exception | None:
        """Store what waits. Gives the error of a write that the executor took for done."""
        if self._buffer is None:
            return None
        await self._buffer.flush()
        error = self._buffer.error
        return (
            InvalidAgentResponseError(str(error)) if isinstance(error, InvalidInputError) else error
        )

    async def fail(self) -> bool:
        """End the task as failed, unless it has ended otherwise."""
        async with self._in_order:
            self._buffer = None
            self._owes_message |= not self._recorder.version
            self._origin = self._origin.noting(sentAsError=True)
            await self.take_in_message(owed=True)
            ids = self._recorder.task_id, self._recorder.context_id, self._progress.request
            frame = frame_json(failed_update(*ids, "The agent failed."))
            return await self._change(_Change(frame, 0), owed=True)

    @property
    def _may_join(self) -> bool:
        """The fast path, for a token that follows another. What was checked for that one holds."""
        if self._buffer is None or not self._buffer.has_token:
            return False
        state, is_busy = self._progress.state, self._in_order.locked() or self._next_mark
        return not is_busy and state.is_executing and not state.is_elsewhere

    def _joins(self, frame: Document, size: int) -> bool:
        return self._buffer is not None and self._buffer.join(frame, size)

    def _check_standing(self) -> None:
        if self._progress.state.is_elsewhere:
            raise ExecutionLostError
        if self._buffer is not None and self._buffer.error is not None:
            raise self._buffer.error

    async def _accept(self, change: _Change) -> None:
        [(kind, body)] = change.frame.items()
        name, recorder = _NAMES[kind], self._recorder
        if self._progress.state.standing is Standing.REPLIED:
            raise InvalidAgentResponseError(f"The agent sent a {name} after replying by Message.")
        if kind == "message":
            await self._reply(change.frame)
            return
        task_id = body.get("id" if kind == "task" else "taskId", "")
        ids = task_id, body.setdefault("contextId", recorder.context_id)
        if ids != (recorder.task_id, recorder.context_id):
            raise InvalidParamsError(
                f"The agent sent a {name} for task {ids[0]!r} in context {ids[1]!r}, while running "
                f"task {recorder.task_id!r} in context {recorder.context_id!r}."
            )
        if kind == "statusUpdate" and not self._is_task_made:
            raise InvalidAgentResponseError(f"The agent must send a Task before a {name}.")
        if self._has_task and kind == "task":
            logger.warning("The agent sent task %r again, which changes nothing.", task_id)
        self._has_task = True
        # The caller waits for such a status, and nothing else would end the turn in its place.
        owed = _ends_turn(change.frame)
        if kind == "task":
            await self._take_task(change, owed=owed)
            return
        if self._owes_message or not self._is_task_made:
            await self.take_in_message(owed=owed)
        await self._change(change, owed=owed)

    @property
    def _is_task_made(self) -> bool:
        return bool(self._recorder.version or (self._buffer and self._buffer.is_busy))

    async def _take_task(self, task: _Change, *, owed: bool) -> None:
        """As in the SDK, a Task does not replace one that exists. Executors resend it each turn."""
        recorder = self._recorder
        if (recorder.has_ended or not self._is_task_made) and await self._change(task, owed=owed):
            self._owes_message = False
            return
        if error := await self.flush():
            raise error
        self.mark_next({"afterResentTask": True})
        self._progress.resend_task(recorder.version)

    async def _reply(self, frame: Document) -> None:
        if self._has_task:
            raise InvalidAgentResponseError(
                "The agent sent a Message for a task. Send it inside a TaskStatusUpdateEvent."
            )
        origin = self._lease.releasing(self._origin) if self._lease else self._origin
        try:
            await self._recorder.reply(origin, frame)
        except (TaskFinishedError, TaskHiddenError):
            return
        self._progress.signal(Signal.REPLIED, reply=frame)

    async def _change(self, change: _Change, *, owed: bool) -> bool:
        """False if it is known by now that the frame changed nothing."""
        frame = change.frame
        # The marks are all that a replay has of what the caller got, and the log did not.
        origin, mark, self._next_mark = self._origin, self._next_mark, {}
        origin = origin.noting(**mark) if mark else origin
        if "message" in frame:
            origin = replace(origin, actor=self._sender)
        context, lease = self._request.call_context, self._lease
        if lease is None:
            return await self._recorder.change(AppendRequest(origin, frame), context, owed=owed)
        state = state_set_by(frame)
        request = AppendRequest(lease.changing(origin, state), frame, then=change.then)
        if change.is_unleased:
            origin = request.origin.on(request.origin.terms._replace(if_unleased=True))
            request = request._replace(origin=origin, expected_version=self._recorder.version)

        def on_written(is_stored: bool) -> None:
            if is_stored:
                lease.changed(state)
            elif "task" not in frame:
                # The task has ended, and its leases with it. A Task may just have existed already.
                self._progress.signal(Signal.LEASE_GONE)

        # No turn is left to flush what `execute` left running, or to report its errors.
        may_wait = self._progress.state.is_executing and not (change.then or change.is_unleased)
        if self._buffer is not None and may_wait:
            await self._buffer.add(request, change.size, on_written, owed=owed)
            return True
        if error := await self.flush():
            raise error
        try:
            on_written(is_stored := await self._recorder.change(request, context, owed=owed))
        except ConflictError:
            on_written(False)
            raise
        return is_stored


def _ends_turn(frame: Document) -> bool:
    return "message" in frame or state_set_by(frame) in RESTING


def _is_last_event(event: object) -> bool:
    if isinstance(event, pb.Task | pb.TaskStatusUpdateEvent):
        return event.status.state in AT_REST
    return isinstance(event, pb.Message)


def _has_message(request: RequestContext, progress: TurnProgress, lease: TurnLease | None) -> bool:
    """Whether an earlier execution of the request had put its message into the history."""
    task, message = request.current_task, request.message
    if not (lease and lease.execution.attempt > 1 and task and message):
        return False
    has_changed = (progress.started_at or 0) > progress.arrived_at
    return has_changed and any(held.message_id == message.message_id for held in task.history)
