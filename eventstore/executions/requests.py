"""Recorded requests, for a replica that did not receive them: to join one, or to run it again."""

import hashlib
from typing import Any, NamedTuple

from eventstore.capacity.budget import Work
from eventstore.capacity.offload import offload
from eventstore.executions.sql import SQL
from eventstore.log.archive.lending import rows_with
from eventstore.log.log import Log
from eventstore.model.damage import reading_payloads
from eventstore.model.document import Document, canonical, from_text
from eventstore.model.executions import Execution
from eventstore.model.landmarks import CLOSES_REQUEST, OPENS_REQUEST


class RecordedRequest(NamedTuple):
    context_id: str
    version: int
    """The task's, when the request arrived."""
    subject: str | None
    sender: str | None
    more: Document
    request: Document | None
    """Its message, metadata and configuration. None once redacted."""


class RequestOutcome(NamedTuple):
    is_leased: bool
    is_lost: bool
    closed_by: str | None
    """The type of the unversioned event that closed it, if one did."""
    payload: Document | None
    version: int
    """The last version that its caller is to be sent, once it is not leased."""


def request_digest(log: Log, identity: object) -> bytes:
    content = canonical(identity).encode(errors="surrogatepass")
    return hashlib.blake2b(content, key=log.secret, person=b"retry", digest_size=16).digest()


async def first_request(log: Log, owner: str, digest: bytes) -> tuple[str, str] | None:
    """The task's id and the request's."""
    rows = await log.untimed.db.rows(SQL["first_request"], [digest, owner])
    return (rows[0][0], rows[0][1]) if rows else None


async def is_repeated(log: Log, owner: str, digest: bytes) -> bool:
    return bool(await log.untimed.db.rows(SQL["is_repeated"], [digest, owner]))


async def recorded_request(
    log: Log, owner: str, task_id: str, request: str
) -> RecordedRequest | None:
    for context_id, version, subject, sender, more, body in await _about(
        log, "request", owner, task_id, request
    ):
        payload = await _payload(log, owner, task_id, body)
        return RecordedRequest(
            context_id, version, subject, sender, from_text(more), payload and payload["request"]
        )
    return None


async def request_outcome(log: Log, owner: str, task_id: str, request: str) -> RequestOutcome:
    for is_leased, is_lost, closed_by, body, version, latest in await _about(
        log, "outcome", owner, task_id, request
    ):
        payload = await _payload(log, owner, task_id, body)
        version = latest if version is None else version
        return RequestOutcome(is_leased, is_lost, closed_by, payload, version)
    # Its owner was erased.
    return RequestOutcome(False, False, None, None, 0)


async def is_on_record_as_lost(log: Log, owner: str, task_id: str, execution: Execution) -> bool:
    wanted = task_id, *execution, owner
    return await log.untimed.db.rows(SQL["was_lost"], wanted) == [(True,)]


async def _about(
    log: Log, query: str, owner: str, task_id: str, request: str
) -> list[tuple[Any, ...]]:
    """A retry may come for a task that has been archived."""
    return await rows_with(
        log.untimed.archive,
        SQL[query],
        {"owner": owner, "task_id": task_id, "request": request},
        [(owner, task_id)],
        payloads=lambda event: event.envelope.type in OPENS_REQUEST | CLOSES_REQUEST,
    )


async def _payload(log: Log, owner: str, task_id: str, body: str | None) -> Document | None:
    if not body:
        return None
    with reading_payloads(task_id):
        return await log.untimed.attach(
            owner, await offload(Work(owner), lambda: from_text(body), len(body))
        )
