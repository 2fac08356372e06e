"""A remark on the record, as it is read."""

from eventstore.model.events import Event, Instant, Record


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
    """None once it has been redacted, or if it is damaged."""
    damaged: bool = False
    database_role: str | None = None
    """Who was logged in to Postgres, if the author is an operator."""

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
            damaged=event.damaged,
            database_role=event.operators_role,
        )
