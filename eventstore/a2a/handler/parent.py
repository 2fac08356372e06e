"""The task that an executor runs, as one that takes steps and hands work to other agents.

This is all of a turn that `step`, `Delegation`, the span processor and the proxy see.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import TypeVar

from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.journal import Journal
from eventstore.a2a.handler.line import Line
from eventstore.a2a.handler.outages import through_outages
from eventstore.a2a.handler.own_loop import call_on, on_loop
from eventstore.a2a.handler.recorder import Recorder
from eventstore.a2a.handler.remote_children import Call, ParentRef, RemoteChildren
from eventstore.a2a.handler.steps import Steps
from eventstore.a2a.handler.turn_lease import TurnLease
from eventstore.a2a.remote_task import Ask
from eventstore.errors import TaskFullError, TaskHiddenError
from eventstore.log.log import Log
from eventstore.model.document import Document
from eventstore.model.events import EventType, Origin
from eventstore.model.turns import Phase, Standing

T = TypeVar("T")


class Parent:
    def __init__(
        self,
        config: HandlerConfig,
        children: RemoteChildren,
        origin: Origin,
        recorder: Recorder,
        line: Line,
        lease: TurnLease | None = None,
        *,
        has_given_steps: bool = False,
    ) -> None:
        self._children = children
        self._recorder = recorder
        self._lease = lease
        self._ref = ParentRef(origin, recorder.task_id, recorder.context_id)
        self._named = origin.naming(lease.execution) if lease else origin
        self._journal = Journal(recorder)
        self.loop = asyncio.get_running_loop()
        """For what is observed in other threads."""
        self.log = children.log
        self.steps = Steps(config, self._journal, self._named, lease, are_given=has_given_steps)
        self.owner, self.agent = origin.owner, origin.agent
        self.task_id, self.context_id = recorder.task_id, recorder.context_id
        self.key = self._ref.key
        self.subject = origin.subject
        self.is_wanted = line.is_wanted
        """Set while another turn on this replica waits for this one."""
        self.has_delegated = False
        """Whether this turn has sent a message whose task is to end with it."""

    @property
    def is_over(self) -> bool:
        """What its executor left running still sees it, and may be working for another by now."""
        return self._lease is not None and self._lease.progress.state.phase is Phase.CLOSED

    @property
    def was_stopped(self) -> bool:
        """Whether its executor was cut short, and may have left a thread at work."""
        standing = self._lease and self._lease.progress.state.standing
        return standing in (Standing.STOPPED, Standing.ELSEWHERE)

    async def read(self, query: Callable[[Log], Awaitable[T]]) -> T:
        """From any thread's loop. It waits out an outage."""
        return await on_loop(self.loop, through_outages(self.log, query))

    async def flush(self) -> None:
        """Until all that its executor has sent is on record."""
        await self._recorder.settled_version()

    def open_later(self) -> None:
        """The caller's stream opens with the Task that is sent next, and has nothing before it."""
        if self._lease is not None:
            self._lease.progress.opens_later = True

    def hand_over(self) -> None:
        """The turn ends, and its caller is still to be sent what happens until the task rests."""
        if self._lease is not None:
            self._lease.progress.goes_on = True

    def saw(self, version: int) -> None:
        """Its caller is to be sent this much, whoever wrote it."""
        self._recorder.saw(version)

    async def skipped(self, text: str, why: str) -> None:
        """Record what an agent sent that cannot be a frame of this task."""
        await self.flush()
        with suppress(TaskFullError, TaskHiddenError):
            kind, payload = EventType.FRAME_SKIPPED, {"text": text, "reason": why}
            await self._recorder.append_unversioned(self._ref.origin, kind, payload)

    def observed(self, kind: EventType, payload: Document, more: Document) -> None:
        """Record what has happened already, even if the task has ended. Nobody waits for that."""
        self._journal.post(self._named.noting(**more), kind, payload)

    async def record(self, kind: EventType, payload: Document, more: Document) -> None:
        """The same, until it is durable."""
        await self._journal.write(self._named.noting(**more), kind, payload)

    def sending(self, call: Call) -> None:
        self.has_delegated = True
        self._children.sending(self._ref, call)

    def answered(self, call: Call) -> None:
        self._children.answered(self._ref, call)

    async def started(self, link: Document, ask: Ask | None, step_key: str = "") -> None:
        """Put a child on the record. With `ask`, it is this replica's to cancel."""
        origin = self._named.noting(key=step_key) if step_key else self._ref.origin
        await on_loop(
            self.loop, self._children.started(self._ref._replace(origin=origin), link, ask)
        )

    def finished(self, link: Document, state: str) -> None:
        call_on(self.loop, lambda: self._children.finished(self._ref, link, state))

    async def unanswered(self, agent: str) -> None:
        """Record that a message may have begun a task there, whose id nobody has."""
        await self._children.unanswered(self._ref, agent)


executing: ContextVar[Parent] = ContextVar("eventstore_executing")
"""Set for an executor, and so for all that it calls. No argument of the SDK could carry it."""
