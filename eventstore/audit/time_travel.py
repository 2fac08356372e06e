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
from eventstore.log.read import Reader
from eventstore.log.read_cache import CACHE_BYTES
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


async def time_travel(
    reader: Reader,
    owner: str,
    task_id: str | None,
    context_id: str | None,
    sequence: int | None,
    *,
    keep_events: bool,
) -> TimeTravel:
    events = await (_kept_events if keep_events else _events)(reader, owner, task_id, context_id)
    sequences = [event.sequence for event in events]
    if sequence is not None and sequence not in sequences:
        raise NotFoundError(
            f"{'Task' if task_id else 'Context'} {task_id or context_id!r} has no event "
            f"{sequence}. Its events are from {sequences[0]:,} to {sequences[-1]:,}."
        )
    count = len(events) if sequence is None else sequences.index(sequence) + 1
    at = events[count - 1].recorded_at if count < len(events) else None
    context = await build_branches(
        reader, owner, _by_then(events, count), at, is_one_task=task_id is not None
    )
    return TimeTravel(events, events[count - 1], context)


async def task_at(
    reader: Reader, owner: str, task_id: str, at: datetime | None, *, keep_events: bool = True
) -> TimeTravel:
    """One task as it was at a time, or as it is. Its `context` has that one branch."""
    events = await (_kept_events if keep_events else _events)(reader, owner, task_id, None)
    count = _count_by(events, at, f"Task {task_id!r}") if at else len(events)
    context = await build_branches(reader, owner, _by_then(events, count), at, is_one_task=True)
    if not context.branches:
        raise TaskNotFoundError(task_id, owner)
    return TimeTravel(events, events[count - 1], context)


async def context_at(reader: Reader, owner: str, context_id: str, at: datetime) -> TimeTravel:
    events = await _kept_events(reader, owner, None, context_id)
    count = _count_by(events, at, f"Context {context_id!r}")
    context = await build_branches(reader, owner, _by_then(events, count), at)
    return TimeTravel(events, events[count - 1], context)


async def branches_at(reader: Reader, owner: str, context_id: str, at: datetime) -> ContextBranches:
    events = [event async for event in events_of(reader, owner, None, context_id)]
    count = _count_by(events, at, f"Context {context_id!r}")
    return await build_branches(reader, owner, _by_then(events, count), at)


def _count_by(events: list[Event], at: datetime, name: str) -> int:
    if count := bisect(events, in_utc(at), key=lambda event: event.recorded_at):
        return count
    raise NotFoundError(
        f"{name} had not begun by then. Its first event was recorded at "
        f"{events[0].recorded_at.isoformat()}."
    )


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
