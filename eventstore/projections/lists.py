"""Lists of tasks and contexts, from the projections."""

from typing import Any, Literal

from eventstore.errors import InvalidInputError
from eventstore.log.read_owners import owner_digest
from eventstore.log.reader import Reader
from eventstore.model.events import Actor, Instant, Page, Record
from eventstore.model.formatting import canceler_text
from eventstore.model.lifecycle import TaskState
from eventstore.model.limits import MAX_PAGE_SIZE, MAX_REASON_LENGTH, check_range
from eventstore.postgres.database import Database
from eventstore.projections.cursor import Position, cursor_parameters, is_cursor_of
from eventstore.projections.filters import Filters, filter_parameters
from eventstore.projections.pages.sql import SQL
from eventstore.projections.titles import read_titles

Order = Literal["newest", "longest-idle"]

REASON_LENGTH = 2 * MAX_REASON_LENGTH + 2
"""How much of a reason to read, where each of its characters may be escaped as two."""

_CURSOR_NAMES = {"newest": "tasks", "longest-idle": "idle tasks"}


class TaskHeader(Record):
    task_id: str
    context_id: str
    owner: str
    agent: str
    subject: str | None
    state: TaskState
    version: int
    """0 for a request whose executor has not made the task yet."""
    created_at: Instant
    active_at: Instant
    requested_at: Instant | None
    """When the request came that the agent has not yet answered with a status."""
    ended_at: Instant | None
    ended_by: Actor | None
    refused_writes: int
    hidden: bool
    redacted: bool
    replica: str | None = None
    """The replica that has a request of this task queued or executing, or had until it was lost."""
    replica_alive: bool | None = None
    ended_by_role: str | None = None
    """Who was logged in to Postgres, if an operator ended it."""
    imported: bool = False
    reason: str | None = None
    """Why it was canceled, up to 2,000 characters. Or else "(redacted)" or "(damaged)"."""
    webhook_error: str | None = None
    """Where and how a webhook of it is failing."""
    rerun: bool = False

    @property
    def canceler(self) -> str:
        """For display. Empty unless it was canceled."""
        if self.state != TaskState.CANCELED or self.ended_by is None:
            return ""
        return canceler_text(self.ended_by, self.ended_by_role)


class TaskPage(Page[TaskHeader]):
    previous_cursor: str | None = None
    """Pass it as `cursor` for the page before. None on the first."""


class ContextHeader(Record):
    context_id: str
    owner: str
    created_at: Instant
    updated_at: Instant
    events: int
    tasks: int
    completed: int
    canceled: int
    failed: int
    rejected: int
    imported: bool = False
    active_at: Instant | None = None
    """Its last progress. A note, a redaction or a refused write is none."""
    title: str | None = None
    """The first line of its first message, or of the subject's by whom the list is narrowed.

    It has up to 200 characters, or is "(redacted)" or "(damaged)". None if there is no message.
    """


async def list_tasks(
    db: Database,
    owner: str | None,
    wanted: Filters,
    limit: int,
    cursor: str | None,
    order: Order = "newest",
) -> TaskPage:
    if order not in _CURSOR_NAMES:
        raise InvalidInputError(f"The order is {' or '.join(_CURSOR_NAMES)}, not {order!r}.")
    onward, back = _CURSOR_NAMES[order], f"earlier {_CURSOR_NAMES[order]}"
    goes_back = is_cursor_of(back, cursor)
    parameters = filter_parameters(owner, wanted)
    parameters |= paging(back if goes_back else onward, limit, cursor)
    parameters |= {"by_silence": order != "newest", "reason_length": REASON_LENGTH}
    parameters["ascending"] = goes_back == (order == "newest")
    rows = await _read(db, "tasks", parameters)
    has_more, rows = len(rows) > limit, rows[:limit]
    if goes_back and not has_more:
        # The first page is always a whole one, whatever has come or gone meanwhile.
        return await list_tasks(db, owner, wanted, limit, None, order)
    rows = rows[::-1] if goes_back else rows
    places = [Position(row["sort_time"], row["task_id"], row["owner_key"]) for row in rows]
    return TaskPage(
        items=[task_header(row) for row in rows],
        next_cursor=places[-1].cursor(onward) if has_more else None,
        previous_cursor=places[0].cursor(back) if cursor and rows else None,
    )


async def list_contexts(
    reader: Reader, owner: str | None, wanted: Filters, limit: int, cursor: str | None
) -> Page[ContextHeader]:
    """For a reader who is one subject, each header tells only of that subject's part."""
    parameters = filter_parameters(owner, wanted) | paging("contexts", limit, cursor)
    parameters |= {"by_silence": False, "ascending": False}
    query = "contexts"
    if reader.subject is not None:
        query, parameters["subject"] = "contexts_of_subject", reader.subject
    rows = await _read(reader.db, query, parameters)
    has_more, rows = len(rows) > limit, rows[:limit]
    places = [Position(row["created_at"], row["context_id"], row["owner_key"]) for row in rows]
    keys = [(bytes.fromhex(row["owner_key"]), row["context_id"]) for row in rows]
    titles = await read_titles(reader, keys, parameters["subject"])
    return Page(
        items=[
            ContextHeader.model_validate(row | {"title": title})
            for row, title in zip(rows, titles, strict=True)
        ],
        next_cursor=places[-1].cursor("contexts") if has_more else None,
    )


async def _read(db: Database, query: str, parameters: dict[str, Any]) -> list[dict[str, Any]]:
    # Here it would cost most to take a large owner for an average one, and sort all that they have.
    if parameters["owner"] is not None and (parameters["by_source"] or parameters["by_silence"]):
        parameters["owner_digest"] = await owner_digest(db, parameters["owner"])
    return await db.records(SQL[query], parameters)


def reason_text(stored: str) -> str:
    """Undo the escapes of `eventstore.cancel_reason`."""
    text = stored.replace("\x01\x02", "\0").replace("\x01\x03", "\x01")
    return text if len(text) <= MAX_REASON_LENGTH else text[:MAX_REASON_LENGTH] + "…"


def task_header(row: dict[str, Any]) -> TaskHeader:
    kind = row["ended_by_kind"]
    ended_by = Actor(kind, row["ended_by"] or "") if kind else None
    lease = dict(zip(("replica", "replica_alive"), row.get("lease") or (None, None), strict=True))
    reason = row.get("reason") and reason_text(row["reason"])
    return TaskHeader.model_validate({**row, **lease, "ended_by": ended_by, "reason": reason})


def paging(name: str, limit: int, cursor: str | None) -> dict[str, Any]:
    check_range("page size", limit, 1, MAX_PAGE_SIZE)
    # One row more than the page, to learn whether another follows.
    return {**cursor_parameters(name, cursor), "limit": limit + 1}
