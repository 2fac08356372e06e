"""How much work was canceled, why, by whom and when."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from typing import Any

from pydantic import Field

from eventstore.audit.sql import SQL
from eventstore.log.archive.archive import Archive
from eventstore.log.read_payloads import StoredPayload, TaskRef, map_payloads
from eventstore.model.costs import Spending
from eventstore.model.document import to_text
from eventstore.model.events import Actor, Record
from eventstore.model.fold import fold
from eventstore.model.formatting import canceler_text, with_role
from eventstore.model.lifecycle import TaskState
from eventstore.model.times import Dates, in_utc
from eventstore.postgres.database import Database
from eventstore.projections.filters import GROUPINGS, Filters, filter_parameters
from eventstore.projections.lists import REASON_LENGTH, reason_text

_PAGE = 1000
_AT_ONCE = 200
_COUNTS = "model_calls", "input_tokens", "output_tokens", "unpriced_calls"
_IMPORTER = re.compile(r"import|(.*) \(import\)")


class CanceledWork(Spending):
    """Its spending takes in that of its tasks' children, unless the report counts them too."""

    key: str
    tasks: int
    seconds: float
    """From each task's first event to its cancel, added up."""
    output_bytes: int
    """What their artifacts hold. A redacted task's count for nothing."""
    database_roles: list[str] = Field(default_factory=list)
    """In an operator's row: who was logged in to Postgres."""
    group: str | None = None
    """The filter of that name lists this row's tasks. The total and the days have none."""

    @property
    def label(self) -> str:
        """Its key, for display."""
        if (self.group or "").startswith("actor:") and (found := _IMPORTER.fullmatch(self.key)):
            return canceler_text(Actor("import"), None) + (f", by {found[1]}" if found[1] else "")
        return with_role(self.key, ", ".join(self.database_roles))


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
    key: str
    group: str | None = None
    tasks: int = 0
    milliseconds: int = 0
    """Each task's time is rounded, and no sum is, so that the rows add up to the total."""
    output_bytes: int = 0
    database_roles: set[str] = field(default_factory=set)
    counts: Counter[str] = field(default_factory=Counter)
    cost: Decimal | None = None

    def work(self) -> CanceledWork:
        sums: dict[str, Any] = {"tasks": self.tasks, "output_bytes": self.output_bytes}
        sums |= {name: self.counts[name] for name in _COUNTS} | {"cost": self.cost}
        sums |= {"database_roles": sorted(self.database_roles)} if self.database_roles else {}
        return CanceledWork(
            key=self.key, seconds=self.milliseconds / 1000, **sums, group=self.group
        )


async def _next_canceled(db: Database, wanted: dict[str, Any]) -> list[dict[str, Any]]:
    wanted = wanted | {"owners": wanted["owner"], "through": None}
    if not db.is_distributed or wanted["owner"] is not None:
        return await db.records(SQL["canceled"], wanted)
    # Its spending follows each task's tree, which Citus does only within a shard.
    if not (page := await db.rows(SQL["whose_canceled"], wanted)):
        return []
    wanted |= {"owners": [owner for _, owner in page], "through": page[-1][0]}
    rows = [row for row in await db.records(SQL["canceled"], wanted) if _key(row) <= page[-1]]
    return sorted(rows, key=_key)


def _key(row: dict[str, Any]) -> tuple[str, bytes]:
    return row["task_id"], row["owner"]


async def report_cancellations(
    archive: Archive, owner: str | None, filters: Filters
) -> CancellationReport:
    wanted = filter_parameters(owner, filters | {"state": TaskState.CANCELED})
    wanted |= {"groupings": list(GROUPINGS), "reason_length": REASON_LENGTH}
    wanted |= {"limit": _PAGE, "last_task": "", "last_owner": b""}
    sums: dict[str, dict[str, _Sum]] = defaultdict(dict)
    while rows := await _next_canceled(archive.db, wanted):
        for start in range(0, len(rows), _AT_ONCE):
            some = rows[start : start + _AT_ONCE]
            refs = [TaskRef(row["owner"], row["context_id"], row["task_id"]) for row in some]
            for row, output in zip(
                some, await map_payloads(archive, refs, _output_bytes), strict=True
            ):
                _count(sums, row, output or 0)
        wanted |= {"last_task": rows[-1]["task_id"], "last_owner": rows[-1]["owner"]}

    def listed(grouping: str) -> list[CanceledWork]:
        return sorted((found.work() for found in sums[grouping].values()), key=lambda w: w.key)

    def one(grouping: str, key: str) -> CanceledWork:
        return next((work for work in listed(grouping) if work.key == key), _Sum(key).work())

    return CancellationReport(
        dates=filters.get("dates") or "recorded",
        total=one("total", "total"),
        by_reason=sorted(listed("reason"), key=lambda work: -work.tasks),
        by_actor=sorted(listed("actor"), key=lambda work: -work.tasks),
        by_day=listed("day"),
        causes=one("kind", "causes"),
        consequences=one("kind", "consequences"),
        by_cause=sorted(listed("cause"), key=lambda work: -work.tasks),
    )


def _count(sums: dict[str, dict[str, _Sum]], row: dict[str, Any], output: int) -> None:
    took = timedelta(0) if row["is_untimed"] else row["ended_at"] - row["created_at"]
    milliseconds = max(round(took.total_seconds() * 1000), 0)
    day = in_utc(row["ended_at"]).date().isoformat()
    for grouping, group, key in (("total", None, "total"), ("day", None, day), *row["groups"]):
        if (found := sums[grouping].get(group or key)) is None:
            found = sums[grouping][group or key] = _Sum(reason_text(key), group)
        found.tasks += 1
        found.milliseconds += milliseconds
        found.output_bytes += output
        found.counts.update({name: int(row[name]) for name in _COUNTS})
        if row["cost"] is not None:
            found.cost = row["cost"] + (found.cost or 0)
        if grouping == "actor" and row["ended_by_kind"] == "operator":
            found.database_roles.add(row["database_role"])


def _output_bytes(_: int, stored: list[StoredPayload]) -> int:
    changes = [payload for _, version, payload in stored if version is not None]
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
