"""One request, from its arrival to the end of the executor's run for it.

It takes the step of each phase, and `model.turns` says which comes next.
"""

import asyncio
import time
from collections.abc import Coroutine
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from a2a.server.context import ServerCallContext
from a2a.utils.errors import A2AError, InvalidAgentResponseError, UnsupportedOperationError
from opentelemetry.trace import StatusCode, get_current_span

from eventstore.a2a.handler.admission import Admitted
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.executor_queue import ExecutorQueue
from eventstore.a2a.handler.line import Line
from eventstore.a2a.handler.outages import through_outages
from eventstore.a2a.handler.parent import Parent, executing
from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.handler.recorder import Recorder
from eventstore.a2a.handler.remote_children import RemoteChildren
from eventstore.a2a.handler.time_limit import cancel_for_time
from eventstore.a2a.handler.turn_inputs import NoRoomError, TurnInputs
from eventstore.a2a.handler.turn_lease import TurnLease
from eventstore.a2a.handler.write_buffer import WriteBuffer
from eventstore.a2a.payloads import error_payload
from eventstore.a2a.tracing import tracer
from eventstore.errors import (
    DatabaseError,
    DatabaseUnavailableError,
    EventStoreError,
    OverloadedError,
    TaskFinishedError,
    TaskHiddenError,
)
from eventstore.logs import logger
from eventstore.model.document import Document
from eventstore.model.events import EventType
from eventstore.model.executions import ExecutionLostError, Terms
from eventstore.model.lifecycle import TERMINAL
from eventstore.model.turns import Phase, Signal, Standing

STOP_SECONDS = 30
"""For `cancel()` to finish, and for an `execute()` that swallows its cancellation to give up."""
_RETURN_SECONDS = 0.05
# An executor that reports its own failure often raises next, and its caller is to get that error.
_LINGER_SECONDS = 1


class RequestRefusedError(Exception):
    """From a relay: the caller gets `answer`. If it `is_unreached`, it may be sent anew."""

    def __init__(self, answer: A2AError, *, is_unreached: bool) -> None:
        super().__init__(f"{type(answer).__name__}: {answer}")
        self.answer, self.is_unreached = answer, is_unreached


class Turn:
    _queue: ExecutorQueue
    """From when it runs."""

    def __init__(
        self,
        config: HandlerConfig,
        recorder: Recorder,
        children: RemoteChildren,
        admitted: Admitted,
        line: Line,
    ) -> None:
        self._config = config
        self._recorder = recorder
        self._admitted = replace(admitted, sent=None)
        self._line = line
        self.origin = origin = admitted.origin
        ids, request = (recorder.task_id, recorder.context_id), admitted.execution.request
        self.progress = TurnProgress(
            origin.owner, *ids, request, admitted.version, origin.subject, lambda: recorder.version
        )
        self.lease = TurnLease(admitted.execution, config.holder, self.progress)
        self._parent = Parent(
            config,
            children,
            origin,
            recorder,
            line,
            self.lease,
            has_given_steps=admitted.has_given_steps,
        )
        self.execution: asyncio.Task[None] | None = None
        self._stopping: asyncio.Task[None] | None = None
        self._given_up = self.progress.until(lambda state: state.is_elsewhere)
        self._error: BaseException | None = None
        self._at_the_end = ExitStack()
        self._inputs = TurnInputs(config, admitted)

    @property
    def call_context(self) -> ServerCallContext:
        return self._admitted.request.call_context

    @property
    def is_executing(self) -> bool:
        return self.execution is not None and not self.execution.done()

    async def run(self) -> None:
        progress = self.progress
        attributes: dict[str, Any] = {
            "a2a.task.id": progress.task_id,
            "a2a.context.id": progress.context_id,
            "eventstore.attempt": self.lease.execution.attempt,
        }
        try:
            span = tracer.start_as_current_span("eventstore.turn", attributes=attributes)
            with span, self._at_the_end:
                while step := _STEPS.get(progress.state.phase):
                    progress.signal(await step(self), error=self._error)
                if self._config.flush_interval and not progress.state.is_elsewhere:
                    await self._recorder.hooks.catch_up()
        except asyncio.CancelledError:
            progress.signal(Signal.CUT)
            raise
        except Exception as error:
            if isinstance(error, ExecutionLostError):
                progress.signal(Signal.LOST)
            # Until the task has failed, the executor's error would tell the caller that it has.
            is_told = self._error is not None and progress.state.phase is not Phase.FAILING
            progress.signal(Signal.WRITE_FAILED, error=self._error if is_told else error)

    def task_ended_here(self) -> None:
        self.progress.signal(Signal.ENDED_HERE)
        if self.progress.state.is_executing:
            loop = asyncio.get_running_loop()
            timer = loop.call_later(_LINGER_SECONDS, self.progress.signal, Signal.LINGERED)
            self._at_the_end.callback(timer.cancel)

    async def flush(self) -> None:
        await self._recorder.settled_version()

    async def stop_execution(self) -> None:
        if self.execution is not None:
            self._stopping = self._stopping or asyncio.create_task(self._stop(self.execution))
            await self._stopping

    async def _arrive(self) -> Signal:
        opening = self._admitted.opening
        self._admitted = replace(self._admitted, opening=replace(opening, payload=None))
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
        self.progress.is_first = not self._recorder.version
        return Signal.DONE

    async def _wait_in_line(self) -> Signal:
        try:
            if self._admitted.confirm is not None:
                await self._admitted.confirm()
        except Exception as error:
            self._error = error
            return Signal.DECLINED
        self._at_the_end.callback(self._inputs.release)
        if await self._line.is_free(self.progress.request, is_first=self.progress.is_first):
            await self._take_task(at_once=True)
        else:
            self._inputs.set_aside()
            await self._while_open(self._take_task())
            if self.progress.state.is_open:
                origin = self.lease.fenced(self.origin)
                await self._recorder.append_unversioned(origin, EventType.REQUEST_DEQUEUED, {})
        try:
            await self._load_inputs()
        except NoRoomError:
            await self._while_open(self._wait_for_room())
        # A request that is resumed has no caller to turn away. Its task is failed.
        return Signal.DECLINED if self._error and self.lease.execution.attempt == 1 else Signal.DONE

    async def _take_task(self, *, at_once: bool = False) -> None:
        await (self._line.take() if at_once else self._line.wait(self.progress.request))
        self._at_the_end.callback(self._line.leave)

    async def _while_open(self, waiting: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(waiting)
        try:
            await _first_of(task, self.progress.until(lambda state: not state.is_open))
        finally:
            is_cut = task.cancel()
        if not is_cut:
            task.result()

    async def _wait_for_room(self) -> None:
        try:
            await self._inputs.wait_for_room(self._load_inputs)
        except OverloadedError as error:
            self._error = error

    async def _load_inputs(self) -> None:
        if not self.progress.state.is_open:
            return
        if not await self._load_task():
            self.progress.signal(Signal.ENDED_ELSEWHERE)
            return
        try:
            await self._inputs.load()
        except EventStoreError as error:
            self._error = error

    async def _load_task(self) -> bool:
        """False if the task ended while the request waited, or has to end with its parent."""
        recorder, link = self._recorder, self._admitted.opening.links.get("delegatedFrom")
        if link is not None:
            ids = recorder.owner, recorder.task_id, link["taskId"]
            await through_outages(self._config.log, lambda log: log.cascades.cancel_if_due(*ids))
        elif not recorder.version:
            self.progress.started_at = 0
            return True
        found = await through_outages(self._config.log, self._inputs.read_task)
        if found is None:
            self.progress.started_at = None if recorder.version else 0
            return not recorder.version
        head, self._admitted.request.current_task = found
        recorder.saw(head.version)
        self.progress.started_at = head.version
        return head.state not in TERMINAL and not head.hidden

    async def _execute(self) -> Signal:
        recorder, admitted, interval = self._recorder, self._admitted, self._config.flush_interval
        request, progress = admitted.request, self.progress
        buffer = None
        if interval:
            buffer = WriteBuffer(recorder, progress, self.call_context, interval, self._doom)
        self._queue = ExecutorQueue(
            recorder, self.origin, admitted.sender, request, progress, self.lease, buffer
        )
        self._queue.sent = self._inputs.sent
        recorder.longest_write = 0
        executing.set(self._parent)
        self.execution = asyncio.create_task(
            _raise(self._error)
            if self._error
            else self._config.executor.execute(request, self._queue)
        )
        left = limit = self._config.time_limit
        while not await self._returns(left):
            if (left := self._queue.rested_at + (limit or 0) - time.monotonic()) <= 0:
                return Signal.TIME_UP
        return Signal.DONE

    def _doom(self) -> None:
        """A write has failed. The executor gets a moment to find that out, and is then stopped."""
        asyncio.get_running_loop().call_later(_LINGER_SECONDS, self._given_up.cancel)

    async def _returns(self, seconds: float | None) -> bool:
        """Whether `execute` is over within that time, or is given up."""
        assert self.execution is not None
        return await _first_of(self.execution, self._given_up, seconds=seconds)

    async def _enforce_time_limit(self) -> Signal:
        recorder, limit = self._recorder, self._config.time_limit or 0
        # Its answer may have been in time, and have waited for the database. It gets that back.
        await recorder.settled_version()
        await self._returns(min(recorder.longest_write, limit))
        await recorder.settled_version()
        if await self._returns(_RETURN_SECONDS):
            return Signal.DONE
        if self.progress.state.is_open:
            try:
                worker = self.origin.on(Terms(self.lease.execution))
                await cancel_for_time(self._config, worker, recorder.task_id)
            except ExecutionLostError:
                self.progress.signal(Signal.LOST)
            except DatabaseError as error:
                self._queue.refusal = error
                await self.stop_execution()
        if self.progress.state.standing in (Standing.REPLIED, Standing.ENDED):
            logger.warning("execute() of task %r is stopped at its time limit.", recorder.task_id)
            await self.stop_execution()
        await self._returns(None)
        return Signal.DONE

    async def _wind_up(self) -> Signal:
        queue, recorder, execution = self._queue, self._recorder, self.execution
        assert execution is not None
        if not execution.done():
            await self.stop_execution()
        raised = None if execution.cancelled() else execution.exception()
        unstored = await queue.flush()
        await recorder.settled_version()
        state = self.progress.state
        if state.is_elsewhere:
            return Signal.DONE
        error = raised or queue.violation or unstored or queue.refusal
        if isinstance(error, TaskFinishedError | TaskHiddenError) and (
            error.task_id == recorder.task_id
        ):
            # It went to delegate, and found its task over.
            error = None
        was_stopped = self._stopping or state.standing is Standing.STOPPED
        if error is None and execution.cancelled() and not was_stopped:
            error = InvalidAgentResponseError("The executor was interrupted.")
        elif error is None and state.is_open and not recorder.version:
            error = queue.violation = InvalidAgentResponseError(
                "The agent sent no Task and no Message."
            )
        elif error is None:
            return Signal.DONE
        self._error = error
        if isinstance(error, RequestRefusedError):
            return Signal.DECLINED
        logger.error(
            "The executor of task %r failed. `eventstore log` has the exception's message.",
            recorder.task_id,
            exc_info=error,
        )
        get_current_span().set_status(StatusCode.ERROR, type(error).__name__)
        # An agent that broke the protocol before it made a task leaves none, as in the SDK,
        # unless it has children: they end when their parent fails.
        may_fail = recorder.version or error is not queue.violation or self._parent.has_delegated
        return Signal.RAISED if may_fail and not self._config.relays else Signal.DECLINED

    async def _fail_task(self) -> Signal:
        if not await self._queue.fail():
            self.progress.signal(Signal.ENDED_ELSEWHERE)
        return Signal.DONE

    async def _report(self) -> Signal:
        assert self._error is not None
        is_unreached = False
        if isinstance(self._error, RequestRefusedError):
            is_unreached, self._error = self._error.is_unreached, self._error.answer
        payload = error_payload(self._error)
        return await self._close(EventType.EXECUTION_FAILED, payload, is_unreached=is_unreached)

    async def _release(self) -> Signal:
        return await self._close(EventType.EXECUTION_STOPPED, {})

    async def _drop(self) -> Signal:
        return await self._close(EventType.REQUEST_DROPPED, {}, is_unreached=True)

    async def _close(
        self, kind: EventType, payload: Document, *, is_unreached: bool = False
    ) -> Signal:
        origin = self.lease.releasing(self.origin, is_unreached=is_unreached)
        await self._recorder.append_unversioned(origin, kind, payload)
        return Signal.DONE

    async def _stop(self, execution: asyncio.Task[None]) -> None:
        # Asked again only after a while, so that a `finally` block has time to clean up.
        for _ in range(STOP_SECONDS // 5):
            execution.cancel()
            await asyncio.wait([execution], timeout=5)
            if execution.done():
                return
        logger.error("execute() of task %r ignores cancellation.", self._recorder.task_id)
        await asyncio.wait([execution])


_STEPS = {
    Phase.ARRIVING: Turn._arrive,
    Phase.QUEUED: Turn._wait_in_line,
    Phase.RUNNING: Turn._execute,
    Phase.OVERDUE: Turn._enforce_time_limit,
    Phase.RETURNED: Turn._wind_up,
    Phase.FAILING: Turn._fail_task,
    Phase.REPORTING: Turn._report,
    Phase.RELEASING: Turn._release,
    Phase.DROPPING: Turn._drop,
    Phase.TURNING_AWAY: Turn._drop,
}


async def _raise(error: BaseException) -> None:
    raise error


async def _first_of(*futures: asyncio.Future[Any], seconds: float | None = None) -> bool:
    done, _ = await asyncio.wait(futures, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    return bool(done)
