"""A context or a task as it stood after one of its events, without its large files."""

import asyncio
from bisect import bisect
from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import datetime

from eventstore.audit.branch import ContextBranches
from eventstore.audit.branches import build_branches
from eventstore.audit.files import with_file_placeholders
from eventstore.audit.timeline import events_of
from eventstore.capacity.offload import offload
from eventstore.errors import NotFoundError, TaskNotFoundError
from eventstore.log.read_cache import CACHE_BYTES
from eventstore.log.reader import Reader
from eventstore.model.document import Document
from eventstore.model.events import Event, EventType
from eventstore.model.footprint import footprint
from eventstore.model.times import in_utc

_MANY_EVENTS = 200
# What an `Event` takes in memory, beside its payload.
_EVENT_BYTES = 3000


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


async def travel(
    reader: Reader,
    owner: str,
    task_id: str | None,
    context_id: str | None,
    to: int | datetime | None,
    *,
    keep_events: bool = True,
) -> TimeTravel:
    """To just after an event, by its sequence number, or to a time."""
    events = await (_kept_events if keep_events else _events)(reader, owner, task_id, context_id)
    return await up_to(reader, owner, task_id, events, to)


async def task_at(
    reader: Reader, owner: str, task_id: str, at: datetime | None, *, keep_events: bool = True
) -> TimeTravel:
    """One task as it was at a time, or as it is. Its `context` has that one branch."""
    then = await travel(reader, owner, task_id, None, at, keep_events=keep_events)
    if not then.context.branches:
        raise TaskNotFoundError(task_id, owner)
    return then


async def up_to(
    reader: Reader, owner: str, task_id: str | None, events: list[Event], to: int | datetime | None
) -> TimeTravel:
    name = f"Task {task_id!r}" if task_id else f"Context {events[0].context_id!r}"
    count, at, sequences = len(events), None, [event.sequence for event in events]
    if isinstance(to, datetime):
        count, at = bisect(events, in_utc(to), key=lambda event: event.recorded_at), to
        if not count:
            raise NotFoundError(
                f"{name} had not begun by then. Its first event was recorded at "
                f"{events[0].recorded_at.isoformat()}."
            )
    elif to is not None:
        if to not in sequences:
            raise NotFoundError(
                f"{name} has no event {to}. "
                f"Its events are from {sequences[0]:,} to {sequences[-1]:,}."
            )
        count = sequences.index(to) + 1
        at = events[count - 1].recorded_at if count < len(events) else None
    so_far = _by_then(events, count)
    context = await build_branches(reader, owner, so_far, at, is_one_task=task_id is not None)
    return TimeTravel(events, events[count - 1], context)


async def _events(
    reader: Reader, owner: str, task_id: str | None, context_id: str | None, after: int = 0
) -> list[Event]:
    stored = events_of(reader._replace(with_files=False), owner, task_id, context_id, after)
    return [await with_file_placeholders(reader, event) async for event in stored]


async def _kept_events(
    reader: Reader, owner: str, task_id: str | None, context_id: str | None
) -> list[Event]:
    key = Event, owner, task_id, context_id
    async with reader.cache.entry(key) as entry:
        kept, size = entry or ([], 0)
        try:
            # The last one is read again, for its hash.
            after = kept[-1].sequence - 1 if kept else 0
            events = await _events(reader, owner, task_id, context_id, after)
        except NotFoundError:
            reader.cache.drop(key)
            raise
        is_redacted = any(event.type == EventType.REDACTION for event in events)
        if kept and events and events[0].hash == kept[-1].hash and not is_redacted:
            events = kept + events[1:]
        elif kept:
            reader.cache.drop(key)
            return await _events(reader, owner, task_id, context_id)
        # After a redaction, names may be erased with no further event.
        if len(events) >= _MANY_EVENTS and not is_redacted:
            added = [event.payload for event in events[len(kept) :]]
            size += _EVENT_BYTES * len(added) + await offload(
                reader.work, lambda: footprint(added, CACHE_BYTES)
            )
            reader.cache.put(key, (list(events), size), size)
        return events


async def _by_then(events: list[Event], count: int) -> AsyncIterator[Event]:
    for number, event in enumerate(events[:count], start=1):
        yield event
        if number % _MANY_EVENTS == 0:
            await asyncio.sleep(0)
    # A redaction reaches back: what it removed is gone from every earlier moment too.
    begun = {event.task_id for event in events[:count]}
    for event in events[count:]:
        if event.type == EventType.REDACTION and event.task_id in begun:
            yield event
