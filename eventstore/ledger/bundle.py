"""A bundle's form: one context's record as one JSON document."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Literal, NamedTuple

from pydantic import ConfigDict, Field, StrictInt, StrictStr

from eventstore.ledger.checks import names_in
from eventstore.ledger.signed_notes import Checkpoint, encode
from eventstore.model.chain import Envelope
from eventstore.model.document import Document
from eventstore.model.events import Record
from eventstore.model.times import format_timestamp, parse_timestamp

KIND = "a2a-eventstore/bundle/v1"
EXCERPT_KIND = "a2a-eventstore/excerpt/v1"
DELEGATED_KIND = "a2a-eventstore/delegated-excerpt/v1"
MAX_BUNDLE_BYTES = 2 * 1024**3
_MOST_RECORDED = 10

Hex = Annotated[StrictStr, Field(pattern="^([0-9a-f]{2})+$")]
Number = Annotated[StrictInt, Field(ge=0, lt=2**63)]


class Selection(NamedTuple):
    """What an excerpt shows of its context."""

    subject: bytes | None = None
    delegated: tuple[str, ...] = ()
    """Tasks that worked for what is exported."""

    def facts(self) -> Document:
        """For the record of its export, which has room for only so many ids."""
        return {"tasks": sorted(self.delegated)} if len(self.delegated) <= _MOST_RECORDED else {}

    def header(self) -> Document:
        subject = {"subject": self.subject and self.subject.hex()}
        if self.delegated:
            return {"kind": DELEGATED_KIND, **subject, "tasks": sorted(self.delegated)}
        return {"kind": EXCERPT_KIND, **subject}


class _Part(Record):
    # Whatever rode along unchecked would look as if it had been verified.
    model_config = ConfigDict(extra="forbid", validate_by_name=False)


class BundledEvent(_Part):
    """The envelope, but for the owner and the context, which are the bundle's."""

    sequence: Number
    task_id: StrictStr | None
    version: Number | None
    agent: StrictStr
    type: StrictStr
    format: Number
    state: StrictStr | None
    status_at: StrictStr | None
    payload_size: Number
    payload_digest: Hex
    files: StrictStr | None
    recorded_at: StrictStr
    source_at: StrictStr | None
    actor_kind: StrictStr
    actor: Hex | None
    database_role: StrictStr
    subject: Hex | None
    links: StrictStr | None
    more: StrictStr | None
    hash: Hex
    salt: Hex | None
    body: StrictStr | None

    def envelope(self, owner: bytes, context_id: str) -> Envelope:
        fields = {**vars(self), "owner": owner, "context_id": context_id}
        for name in ("payload_digest", "actor", "subject"):
            fields[name] = fields[name] and bytes.fromhex(fields[name])
        for name in ("status_at", "recorded_at", "source_at"):
            fields[name] = None if fields[name] is None else _exact_time(fields[name])
        return Envelope._make(fields[name] for name in Envelope._fields)


class BundledName(_Part):
    salt: Hex | None
    name: StrictStr


class Bundle(_Part):
    kind: Literal["a2a-eventstore/bundle/v1"]
    log_id: Hex
    owner: Hex
    context_id: StrictStr
    proof: StrictStr
    head: StrictStr
    events: list[BundledEvent] = Field(min_length=1)
    names: dict[Hex, BundledName]
    files: dict[Hex, StrictStr]

    def selection(self) -> Selection | None:
        return None


class Excerpt(Bundle):
    """It has every envelope, and only one subject's content."""

    kind: Literal["a2a-eventstore/excerpt/v1"]  # type: ignore[assignment]
    subject: Hex

    def selection(self) -> Selection:
        return Selection(bytes.fromhex(self.subject))


class DelegatedExcerpt(Bundle):
    """It has every envelope, and only the content of some tasks, and of any subject."""

    kind: Literal["a2a-eventstore/delegated-excerpt/v1"]  # type: ignore[assignment]
    subject: Hex | None
    tasks: list[StrictStr] = Field(min_length=1)

    def selection(self) -> Selection:
        return Selection(bytes.fromhex(self.subject) if self.subject else None, tuple(self.tasks))


def names_shown(event: Envelope, selection: Selection | None) -> Iterator[tuple[str, bytes]]:
    """An excerpt names no other subject or client, not even in the subject's own tasks."""
    for what, digest in names_in(event):
        is_staff = what == "actor" and event.actor_kind != "client"
        if selection is None or is_staff or digest in (selection.subject, event.owner):
            yield what, digest


def as_bundled(value: object) -> object:
    if isinstance(value, datetime):
        return format_timestamp(value)
    return value.hex() if isinstance(value, bytes) else value


def head_statement(checkpoint: Checkpoint, sequence: int, head: bytes) -> str:
    """That in this tree, this event is the last of its context. Its hash names the context."""
    return f"a2a-eventstore/context-head/v1\n{checkpoint.text()}{sequence}\n{encode(head)}\n"


def _exact_time(text: str) -> datetime:
    time = parse_timestamp(text)
    if format_timestamp(time) != text:
        raise ValueError(f"the time {text!r} is not written as a bundle writes it")
    return time
