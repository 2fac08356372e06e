"""The cancellation report's chart, and the task list that each of its figures opens."""

from eventstore.model.costs import Spending
from eventstore.model.formatting import count
from eventstore.types import CanceledWork, CancellationReport

from .charts import Column, Day, columns
from .filters import ListForm
from .rendering import link


def chart(form: ListForm, report: CancellationReport) -> list[Column]:
    return columns(
        {
            work.key: Day(
                {"canceled": work.tasks},
                f"{work.tasks:,}",
                count(work.tasks, "task"),
                evidence_link(form, day=work.key),
            )
            for work in report.by_day
        },
        form.period,
    )


def added_up(works: list[CanceledWork]) -> CanceledWork:
    names = {"tasks", "seconds", "output_bytes", *Spending.model_fields} - {"cost"}
    sums = {name: sum(getattr(work, name) for work in works) for name in names}
    costs = [work.cost for work in works if work.cost is not None]
    return CanceledWork(key="", cost=sum(costs) if costs else None, **sums)


def evidence_link(form: ListForm, group: str | None = None, day: str | None = None) -> str:
    same = {field: form.typed.get(field) for field in ("owner", "agent", "reruns", "dates")}
    period = form.period_within(day)
    return link("tasks", outcome="canceled", when="ended", **period, group=group, **same)
