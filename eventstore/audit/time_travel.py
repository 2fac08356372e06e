"""A context or a task as it stood after one of its events, without its large files."""

from bisect import bisect
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import datetime

from eventstore.audit.branches import ContextBranches, build_branches
from eventstore.audit.files import with_file_placeholders
from eventstore.audit.timeline import events_of
from eventstore.errors import NotFoundError
from eventstore.log.read import Reader
from eventstore.model.document import Document
from eventstore.model.events import Event, EventType
from eventstore.model.times import in_utc


@dataclass(frozen=True)
class TimeTravel:
    events: list[Event]
    """All of them, the later ones too."""
    event: Event
    """The one that was asked for."""
    context: ContextBranches
    """The branches just after it."""

    def to_json(self) -> Document:
        events = [event.to_json() for event in self.events]
        return {"events": events, "event": self.event.to_json(), "context": self.context.to_json()}


async def time_travel(
    reader: Reader, owner: str, task_id: str | None, context_id: str | None, sequence: int | None
) -> TimeTravel:
    stored = events_of(reader._replace(with_files=False), owner, task_id, context_id)
    events = [await with_file_placeholders(reader, event) async for event in stored]
    sequences = [event.sequence for event in events]
    if sequence is not None and sequence not in sequences:
        raise NotFoundError(
            f"{'Task' if task_id else 'Context'} {task_id or context_id!r} has no event "
            f"{sequence}. Its events are from {sequences[0]:,} to {sequences[-1]:,}."
        )
    count = len(events) if sequence is None else sequences.index(sequence) + 1
    at = events[count - 1].recorded_at if count < len(events) else None
    context = await build_branches(reader, owner, _by_then(events, count), at)
    return TimeTravel(events, events[count - 1], context)


async def branches_at(reader: Reader, owner: str, context_id: str, at: datetime) -> ContextBranches:
    events = [event async for event in events_of(reader, owner, None, context_id)]
    count = bisect(events, in_utc(at), key=lambda event: event.recorded_at)
    if not count:
        raise NotFoundError(
            f"Context {context_id!r} had not begun by then. Its first event was recorded at "
            f"{events[0].recorded_at.isoformat()}."
        )
    return await build_branches(reader, owner, _by_then(events, count), at)


async def _by_then(events: list[Event], count: int) -> AsyncIterator[Event]:
    for event in events[:count]:
        yield event
    # A redaction reaches back: what it removed is gone from every earlier moment too.
    begun = {event.task_id for event in events[:count]}
    for event in events[count:]:
        if event.type == EventType.REDACTION and event.task_id in begun:
            yield event
