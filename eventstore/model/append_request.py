"""A frame that a caller asks to store, and the terms on which it is to be stored."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from eventstore.errors import ConflictError, InvalidInputError, NotFoundError
from eventstore.model.attachments import Uploads, with_uploads
from eventstore.model.document import Document, canonical
from eventstore.model.drafts import Cause
from eventstore.model.events import Idempotency, Origin
from eventstore.model.executions import NO_TERMS
from eventstore.model.fold import state_of
from eventstore.model.lifecycle import TaskState
from eventstore.model.limits import MAX_BATCH_FRAMES, MAX_VERSION, check_id, check_range
from eventstore.model.protocol import frame_document

TaskKey = tuple[str, str]
"""An owner and a task id."""


class AppendRequest(NamedTuple):
    origin: Origin
    frame: Document
    expected_version: int | None = None
    idempotency: Idempotency | None = None
    is_outdated: bool = False
    """Whether the caller knows that its copy of the task is behind, but not by how much."""
    cause: Cause | None = None
    """For a frame that cancels its task."""
    merged: Sequence[Document] = ()
    """The frames that run on from this one, and are stored in its event."""
    then: Document | None = None
    """The whole task after the frame, if the frame alone would not bring it there."""

    @property
    def task_key(self) -> TaskKey | None:
        """None for a message without a task."""
        [(kind, body)] = self.frame.items()
        if kind == "message" and not body.get("taskId"):
            return None
        task_id = body.get("id" if kind == "task" else "taskId", "")
        return self.origin.owner, check_id("task id", task_id)

    @property
    def is_cancel(self) -> bool:
        return state_of(*self.frame.values()) == TaskState.CANCELED

    @property
    def needs_content(self) -> bool:
        """Whether it is compared with the whole task: a snapshot, or a cancel that may be stale."""
        may_be_stale = self.is_outdated or self.expected_version is not None
        is_snapshot = "task" in self.frame or self.then is not None
        return is_snapshot or (may_be_stale and self.is_cancel)

    @property
    def may_create(self) -> bool:
        """Whether it is a Task whose answer depends on nothing but what is stored of that task."""
        is_plain = self.origin.terms == NO_TERMS and not self.origin.uploads
        return "task" in self.frame and self.expected_version is None and is_plain

    def has_seen(self, version: int) -> bool | None:
        """Whether the caller had seen the task at this version. None if that is unknown."""
        if self.is_outdated:
            return False
        return None if self.expected_version is None else self.expected_version == version

    def is_stale_at(self, version: int) -> bool:
        """A cancel is exempt from the version check: it goes on top of what is stored."""
        return self.expected_version not in (None, version) and not self.is_cancel


def single_request(
    origin: Origin, frame: Any, expected_version: int | None, key: str | None
) -> AppendRequest:
    document = frame_document(frame)
    idempotency = idempotency_of(
        origin.owner, key, [origin.agent, origin.subject, document], origin.uploads
    )
    return AppendRequest(origin, document, _check_version(expected_version), idempotency)


def batch_requests(
    origin: Origin, frames: Sequence[Any], expected_version: int | None, key: str | None
) -> list[AppendRequest]:
    """`expected_version` is the task's before the first frame."""
    check_range("number of frames", len(frames), 1, MAX_BATCH_FRAMES)
    _check_version(expected_version)
    documents = []
    for index, frame in enumerate(frames):
        with naming_frame(index):
            documents.append(frame_document(frame))
    of_batch = idempotency_of(
        origin.owner, key, [origin.agent, origin.subject, documents], origin.uploads
    )
    requests = [
        AppendRequest(
            origin,
            document,
            None if index else expected_version,
            of_batch and _key_of_frame(of_batch, index),
        )
        for index, document in enumerate(documents)
    ]
    keys = {request.task_key for request in requests} - {None}
    if expected_version is not None and keys != {requests[0].task_key}:
        raise InvalidInputError("An expected version needs frames that are all of one task.")
    return requests


def idempotency_of(
    owner: str, key: str | None, request: object, uploads: Uploads | None = None
) -> Idempotency | None:
    """Keys are per owner. Both hashes are stored with the payload, and go when it goes."""
    if key is None:
        return None
    scoped = canonical([owner, check_id("idempotency key", key)])
    fingerprint = hashlib.sha256(scoped.encode())
    of_key = fingerprint.digest()[:16]
    for piece in with_uploads(canonical(request), uploads or {}):
        fingerprint.update(piece.encode())
    return Idempotency(of_key, fingerprint.digest()[:16])


@contextmanager
def naming_frame(index: int | None) -> Iterator[None]:
    """Say in an error which frame of a batch it is about. None is for a frame on its own."""
    try:
        yield
    except (InvalidInputError, ConflictError, NotFoundError) as error:
        if index is not None:
            error.args = (f"Nothing was stored, because of frame {index + 1}: {error}",)
        raise


def _key_of_frame(of_batch: Idempotency, index: int) -> Idempotency:
    """The first has the caller's own, so that any other use of it is noticed."""
    derived = hashlib.sha256(of_batch.key + index.to_bytes(4)).digest()[:16]
    return replace(of_batch, key=derived) if index else of_batch


def _check_version(version: int | None) -> int | None:
    return None if version is None else check_range("expected version", version, 0, MAX_VERSION)
