"""A task that this replica has run, and what the replica does when someone else ends it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from a2a.server.agent_execution import RequestContext
from a2a.server.context import ServerCallContext
from a2a.types import a2a_pb2 as pb

from eventstore.a2a.handler.admission import Admitted
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.executor_queue import ExecutorQueue
from eventstore.a2a.handler.line import Line
from eventstore.a2a.handler.observers import status_update
from eventstore.a2a.handler.outages import through_outages, until_closed
from eventstore.a2a.handler.parent import Parent, executing
from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.handler.recorder import Recorder
from eventstore.a2a.handler.remote_children import RemoteChildren
from eventstore.a2a.handler.turn import STOP_SECONDS, Turn
from eventstore.a2a.payloads import cancel_metadata
from eventstore.a2a.to_proto import fill_struct, task_proto
from eventstore.capacity.budget import Work
from eventstore.capacity.offload import offload
from eventstore.errors import TaskHiddenError
from eventstore.log.log import Log
from eventstore.log.read_events import read_latest_event
from eventstore.log.read_tasks import read_request
from eventstore.log.subscribe import Ending, await_ending
from eventstore.logs import logger
from eventstore.model.append_request import TaskKey
from eventstore.model.events import EventType, Origin
from eventstore.model.lifecycle import TaskState
from eventstore.model.turns import Signal


class Sender(NamedTuple):
    """Whose request the task had."""

    origin: Origin
    call_context: ServerCallContext


@dataclass(eq=False)
class ActiveTask:
    _config: HandlerConfig
    recorder: Recorder
    _children: RemoteChildren
    _on_idle: Callable[["ActiveTask"], None]
    _on_release: Callable[["ActiveTask"], None]

    def __post_init__(self) -> None:
        self._canceling_children: list[asyncio.Task[None]] = []
        self._line = Line(self._config, self.key)
        self.turns: dict[Turn, asyncio.Task[None]] = {}
        self.requests: set[str] = set()
        self._latest: Sender | None = None
        self.canceler: ServerCallContext | None = None
        """Who is canceling the task by a CancelTask on this replica."""
        self._stopping: set[asyncio.Task[None]] = set()
        self.recorder.on_ending = self._ended_here
        self.settled = asyncio.Event()
        """Set once the executor has been told of the task's end and has stopped."""
        self._watching = asyncio.create_task(self._watch())
        self._watching.add_done_callback(self._released)

    @property
    def key(self) -> TaskKey:
        return self.recorder.owner, self.recorder.task_id

    @property
    def has_ended(self) -> bool:
        return self.recorder.has_ended

    @property
    def takes_turns(self) -> bool:
        return not self._watching.done() and not self._watching.cancelling()

    def begin(self, admitted: Admitted) -> Turn:
        """The turn runs in the caller's context variables, and outlives the caller."""
        turn = Turn(self._config, self.recorder, self._children, admitted, self._line)
        self.requests.add(admitted.execution.request)
        if self.has_ended:
            turn.progress.signal(Signal.ENDED_ELSEWHERE)
        self.turns[turn] = asyncio.create_task(turn.run())
        self.turns[turn].add_done_callback(lambda _: self._turn_ended(turn))
        return turn

    def adopt(self, request: str, sender: Sender) -> None:
        """Stand in for the replica that had the task's last request."""
        self.requests.add(request)
        self._latest = sender

    def release(self) -> None:
        """Stop watching a task that has no turn here."""
        self._watching.cancel()

    def abandon(self) -> list[asyncio.Task[object]]:
        """Stop without a word to the log."""
        tasks = [self._watching, *self.turns.values(), *self._stopping]
        tasks += [turn.execution for turn in self.turns if turn.execution]
        self.recorder.has_ended = True
        for turn in self.turns:
            turn.progress.signal(Signal.LOST)
            turn.progress.signal(Signal.CUT)
        for task in tasks:
            task.cancel()
        return [*tasks, *self.recorder.abandon()]

    def _ended_here(self) -> None:
        for turn in self.turns:
            turn.task_ended_here()

    def _released(self, watching: asyncio.Task[None]) -> None:
        if not watching.cancelled() and (error := watching.exception()):
            logger.error("Task %r was not cleaned up.", self.recorder.task_id, exc_info=error)
        self.settled.set()
        self._on_release(self)

    def _turn_ended(self, turn: Turn) -> None:
        del self.turns[turn]
        request, state = turn.progress.request, turn.progress.state
        if state.is_on_record and not state.was_taken_over:
            self._latest = Sender(turn.origin, turn.call_context)
        elif all(other.progress.request != request for other in self.turns):
            self.requests.discard(request)
        if self.turns or self.has_ended:
            return
        if self._latest is None or not self.recorder.version:
            self.release()
        else:
            self._on_idle(self)

    async def _watch(self) -> None:
        recorder = self.recorder
        # Postgres refuses a request to a task that has ended, and the first has yet to be sent.
        look_first = not self.turns

        def watch(log: Log) -> Awaitable[Ending]:
            nonlocal look_first
            waiting = await_ending(
                log, *self.key, look_first=look_first, seen=lambda: recorder.version
            )
            look_first = True
            return waiting

        ending = await until_closed(self._config.log, watch)
        if ending is None:
            return
        recorder.has_ended = True
        self._canceling_children = self._children.parent_ended(self.key, ending.state)
        # A write of our own may be what ended the task; let it find that out.
        await recorder.settled_version()
        recorder.saw(ending.version)
        if not recorder.ended_here:
            await self._stop_turns(ending)
        self.settled.set()
        if unfinished := [*self.turns.values(), *self._stopping]:
            await asyncio.wait(unfinished)
        await recorder.pushes.drain()

    async def _stop_turns(self, ending: Ending) -> None:
        """Someone else ended the task, or hid it."""
        sender, running = self._latest, None
        for turn in self.turns:
            turn.progress.signal(Signal.ENDED_ELSEWHERE)
            if sender is None or turn.is_executing:
                sender = Sender(turn.origin, turn.call_context)
            running = turn if turn.is_executing else running
        if sender is None:
            return
        is_ours = False
        try:
            if ending.state == TaskState.CANCELED:
                has_audience = self._config.push_sender or self._config.plugins.has_task_hooks
                is_ours = bool(has_audience or not running) and await self._had_last_request()
                if is_ours or running:
                    await self._notify_of_cancel(sender, push=is_ours)
        finally:
            if running:
                await running.stop_execution()
        if is_ours or running:
            with suppress(TaskHiddenError):
                stopped = EventType.EXECUTION_STOPPED
                await self.recorder.append_unversioned(sender.origin, stopped, {})

    async def _had_last_request(self) -> bool:
        """Every replica that ran a turn holds the task. The last of them sends its push."""
        request = await through_outages(
            self._config.log, lambda log: read_request(log.untimed, *self.key)
        )
        return request is not None and request.id in self.requests

    async def _notify_of_cancel(self, sender: Sender, *, push: bool) -> None:
        found = await through_outages(
            self._config.log, lambda log: log.group_read.read_task(*self.key, after=0)
        )
        if found is None:
            return
        task = await offload(
            Work(self.recorder.owner), lambda: task_proto(found.task()), found.size
        )
        if push:
            self.recorder.pushes.send(status_update(task))
            self._stopping.add(asyncio.create_task(self._notify_plugins(task, sender)))

        params = pb.CancelTaskRequest(id=task.id)
        fill_struct(params.metadata, cancel_metadata(found.payloads[-1] if found.payloads else {}))
        caller = self.canceler or sender.call_context
        context = RequestContext(caller, params, task.id, task.context_id, task)
        canceling = asyncio.create_task(self._call_cancel(context, sender.origin))
        self._stopping.add(canceling)
        # `cancel()` gets a moment to end `execute()` in its own way, and no veto. In that
        # moment, the clients through which its children are canceled are still open.
        await asyncio.wait(
            [canceling, *self._canceling_children], timeout=self._config.cancel_grace
        )

    async def _notify_plugins(self, task: pb.Task, sender: Sender) -> None:
        """Only for a cancel from outside the servers. A handler notifies its own plugins."""
        if self._config.plugins.has_task_hooks:
            reader = (await self._config.log.open()).untimed
            event = await read_latest_event(reader, *self.key)
            if event is not None and event.actor.kind not in ("client", "agent"):
                await self.recorder.hooks.catch_up()
                await self.recorder.hooks.changed(
                    status_update(task), event.version or 0, sender.call_context
                )

    async def _call_cancel(self, context: RequestContext, origin: Origin) -> None:
        # No caller waits for what `cancel()` sends.
        recorder = self.recorder
        progress = TurnProgress(*self.key, recorder.context_id, "", 0)
        # So that `Delegation` sends nothing from there either.
        executing.set(Parent(self._config, self._children, origin, recorder, self._line))
        try:
            async with asyncio.timeout(STOP_SECONDS):
                await self._config.executor.cancel(
                    context, ExecutorQueue(recorder, origin, origin.actor, context, progress, None)
                )
        except Exception:
            logger.exception("cancel() failed for task %r, which stays canceled.", context.task_id)
