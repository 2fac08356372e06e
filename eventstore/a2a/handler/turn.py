"""One request, from its arrival to the end of the executor's run for it."""

import asyncio
import logging
import uuid
from dataclasses import replace

from a2a.server.agent_execution import RequestContext
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InvalidAgentResponseError, UnsupportedOperationError

from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.executor_queue import ExecutorQueue
from eventstore.a2a.handler.payloads import error_payload
from eventstore.a2a.handler.recorder import Recorder
from eventstore.a2a.origins import caller_origin
from eventstore.a2a.to_proto import task_proto
from eventstore.a2a.visibility import visible_task
from eventstore.errors import TaskFinishedError
from eventstore.model.document import Document
from eventstore.model.drafts import links_of
from eventstore.model.events import EventType, Origin
from eventstore.model.lifecycle import TERMINAL

logger = logging.getLogger("eventstore")


class Turn:
    def __init__(
        self,
        config: HandlerConfig,
        recorder: Recorder,
        origin: Origin,
        request: RequestContext,
        payload: Document,
    ) -> None:
        self._config = config
        self._recorder = recorder
        self._payload = payload
        self.id = uuid.uuid4().hex
        self.request = request
        self.origin = origin
        self.over: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        """The last version that the request's caller is to be sent."""
        self.resent: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        """The version at which the executor sent an existing Task again, or else as `over`."""
        self.has_resent = False
        self.was_recorded = False
        self.started_at: int | None = None
        """The task's version when the executor got the request."""
        self.reply: pb.Message | None = None
        self.error: BaseException | None = None
        self.execution: asyncio.Task[None] | None = None
        self.failing_after: int | None = None
        """The task's version when the handler set about failing it."""
        self.is_stopped = False
        self.was_abandoned = False

    async def run(self, one_at_a_time: asyncio.Lock) -> None:
        try:
            await self._record_arrival()
            had_to_wait = one_at_a_time.locked()
            async with one_at_a_time:
                if had_to_wait and not self.is_stopped:
                    await self._recorder.append_unversioned(
                        self.origin, EventType.REQUEST_DEQUEUED, {}
                    )
                if await self._load_task() and not self.is_stopped:
                    await self._execute()
        except Exception as error:
            self.error = self.error or error
        finally:
            self.finish()

    def finish(self) -> None:
        for future in (self.resent, self.over):
            if not future.done():
                future.set_result(self._recorder.version)

    async def _record_arrival(self) -> None:
        origin = caller_origin(self._config.store, self._recorder.owner, self.request.call_context)
        try:
            await self._recorder.append_unversioned(
                replace(origin, more={**origin.more, "request": self.id}),
                EventType.REQUEST_RECEIVED,
                self._payload,
                links_of([self._payload["request"]["message"]]),
            )
        except TaskFinishedError as error:
            raise UnsupportedOperationError(str(error)) from error
        self.was_recorded = True

    async def _load_task(self) -> bool:
        """False if the task ended while the request waited. Its stream will say how."""
        recorder = self._recorder
        self.started_at = recorder.version
        if not recorder.version:
            return True
        found = await visible_task(self._config.store, recorder.owner, recorder.task_id)
        if found is None:
            return False
        recorder.saw(found.version)
        self.started_at = found.version
        self.request.current_task = task_proto(found.task())
        return found.state not in TERMINAL

    async def _execute(self) -> None:
        output = ExecutorQueue(self._recorder, self.origin, self.request, self._to_caller)
        self.execution = asyncio.create_task(self._config.executor.execute(self.request, output))
        await asyncio.wait([self.execution])
        error: BaseException | None = output.violation
        if not self.execution.cancelled():
            error = self.execution.exception() or error
        elif not self.is_stopped:
            error = error or InvalidAgentResponseError("The executor was interrupted.")

        recorder = self._recorder
        if error is not None:
            logger.error("The executor of task %r failed.", recorder.task_id, exc_info=error)
            await self._record_failure(error, output)
        elif self.is_stopped or output.has_replied:
            pass
        elif not recorder.version:
            self.error = InvalidAgentResponseError("The agent sent no Task and no Message.")
            await recorder.append_unversioned(
                self.origin, EventType.EXECUTION_FAILED, error_payload(self.error)
            )
        elif not output.has_set_status:
            # Or the request would look unanswered, and its task hung.
            await recorder.append_unversioned(self.origin, EventType.EXECUTION_STOPPED, {})
        await recorder.settled_version()

    async def _record_failure(self, error: BaseException, output: ExecutorQueue) -> None:
        recorder = self._recorder
        is_too_late = self.is_stopped or output.has_replied
        self.error = None if is_too_late else error
        # An agent that broke the protocol before it made a task leaves none, as in the SDK.
        may_fail = recorder.version or error is not output.violation
        if may_fail and not is_too_late and not recorder.ended_here:
            self.failing_after = await recorder.settled_version()
            if not await output.fail():
                self.error = self.failing_after = None
        await recorder.append_unversioned(
            self.origin, EventType.EXECUTION_FAILED, error_payload(error)
        )

    def _to_caller(self, event: pb.Message | pb.Task) -> None:
        if isinstance(event, pb.Message):
            self.reply = event
            self.finish()
        elif not self.resent.done():
            self.has_resent = True
            self.resent.set_result(self._recorder.version)
