"""The bytes that are hashed. Postgres computes the same, on its own, as it appends."""

import hashlib
from dataclasses import dataclass, fields
from datetime import datetime

from eventstore.model.times import to_micros

Field = bytes | str | int | datetime | None


@dataclass(frozen=True, slots=True)
class Envelope:
    """The hashed fields of an event, in the order in which they are hashed."""

    format: int
    owner: bytes
    context_id: str
    sequence: int
    task_id: str | None
    version: int | None
    agent: str
    type: str
    state: str | None
    status_at: datetime | None
    payload_size: int
    payload_digest: bytes
    files: str | None
    recorded_at: datetime
    source_at: datetime | None
    actor_kind: str
    actor: bytes | None
    database_role: str
    subject: bytes | None
    links: str | None
    more: str | None


ENVELOPE_FIELDS = tuple(field.name for field in fields(Envelope))


def event_hash(previous: bytes, envelope: Envelope) -> bytes:
    """`previous` is the hash of the context's last event, or the log's id for its first."""
    return _digest("event", previous, *(getattr(envelope, name) for name in ENVELOPE_FIELDS))


def payload_digest(salt: bytes, body: str) -> bytes:
    return _digest("payload", salt, body)


def name_digest(salt: bytes, name: str) -> bytes:
    return _digest("name", salt, name)[:16]


def _digest(*values: Field) -> bytes:
    return hashlib.sha256(b"".join(map(_prefixed, values))).digest()


def _prefixed(value: Field) -> bytes:
    if value is None:
        return b"\xff\xff\xff\xff"
    if isinstance(value, str):
        value = value.encode()
    elif not isinstance(value, bytes):
        number = value if isinstance(value, int) else to_micros(value)
        value = number.to_bytes(8, signed=True)
    return len(value).to_bytes(4) + value
