"""A task that this replica has run, and what the replica does when someone else ends it."""

import asyncio
import logging
from collections.abc import Callable

from a2a.server.agent_execution import RequestContext
from a2a.types import a2a_pb2 as pb

from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.executor_queue import ExecutorQueue
from eventstore.a2a.handler.observers import status_update
from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.handler.recorder import Recorder
from eventstore.a2a.handler.turn import Turn
from eventstore.a2a.to_proto import fill_struct, task_proto
from eventstore.errors import DatabaseError
from eventstore.log.read import TaskHead, read_latest_event, read_request, read_task
from eventstore.log.subscribe import await_ending
from eventstore.model.document import Document
from eventstore.model.events import EventType, Origin
from eventstore.model.lifecycle import INTERRUPTED, TaskState
from eventstore.store import open_log

logger = logging.getLogger("eventstore")

# For `cancel()` to finish, and for an `execute()` that swallows its cancellation to give up.
_STOP_SECONDS = 30
_RETRY_PAUSE = 1


class ActiveTask:
    def __init__(
        self, config: HandlerConfig, recorder: Recorder, on_release: Callable[["ActiveTask"], None]
    ) -> None:
        self._config = config
        self.recorder = recorder
        self._on_release = on_release
        self._one_at_a_time = asyncio.Lock()
        self._turns: dict[Turn, asyncio.Task[None]] = {}
        self._latest: Turn | None = None
        self._request_ids: set[str] = set()
        self._releasing: asyncio.Task[None] | None = None
        self._stopping: set[asyncio.Task[None]] = set()
        self._has_ended = False
        self.settled = asyncio.Event()
        """Set once the executor has been told of the task's end and has stopped."""
        self._watching = asyncio.create_task(self._watch())
        self._watching.add_done_callback(self._released)

    @property
    def takes_turns(self) -> bool:
        return not self._watching.done() and not self._watching.cancelling()

    def begin(self, origin: Origin, request: RequestContext, payload: Document) -> Turn:
        """The turn runs in the caller's context variables, and outlives the caller."""
        turn = Turn(self._config, self.recorder, origin, request, payload)
        self._request_ids.add(turn.id)
        if self._releasing is not None:
            self._releasing.cancel()
        self._turns[turn] = asyncio.create_task(turn.run(self._one_at_a_time))
        self._turns[turn].add_done_callback(lambda _: self._turn_ended(turn))
        return turn

    def abandon(self) -> list[asyncio.Task[None]]:
        """Stop without a word to the log: the task is as if its replica had died."""
        tasks = [self._watching, *self._turns.values(), *self._stopping]
        tasks += [turn.execution for turn in self._turns if turn.execution]
        tasks += [self._releasing] if self._releasing else []
        self._has_ended = True
        for turn in self._turns:
            turn.progress.was_abandoned = not turn.progress.over.done()
            turn.finish()
        for task in tasks:
            task.cancel()
        return tasks + self.recorder.pushes.abandon()

    def _released(self, watching: asyncio.Task[None]) -> None:
        if not watching.cancelled() and (error := watching.exception()):
            logger.error("Task %r was not cleaned up.", self.recorder.task_id, exc_info=error)
        self.settled.set()
        self._on_release(self)

    def _turn_ended(self, turn: Turn) -> None:
        del self._turns[turn]
        if turn.was_recorded:
            self._latest = turn
        if self._turns or self._has_ended:
            return
        if self._latest is None or not self.recorder.version:
            self._watching.cancel()
        elif self._config.parked_timeout is not None:
            self._releasing = asyncio.create_task(
                self._release_if_parked(self._config.parked_timeout)
            )

    async def _release_if_parked(self, timeout: float) -> None:  # noqa: ASYNC109
        await asyncio.sleep(timeout)
        await self.recorder.pushes.drain()
        try:
            reader = (await open_log(self._config.store)).reader
            head = await read_task(reader, self.recorder.owner, self.recorder.task_id, after=None)
        except DatabaseError:
            return
        if head and head.state in INTERRUPTED and not self._has_ended:
            self._watching.cancel()

    async def _watch(self) -> None:
        recorder = self.recorder
        head = await self._await_ending()
        self._has_ended = True
        # A write of our own may be what ended the task; let it find that out.
        await recorder.settled_version()
        recorder.saw(head.version)
        if not recorder.ended_here:
            await self._stop_turns(head)
        self.settled.set()
        if unfinished := [*self._turns.values(), *self._stopping]:
            await asyncio.wait(unfinished)
        await recorder.pushes.drain()

    async def _await_ending(self) -> TaskHead:
        log = await open_log(self._config.store)
        while True:
            try:
                return await await_ending(log, self.recorder.owner, self.recorder.task_id)
            except DatabaseError:
                if log.is_closed:
                    raise asyncio.CancelledError from None
                await asyncio.sleep(_RETRY_PAUSE)

    async def _stop_turns(self, head: TaskHead) -> None:
        """Someone else ended the task, or hid it."""
        turn, running = self._latest, None
        for pending in self._turns:
            pending.is_stopped = True
            pending.finish()
            turn = turn or pending
            if pending.execution is not None and not pending.execution.done():
                turn, running = pending, pending.execution
        if turn is None:
            return
        is_ours = False
        try:
            if head.state == TaskState.CANCELED:
                is_ours = await self._had_last_request()
                if is_ours or running:
                    await self._notify_of_cancel(turn, push=is_ours)
        finally:
            if running:
                await self._stop(running)
        if is_ours or running:
            await self.recorder.append_unversioned(turn.origin, EventType.EXECUTION_STOPPED, {})

    async def _had_last_request(self) -> bool:
        """Every replica that ran a turn holds the task. The last of them sends its push."""
        reader = (await open_log(self._config.store)).reader
        request = await read_request(reader, self.recorder.owner, self.recorder.task_id)
        return request is not None and request.id in self._request_ids

    async def _notify_of_cancel(self, turn: Turn, *, push: bool) -> None:
        reader = (await open_log(self._config.store)).reader
        found = await read_task(reader, self.recorder.owner, self.recorder.task_id)
        if found is None:
            return
        task = task_proto(found.task())
        if push:
            self.recorder.pushes.send(status_update(task))
            self._stopping.add(asyncio.create_task(self._notify_plugins(task, turn)))

        params = pb.CancelTaskRequest(id=task.id)
        fill_struct(params.metadata, _cancel_metadata(found.payloads[-1] if found.payloads else {}))
        context = RequestContext(turn.request.call_context, params, task.id, task.context_id, task)
        canceling = asyncio.create_task(self._call_cancel(context, turn))
        self._stopping.add(canceling)
        # `cancel()` gets a moment to end `execute()` in its own way, and no veto.
        await asyncio.wait([canceling], timeout=self._config.cancel_grace)

    async def _notify_plugins(self, task: pb.Task, turn: Turn) -> None:
        """Only for a cancel from outside the servers. A handler notifies its own plugins."""
        if self._config.plugins.has_task_hooks:
            reader = (await open_log(self._config.store)).reader
            event = await read_latest_event(reader, self.recorder.owner, task.id)
            if event is not None and event.actor.kind not in ("client", "agent"):
                await self.recorder.hooks.changed(
                    status_update(task), event.version or 0, turn.request.call_context
                )

    async def _call_cancel(self, context: RequestContext, turn: Turn) -> None:
        # No caller waits for what `cancel()` sends.
        progress = TurnProgress(self.recorder.owner, self.recorder.task_id)
        try:
            async with asyncio.timeout(_STOP_SECONDS):
                await self._config.executor.cancel(
                    context, ExecutorQueue(self.recorder, turn.origin, context, progress)
                )
        except Exception:
            logger.exception("cancel() failed for task %r, which stays canceled.", context.task_id)

    async def _stop(self, execution: asyncio.Task[None]) -> None:
        # Asked again only after a while, so that a `finally` block has time to clean up.
        for _ in range(_STOP_SECONDS // 5):
            execution.cancel()
            await asyncio.wait([execution], timeout=5)
            if execution.done():
                break
        else:
            logger.error("execute() of task %r ignores cancellation.", self.recorder.task_id)
            await asyncio.wait([execution])


def _cancel_metadata(payload: Document) -> Document:
    reason = {"reason": payload["reason"]} if "reason" in payload else {}
    return {**reason, **payload.get("metadata", {})}
