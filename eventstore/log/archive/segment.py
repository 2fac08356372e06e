"""A segment of the archive, and an event as its files have it."""

from typing import Literal, NamedTuple

from eventstore.errors import RecordDamagedError
from eventstore.model import chain
from eventstore.model.chain import Envelope

Kind = Literal["events", "payloads"]
KINDS: tuple[Kind, Kind] = "events", "payloads"

SEGMENT_EVENTS = 32_768
SEGMENT_BYTES = 32 * 1024 * 1024
"""Of payloads. Only a segment of one tile has more."""


class Segment(NamedTuple):
    name: str
    location: str
    first_position: int
    end_position: int
    payload_bytes: int

    def file(self, kind: Kind) -> str:
        return f"{kind}/{self.name}.parquet"

    def damaged(self, kind: Kind, problem: str) -> "SegmentDamagedError":
        error = SegmentDamagedError(
            f"The archive's file {self.location}/{self.file(kind)} {problem}. Put it back from a "
            "backup, and repeat any later redactions with `eventstore redactions apply`."
        )
        error.end_position = self.end_position
        return error


class SegmentDamagedError(RecordDamagedError):
    end_position: int


class Archived(NamedTuple):
    position: int
    previous_hash: bytes
    hash: bytes
    """It is computed from the envelope."""
    envelope: Envelope
    salt: bytes | None = None
    body: str | None = None
    """None if it was redacted, or was not asked for."""
    idempotency_key: bytes | None = None
    """Only one that the writer chose."""

    @property
    def is_sound(self) -> bool:
        """Whether it has the payload that was recorded."""
        digest = self.body is not None and chain.payload_digest(self.salt or b"", self.body)
        return digest == self.envelope.payload_digest

    def without_payload(self) -> "Archived":
        return Archived(*self[:4])
