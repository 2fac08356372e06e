"""What reads of tasks and events ask of the archive, as the rows that Postgres would give."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import datetime
from typing import Any, Literal

from eventstore.errors import RecordDamagedError
from eventstore.log.archive.archive import Archive, ContextKey, MovedTask
from eventstore.log.archive.segment import Archived
from eventstore.log.sql import SQL
from eventstore.model.chain import Envelope
from eventstore.model.chunk_runs import SEPARATOR
from eventstore.model.document import from_text
from eventstore.model.lifecycle import TERMINAL

Only = Literal["outline", "notes"]


def missing_payloads(task_id: str) -> RecordDamagedError:
    return RecordDamagedError(
        f"Task {task_id!r} does not have one payload for each version, and no redaction is on "
        "record. Run `eventstore verify`."
    )


async def task_row(
    archive: Archive,
    owner: str,
    row: tuple[Any, ...],
    after: int | None,
    version: int | None,
    at: datetime | None,
) -> tuple[Any, ...] | None:
    """In place of a row of `read_tasks`, unless its task has not moved."""
    task_id, context_id, agent, *_, hidden, redacted, _, _ = row
    if (task := (await archive.moved([(owner, task_id)])).get(0)) is None:
        return None
    head, bodies, is_whole = None, list[str](), True
    has_bodies = after is not None and not redacted
    async with aclosing(_versions(archive, task, 0, payloads=has_bodies)) as versions:
        async for number, event in versions:
            if number > (version or number) or (at and event.envelope.recorded_at > at):
                break
            head = event.envelope
            if has_bodies and number > (after or 0):
                is_whole &= event.is_sound
                bodies.append(event.body or "")
    if head is None:
        return None
    if not is_whole:
        # Unless it was redacted just now.
        now = await archive.db.rows(SQL["read_tasks"], (owner, [task_id], None, None, None))
        if not (redacted := not now or now[0][7]):
            raise missing_payloads(task_id)
    fields = head.version, head.state, head.status_at, hidden, redacted, head.format
    return task_id, context_id, agent, *fields, None if redacted else SEPARATOR.join(bodies)


async def version_rows(
    archive: Archive, owner: str, task_id: str, after: int, count: int, size: int
) -> list[tuple[Any, ...]] | None:
    """The last four columns of `read_versions`, unless the task has not moved."""
    if (task := (await archive.moved([(owner, task_id)])).get(0)) is None:
        return None
    rows: list[tuple[Any, ...]] = []
    async with aclosing(_versions(archive, task, after, payloads=True)) as versions:
        async for number, event in versions:
            if event.body is not None and not event.is_sound:
                raise missing_payloads(task_id)
            request = from_text(event.envelope.more or "{}").get("request")
            rows.append((number, event.envelope.state, event.body, request))
            if len(rows) == count or (size := size - len(event.body or "")) <= 0:
                break
    return rows or None


async def event_rows(
    archive: Archive,
    context: ContextKey,
    after: int,
    through: int,
    *,
    task_id: str | None,
    only: Only | None,
    largest: int,
) -> AsyncGenerator[dict[str, Any], None]:
    """Those of the query `events`."""
    pages = archive.of_context(context, after, through, task_id=task_id, payloads=largest > 0)
    async with aclosing(pages):
        async for page in pages:
            wanted = [
                event if event.envelope.payload_size <= largest else event.without_payload()
                for event in page
                if only is None or _is_in_outline(event.envelope)
            ]
            for row in await archive.as_rows(wanted):
                yield row


def _is_in_outline(event: Envelope) -> bool:
    return event.version in (None, 1) or event.links is not None or event.state in TERMINAL


async def _versions(
    archive: Archive, task: MovedTask, after: int, *, payloads: bool
) -> AsyncGenerator[tuple[int, Archived], None]:
    events = archive.of_task(task, after=task.first + after - 1, payloads=payloads)
    async with aclosing(events):
        async for event in events:
            if (version := event.envelope.version) is not None and version > after:
                yield version, event
