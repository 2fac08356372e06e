"""The cancellation report's chart, and the task list that each of its figures opens."""

from dataclasses import dataclass
from datetime import date

from eventstore.model.periods import parse_period
from eventstore.types import CancellationReport

from .filters import ListForm
from .rendering import link

_FEWEST_DAYS = 7


@dataclass(frozen=True)
class Column:
    """Its place and size are percentages of the chart's."""

    day: str
    tasks: int
    left: float
    width: float
    height: float


def chart(report: CancellationReport) -> list[Column]:
    """A day without a cancel is a gap."""
    days = [date.fromisoformat(work.key).toordinal() for work in report.by_day]
    if not days:
        return []
    width = 100 / max(days[-1] - days[0] + 1, _FEWEST_DAYS)
    most = max(work.tasks for work in report.by_day)
    return [
        Column(work.key, work.tasks, (day - days[0]) * width, width, 100 * work.tasks / most)
        for day, work in zip(days, report.by_day, strict=True)
    ]


def evidence_link(form: ListForm, group: str | None = None, day: str | None = None) -> str:
    """It has instants, since `7d` would mean other tasks by the time that it is followed."""
    after, before = form.period
    since, until = after or day, before or day
    if day:
        whole = parse_period(day)
        since = after if after and after > whole.start else day
        until = before if before and before < whole.end else day
    same = {field: form.typed.get(field) for field in ("owner", "agent", "reruns", "dates")}
    return link(
        "tasks", outcome="canceled", when="ended", since=since, until=until, group=group, **same
    )
