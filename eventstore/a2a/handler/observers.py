"""Telling the SDK's push sender and its plugins of a task's changes."""

import asyncio
from collections.abc import Sequence

from a2a.plugins import TaskEventInfo
from a2a.server.context import ServerCallContext
from a2a.server.tasks import PushNotificationEvent, PushNotificationSender
from a2a.types import a2a_pb2 as pb

from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.proto_fold import ProtoFold, Update
from eventstore.a2a.to_proto import frame_proto
from eventstore.a2a.visibility import visible_task
from eventstore.logs import logger
from eventstore.model.document import Document

_HOOK_SECONDS = 3
_PUSH_BACKLOG = 1024


def status_update(task: pb.Task) -> pb.TaskStatusUpdateEvent:
    return pb.TaskStatusUpdateEvent(task_id=task.id, context_id=task.context_id, status=task.status)


class PushQueue:
    """One task's notifications, in order. Only a webhook far behind holds up the agent."""

    def __init__(self, sender: PushNotificationSender | None, task_id: str) -> None:
        self._sender = sender
        self._task_id = task_id
        self._backlog: asyncio.Queue[PushNotificationEvent] = asyncio.Queue()
        self._sending: asyncio.Task[None] | None = None

    @property
    def is_sending(self) -> bool:
        return self._sending is not None and not self._sending.done()

    def send(self, event: PushNotificationEvent) -> None:
        if self._sender is not None:
            self._backlog.put_nowait(event)
            if not self.is_sending:
                self._sending = asyncio.create_task(self._send_backlog(self._sender))

    async def keep_pace(self) -> None:
        if self._backlog.qsize() >= _PUSH_BACKLOG:
            await self.drain()

    async def drain(self) -> None:
        await self._backlog.join()

    async def see_through(self) -> None:
        """Like `drain`, but canceling it stops the sending."""
        if self._sending is not None:
            await self._sending

    def abandon(self) -> list[asyncio.Task[None]]:
        if self._sending is None:
            return []
        self._sending.cancel()
        return [self._sending]

    async def _send_backlog(self, sender: PushNotificationSender) -> None:
        while not self._backlog.empty():
            try:
                await sender.send_notification(self._task_id, self._backlog.get_nowait())
            except Exception:
                logger.exception("A push notification for task %r was not sent.", self._task_id)
            finally:
                self._backlog.task_done()


class TaskHooks:
    """The plugins' `on_task_event`, which wants the whole task at every change."""

    def __init__(self, config: HandlerConfig, owner: str, task_id: str) -> None:
        self._config = config
        self._owner = owner
        self._task_id = task_id
        self._folded: ProtoFold | None = None
        self._telling: list[asyncio.Task[None]] = []

    def tell(self, frames: Sequence[Document], version: int, context: ServerCallContext) -> None:
        """In order, and apart from the writes, which a cancel may have to wait for."""

        async def tell(before: list[asyncio.Task[None]]) -> None:
            if before:
                await asyncio.wait(before)
            for number, event in enumerate(map(frame_proto, frames)):
                told = None if isinstance(event, pb.Message) else event
                await self.changed(told, version, context, is_merged=number > 0)

        if self._config.plugins.has_task_hooks:
            self._telling.append(asyncio.create_task(tell(self._telling[-1:])))

    async def told(self) -> None:
        """It raises what the telling raised."""
        while self._telling:
            await asyncio.wait(self._telling[:1])
            if self._telling and self._telling[0].done():
                self._telling.pop(0).result()

    async def catch_up(self) -> None:
        """Wait for what is still to be told, unless a plugin hangs."""
        for telling in list(self._telling):
            if not telling.done():
                await asyncio.wait([telling], timeout=_HOOK_SECONDS)
            if not telling.done():
                return

    def abandon(self) -> list[asyncio.Task[None]]:
        stopping, self._telling = self._telling, []
        for task in stopping:
            task.cancel()
        return stopping

    async def changed(
        self,
        event: pb.Task | Update | None,
        version: int,
        context: ServerCallContext,
        *,
        is_merged: bool = False,
    ) -> None:
        """`is_merged` says that the event shares its version with the one before."""
        if not self._config.plugins.has_task_hooks:
            return
        folded = self._folded
        if not is_merged and (folded is None or folded.version != version - 1):
            folded = await self._load(version - 1)
        before = folded.task.status.state if folded else None
        if folded and isinstance(event, Update):
            folded.apply(event)
            folded.version = version
        else:
            folded = await self._load(version)
        self._folded = folded
        if folded is not None:
            task = ProtoFold.of(folded.task, version).task
            await self._config.plugins.on_task_event(
                TaskEventInfo(task.id, before, task.status.state, event or task, task, context)
            )

    async def _load(self, version: int) -> ProtoFold | None:
        found = await visible_task(self._config.view, self._owner, self._task_id, version=version)
        return ProtoFold(found.task, version, 0) if found else None
