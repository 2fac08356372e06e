"""A context or a task as it stood after one of its events, without its large files."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass

from eventstore.audit.branches import ContextBranches, build_branches
from eventstore.audit.files import with_file_placeholders
from eventstore.audit.timeline import context_events, event_at, task_events
from eventstore.errors import NotFoundError
from eventstore.log.read import Reader, read_events
from eventstore.model.drafts import messages_in
from eventstore.model.events import Event, EventType
from eventstore.model.formatting import parts_text
from eventstore.model.protocol import Message

_FEW = 3


@dataclass(frozen=True)
class ContextAsOf:
    events: list[Event]
    """All of them, the later ones too."""
    event: Event
    context: ContextBranches


async def context_at(reader: Reader, owner: str, context_id: str, at: int | None) -> ContextAsOf:
    events = await _read(reader, context_events(_light(reader), owner, context_id))
    if at is not None and not 1 <= at <= len(events):
        raise NotFoundError(f"Context {context_id!r} has events 1 to {len(events):,}, not {at}.")
    return await _moment(reader, owner, events, at or len(events))


async def task_now(reader: Reader, owner: str, task_id: str) -> ContextAsOf:
    events = await _read(reader, task_events(_light(reader), owner, task_id))
    return await _moment(reader, owner, events, len(events))


async def one_event(reader: Reader, owner: str, context_id: str, sequence: int) -> Event:
    """As it is stored."""
    event = await event_at(_light(reader), owner, context_id, sequence)
    if event is None:
        raise NotFoundError(f"Context {context_id!r} has no event {sequence} for owner {owner!r}.")
    return event


async def first_message_text(reader: Reader, owner: str, context_id: str) -> str:
    """The first message in the context's first few events."""
    async with aclosing(read_events(_light(reader), owner, context_id, page=_FEW)) as events:
        async for event in events:
            if event.payload is None:
                return "(redacted)"
            for message in messages_in(event.payload):
                return parts_text(Message.model_validate(message).parts, " ")
            if event.sequence == _FEW:
                break
    return ""


def _light(reader: Reader) -> Reader:
    return reader._replace(with_files=False)


async def _read(reader: Reader, events: AsyncIterator[Event]) -> list[Event]:
    return [await with_file_placeholders(reader, event) async for event in events]


async def _moment(reader: Reader, owner: str, events: list[Event], count: int) -> ContextAsOf:
    async def by_then() -> AsyncIterator[Event]:
        for event in events[:count]:
            yield event
        # A redaction reaches back: what it removed is gone from every earlier moment too.
        begun = {event.task_id for event in events[:count]}
        for event in events[count:]:
            if event.type == EventType.REDACTION and event.task_id in begun:
                yield event

    return ContextAsOf(events, events[count - 1], await build_branches(reader, owner, by_then()))
