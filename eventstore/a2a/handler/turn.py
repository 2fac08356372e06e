"""One request, from its arrival to the end of the executor's run for it."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any

from a2a.server.context import ServerCallContext
from a2a.utils.errors import A2AError, InvalidAgentResponseError, UnsupportedOperationError
from opentelemetry.trace import StatusCode, get_current_span

from eventstore.a2a.handler.admission import Admitted
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.executor_queue import ExecutorQueue
from eventstore.a2a.handler.outages import through_outages
from eventstore.a2a.handler.payloads import error_payload
from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.handler.recorder import Recorder
from eventstore.a2a.handler.remote_children import Parent, RemoteChildren, executing
from eventstore.a2a.handler.turn_lease import TurnLease
from eventstore.a2a.handler.write_buffer import WriteBuffer
from eventstore.a2a.origins import reaper_origin
from eventstore.a2a.proto_fold import PROTO
from eventstore.a2a.tracing import tracer
from eventstore.commands.cancel import cancel_task
from eventstore.errors import (
    ConflictError,
    DatabaseError,
    DatabaseUnavailableError,
    TaskFinishedError,
    TaskHiddenError,
    TaskNotFoundError,
)
from eventstore.log.read_folded import read_folded
from eventstore.model.document import Document
from eventstore.model.drafts import Cause
from eventstore.model.events import EventType
from eventstore.model.executions import ExecutionLostError, unreached
from eventstore.model.lifecycle import TERMINAL
from eventstore.model.times import format_duration

logger = logging.getLogger("eventstore")

STOP_SECONDS = 30
"""For `cancel()` to finish, and for an `execute()` that swallows its cancellation to give up."""
_RETURN_SECONDS = 0.05


class RequestRefusedError(Exception):
    """From an executor of this package: the caller gets `answer`, and the task stays as it is."""

    def __init__(self, answer: A2AError) -> None:
        super().__init__(f"{type(answer).__name__}: {answer}")
        self.answer = answer


class Turn:
    def __init__(
        self,
        config: HandlerConfig,
        recorder: Recorder,
        children: RemoteChildren,
        admitted: Admitted,
    ) -> None:
        self._config = config
        self._recorder = recorder
        self._opening = admitted.opening
        self.request = admitted.request
        self.origin = admitted.origin
        self.lease = TurnLease(admitted.execution, config.holder)
        self._sender = admitted.sender
        self._confirm = admitted.confirm
        self._parent = Parent(
            children, self.origin, recorder.task_id, recorder.context_id, recorder, self.lease
        )
        ids = recorder.owner, recorder.task_id, recorder.context_id
        self.progress = TurnProgress(
            *ids, admitted.execution.request, admitted.version, self.origin.subject
        )
        self.execution: asyncio.Task[None] | None = None
        self.is_stopped = False
        """Whether someone else has ended the task."""
        self._task_ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._stopping: asyncio.Task[None] | None = None

    @property
    def call_context(self) -> ServerCallContext:
        return self.request.call_context

    @property
    def is_executing(self) -> bool:
        return self.execution is not None and not self.execution.done()

    async def run(self, one_at_a_time: asyncio.Lock) -> None:
        attributes: dict[str, Any] = {
            "a2a.task.id": self._recorder.task_id,
            "a2a.context.id": self._recorder.context_id,
            "eventstore.attempt": self.lease.execution.attempt,
        }
        try:
            with tracer.start_as_current_span("eventstore.turn", attributes=attributes):
                await self._record_arrival()
                if await self._is_confirmed():
                    await self._take_turn(one_at_a_time)
        except ExecutionLostError:
            self.lease.lose()
        except Exception as error:
            self.progress.error = self.progress.error or error
        finally:
            self._hand_over_if_lost()
            self.finish()

    def finish(self) -> None:
        if not self.progress.elsewhere.is_set():
            self.progress.finish(self._recorder.version)

    def leave_queue(self) -> None:
        """The task has ended, so a request that still waits its turn will never run."""
        if not self._task_ended.done():
            self._task_ended.set_result(None)

    async def flush(self) -> None:
        await self._recorder.settled_version()

    async def stop_execution(self) -> None:
        if self.execution is not None:
            self._stopping = self._stopping or asyncio.create_task(self._stop(self.execution))
            await self._stopping

    async def _record_arrival(self) -> None:
        opening = self._opening
        try:
            await self._recorder.append_unversioned(
                self.lease.opening(opening.origin),
                opening.type,
                opening.payload or {},
                opening.links,
                owed=False,
            )
        except TaskFinishedError as error:
            raise UnsupportedOperationError(str(error)) from error
        except DatabaseUnavailableError:
            self._config.unconfirmed[self.progress.request] = True
            raise
        self.lease.is_held = self.progress.was_recorded = True
        self.progress.is_first = not self._recorder.version
        self.progress.arrival.set()

    async def _is_confirmed(self) -> bool:
        try:
            if self._confirm is not None:
                await self._confirm()
        except Exception as error:
            self.progress.error = error
            await self._drop()
            return False
        return True

    async def _take_turn(self, one_at_a_time: asyncio.Lock) -> None:
        had_to_wait = one_at_a_time.locked()
        if not await self._acquire(one_at_a_time):
            await self._drop()
            return
        try:
            if had_to_wait and not self._task_ended.done():
                origin = self.lease.fenced(self.origin)
                await self._recorder.append_unversioned(origin, EventType.REQUEST_DEQUEUED, {})
            is_open = await self._load_task()
            if is_open and not (self._task_ended.done() or self.lease.lost.done()):
                await self._execute()
            else:
                await self._drop()
        finally:
            one_at_a_time.release()

    async def _acquire(self, lock: asyncio.Lock) -> bool:
        if not lock.locked():
            return await lock.acquire()
        acquiring = asyncio.create_task(lock.acquire())
        try:
            await _first_of(acquiring, self._task_ended, self.lease.lost)
        finally:
            is_acquired = not acquiring.cancel()
        return is_acquired

    async def _drop(self) -> None:
        if not self.lease.lost.done():
            await self._close(EventType.REQUEST_DROPPED, {}, is_unreached=True)

    async def _load_task(self) -> bool:
        """False if the task ended while the request waited, or has to end with its parent."""
        recorder, link = self._recorder, self._opening.links.get("delegatedFrom")
        if link is not None:
            ids = recorder.owner, recorder.task_id, link["taskId"]
            await through_outages(self._config.store, lambda log: log.cascades.cancel_if_due(*ids))
        elif not recorder.version:
            self.progress.started_at = 0
            return True
        found = await through_outages(
            self._config.store,
            lambda log: read_folded(log.untimed, recorder.owner, recorder.task_id, PROTO),
        )
        if found is None:
            self.progress.started_at = None if recorder.version else 0
            return not recorder.version
        head, self.request.current_task = found
        recorder.saw(head.version)
        self.progress.started_at = head.version
        return head.state not in TERMINAL and not head.hidden

    async def _execute(self) -> None:
        recorder, lease, interval = self._recorder, self.lease, self._config.flush_interval
        buffer = WriteBuffer(recorder, lease, self.call_context, interval) if interval else None
        queue = ExecutorQueue(
            recorder, self.origin, self._sender, self.request, self.progress, lease, buffer
        )
        self._recorder.longest_write = 0
        executing.set(self._parent)
        self.execution = asyncio.create_task(self._config.executor.execute(self.request, queue))
        limit = self._config.time_limit
        if not await _first_of(self.execution, self.lease.lost, seconds=limit):
            await self._enforce_time_limit(self.execution, limit or 0, queue)
            await _first_of(self.execution, self.lease.lost)
        self.lease.has_returned = True
        unstored = None if self.lease.lost.done() else await queue.flush()
        if self.lease.lost.done():
            self._hand_over_if_lost()
            await self.stop_execution()
            if not self.execution.cancelled():
                self.execution.exception()
            await queue.flush()
            return
        error: BaseException | None = queue.violation or unstored or queue.refusal
        if not self.execution.cancelled():
            error = self.execution.exception() or error
        elif not self.is_stopped:
            error = error or InvalidAgentResponseError("The executor was interrupted.")
        await self._record_outcome(error, queue)
        if buffer is not None:
            await recorder.hooks.catch_up()

    async def _record_outcome(self, error: BaseException | None, queue: ExecutorQueue) -> None:
        recorder = self._recorder
        await recorder.settled_version()
        if isinstance(error, TaskFinishedError | TaskHiddenError) and (
            error.task_id == recorder.task_id
        ):
            # It went to delegate, and found its task over.
            error = None
        if isinstance(error, RequestRefusedError):
            self.progress.error = error.answer
            await self._close(
                EventType.EXECUTION_FAILED, error_payload(error.answer), is_unreached=True
            )
        elif error is not None:
            logger.error("The executor of task %r failed.", recorder.task_id, exc_info=error)
            get_current_span().set_status(StatusCode.ERROR, type(error).__name__)
            await self._record_failure(error, queue)
        elif self.is_stopped or queue.has_replied:
            pass
        elif not recorder.version:
            queue.violation = InvalidAgentResponseError("The agent sent no Task and no Message.")
            await self._record_failure(queue.violation, queue)
        elif self.lease.is_held is not False and not recorder.ended_here:
            # It set no status, or left the task working for an outside worker.
            await self._close(EventType.EXECUTION_STOPPED, {})

    async def _record_failure(self, error: BaseException, queue: ExecutorQueue) -> None:
        recorder = self._recorder
        is_too_late = self.is_stopped or queue.has_replied
        # An agent that broke the protocol before it made a task leaves none, as in the SDK,
        # unless it has children: they end when their parent fails.
        may_fail = recorder.version or error is not queue.violation or self._parent.has_delegated
        if may_fail and not is_too_late and not recorder.ended_here:
            self.progress.failing_after = recorder.version
            if not await queue.fail():
                is_too_late, self.progress.failing_after = True, None
        self.progress.error = None if is_too_late else error
        await self._close(EventType.EXECUTION_FAILED, error_payload(error))

    async def _close(
        self, kind: EventType, payload: Document, *, is_unreached: bool = False
    ) -> None:
        origin = self.lease.releasing(self.origin)
        origin = unreached(origin) if is_unreached else origin
        await self._recorder.append_unversioned(origin, kind, payload)
        self.lease.is_held = False

    async def _enforce_time_limit(
        self, execution: asyncio.Task[None], limit: float, queue: ExecutorQueue
    ) -> None:
        # Its answer may have been in time, and have waited for the database. It gets that back.
        await self._recorder.settled_version()
        waited = min(self._recorder.longest_write, limit)
        await _first_of(execution, self.lease.lost, seconds=waited)
        await self._recorder.settled_version()
        if await _first_of(execution, self.lease.lost, seconds=_RETURN_SECONDS):
            return
        if not queue.has_replied and not self._recorder.ended_here:
            try:
                await self._cancel_for_time(limit)
            except DatabaseError as error:
                queue.refusal = error
                await self.stop_execution()
        if queue.has_replied or self._recorder.ended_here:
            logger.warning(
                "execute() of task %r is stopped at its time limit.", self._recorder.task_id
            )
            self.is_stopped = True
            await self.stop_execution()

    async def _cancel_for_time(self, limit: float) -> None:
        store, recorder = self._config.store, self._recorder
        origin = reaper_origin(self._config.view, recorder.owner, cancelCode="timeLimit")
        origin = self.lease.execution.fenced(replace(origin, subject=self.origin.subject))
        cause = Cause(f"It ran past its time limit of {format_duration(timedelta(seconds=limit))}.")
        try:
            with suppress(ConflictError, TaskNotFoundError):
                await through_outages(
                    store, lambda log: cancel_task(log, origin, recorder.task_id, cause)
                )
        except ExecutionLostError:
            self.lease.lose()

    def _hand_over_if_lost(self) -> None:
        if self.lease.lost.done() and self.progress.was_recorded:
            self.progress.failing_after = None
            self.progress.elsewhere.set()

    async def _stop(self, execution: asyncio.Task[None]) -> None:
        # Asked again only after a while, so that a `finally` block has time to clean up.
        for _ in range(STOP_SECONDS // 5):
            execution.cancel()
            await asyncio.wait([execution], timeout=5)
            if execution.done():
                return
        logger.error("execute() of task %r ignores cancellation.", self._recorder.task_id)
        await asyncio.wait([execution])


async def _first_of(*futures: asyncio.Future[Any], seconds: float | None = None) -> bool:
    done, _ = await asyncio.wait(futures, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    return bool(done)
