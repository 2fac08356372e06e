"""The queue that an executor is given."""

import asyncio
import copy
from dataclasses import replace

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
from eventstore.a2a.to_json import frame_json, state_name
from eventstore.capacity.budget import LARGE
from eventstore.errors import (
    DatabaseError,
    DatabaseUnavailableError,
    InvalidInputError,
    TaskFinishedError,
    TaskHiddenError,
)
from eventstore.logs import logger
from eventstore.model.append_request import AppendRequest
from eventstore.model.document import Document
from eventstore.model.events import Actor, Origin
from eventstore.model.executions import ExecutionLostError
from eventstore.model.lifecycle import INTERRUPTED, TERMINAL
from eventstore.model.turns import Signal, Standing

_ENDS_TURN = TERMINAL | INTERRUPTED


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
        self._unsaved_message = None if _has_message(request, progress, lease) else request.message
        self._in_order = asyncio.Lock()
        self._next_mark: Document = {}
        self._has_task = False
        self.violation: Exception | None = None
        """Kept, because an executor may swallow what its queue raises."""
        self.refusal: DatabaseError | None = None
        """The same, for what the database refused. It stands until the executor ends its turn."""

    async def enqueue_event(self, event: Event) -> None:
        if isinstance(event, Update) and self._joins_last_token(event):
            return
        async with self._in_order:
            try:
                await self._accept(event)
                if self.refusal is not None and _ends_turn(event):
                    self.refusal = None
            except DatabaseError as error:
                if _ends_turn(event) or not isinstance(error, DatabaseUnavailableError):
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
            if not self._recorder.version:
                self._unsaved_message = self._request.message
            self._origin = self._origin.noting(sentAsError=True)
            await self._take_in_message(owed=True)
            ids = self._recorder.task_id, self._recorder.context_id, self._progress.request
            return await self._change(failed_update(*ids, "The agent failed."), owed=True)

    def _joins_last_token(self, update: Update) -> bool:
        """The fast path. What was checked for that token holds for this one."""
        if (
            self._buffer is None
            or not self._buffer.has_token
            or self._in_order.locked()
            or self._next_mark
        ):
            return False
        if (state := self._progress.state).is_elsewhere or not state.is_executing:
            return False
        if (size := wire_size(update)) >= LARGE:
            return False
        try:
            return self._buffer.join(frame_json(update), size)
        except InvalidInputError:
            return False

    async def _accept(self, event: Event) -> None:
        if self._progress.state.is_elsewhere:
            raise ExecutionLostError
        if self._buffer is not None and self._buffer.error is not None:
            raise self._buffer.error
        kind = type(event).__name__
        if not isinstance(event, Event):
            raise InvalidAgentResponseError(f"The agent sent a {kind}, which is not an A2A event.")
        if self._progress.state.standing is Standing.REPLIED:
            raise InvalidAgentResponseError(f"The agent sent a {kind} after replying by Message.")
        if isinstance(event, pb.Message):
            await self._reply(event)
            return
        recorder = self._recorder
        if not event.context_id:
            event = copy.deepcopy(event)
            event.context_id = recorder.context_id
        ids = event.id if isinstance(event, pb.Task) else event.task_id, event.context_id
        if ids != (recorder.task_id, recorder.context_id):
            raise InvalidParamsError(
                f"The agent sent a {kind} for task {ids[0]!r} in context {ids[1]!r}, while running "
                f"task {recorder.task_id!r} in context {recorder.context_id!r}."
            )
        if isinstance(event, pb.TaskStatusUpdateEvent) and not self._is_task_made:
            raise InvalidAgentResponseError(f"The agent must send a Task before a {kind}.")
        if self._has_task and isinstance(event, pb.Task):
            logger.warning("The agent sent task %r again, which changes nothing.", event.id)
        self._has_task = True
        # The caller waits for such a status, and nothing else would end the turn in its place.
        owed = _ends_turn(event)
        if isinstance(event, pb.Task):
            await self._take_task(event, owed=owed)
            return
        await self._take_in_message(owed=owed)
        await self._change(event, owed=owed)

    @property
    def _is_task_made(self) -> bool:
        return bool(self._recorder.version or (self._buffer and self._buffer.is_busy))

    async def _take_task(self, task: pb.Task, *, owed: bool) -> None:
        """As in the SDK, a Task does not replace one that exists. Executors resend it each turn."""
        recorder = self._recorder
        if (recorder.has_ended or not self._is_task_made) and await self._change(task, owed=owed):
            self._unsaved_message = None
            return
        if error := await self.flush():
            raise error
        self._next_mark = {"afterResentTask": True}
        self._progress.resend_task(recorder.version)

    async def _reply(self, message: pb.Message) -> None:
        if self._has_task:
            raise InvalidAgentResponseError(
                "The agent sent a Message for a task. Send it inside a TaskStatusUpdateEvent."
            )
        origin = self._lease.releasing(self._origin) if self._lease else self._origin
        try:
            await self._recorder.reply(origin, message)
        except (TaskFinishedError, TaskHiddenError):
            return
        self._progress.signal(Signal.REPLIED, reply=message)

    async def _take_in_message(self, *, owed: bool) -> None:
        """The request's message joins the history just before the first update that it causes."""
        message, self._unsaved_message = self._unsaved_message, None
        recorder = self._recorder
        if not self._is_task_made:
            status = pb.TaskStatus(state=pb.TASK_STATE_SUBMITTED)
            task = pb.Task(id=recorder.task_id, context_id=recorder.context_id, status=status)
            if message:
                # The constructor would refuse one that is deeply nested.
                task.history.add().CopyFrom(message)
            await self._change(task, owed=owed)
        elif message is not None:
            await self._change(message, owed=owed)

    async def _change(self, event: Event, *, owed: bool) -> bool:
        """False if it is known by now that the event changed nothing."""
        frame = await from_proto(self._recorder.owner, frame_json, event)
        # The marks are all that a replay has of what the caller got, and the log did not.
        origin, mark, self._next_mark = self._origin, self._next_mark, {}
        origin = origin.noting(**mark) if mark else origin
        if isinstance(event, pb.Message):
            origin = replace(origin, actor=self._sender)
        context, lease = self._request.call_context, self._lease
        if lease is None:
            return await self._recorder.change(AppendRequest(origin, frame), context, owed=owed)
        state = _state_set_by(event)
        request = AppendRequest(lease.changing(origin, state), frame)

        def on_written(is_stored: bool) -> None:
            if is_stored:
                lease.changed(state)
            elif "task" not in frame:
                # The task has ended, and its leases with it. A Task may just have existed already.
                self._progress.signal(Signal.LEASE_GONE)

        # No turn is left to flush what `execute` left running, or to report its errors.
        if self._buffer is not None and self._progress.state.is_executing:
            await self._buffer.add(request, event.ByteSize(), on_written, owed=owed)
            return True
        if error := await self.flush():
            raise error
        on_written(is_stored := await self._recorder.change(request, context, owed=owed))
        return is_stored


def _state_set_by(event: Event) -> str | None:
    if isinstance(event, pb.Task | pb.TaskStatusUpdateEvent):
        return state_name(event.status.state)
    return None


def _ends_turn(event: Event) -> bool:
    return isinstance(event, pb.Message) or _state_set_by(event) in _ENDS_TURN


def _has_message(request: RequestContext, progress: TurnProgress, lease: TurnLease | None) -> bool:
    """Whether an earlier execution of the request had put its message into the history."""
    task, message = request.current_task, request.message
    if not (lease and lease.execution.attempt > 1 and task and message):
        return False
    has_changed = (progress.started_at or 0) > progress.arrived_at
    return has_changed and any(held.message_id == message.message_id for held in task.history)
