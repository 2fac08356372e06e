"""Events: as drafts for the log, and as they are read from it."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Annotated, Generic, Literal, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from eventstore.errors import EventStoreError, InvalidInputError
from eventstore.model.attachments import Uploads
from eventstore.model.document import Document
from eventstore.model.executions import NO_TERMS, Execution, Terms
from eventstore.model.lifecycle import TaskState
from eventstore.model.limits import check_name
from eventstore.model.merging import event_as_sent
from eventstore.model.times import in_utc

FORMAT = 1
"""The version of the payload's shape, the fold and the hashed bytes. Each is frozen per version."""


class EventType(StrEnum):
    # These change a task, and carry its version.
    CREATED = "task.created"
    STATUS = "task.status"
    ARTIFACT = "task.artifact"
    MESSAGE = "task.message"
    SNAPSHOT = "task.snapshot"
    # These do not.
    HIDDEN = "task.hidden"
    CONTEXT_MESSAGE = "context.message"
    REFUSED = "write.refused"
    UNCHANGED = "write.unchanged"
    REQUEST_RECEIVED = "request.received"
    REQUEST_DEQUEUED = "request.dequeued"
    REQUEST_ANSWERED = "request.answered"
    REQUEST_RETRIED = "request.retried"
    REQUEST_DROPPED = "request.dropped"
    EXECUTION_FAILED = "execution.failed"
    EXECUTION_STOPPED = "execution.stopped"
    EXECUTION_LOST = "execution.lost"
    EXECUTION_RESUMED = "execution.resumed"
    CLIENT_DISCONNECTED = "client.disconnected"
    DELEGATION_REQUESTED = "delegation.requested"
    DELEGATION_STARTED = "delegation.started"
    DELEGATION_ENDED = "delegation.ended"
    STEP_STARTED = "step.started"
    STEP_ENDED = "step.ended"
    STEP_OBSERVED = "step.observed"
    STEP_GIVEN = "step.given"
    STEP_REUSED = "step.reused"
    USAGE_RECORDED = "usage.recorded"
    RERUN_STARTED = "rerun.started"
    FORK_STARTED = "fork.started"
    FRAME_SKIPPED = "frame.skipped"
    NOTE = "note"
    REDACTION = "redaction"
    # These are the administrators'.
    TOKEN_CREATED = "token.created"
    TOKEN_REVOKED = "token.revoked"
    HOLD_PLACED = "hold.placed"
    HOLD_RELEASED = "hold.released"
    RETENTION_SET = "retention.set"
    RETENTION_REMOVED = "retention.removed"
    KEY_ADDED = "key.added"
    KEY_ROTATED = "key.rotated"
    KEY_RESTARTED = "key.restarted"
    EXPORT_CONTEXT = "export.context"
    EXPORT_HISTORY = "export.history"
    ERASURE_BEGUN = "erasure.begun"
    ERASURE_ENDED = "erasure.ended"
    ERASURE_REFUSED = "erasure.refused"
    ARCHIVE_WRITTEN = "archive.written"
    ARCHIVE_REWRITTEN = "archive.rewritten"


ADMINISTRATION = "[administration]"
"""The owner of the administrators' events, which is no customer's name."""


ActorKind = Literal["client", "agent", "operator", "reaper", "token", "person", "import"]


@dataclass(frozen=True, slots=True)
class Actor:
    """Who did something: a kind, and a name where one is known."""

    kind: ActorKind
    id: str = ""

    def __post_init__(self) -> None:
        if self.kind not in get_args(ActorKind):
            kinds = ", ".join(get_args(ActorKind))
            raise InvalidInputError(f"Unknown actor kind {self.kind!r}. The kinds are: {kinds}.")
        check_name("actor", self.id)


OPERATOR = Actor("operator")


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a write comes from: the part of the envelope that does not depend on its content."""

    owner: str
    agent: str
    actor: Actor
    subject: str | None = None
    more: Document = field(default_factory=dict)
    source_at: datetime | None = None
    """When it happened, if that was elsewhere and earlier."""
    terms: Terms = NO_TERMS
    uploads: Uploads = field(default_factory=dict)
    """The files for which the content has placeholders."""

    def on(self, terms: Terms) -> "Origin":
        return replace(self, terms=terms)

    def noting(self, **more: object) -> "Origin":
        return replace(self, more={**self.more, **more})

    def naming(self, execution: Execution) -> "Origin":
        """For an event that says in the record which request it is of."""
        attempt = {"attempt": execution.attempt} if execution.attempt > 1 else {}
        return self.noting(request=execution.request, **attempt)


@dataclass(frozen=True, slots=True)
class Idempotency:
    """A caller's key, and a fingerprint of the request that it was given for."""

    key: bytes
    fingerprint: bytes | None
    """None for a key of the store's own, which only makes a write safe to repeat."""


@dataclass(slots=True)
class Draft:
    """An event that is not in the log yet. It is never changed; `frozen` only costs too much."""

    origin: Origin
    type: EventType
    context_id: str
    task_id: str | None
    payload: Document | None
    """None runs the checks of a write and stores nothing."""
    state: str | None = None
    status_at: datetime | None = None
    links: Document = field(default_factory=dict)
    expected_version: int | None = None
    idle_for: timedelta | None = None
    """Store it only if the task has made no progress for this long."""
    needs_open_request: bool = False
    """Store it only if the agent has not answered the task's last request."""
    idempotency: Idempotency | None = None
    keeps_key: bool = False
    """Without a payload, still store an event for the key to stay with."""
    follows: bool = False
    """Store it only if the draft that is sent just before it is stored."""
    is_guess: bool = False
    """Its task was taken for new, without looking. If it is not, nothing is recorded."""
    error: EventStoreError | None = None
    """Why its writer already knows that it cannot be stored.

    It goes to Postgres all the same, whose checks come first: it may be a retry of a write that
    was stored, the task may have ended, or the writer's copy may be behind.
    """


Instant = Annotated[datetime, AfterValidator(in_utc)]


class Record(BaseModel):
    """What the store answers with: snake_case in Python, camelCase in JSON."""

    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True, frozen=True
    )

    def to_json(self) -> Document:
        return self.model_dump(mode="json", exclude_unset=True)


class Appended(Record):
    """What became of a write."""

    version: int | None
    """The task's version after the write. None for a message without a task."""
    stored: bool
    """False if the write changed nothing, so the task has no new version."""


class Event(Record):
    """One entry of the log."""

    owner: str
    context_id: str
    sequence: int
    task_id: str | None
    version: int | None
    agent: str
    type: str
    format: int
    state: TaskState | None
    status_at: Instant | None
    recorded_at: Instant
    source_at: Instant | None
    actor: Actor
    database_role: str
    subject: str | None
    links: Document
    more: Document
    hash: str
    payload_size: int
    payload: Document | None
    """None once the content has been redacted, or if it is damaged."""
    damaged: bool = False
    """Whether the stored payload is not the one that was recorded."""

    @property
    def frames(self) -> list[Document]:
        """Those that it holds, as they were sent. Merged tokens are several."""
        payloads = event_as_sent(self.payload or {}, self.more)
        return [payload["frame"] for payload in payloads if "frame" in payload]

    @property
    def operators_role(self) -> str | None:
        """The database role, where the actor is an operator, whose name nobody has checked."""
        return self.database_role if self.actor.kind == "operator" else None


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


T = TypeVar("T")


class Page(Record, Generic[T]):
    items: list[T]
    next_cursor: str | None
    """Pass it as `cursor` for the next page. None on the last."""


async def every_page(
    read: Callable[..., Awaitable[Page[T]]], cursor: str | None = None
) -> AsyncGenerator[list[T], None]:
    while True:
        page = await read(cursor=cursor)
        yield page.items
        if (cursor := page.next_cursor) is None:
            return
