"""One request, from its arrival to the end of the executor's run for it."""

import asyncio
import logging
import uuid
from dataclasses import replace

from a2a.server.agent_execution import RequestContext
from a2a.utils.errors import InvalidAgentResponseError, UnsupportedOperationError

from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.executor_queue import ExecutorQueue
from eventstore.a2a.handler.payloads import error_payload
from eventstore.a2a.handler.progress import TurnProgress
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
        self.progress = TurnProgress(recorder.owner, recorder.task_id)
        self.was_recorded = False
        self.execution: asyncio.Task[None] | None = None
        self.is_stopped = False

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
            self.progress.error = self.progress.error or error
        finally:
            self.finish()

    def finish(self) -> None:
        self.progress.finish(self._recorder.version)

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
        self.progress.started_at = recorder.version
        if not recorder.version:
            return True
        found = await visible_task(self._config.store, recorder.owner, recorder.task_id)
        if found is None:
            return False
        recorder.saw(found.version)
        self.progress.started_at = found.version
        self.request.current_task = task_proto(found.task())
        return found.state not in TERMINAL

    async def _execute(self) -> None:
        queue = ExecutorQueue(self._recorder, self.origin, self.request, self.progress)
        self.execution = asyncio.create_task(self._config.executor.execute(self.request, queue))
        await asyncio.wait([self.execution])
        error: BaseException | None = queue.violation
        if not self.execution.cancelled():
            error = self.execution.exception() or error
        elif not self.is_stopped:
            error = error or InvalidAgentResponseError("The executor was interrupted.")

        recorder = self._recorder
        if error is not None:
            logger.error("The executor of task %r failed.", recorder.task_id, exc_info=error)
            await self._record_failure(error, queue)
        elif self.is_stopped or queue.has_replied:
            pass
        elif not recorder.version:
            self.progress.error = InvalidAgentResponseError(
                "The agent sent no Task and no Message."
            )
            await recorder.append_unversioned(
                self.origin, EventType.EXECUTION_FAILED, error_payload(self.progress.error)
            )
        elif not queue.has_set_status:
            # Or the request would look unanswered, and its task hung.
            await recorder.append_unversioned(self.origin, EventType.EXECUTION_STOPPED, {})
        await recorder.settled_version()

    async def _record_failure(self, error: BaseException, queue: ExecutorQueue) -> None:
        recorder = self._recorder
        is_too_late = self.is_stopped or queue.has_replied
        self.progress.error = None if is_too_late else error
        # An agent that broke the protocol before it made a task leaves none, as in the SDK.
        may_fail = recorder.version or error is not queue.violation
        if may_fail and not is_too_late and not recorder.ended_here:
            self.progress.failing_after = await recorder.settled_version()
            if not await queue.fail():
                self.progress.error = self.progress.failing_after = None
        await recorder.append_unversioned(
            self.origin, EventType.EXECUTION_FAILED, error_payload(error)
        )
