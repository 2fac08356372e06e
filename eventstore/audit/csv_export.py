"""Records as CSV that a spreadsheet opens as it is, and takes for text."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic.alias_generators import to_camel

from eventstore.audit.cancellations import CancellationReport
from eventstore.audit.stats import DIMENSIONS, Stats, StatsRow
from eventstore.model.costs import Spending
from eventstore.model.document import to_text
from eventstore.model.events import Event, Record
from eventstore.model.json_steps import dump_in_steps

# Without it, Excel takes UTF-8 for the machine's own encoding.
_BOM = "\ufeff"
_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")  # noqa: RUF001


class CanceledRow(Record):
    by: str
    key: str
    tasks: int
    seconds: float
    output_bytes: int
    database_roles: str
    model_calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    unpriced_calls: int


def csv_text(kind: type[Record], records: Iterable[Record], *, with_heading: bool) -> Iterator[str]:
    """A column for each field, and a line at a time."""
    columns = [
        field.alias or name
        for name, field in kind.model_fields.items()
        # Programs count on the columns that they know.
        if (kind, name) != (Event, "damaged")
    ]
    if with_heading:
        yield _BOM + _line(columns)
    for record in records:
        row = dump_in_steps(record)
        if row.get("damaged"):
            row["payload"] = "(damaged)"
        yield _line([_cell(row[key]) for key in columns])


def report_csv(report: CancellationReport) -> Iterator[str]:
    groups = {"total": [report.total], "reason": report.by_reason}
    groups |= {"actor": report.by_actor, "day": report.by_day}
    if report.by_cause:
        groups |= {"kind": [report.causes, report.consequences], "cause": report.by_cause}
    rows = [
        CanceledRow(by=by, **vars(work) | {"database_roles": " ".join(work.database_roles)})
        for by, works in groups.items()
        for work in works
    ]
    return csv_text(CanceledRow, rows, with_heading=True)


def stats_csv(stats: Stats) -> Iterator[str]:
    """The groups alone, so that a column can be added up."""
    spent = list(Spending.model_fields)
    counted = [name for name in StatsRow.model_fields if name not in (*DIMENSIONS, *spent)]
    columns = [to_camel(name) for name in (*stats.by, *counted, *spent)]
    yield _BOM + _line(columns)
    for row in map(StatsRow.to_json, stats.items):
        yield _line([_cell(row[key]) for key in columns])


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        return to_text(value)
    is_formula = value.lstrip().startswith(_FORMULA) or value.startswith(("\t", "\r", "\n"))
    return f"'{value}" if is_formula else value


def _line(cells: Sequence[str]) -> str:
    text = io.StringIO()
    # All are quoted, or a spreadsheet that splits at semicolons could find a formula inside one.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerow(cells)
    return text.getvalue()
