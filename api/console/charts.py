"""Where the columns of a chart by day go. Places and sizes are percentages of the chart's."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from eventstore.model.times import in_utc

_FEWEST_DAYS = 7
# More would leave the columns too thin to see.
_MOST_EMPTY_DAYS = 366
_MOST_LABELLED = 31


class Day(NamedTuple):
    parts: Mapping[str, float]
    """From the bottom up, by the class that colours each."""
    figure: str
    """Short enough to stand on its column."""
    description: str
    link: str | None


@dataclass(frozen=True)
class Column:
    date: str
    day: Day
    left: float
    width: float
    height: float
    parts: list[tuple[str, float, float]]
    """The class, top and height of each."""


_EMPTY = Day({}, "", "nothing", None)


def columns(
    given: Mapping[str, Day], period: tuple[datetime | None, datetime | None]
) -> list[Column]:
    """They span the period that was asked for. A day that is not given is empty."""
    if not given:
        return []
    by_number = {date.fromisoformat(name).toordinal(): day for name, day in given.items()}
    first, last = _extent(min(by_number), max(by_number), *period)
    labelled = range(first, last + 1) if last - first < _MOST_LABELLED else (first, last)
    days = dict.fromkeys(labelled, _EMPTY) | by_number
    width = 100 / (last - first + 1)
    scale = 100 / (max(sum(day.parts.values()) for day in days.values()) or 1)
    found = []
    for number, day in sorted(days.items()):
        height, parts = 0.0, []
        for kind, amount in day.parts.items():
            height += amount * scale
            parts += [(kind, 100 - height, amount * scale)] if amount else []
        name = date.fromordinal(number).isoformat()
        found.append(Column(name, day, (number - first) * width, width, height, parts))
    return found


def _extent(
    first: int, last: int, after: datetime | None, before: datetime | None
) -> tuple[int, int]:
    if after or before:
        now = datetime.now(UTC)
        end = min(before - timedelta.resolution, now) if before else now
        last = min(max(last, in_utc(end).toordinal()), last + _MOST_EMPTY_DAYS)
    start = in_utc(after).toordinal() if after else last - _FEWEST_DAYS + 1
    return max(min(first, start), first - _MOST_EMPTY_DAYS, 1), last
