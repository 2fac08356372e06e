"""Where the branch graph's bars, links and ticks go."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from eventstore.model.lifecycle import TERMINAL
from eventstore.types import Branch, Event

WIDTH = 1100
_LEFT, _RIGHT, _TOP, _ROW = 290, 40, 30, 34
_TICK_ROOM = 85
# A pause with nothing running is drawn no longer than this share of the time when something was.
_LONGEST_PAUSE = 0.15


@dataclass(frozen=True)
class Bar:
    branch: Branch
    left: float
    right: float
    y: int


@dataclass(frozen=True)
class Link:
    path: str
    kind: str
    is_inferred: bool
    title: str


@dataclass(frozen=True)
class Graph:
    height: int
    bars: list[Bar]
    links: list[Link]
    ticks: list[tuple[float, timedelta]]
    pauses: list[tuple[float, float, timedelta]]
    now: float
    width: int = WIDTH


class _Axis:
    """It is made from all the events, so it stands still while the context moves through time."""

    def __init__(self, spans: list[tuple[datetime, datetime]]) -> None:
        busy: list[list[datetime]] = []
        for start, end in sorted(spans):
            if busy and start <= busy[-1][1]:
                busy[-1][1] = max(busy[-1][1], end)
            else:
                busy.append([start, end])
        self.times = [time for span in busy for time in span]
        longest = sum((end - start).total_seconds() for start, end in busy) * _LONGEST_PAUSE or 1e-3
        lengths, self._shortened = [0.0], []
        for number, (start, end) in enumerate(pairwise(self.times)):
            seconds = (end - start).total_seconds()
            if number % 2 and seconds > longest:
                self._shortened.append((start, end))
                seconds = longest
            lengths.append(lengths[-1] + seconds)
        scale = (WIDTH - _LEFT - _RIGHT) / (lengths[-1] or 1)
        self._places = [_LEFT + length * scale for length in lengths]

    def x(self, time: datetime) -> float:
        after = bisect_right(self.times, time)
        if after in (0, len(self.times)):
            return round(self._places[min(after, len(self.times) - 1)], 1)
        start, end = self.times[after - 1 : after + 1]
        left, right = self._places[after - 1 : after + 1]
        return round(left + (right - left) * ((time - start) / (end - start)), 1)

    def pauses(self) -> list[tuple[float, float, timedelta]]:
        return [(self.x(a), round(self.x(b) - self.x(a), 1), b - a) for a, b in self._shortened]


def draw(branches: list[Branch], rows: list[str], events: list[Event], at: Event) -> Graph | None:
    """`rows` are the tasks that have a row, whether or not they have begun by `at`."""
    if not rows:
        return None
    spans: dict[str, tuple[datetime, datetime]] = {}
    now, ended, wanted = None, set(), {task_id: row for row, task_id in enumerate(rows)}
    for event, time in _timed(events):
        if event.task_id in wanted and event.task_id not in ended:
            start, end = spans.get(event.task_id, (time, time))
            spans[event.task_id] = min(start, time), max(end, time)
            now = time if event.sequence <= at.sequence else now
            ended |= {event.task_id} if event.state in TERMINAL else set()
    axis = _Axis(list(spans.values()))
    cursor = axis.x(now or axis.times[0])
    bars = {}
    for branch in branches:
        start, end = spans[branch.task_id]
        left, right = axis.x(start), axis.x(end) if branch.ended_at else cursor
        y = _TOP + _ROW * wanted[branch.task_id] + _ROW // 2
        bars[branch.task_id] = Bar(branch, left, max(right, left + 6), y)
    ticks: list[tuple[float, timedelta]] = []
    for time in sorted({time for span in spans.values() for time in span}):
        if not ticks or axis.x(time) - ticks[-1][0] >= _TICK_ROOM:
            ticks.append((axis.x(time), time - axis.times[0]))
    height = _TOP + _ROW * len(rows) + 6
    return Graph(height, list(bars.values()), list(_links(bars)), ticks, axis.pauses(), cursor)


def _timed(events: list[Event]) -> Iterator[tuple[Event, datetime]]:
    """An imported event without its source's time stays with the nearest one that has it."""
    source_at = next((event.source_at for event in events if event.source_at), None)
    for event in events:
        source_at = event.source_at or source_at
        is_imported = event.actor.kind == "import"
        yield event, source_at if source_at and is_imported else event.recorded_at


def _links(bars: dict[str, Bar]) -> Iterator[Link]:
    for bar in bars.values():
        branch = bar.branch
        for parent in (bars[i] for i in branch.references if i in bars and i != branch.task_id):
            yield _link(parent, bar, "reference", False, "references it")
        successor = branch.superseded_by or branch.continued_by
        if successor and successor.task_id in bars and successor.task_id != branch.task_id:
            if branch.superseded_by:
                yield _link(
                    bar, bars[successor.task_id], "supersedes", successor.inferred, "took over"
                )
            elif successor.inferred:
                yield _link(bar, bars[successor.task_id], "reference", True, "went on")


def _link(start: Bar, end: Bar, kind: str, is_inferred: bool, title: str) -> Link:
    side = 9 if end.y > start.y else -9
    x = max(start.left + 3, min(start.right, end.left - 16))
    if kind == "supersedes" and end.left <= start.right <= end.right:
        path = f"M{start.right} {start.y + side}V{end.y - side}"
    else:
        path = f"M{x} {start.y + side}V{end.y}H{end.left - 1}"
        if end.left - x < 8:
            path = f"M{x} {start.y + side}L{end.left + 3} {end.y - side}"
    return Link(path, kind, is_inferred, f"{title} ({'inferred' if is_inferred else 'declared'})")
