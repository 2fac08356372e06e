"""What must hold of one event, in a database or in a bundle. Pure: no I/O."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from eventstore.errors import RecordDamagedError
from eventstore.model import chain
from eventstore.model.chain import Envelope
from eventstore.model.coverage import RedactionClaim
from eventstore.model.document import Document, from_text
from eventstore.model.events import FORMAT
from eventstore.model.lifecycle import TERMINAL

PAYLOAD_MISSING = "its payload is missing, and no redaction says so"


class BadEventError(RecordDamagedError):
    def __init__(self, envelope: Envelope, position: int | None, problem: str) -> None:
        place = "" if position is None else f" (position {position:,})"
        task = f", of task {envelope.task_id!r}" if envelope.task_id else ""
        super().__init__(
            f"Event {envelope.sequence} of context {envelope.context_id!r}{task}{place}: {problem}."
        )
        self.envelope = envelope
        self.position = position


class Name(NamedTuple):
    salt: bytes | None
    name: str


def envelope_problem(event: Envelope, previous: bytes | None, stored: bytes | None) -> str | None:
    if stored is None:
        return "it is in the ledger, and missing from the log"
    if previous is None:
        return "the event before it is missing"
    if chain.event_hash(previous, event) != stored:
        return "its hash does not follow from its envelope and the event before it"
    if event.format > FORMAT:
        return f"it is in format {event.format}, which only a newer release can check"
    return None


def order_problem(
    event: Envelope, previous_time: datetime | None, state_before: str | None
) -> str | None:
    """Sound hashes do not keep a later event from rewriting the past. These rules do."""
    if previous_time is not None and event.recorded_at < previous_time:
        return "it is dated before the event before it"
    if event.version is not None and event.version != 1 and state_before is None:
        return "its task's previous version is not before it"
    if state_before in TERMINAL:
        return f"it changes a task that had ended as {state_before}"
    return None


def payload_problem(event: Envelope, salt: bytes | None, body: str) -> str | None:
    if chain.payload_digest(salt or b"", body) != event.payload_digest:
        return "its payload is not the one that was recorded"
    return None


def payload_restored(claim: RedactionClaim) -> str:
    return (
        f"its payload was removed by the redaction at event {claim.sequence}, and has been put "
        "back. Run that redaction again"
    )


def names_in(event: Envelope) -> Iterator[tuple[str, bytes]]:
    yield "owner", event.owner
    if event.actor is not None:
        yield "actor", event.actor
    if event.subject is not None:
        yield "subject", event.subject


def scope_for(event: Envelope, what: str, digest: bytes) -> bytes:
    """Where this name of the event must be filed, or look-ups by name would not find it."""
    if what == "actor" and event.actor_kind != "client":
        return b"\0"
    return b"" if digest == event.owner else event.owner


def is_true_name(digest: bytes, found: Name | None) -> bool:
    if found is None:
        return False
    if found.salt is None:
        return found.name == chain.erased_name(digest)
    return chain.name_digest(found.salt, found.name) == digest


def files_in(event: Envelope, body: str | None) -> list[Document]:
    return list(from_text(body).get("files", ())) if event.files and body else []
