"""All that this replica writes for one task, one write at a time."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from typing import TypeVar

from a2a.server.context import ServerCallContext
from a2a.types import a2a_pb2 as pb

from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.observers import PushQueue, TaskHooks
from eventstore.a2a.handler.outages import through_outages
from eventstore.a2a.proto_fold import Update
from eventstore.a2a.to_json import frame_json
from eventstore.a2a.tracing import tracer
from eventstore.errors import TaskFinishedError, TaskHiddenError
from eventstore.log.append_codec import Outcome, mint_key
from eventstore.log.log import Log
from eventstore.model.append_request import AppendRequest
from eventstore.model.document import Document
from eventstore.model.events import Draft, EventType, Idempotency, Origin
from eventstore.model.lifecycle import TERMINAL
from eventstore.store import open_log

T = TypeVar("T")


class Recorder:
    """A write that is `owed` waits for the database however long it is away."""

    def __init__(self, config: HandlerConfig, owner: str, task_id: str, context_id: str) -> None:
        self._config = config
        self.owner = owner
        self.task_id = task_id
        self.context_id = context_id
        self.version = 0
        """The latest that this replica knows of. 0 while there is no task."""
        self.ended_here = False
        self.longest_write: float = 0
        """In seconds, since the turn's executor was started."""
        self._writing = asyncio.Lock()
        self._writes: set[asyncio.Task[object]] = set()
        self.pushes = PushQueue(config.push_sender, task_id)
        self.hooks = TaskHooks(config, owner, task_id)

    async def change(
        self,
        origin: Origin,
        event: pb.Task | pb.Message | Update,
        context: ServerCallContext,
        *,
        owed: bool,
    ) -> bool:
        """Store a change. False if the task was over, and the change is on record as refused."""
        request = AppendRequest(origin, frame_json(event), idempotency=_own_key(owed))
        version = await self._see_through(self._change(request, event, owed))
        if version is None:
            return False
        await self.hooks.changed(None if isinstance(event, pb.Message) else event, version, context)
        await self.pushes.keep_pace()
        return True

    async def reply(self, origin: Origin, message: pb.Message) -> None:
        payload = {"frame": frame_json(message)}
        await self._see_through(
            self.append_unversioned(origin, EventType.REQUEST_ANSWERED, payload)
        )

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
        await self._write(kind, lambda log: log.commit(draft), owed)

    async def settled_version(self) -> int:
        """The version, once any write that is under way has landed."""
        if self._writes:
            await asyncio.wait(self._writes)
        return self.version

    def saw(self, version: int) -> None:
        self.version = max(self.version, version)

    def abandon(self) -> list[asyncio.Task[object]]:
        for write in self._writes:
            write.cancel()
        return [*self._writes, *self.pushes.abandon()]

    def _see_through(self, write: Coroutine[object, object, T]) -> Awaitable[T]:
        """An executor may be stopped at any await, but a write that it has begun goes on."""
        writing = asyncio.create_task(write)
        self._writes.add(writing)
        writing.add_done_callback(self._written)
        return asyncio.shield(writing)

    def _written(self, write: asyncio.Task[object]) -> None:
        self._writes.discard(write)
        if not write.cancelled():
            write.exception()

    async def _change(
        self, request: AppendRequest, event: pb.Task | pb.Message | Update, owed: bool
    ) -> int | None:
        def append(log: Log) -> Awaitable[Outcome]:
            is_new = isinstance(event, pb.Task)
            return log.appender.create(request) if is_new else log.appender.append(request)

        async with self._writing:
            try:
                outcome = await self._write(next(iter(request.frame)), append, owed)
            except (TaskFinishedError, TaskHiddenError):
                return None
            if outcome.verdict == "unchanged":
                return None
            self.ended_here = outcome.state in TERMINAL
            if not isinstance(event, pb.Message):
                self.pushes.send(event)
            return outcome.version

    async def _write(
        self, what: str, write: Callable[[Log], Awaitable[Outcome]], owed: bool
    ) -> Outcome:
        config, began = self._config, time.monotonic()
        attributes = {"a2a.task.id": self.task_id, "eventstore.event": str(what)}
        with (
            tracer.start_span("eventstore.append", attributes=attributes),
            config.metrics.append_seconds.time(),
        ):
            try:
                if owed:
                    outcome = await through_outages(config.store, write)
                else:
                    outcome = await write(await open_log(config.store))
            except TaskFinishedError as error:
                self.saw(error.version)
                raise
        self.saw(outcome.version)
        self.longest_write = max(self.longest_write, time.monotonic() - began)
        if config.dispatcher is not None:
            config.dispatcher.look_at(self.task_id)
        return outcome


def _own_key(owed: bool) -> Idempotency | None:
    """An attempt that timed out may have been stored."""
    return Idempotency(mint_key(), None) if owed else None
