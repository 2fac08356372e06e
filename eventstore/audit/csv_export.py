"""Records as CSV that a spreadsheet opens as it is, and takes for text."""

import csv
import io
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Sequence
from typing import Any

from eventstore.audit.cancellations import CancellationReport
from eventstore.model.document import to_text
from eventstore.model.events import Record

# Without it, Excel takes UTF-8 for the machine's own encoding.
_BOM = "\ufeff"
_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")  # noqa: RUF001


class CanceledRow(Record):
    by: str
    key: str
    tasks: int
    seconds: float
    output_bytes: int


async def csv_lines(
    kind: type[Record], pages: AsyncIterable[Sequence[Record]]
) -> AsyncIterator[bytes]:
    """A column for each field. Nothing comes before the first page is read, which may fail."""
    columns = [field.alias or name for name, field in kind.model_fields.items()]
    heading = _BOM + _lines([columns])
    async for page in pages:
        rows = (record.to_json() for record in page)
        yield (heading + _lines([_cell(row[key]) for key in columns] for row in rows)).encode()
        heading = ""


async def one_page(records: Sequence[Record]) -> AsyncIterator[Sequence[Record]]:
    yield records


def report_csv(report: CancellationReport) -> AsyncIterator[bytes]:
    groups = {"total": [report.total], "reason": report.by_reason}
    groups |= {"actor": report.by_actor, "day": report.by_day}
    if report.by_cause:
        groups |= {"kind": [report.causes, report.consequences], "cause": report.by_cause}
    rows = [CanceledRow(by=by, **vars(work)) for by, works in groups.items() for work in works]
    return csv_lines(CanceledRow, one_page(rows))


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        return to_text(value)
    is_formula = value.lstrip().startswith(_FORMULA) or value.startswith(("\t", "\r", "\n"))
    return f"'{value}" if is_formula else value


def _lines(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    # All are quoted, or a spreadsheet that splits at semicolons could find a formula inside one.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()
