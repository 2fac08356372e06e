"""The bytes that are hashed. Postgres computes the same, on its own, as it appends."""

import hashlib
from datetime import datetime
from typing import NamedTuple

from eventstore.model.times import to_micros

ERASED_PREFIX = "[erased "
TILE_LEVEL = 8
"""The lowest level of the ledger's tree that is stored."""
TILE = 1 << TILE_LEVEL
"""The events under one of its hashes."""

Field = bytes | str | int | datetime | None


class Envelope(NamedTuple):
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


def event_hash(previous: bytes, envelope: Envelope) -> bytes:
    """`previous` is the hash of the context's last event, or the log's id for its first."""
    return _digest("event", previous, *envelope)


def payload_digest(salt: bytes, body: str) -> bytes:
    return _digest("payload", salt, body)


def name_digest(salt: bytes, name: str) -> bytes:
    return _digest("name", salt, name)[:16]


def erased_name(digest: bytes) -> str:
    return f"{ERASED_PREFIX}{digest.hex()}]"


def _digest(*values: Field) -> bytes:
    pieces = []
    for value in values:
        if value is None:
            pieces.append(b"\xff\xff\xff\xff")
            continue
        if isinstance(value, str):
            value = value.encode()
        elif not isinstance(value, bytes):
            number = value if isinstance(value, int) else to_micros(value)
            value = number.to_bytes(8, signed=True)
        pieces += len(value).to_bytes(4), value
    return hashlib.sha256(b"".join(pieces)).digest()
