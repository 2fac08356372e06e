"""The SDK's `TaskEventStream`, on the log."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from a2a.server.cluster import TaskEventStream, TaskVersion, VersionedEvent
from a2a.server.context import ServerCallContext

from eventstore.a2a.agent_view import AgentView
from eventstore.a2a.callers import Resolver, user_id
from eventstore.a2a.conversions import to_event
from eventstore.a2a.versions import version_number
from eventstore.a2a.visibility import read_head
from eventstore.log.subscribe import follow_frames
from eventstore.store import EventStore


class EventSourcedEventStream(TaskEventStream):
    """Delivers what `EventSourcedTaskStore` saved, on any replica, as soon as it is committed."""

    def __init__(self, store: EventStore, *, owner_resolver: Resolver = user_id) -> None:
        self._view = AgentView(store, owner_resolver)

    async def publish(
        self, task_id: str, event: VersionedEvent, context: ServerCallContext | None = None
    ) -> None:
        """Nothing is left to do: to save an event is to publish it."""

    async def subscribe(
        self, task_id: str, *, after: TaskVersion, context: ServerCallContext | None = None
    ) -> AsyncGenerator[VersionedEvent, None]:
        """The task's frames above `after`. It ends when the task does."""
        view = self._view
        owner = view.owner_of(context or ServerCallContext())
        # What follows stops at another agent's task, but not at one that is nobody's.
        head = None if view.has_unclaimed else await read_head(view, owner, task_id)
        if head and not view.has(head.agent):
            return
        log = await view.log.open()
        frames = follow_frames(log, owner, task_id, version_number(after), agent=view.agent)
        async with aclosing(frames):
            async for version, frame, _ in frames:
                yield VersionedEvent(await to_event(owner, frame), TaskVersion(version))

    async def destroy(self, task_id: str, context: ServerCallContext | None = None) -> None:
        """Nothing is held for a task but its open subscriptions, which end by themselves."""
