"""A context or a task as it stood after one of its events, without its large files."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import dataclass

from eventstore.audit.branches import ContextBranches, tell_branches
from eventstore.audit.files import lightened
from eventstore.audit.timeline import context_events, event_at, task_events
from eventstore.errors import NotFoundError
from eventstore.log.read import Reads, read_events
from eventstore.model.drafts import messages_in
from eventstore.model.events import Event, EventType
from eventstore.model.protocol import Message
from eventstore.model.wording import parts_text

_FEW = 3


@dataclass(frozen=True)
class Moment:
    events: list[Event]
    """All of them, the later ones too."""
    event: Event
    context: ContextBranches


async def context_at(reads: Reads, owner: str, context_id: str, at: int | None) -> Moment:
    events = await _read(reads, context_events(_light(reads), owner, context_id))
    if at is not None and not 1 <= at <= len(events):
        raise NotFoundError(f"Context {context_id!r} has events 1 to {len(events):,}, not {at}.")
    return await _moment(reads, owner, events, at or len(events))


async def task_now(reads: Reads, owner: str, task_id: str) -> Moment:
    events = await _read(reads, task_events(_light(reads), owner, task_id))
    return await _moment(reads, owner, events, len(events))


async def one_event(reads: Reads, owner: str, context_id: str, sequence: int) -> Event:
    """As it is stored."""
    event = await event_at(_light(reads), owner, context_id, sequence)
    if event is None:
        raise NotFoundError(f"Context {context_id!r} has no event {sequence} for owner {owner!r}.")
    return event


async def first_words(reads: Reads, owner: str, context_id: str) -> str:
    """The first message in the context's first few events."""
    async with aclosing(read_events(_light(reads), owner, context_id, page=_FEW)) as events:
        async for event in events:
            if event.payload is None:
                return "(redacted)"
            for message in messages_in(event.payload):
                return parts_text(Message.model_validate(message).parts, " ")
            if event.sequence == _FEW:
                break
    return ""


def _light(reads: Reads) -> Reads:
    return reads._replace(attaches=False)


async def _read(reads: Reads, events: AsyncIterator[Event]) -> list[Event]:
    return [await lightened(reads, event) async for event in events]


async def _moment(reads: Reads, owner: str, events: list[Event], count: int) -> Moment:
    async def by_then() -> AsyncIterator[Event]:
        for event in events[:count]:
            yield event
        # A redaction reaches back: what it removed is gone from every earlier moment too.
        begun = {event.task_id for event in events[:count]}
        for event in events[count:]:
            if event.type == EventType.REDACTION and event.task_id in begun:
                yield event

    return Moment(events, events[count - 1], await tell_branches(reads, owner, by_then()))
