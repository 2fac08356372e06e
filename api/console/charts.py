"""Where the columns of a chart by day go. Places and sizes are percentages of the chart's."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

_FEWEST_DAYS = 7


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


def columns(days: Mapping[str, Day]) -> list[Column]:
    """A day that is not given is a gap."""
    if not days:
        return []
    numbers = [date.fromisoformat(name).toordinal() for name in days]
    width = 100 / max(numbers[-1] - numbers[0] + 1, _FEWEST_DAYS)
    scale = 100 / (max(sum(day.parts.values()) for day in days.values()) or 1)
    found = []
    for number, (name, day) in zip(numbers, days.items(), strict=True):
        height, parts = 0.0, []
        for kind, amount in day.parts.items():
            height += amount * scale
            parts += [(kind, 100 - height, amount * scale)] if amount else []
        found.append(Column(name, day, (number - numbers[0]) * width, width, height, parts))
    return found
