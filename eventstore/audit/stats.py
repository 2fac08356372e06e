"""How many tasks there were, how they ended, how long they took and what they cost."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, Literal, cast, get_args

from eventstore.audit.sql import SQL
from eventstore.errors import InvalidInputError
from eventstore.log.read_owners import owner_digest
from eventstore.model.costs import Spending
from eventstore.model.events import Record
from eventstore.model.formatting import span
from eventstore.model.lifecycle import TaskState, state_label
from eventstore.model.times import Dates
from eventstore.postgres.database import Database
from eventstore.projections.filters import Filters, filter_parameters, narrowing

Dimension = Literal["agent", "version", "state", "owner", "model", "day"]

DIMENSIONS: tuple[Dimension, ...] = get_args(Dimension)
MAX_GROUPS = 20_000

# A request that made no task passes none of these.
_NEED_A_TASK = "state", "idle", "canceled_by", "reason", "group", "orphaned", "failing_webhook"
_MISSING = {"state": "(no task)", "model": "(no calls)"}
_ENDINGS = "completed", "failed", "canceled", "rejected"


class StatsRow(Spending):
    """Of the first six fields, only those that it is grouped by are set."""

    agent: str | None = None
    version: str | None = None
    """That of the card which last ran the task. None if no request names one."""
    state: TaskState | None = None
    """None for the requests that made no task."""
    owner: str | None = None
    model: str | None = None
    """None for the tasks that called none."""
    day: date | None = None
    """When they began, in UTC."""
    tasks: int = 0
    taskless_requests: int = 0
    """Such as those that a Message alone answered. They count for tokens and cost only."""
    completed: int = 0
    failed: int = 0
    canceled: int = 0
    rejected: int = 0
    failure_rate: float | None = None
    """From 0 to 1. The rates and times are of the tasks that have ended, and None if none has."""
    cancel_rate: float | None = None
    median_seconds: float | None = None
    p95_seconds: float | None = None

    def label(self, dimension: Dimension) -> str:
        key = getattr(self, dimension)
        if not key:
            return _MISSING.get(dimension, "(none)")
        return state_label(key) if dimension == "state" else str(key)

    @property
    def figures(self) -> dict[str, str]:
        """For display, by heading. One that does not apply is empty."""
        return {
            "Tasks": f"{self.tasks:,}",
            "No task": f"{self.taskless_requests:,}" if self.taskless_requests else "",
            "Failed": _percent(self.failure_rate),
            "Canceled": _percent(self.cancel_rate),
            "Median": _span(self.median_seconds),
            "P95": _span(self.p95_seconds),
            "Tokens in": f"{self.input_tokens:,}" if self.model_calls else "",
            "Tokens out": f"{self.output_tokens:,}" if self.model_calls else "",
            "Cost": self.cost_text,
        }


class Stats(Record):
    by: list[Dimension]
    items: list[StatsRow]
    """In the order of their keys. Grouped by nothing, all that matches is one item."""
    total: StatsRow
    """It counts a task once, though it may be in the rows of several models."""
    dates: Dates


def parse_dimensions(by: str | Sequence[str]) -> list[Dimension]:
    names = re.findall(r"[^,\s]+", (by if isinstance(by, str) else ",".join(by)).lower())
    if unknown := [name for name in names if name not in DIMENSIONS]:
        raise InvalidInputError(
            f"Stats are by any of {', '.join(DIMENSIONS)}: not by {unknown[0][:40]!r}."
        )
    return cast(list[Dimension], list(dict.fromkeys(names)))


async def read_stats(
    db: Database, owner: str | None, by: list[Dimension], filters: Filters
) -> Stats:
    wanted = filter_parameters(owner, filters) | {f"by_{name}": name in by for name in DIMENSIONS}
    starts = (wanted[f"{time}_after"] for time in ("created", "active", "ended"))
    wanted["came_after"] = max(filter(None, starts), default=None)
    wanted["with_taskless"] = narrowing(filters).keys().isdisjoint(_NEED_A_TASK)
    if owner is not None:
        wanted["owner_digest"] = await owner_digest(db, owner)
    rows = await db.records(SQL["stats"], wanted | {"limit": MAX_GROUPS + 2})
    if len(rows) > MAX_GROUPS + 1:
        raise InvalidInputError(
            f"By {', '.join(by)} there are more than {MAX_GROUPS:,} groups. Narrow the filters, "
            "or query the view eventstore.audit_stats."
        )
    groups = sorted(
        (row for row in rows if not row["is_total"]),
        key=lambda row: [_in_order(row[name]) for name in by],
    )
    nothing = StatsRow().model_dump(by_alias=False)
    return Stats(
        by=by,
        items=[_row(row, by) for row in groups],
        total=_row(next((row for row in rows if row["is_total"]), nothing), []),
        dates=filters.get("dates") or "recorded",
    )


def _row(row: dict[str, Any], by: list[Dimension]) -> StatsRow:
    fields = {name: value for name, value in row.items() if name in by or name not in DIMENSIONS}
    ended = sum(row[state] for state in _ENDINGS)
    for rate, state in (("failure_rate", "failed"), ("cancel_rate", "canceled")):
        fields[rate] = row[state] / ended if ended else None
    for time in ("median_seconds", "p95_seconds"):
        fields[time] = row[time] and round(row[time], 6)
    return StatsRow.model_validate(fields)


def _in_order(key: object) -> tuple[bool, list[tuple[int, str]]]:
    """Version 1.10 comes after 1.9, and what has no key comes last."""
    pieces = re.split("([0-9]+)", str(key))
    return key is None, [(len(piece) * (n % 2), piece) for n, piece in enumerate(pieces)]


def _percent(rate: float | None) -> str:
    if rate is None:
        return ""
    return "<0.1%" if 0 < rate < 0.001 else f"{rate:.1%}"


def _span(seconds: float | None) -> str:
    return "" if seconds is None else span(timedelta(seconds=seconds))
