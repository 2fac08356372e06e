"""How much work was canceled, why, by whom and when."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pydantic import Field

from eventstore.audit.sql import SQL
from eventstore.log.read_payloads import StoredPayload, TaskRef, map_payloads
from eventstore.model.damage import SHAPE_ERRORS
from eventstore.model.document import Document, from_text, to_text
from eventstore.model.events import Record
from eventstore.model.fold import fold
from eventstore.model.lifecycle import TaskState
from eventstore.model.limits import check_name
from eventstore.model.times import Dates, check_dates, in_utc
from eventstore.postgres.database import Database

_PAGE = 1000
_AT_ONCE = 50
_REASON_CHARACTERS = 200
_DAMAGED = "(damaged)"


class CanceledWork(Record):
    key: str
    tasks: int
    seconds: float
    """From each task's first event to its cancel, added up."""
    output_bytes: int
    """What their artifacts hold. A redacted task's count for nothing."""
    database_roles: list[str] = Field(default_factory=list)
    """In an operator's row: who was logged in to Postgres."""


_NONE = CanceledWork(key="", tasks=0, seconds=0, output_bytes=0)


class CancellationReport(Record):
    total: CanceledWork
    by_reason: list[CanceledWork]
    by_actor: list[CanceledWork]
    by_day: list[CanceledWork]
    """In UTC."""
    causes: CanceledWork = _NONE
    """Those that were canceled for their own sake."""
    consequences: CanceledWork = _NONE
    """Those that were canceled because a task that they worked for had ended."""
    by_cause: list[CanceledWork] = Field(default_factory=list)
    """The consequences, by the reason of the cancel that began their cascade."""
    dates: Dates = "source"


@dataclass
class _Sum:
    tasks: int = 0
    seconds: float = 0
    output_bytes: int = 0
    database_roles: set[str] = field(default_factory=set)


async def report_cancellations(
    db: Database,
    owner: str | None,
    agent: str | None,
    after: datetime | None,
    before: datetime | None,
    dates: Dates,
) -> CancellationReport:
    wanted: dict[str, Any] = {
        "owner": owner and check_name("owner", owner),
        "agent": agent and check_name("agent", agent),
        "after": after and in_utc(after),
        "before": before and in_utc(before),
        "by_source": check_dates(dates) == "source",
        "limit": _PAGE,
        "last_task": "",
        "last_owner": b"",
    }
    sums: dict[str, dict[str, _Sum]] = defaultdict(lambda: defaultdict(_Sum))
    while rows := await db.records(SQL["canceled"], wanted):
        for start in range(0, len(rows), _AT_ONCE):
            some = rows[start : start + _AT_ONCE]
            refs = [TaskRef(row["owner"], row["context_id"], row["task_id"]) for row in some]
            for row, found in zip(some, await map_payloads(db, refs, _read), strict=True):
                _count(sums, row, *(found or (_DAMAGED, 0)))
        wanted |= {"last_task": rows[-1]["task_id"], "last_owner": rows[-1]["owner"]}

    def listed(grouping: str) -> list[CanceledWork]:
        return [_work(key, found) for key, found in sorted(sums[grouping].items())]

    return CancellationReport(
        dates=dates,
        total=_work("total", sums["total"]["total"]),
        by_reason=sorted(listed("reason"), key=lambda work: -work.tasks),
        by_actor=sorted(listed("actor"), key=lambda work: -work.tasks),
        by_day=listed("day"),
        causes=_work("causes", sums["kind"]["causes"]),
        consequences=_work("consequences", sums["kind"]["consequences"]),
        by_cause=sorted(listed("cause"), key=lambda work: -work.tasks),
    )


def _work(key: str, found: _Sum) -> CanceledWork:
    sums: dict[str, Any] = vars(found) | {"seconds": round(found.seconds, 3)}
    if roles := sums.pop("database_roles"):
        sums["database_roles"] = sorted(roles)
    return CanceledWork(key=key, **sums)


def _read(_: int, stored: list[StoredPayload]) -> tuple[str, int]:
    """A canceled task's reason, and the size of its output."""
    changes = [payload for _, version, payload in stored if version is not None]
    reason = _reason(changes[-1])[:_REASON_CHARACTERS] if changes else "(redacted)"
    return reason, _output_bytes(changes)


def _count(sums: dict[str, dict[str, _Sum]], row: dict[str, Any], reason: str, output: int) -> None:
    kind, name = row["ended_by_kind"], row["ended_by"]
    keys = {
        "total": "total",
        "reason": reason,
        "actor": f"{name} ({kind})" if name else kind,
        "day": in_utc(row["ended_at"]).date().isoformat(),
        "kind": "consequences" if row["is_consequence"] else "causes",
    }
    if row["is_consequence"]:
        keys["cause"] = _root_cause(row["root_state"], row["root_body"])[:_REASON_CHARACTERS]
    for grouping, key in keys.items():
        found = sums[grouping][key]
        found.tasks += 1
        found.seconds += max((row["ended_at"] - row["began_at"]).total_seconds(), 0)
        found.output_bytes += output
    if kind == "operator":
        sums["actor"][keys["actor"]].database_roles.add(row["database_role"])


def _root_cause(state: str | None, body: str | None) -> str:
    if state == TaskState.CANCELED:
        try:
            return "(redacted)" if body is None else _reason(from_text(body))
        except SHAPE_ERRORS:
            return _DAMAGED
    return "(a task failed)" if state == TaskState.FAILED else "(a task elsewhere)"


def _reason(ending: Document) -> str:
    holder: Document = next(iter(ending.get("frame", {}).values()), {})
    parts = holder.get("status", {}).get("message", {}).get("parts", ())
    said = "\n".join(part["text"] for part in parts if "text" in part)
    return str(ending.get("reason") or said or "(not given)")


def _output_bytes(changes: list[Document]) -> int:
    size = sum(
        entry["size"]
        for payload in changes
        for entry in payload.get("files", ())
        if not {"history", "status", "message"} & set(entry["path"])
    )
    for artifact in fold(changes).get("artifacts", ()):
        for part in artifact.get("parts", ()):
            text = to_text(part["data"]) if "data" in part else part.get("text", "")
            size += len(text.encode()) + len(part.get("raw", "").rstrip("=")) * 3 // 4
    return size
