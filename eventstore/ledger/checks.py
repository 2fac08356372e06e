"""What must hold of one event, in a database or in a bundle. Pure: no I/O."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eventstore.errors import RecordDamagedError
from eventstore.model import chain
from eventstore.model.chain import Envelope
from eventstore.model.document import Document, from_text
from eventstore.model.events import FORMAT, EventType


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


class Coverage:
    """What one context's redactions say that they removed."""

    def __init__(self, redactions: Iterable[tuple[int, str | None, str | None]]) -> None:
        """Each is a redaction's sequence number, task and links."""
        self._scopes: dict[str | None, list[tuple[int, Document]]] = defaultdict(list)
        self._erased: set[str | None] = set()
        for sequence, task_id, links in redactions:
            scope = scope_in(links)
            self._scopes[task_id].append((sequence, scope))
            self._erased.add(str(scope.get("erases")))

    def has_payload_of(self, event: Envelope) -> bool:
        subject = event.subject and event.subject.hex()
        return event.type != EventType.REDACTION and any(
            isinstance(scope.get("through"), int)
            and event.sequence <= scope["through"]
            and event.sequence < sequence
            and scope.get("subject") in (None, subject)
            for sequence, scope in self._scopes.get(event.task_id, ())
        )

    def has_name(self, event: Envelope, digest: bytes) -> bool:
        # With an owner go its subjects and clients, but not operators, agents or tokens.
        goes_with_owner = digest != event.actor or event.actor_kind == "client"
        return digest.hex() in self._erased or (
            goes_with_owner and event.owner.hex() in self._erased
        )


def scope_in(links: str | None) -> Document:
    found = from_text(links or "{}")
    scope = found.get("redacts") if isinstance(found, dict) else None
    return scope if isinstance(scope, dict) else {}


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


def payload_problem(event: Envelope, salt: bytes | None, body: str) -> str | None:
    if chain.payload_digest(salt or b"", body) != event.payload_digest:
        return "its payload is not the one that was recorded"
    return None


def names_in(event: Envelope) -> Iterator[tuple[str, bytes]]:
    yield "owner", event.owner
    if event.actor is not None:
        yield "actor", event.actor
    if event.subject is not None:
        yield "subject", event.subject


def is_true_name(digest: bytes, found: Name | None) -> bool:
    if found is None:
        return False
    if found.salt is None:
        return found.name == chain.erased_name(digest)
    return chain.name_digest(found.salt, found.name) == digest


def files_in(event: Envelope, body: str | None) -> list[Document]:
    return list(from_text(body).get("files", ())) if event.files and body else []
