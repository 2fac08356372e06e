"""The queue that an executor is given. It has no buffer: what it accepts is durable."""

import asyncio
from dataclasses import replace

from a2a.server.agent_execution import RequestContext
from a2a.server.events import Event, EventQueue
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InvalidAgentResponseError, InvalidParamsError

from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.handler.recorder import Recorder
from eventstore.a2a.to_json import frame_json
from eventstore.errors import InvalidInputError, TaskFinishedError
from eventstore.model.document import Document
from eventstore.model.events import EventType, Origin


class ExecutorQueue(EventQueue):
    """Holds an executor to the protocol: one Message, or a Task and then its updates."""

    def __init__(
        self,
        recorder: Recorder,
        origin: Origin,
        request: RequestContext,
        progress: TurnProgress,
    ) -> None:
        """What changes no task, a reply or a Task that exists already, is left in `progress`."""
        self._recorder = recorder
        self._origin = origin
        self._request = request
        self._progress = progress
        self._unsaved_message = request.message
        self._in_order = asyncio.Lock()
        self._next_mark: Document = {}
        self.has_replied = False
        self.has_task = False
        self.has_set_status = False
        self.violation: Exception | None = None
        """Kept, because an executor may swallow what its queue raises."""

    async def enqueue_event(self, event: Event) -> None:
        async with self._in_order:
            try:
                await self._accept(event)
            except InvalidInputError as error:
                self.violation = InvalidAgentResponseError(str(error))
                raise self.violation from error
            except (InvalidAgentResponseError, InvalidParamsError) as error:
                self.violation = error
                raise

    async def fail(self) -> bool:
        """End the task as failed, unless it has ended otherwise."""
        async with self._in_order:
            self._origin = replace(self._origin, more={**self._origin.more, "sentAsError": True})
            await self._take_in_message()
            failed = pb.TaskStatusUpdateEvent(
                task_id=self._recorder.task_id,
                context_id=self._recorder.context_id,
                status=pb.TaskStatus(state=pb.TASK_STATE_FAILED),
            )
            failed.status.timestamp.GetCurrentTime()
            return await self._change(failed)

    async def _accept(self, event: Event) -> None:
        kind = type(event).__name__
        if not isinstance(event, Event):
            raise InvalidAgentResponseError(f"The agent sent a {kind}, which is not an A2A event.")
        if self.has_replied:
            raise InvalidAgentResponseError(f"The agent sent a {kind} after replying by Message.")
        if isinstance(event, pb.Message):
            await self._reply(event)
            return
        recorder = self._recorder
        ids = event.id if isinstance(event, pb.Task) else event.task_id, event.context_id
        if ids != (recorder.task_id, recorder.context_id):
            raise InvalidParamsError(
                f"The agent sent a {kind} for task {ids[0]!r} in context {ids[1]!r}, while running "
                f"task {recorder.task_id!r} in context {recorder.context_id!r}."
            )
        if isinstance(event, pb.TaskStatusUpdateEvent) and not recorder.version:
            raise InvalidAgentResponseError(f"The agent must send a Task before a {kind}.")
        self.has_task = True
        if isinstance(event, pb.Task):
            # As in the SDK, a Task does not replace one that exists. Executors resend it on
            # each turn.
            if await self._change(event):
                self._unsaved_message, self.has_set_status = None, True
            else:
                self._next_mark = {"afterResentTask": True}
                self._progress.resend_task(recorder.version)
            return
        await self._take_in_message()
        await self._change(event)
        self.has_set_status |= isinstance(event, pb.TaskStatusUpdateEvent)

    async def _reply(self, message: pb.Message) -> None:
        if self.has_task:
            raise InvalidAgentResponseError(
                "The agent sent a Message for a task. Send it inside a TaskStatusUpdateEvent."
            )
        payload = {"frame": frame_json(message)}
        try:
            await self._recorder.append_unversioned(
                self._origin, EventType.REQUEST_ANSWERED, payload
            )
        except TaskFinishedError:
            return
        self.has_replied = True
        self._progress.reply = message
        self._progress.finish(self._recorder.version)

    async def _take_in_message(self) -> None:
        """The request's message joins the history just before the first update that it causes."""
        message, self._unsaved_message = self._unsaved_message, None
        recorder = self._recorder
        if not recorder.version:
            status = pb.TaskStatus(state=pb.TASK_STATE_SUBMITTED)
            history = [message] if message else []
            await self._change(
                pb.Task(
                    id=recorder.task_id,
                    context_id=recorder.context_id,
                    status=status,
                    history=history,
                )
            )
        elif message is not None:
            await self._change(message)

    async def _change(self, event: Event) -> bool:
        # The marks are all that a replay has of what the caller got, and the log did not.
        origin, mark, self._next_mark = self._origin, self._next_mark, {}
        origin = replace(origin, more={**origin.more, **mark}) if mark else origin
        return await self._recorder.change(origin, event, self._request.call_context)
