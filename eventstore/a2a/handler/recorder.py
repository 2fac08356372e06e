"""All that this replica writes for one task, one write at a time."""

import asyncio
from dataclasses import replace

from a2a.server.context import ServerCallContext
from a2a.types import a2a_pb2 as pb

from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.observers import PushQueue, TaskHooks
from eventstore.a2a.proto_fold import Update
from eventstore.a2a.to_json import frame_json
from eventstore.errors import TaskFinishedError, TaskHiddenError
from eventstore.log.append_codec import Outcome
from eventstore.model.append_request import AppendRequest
from eventstore.model.document import Document
from eventstore.model.events import Draft, EventType, Origin
from eventstore.model.lifecycle import TERMINAL
from eventstore.store import open_log


class Recorder:
    def __init__(self, config: HandlerConfig, owner: str, task_id: str, context_id: str) -> None:
        self._config = config
        self.owner = owner
        self.task_id = task_id
        self.context_id = context_id
        self.version = 0
        """The latest that this replica knows of. 0 while there is no task."""
        self.ended_here = False
        self._writing = asyncio.Lock()
        self.pushes = PushQueue(config.push_sender, task_id)
        self.hooks = TaskHooks(config, owner, task_id)

    async def change(
        self, origin: Origin, event: pb.Task | pb.Message | Update, context: ServerCallContext
    ) -> bool:
        """Store a change. False if the task was over, and the change is on record as refused."""
        # An executor may be stopped at any await, but a write that has begun is seen through.
        write = asyncio.create_task(self._change(origin, event, frame_json(event)))
        write.add_done_callback(lambda done: done.cancelled() or done.exception())
        version = await asyncio.shield(write)
        if version is None:
            return False
        await self.hooks.changed(None if isinstance(event, pb.Message) else event, version, context)
        await self.pushes.keep_pace()
        return True

    async def append_unversioned(
        self, origin: Origin, kind: EventType, payload: Document, links: Document | None = None
    ) -> Outcome:
        draft = Draft(origin, kind, self.context_id, self.task_id, payload)
        try:
            outcome = await (await open_log(self._config.store)).commit(
                replace(draft, links=links or {})
            )
        except TaskFinishedError as error:
            self.saw(error.version)
            raise
        self.saw(outcome.version)
        return outcome

    async def settled_version(self) -> int:
        """The version, once any write that is under way has landed."""
        async with self._writing:
            return self.version

    def saw(self, version: int) -> None:
        self.version = max(self.version, version)

    async def _change(
        self, origin: Origin, event: pb.Task | pb.Message | Update, frame: Document
    ) -> int | None:
        async with self._writing:
            appender = (await open_log(self._config.store)).appender
            try:
                if isinstance(event, pb.Task):
                    outcome = await appender.create(origin, frame)
                else:
                    outcome = await appender.append(AppendRequest(origin, frame))
            except TaskFinishedError as error:
                self.saw(error.version)
                return None
            except TaskHiddenError:
                return None
            self.saw(outcome.version)
            if outcome.verdict == "unchanged":
                return None
            self.ended_here = outcome.state in TERMINAL
            if not isinstance(event, pb.Message):
                self.pushes.send(event)
            return outcome.version
