"""Following a task's events as they are recorded."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress

from eventstore.audit.timeline import event_at, locate_task, sequence_in
from eventstore.errors import InvalidInputError
from eventstore.log import read
from eventstore.log.log import Log
from eventstore.model.events import Event, EventType
from eventstore.model.lifecycle import TERMINAL

# Only a change to the task sends a notification. An unversioned event is found this much later.
_POLL_SECONDS = 5


class TaskSubscription:
    """Iterate over it for the task's events, through the one that ends or hides the task."""

    def __init__(self, events: AsyncGenerator[Event, None] | None) -> None:
        self.has_ended = events is None
        """Whether that last event was at or before the cursor, so that none will come."""
        self._events = events or _no_events()

    def __aiter__(self) -> AsyncGenerator[Event, None]:
        return self._events

    async def aclose(self) -> None:
        await self._events.aclose()


async def follow_task(log: Log, owner: str, task_id: str, cursor: str | None) -> TaskSubscription:
    after = sequence_in(cursor)
    context_id, first, _ = await locate_task(log.reader, owner, task_id)
    if after:
        last = await event_at(log.reader._replace(with_files=False), owner, context_id, after)
        if last is None or last.task_id != task_id:
            raise InvalidInputError(f"Task {task_id!r} has no event with the id {after}.")
        ending = await read.ending_sequence(log.reader, owner, task_id)
        if ending is not None and ending <= after:
            return TaskSubscription(None)
    return TaskSubscription(_follow(log, owner, task_id, context_id, max(after, first - 1)))


async def _no_events() -> AsyncGenerator[Event, None]:
    nothing: list[Event] = []
    for event in nothing:
        yield event


async def _follow(
    log: Log, owner: str, task_id: str, context_id: str, after: int
) -> AsyncGenerator[Event, None]:
    reader = log.reader._replace(page_bytes=read.STREAM_PAGE_BYTES)
    with log.notifications.watch(owner, task_id, 0) as watch:
        while True:
            watch.woken.clear()
            watch.inbox.clear()
            events = read.read_events(reader, owner, context_id, task_id=task_id, after=after)
            async for event in events:
                after, watch.version = event.sequence, event.version or watch.version
                yield event
                if event.state in TERMINAL or event.type == EventType.HIDDEN:
                    return
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL_SECONDS):
                    await watch.woken.wait()
