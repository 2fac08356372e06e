"""Remarks on the record. A note is a later event, and changes nothing that it speaks of."""

from contextlib import aclosing
from dataclasses import replace

from eventstore.errors import (
    ContextNotFoundError,
    InvalidInputError,
    NotFoundError,
    TaskNotFoundError,
)
from eventstore.log.log import Log
from eventstore.log.read import locate_tasks, read_events
from eventstore.model.events import Draft, Event, EventType, Instant, Origin, Record
from eventstore.model.limits import check_range, check_words


class Note(Record):
    context_id: str
    sequence: int
    """Its place in the context, by which a reply names it."""
    task_id: str | None
    about: int | None
    """The sequence number of the event that it speaks of."""
    reply_to: int | None
    author: str
    at: Instant
    text: str | None
    """None once it has been redacted."""

    @classmethod
    def of(cls, event: Event) -> "Note":
        return cls(
            context_id=event.context_id,
            sequence=event.sequence,
            task_id=event.task_id,
            about=event.links.get("about"),
            reply_to=event.links.get("replyTo"),
            author=event.actor.id or event.actor.kind,
            at=event.recorded_at,
            text=(event.payload or {}).get("text"),
        )


async def add_note(
    log: Log,
    origin: Origin,
    text: str,
    *,
    task_id: str | None,
    context_id: str | None,
    event: int | None,
    reply_to: int | None,
) -> Note:
    check_words("note", text)
    if (task_id is None) == (context_id is None):
        raise InvalidInputError("A note is on a task or on a context: name one of them.")
    first = 1
    if task_id is not None:
        place = (await locate_tasks(log.reads, origin.owner, [task_id])).get(task_id)
        if place is None:
            raise TaskNotFoundError(task_id, origin.owner)
        context_id, first = place
    context_id = context_id or ""
    anchor = await _event(log, origin.owner, context_id, first)
    if anchor is None:
        raise ContextNotFoundError(context_id, origin.owner)

    links = {}
    for link, sequence in (("replyTo", reply_to), ("about", event)):
        if sequence is None:
            continue
        check_range("event's sequence number", sequence, 1, 2**62)
        target = await _event(log, origin.owner, context_id, sequence)
        if target is None or task_id not in (None, target.task_id):
            place_name = f"Task {task_id!r}" if task_id else f"Context {context_id!r}"
            raise NotFoundError(f"{place_name} has no event {sequence}. `log` lists its events.")
        if link == "replyTo" and target.type != EventType.NOTE:
            raise InvalidInputError(f"Event {sequence} is a {target.type}, and not a note.")
        # It stands with the task that it speaks of, and so is redacted with it.
        links[link], task_id, anchor = sequence, target.task_id, target

    origin = replace(origin, agent=anchor.agent) if task_id else origin
    draft = Draft(origin, EventType.NOTE, context_id, task_id, {"text": text}, links=links)
    stored = await _event(log, origin.owner, context_id, (await log.commit(draft)).sequence or 0)
    assert stored is not None
    return Note.of(stored)


async def _event(log: Log, owner: str, context_id: str, sequence: int) -> Event | None:
    events = read_events(log.reads, owner, context_id, after=sequence - 1, page=1)
    async with aclosing(events):
        return await anext(events, None)
