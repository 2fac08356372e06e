"""The charts of the stats page, and the task lists that its figures open."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from eventstore.model.costs import dollars
from eventstore.model.formatting import count
from eventstore.model.lifecycle import state_label
from eventstore.types import Stats, StatsRow

from .charts import Column, Day, columns
from .filters import ListForm
from .rendering import link

_ENDINGS = "completed", "canceled", "failed", "rejected"


class Chart(NamedTuple):
    title: str
    legend: dict[str, str]
    columns: list[Column]


def with_defaults(form: ListForm) -> ListForm:
    """A first visit must not add up the whole log."""
    return (form if form.typed else form.with_defaults(since="30d")).with_defaults(
        by="agent", when="began"
    )


def grouping(form: ListForm) -> str:
    return f"{form.typed['by']},{form.typed.get('then', '')}"


def tasks_link(
    form: ListForm, by: Sequence[str], row: StatsRow, state: str | None = None
) -> str | None:
    """The list of a row's tasks, or of those in one state. None if no filters give just those."""
    if not (getattr(row, state) if state else row.tasks) or {"version", "model"} & set(by):
        return None
    if ("agent" in by and not (row.agent or "").strip()) or (row.owner or "").isspace():
        return None
    # A list takes one period, and a day is one of beginnings.
    if row.day and any(form.period) and form.typed["when"] != "began":
        return None
    wanted: dict[str, object] = {k: v for k, v in form.typed.items() if k not in ("by", "then")}
    wanted |= form.period_within(row.day.isoformat() if row.day else None)
    wanted |= {"when": "began"} if row.day else {}
    wanted |= {name: getattr(row, name) for name in ("agent", "owner") if name in by}
    if row.owner == "":
        wanted["empty"] = f"{form.typed.get('empty', '')},owner".lstrip(",")
    if outcome := state or (row.state and state_label(row.state)):
        wanted |= {"outcome": outcome, "mixed": 1 if form.filters["mixed"] else None}
    return link("tasks", **wanted)


def charts(form: ListForm, daily: Stats) -> list[Chart]:
    """Those that have something to show."""

    def chart(title: str, legend: dict[str, str], measure: Callable[[StatsRow], Day]) -> Chart:
        days = {
            str(row.day): measure(row)._replace(link=tasks_link(form, ["day"], row))
            for row in daily.items
        }
        return Chart(title, legend, columns(days, form.period))

    outcomes = {name: name.capitalize() for name in (*_ENDINGS, "open")}
    found = [
        chart("Tasks", outcomes, _tasks),
        chart("Time to the ending", {"first": "Median", "second": "95th percentile"}, _times),
        chart("Tokens", {"first": "In", "second": "Out"}, _tokens),
        chart(
            "Cost", {"unpriced": "Has unpriced calls"} if daily.total.unpriced_calls else {}, _cost
        ),
    ]
    return [one for one in found if any(column.parts for column in one.columns)]


def _tasks(row: StatsRow) -> Day:
    parts = {name: getattr(row, name) for name in _ENDINGS}
    parts["open"] = row.tasks - sum(parts.values())
    words = [count(row.tasks, "task"), *(f"{n:,} {name}" for name, n in parts.items() if n)]
    return Day(parts, _short(row.tasks), ", ".join(words), None)


def _times(row: StatsRow) -> Day:
    median, p95, shown = row.median_seconds, row.p95_seconds, row.figures
    if median is None or p95 is None:
        return Day({}, "", "no times", None)
    about = f"median {shown['Median']}, 95th percentile {shown['P95']}"
    return Day({"first": median, "second": p95 - median}, shown["P95"], about, None)


def _tokens(row: StatsRow) -> Day:
    parts = {"first": row.input_tokens, "second": row.output_tokens}
    about = f"{count(row.input_tokens, 'token')} in, {row.output_tokens:,} out"
    return Day(parts, _short(sum(parts.values())) if row.model_calls else "", about, None)


def _cost(row: StatsRow) -> Day:
    figure = (
        row.cost_text if row.cost is None else dollars(row.cost) + "+" * bool(row.unpriced_calls)
    )
    parts = {"unpriced" if row.unpriced_calls else "first": row.cost or 0}
    return Day(parts, figure, row.cost_text or "no model calls", None)


def _short(number: int) -> str:
    for size, letter in ((10**9, "G"), (10**6, "M"), (10**3, "k")):
        if number >= 10 * size:
            return f"{number / size:,.0f}{letter}"
    return f"{number:,}"
