"""All that this replica writes for one task, one write at a time."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from typing import TypeVar, cast

from a2a.server.context import ServerCallContext
from a2a.server.tasks import PushNotificationEvent

from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.observers import PushQueue, TaskHooks
from eventstore.a2a.handler.outages import through_outages
from eventstore.a2a.to_proto import frame_proto
from eventstore.a2a.tracing import tracer
from eventstore.errors import EventStoreError, TaskFinishedError, TaskHiddenError, TaskNotFoundError
from eventstore.log.append_codec import mint_key
from eventstore.log.log import Log
from eventstore.model.append_request import AppendRequest
from eventstore.model.document import Document, present
from eventstore.model.events import Draft, EventType, Idempotency, Origin
from eventstore.model.executions import ExecutionLostError
from eventstore.model.lifecycle import TERMINAL
from eventstore.model.usage import REPORTS, reports_in
from eventstore.model.verdicts import Outcome, Verdict, raise_if_refused

T = TypeVar("T")


class Recorder:
    """A write that is `owed` waits for the database however long it is away."""

    def __init__(self, config: HandlerConfig, owner: str, task_id: str, context_id: str) -> None:
        self._config = config
        self.on_ending: Callable[[], None] = lambda: None
        """Called when a write of its own has ended the task."""
        self.owner = owner
        self.task_id = task_id
        self.context_id = context_id
        self.version = 0
        """The latest that this replica knows of. 0 while there is no task."""
        self.ended_here = False
        self.has_ended = False
        """Whether this replica has heard of the task's ending, whoever wrote it."""
        self.longest_write: float = 0
        """In seconds, since the turn's executor was started."""
        self._writing = asyncio.Lock()
        self._writes: dict[asyncio.Task[object], asyncio.Event | None] = {}
        self.pushes = PushQueue(config.push_sender, task_id)
        self.hooks = TaskHooks(config, owner, task_id)

    async def change(
        self, request: AppendRequest, context: ServerCallContext, *, owed: bool
    ) -> bool:
        """`store`, for an executor that waits for it."""
        is_stored = await asyncio.shield(self.see_through(self.store(request, context, owed=owed)))
        await self.keep_pace()
        return is_stored

    async def store(
        self, request: AppendRequest, context: ServerCallContext, *, owed: bool
    ) -> bool:
        """False if the task was over, and the change is on record as refused."""
        request = _requested(request._replace(idempotency=request.idempotency or _own_key(owed)))

        def append(log: Log) -> Awaitable[Outcome]:
            is_new = "task" in request.frame
            return log.appender.create(request) if is_new else log.appender.append(request)

        async with self._writing:
            try:
                outcome = await self._write(next(iter(request.frame)), append, owed)
            except (TaskFinishedError, TaskHiddenError):
                return False
            if outcome.verdict is Verdict.UNCHANGED:
                self.saw(outcome.version)
                return False
            self._stored(request, outcome, context)
            return True

    async def store_together(
        self, requests: list[AppendRequest], context: ServerCallContext, *, owed: bool
    ) -> int:
        """In one commit. It gives the number that were stored: the rest are for `store`."""
        requests = list(map(_requested, requests))
        async with self._writing:
            outcomes = await self._write(
                "batch", lambda log: log.appender.append_run(requests, self.version), owed
            )
            for request, outcome in zip(requests, outcomes, strict=False):
                self._stored(request, outcome, context)
            return len(outcomes)

    async def keep_pace(self) -> None:
        """Wait for the plugins, and for a push sender that is far behind."""
        await self.hooks.told()
        await self.pushes.keep_pace()

    async def reply(self, origin: Origin, frame: Document) -> None:
        origin = origin.noting(**present(**{REPORTS: reports_in([frame])}))
        writing = self.append_unversioned(origin, EventType.REQUEST_ANSWERED, {"frame": frame})
        await asyncio.shield(self.see_through(writing))

    async def append_unversioned(
        self,
        origin: Origin,
        kind: EventType,
        payload: Document,
        links: Document | None = None,
        *,
        owed: bool = True,
    ) -> None:
        draft = Draft(origin, kind, self.context_id, self.task_id, payload, links=links or {})
        draft = replace(draft, idempotency=_own_key(owed))
        self.saw((await self._write(kind, lambda log: log.commit(draft), owed)).version)

    async def append_together(self, drafts: list[Draft]) -> list[Exception | None]:
        """Unversioned events, which are owed. It gives the reason for each that is refused."""

        async def commit(log: Log) -> list[Outcome]:
            return await log.committer.commit_run(drafts)

        async with self._writing:
            outcomes = await self._write(drafts[-1].type, commit, owed=True)
        self.saw(outcomes[-1].version)
        return list(map(self._refusal, drafts, outcomes))

    def hurry(self) -> list[asyncio.Task[object]]:
        """No write bides its time any longer. It gives those that are under way, oldest first."""
        for due in filter(None, self._writes.values()):
            due.set()
        return [write for write in self._writes if not write.done()]

    async def settled_version(self) -> int:
        """The version, once any write that waits or is under way has landed."""
        if writes := self.hurry():
            await asyncio.wait(writes)
        return self.version

    def saw(self, version: int) -> None:
        self.version = max(self.version, version)

    def abandon(self) -> list[asyncio.Task[object]]:
        for write in self._writes:
            write.cancel()
        return [*self._writes, *self.pushes.abandon(), *self.hooks.abandon()]

    def see_through(
        self, write: Coroutine[object, object, T], due: asyncio.Event | None = None
    ) -> asyncio.Task[T]:
        """An executor may be stopped at any await, but a write that it has begun goes on.

        One that bides its time does so until `due` is set.
        """
        writing = asyncio.create_task(write)
        self._writes[writing] = due
        writing.add_done_callback(self._written)
        return writing

    def _written(self, write: asyncio.Task[object]) -> None:
        del self._writes[write]
        if not write.cancelled():
            write.exception()

    def _refusal(self, draft: Draft, outcome: Outcome) -> Exception | None:
        try:
            raise_if_refused(draft, outcome)
        except TaskNotFoundError:
            return self._erased()
        except (EventStoreError, ExecutionLostError) as error:
            return error
        return None

    def _erased(self) -> TaskHiddenError:
        """Its request was on record, so it has ended, and its owner has been erased since."""
        return TaskHiddenError(self.task_id, "has been erased")

    def _stored(self, request: AppendRequest, outcome: Outcome, context: ServerCallContext) -> None:
        self.saw(outcome.version)
        if outcome.state in TERMINAL:
            self.ended_here = True
            self.on_ending()
        frames = request.frame, *request.merged
        self.hooks.tell(frames, outcome.version, context)
        if self._config.push_sender is not None and "message" not in request.frame:
            for frame in frames:
                self.pushes.send(cast(PushNotificationEvent, frame_proto(frame)))

    async def _write(self, what: str, write: Callable[[Log], Awaitable[T]], owed: bool) -> T:
        config, began = self._config, time.monotonic()
        attributes = {"a2a.task.id": self.task_id, "eventstore.event": str(what)}
        with (
            tracer.start_span("eventstore.append", attributes=attributes),
            config.metrics.append_seconds.time(),
        ):
            try:
                if owed:
                    outcome = await through_outages(config.log, write)
                else:
                    outcome = await write(await config.log.open())
            except TaskFinishedError as error:
                self.saw(error.version)
                raise
            except TaskNotFoundError:
                raise self._erased() from None
        self.longest_write = max(self.longest_write, time.monotonic() - began)
        if config.dispatcher is not None:
            config.dispatcher.look_at(self.task_id, is_chunk=what == "artifactUpdate")
        return outcome


def _requested(request: AppendRequest) -> AppendRequest:
    if "task" not in request.frame:
        return request
    origin = request.origin
    return request._replace(origin=origin.on(origin.terms._replace(was_requested=True)))


def _own_key(owed: bool) -> Idempotency | None:
    """An attempt that timed out may have been stored."""
    return Idempotency(mint_key(), None) if owed else None
