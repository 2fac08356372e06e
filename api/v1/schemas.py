"""The bodies of writes."""

from pydantic import ConfigDict, Field, StrictBool, StrictInt

from eventstore.model.events import Appended, Record
from eventstore.model.times import Dates
from eventstore.types import (
    Hold,
    Message,
    RetentionRule,
    Task,
    TaskArtifactUpdateEvent,
    TaskStatusUpdateEvent,
)


class StreamFrame(Record):
    """An A2A 1.0 stream response. It has exactly one of these."""

    task: Task | None = None
    message: Message | None = None
    status_update: TaskStatusUpdateEvent | None = None
    artifact_update: TaskArtifactUpdateEvent | None = None


class AppendedAll(Record):
    items: list[Appended]
    """One for each frame."""


class Cancel(Record):
    """Any other field is kept, as the cancel's metadata."""

    model_config = ConfigDict(extra="allow")

    reason: str | None = None
    superseded_by: str | None = None


class NewNote(Record):
    text: str
    event: StrictInt | None = None
    """The sequence number of the event that it is about."""
    reply_to: StrictInt | None = None


class Redact(Record):
    """One of a task, a context, a subject, an age, or the whole owner."""

    # A misspelled `dryRun` must not remove anything.
    model_config = ConfigDict(extra="forbid")

    reason: str
    """It is kept for good: put no name in it."""
    task_id: str | None = None
    context_id: str | None = None
    subject: str | None = None
    older_than: str | None = None
    """Such as `365d`."""
    dates: Dates = "recorded"
    whole_owner: StrictBool = False
    all_owners: StrictBool = False
    """Take the subject under every owner that the token may see."""
    with_delegated: StrictBool = True
    """False leaves the tasks that worked for these."""
    dry_run: StrictBool = False
    actor: object = Field(None, exclude=True, description="Ignored: the actor is the token.")


class _Exact(Record):
    model_config = ConfigDict(extra="forbid")


class NewHold(_Exact):
    """One of a context, a subject, or the whole owner."""

    reason: str
    """It is kept for good: put no name in it."""
    context_id: str | None = None
    subject: str | None = None
    whole_owner: StrictBool = False


class ReleaseHold(_Exact):
    reason: str | None = None


class Holds(Record):
    items: list[Hold]


class NewRule(_Exact):
    redact_after: str | None
    """Such as `365d`, or null to keep the content."""
    hide_after: str | None = None
    dates: Dates = "recorded"


class Rules(Record):
    items: list[RetentionRule]


class ApplyRetention(_Exact):
    dry_run: StrictBool = False
