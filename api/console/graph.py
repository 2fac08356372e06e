"""Where the branch graph's bars, links and ticks go."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import pairwise

from eventstore.model.events import EventType
from eventstore.model.lifecycle import TERMINAL
from eventstore.types import Branch, Event, TimeTravel, TreeNode

Span = tuple[datetime, datetime]

WIDTH = 1100
_LEFT, _RIGHT, _ROW = 290, 40, 34
_ROWS_IN_BAND = 6
_TICK_ROOM = 85
# A pause with nothing running is drawn no longer than this share of the time when something was.
_LONGEST_PAUSE = 0.15
_NARROWEST_PAUSE = 4
_NARROWEST = 6
_SIGNS_OF_LIFE = {
    EventType.REQUEST_RECEIVED,
    EventType.EXECUTION_RESUMED,
    EventType.STEP_STARTED,
    EventType.STEP_ENDED,
    EventType.STEP_OBSERVED,
}


@dataclass(frozen=True)
class Bar:
    """Of a branch, or of a task in another context that works for one."""

    branch: Branch | None
    delegate: TreeNode | None
    left: float
    right: float
    y: int
    gaps: list[tuple[float, float]]
    """The left and the width of each stretch in which its execution was lost."""


@dataclass(frozen=True)
class Link:
    path: str
    kind: str
    is_inferred: bool
    title: str
    x: float
    ys: tuple[int, int]


@dataclass(frozen=True)
class Band:
    """A few rows. A browser can begin a printed page between two pictures, but not within one."""

    top: int
    height: int
    bars: list[Bar] = field(default_factory=list)
    links: dict[Hashable, Link] = field(default_factory=dict)


@dataclass(frozen=True)
class Graph:
    height: int
    bands: list[Band]
    link_kinds: set[str]
    has_gaps: bool
    ticks: list[tuple[float, timedelta]]
    pauses: list[tuple[float, float, timedelta]]
    now: float
    delegates_left_out: int
    width: int = WIDTH


class _Axis:
    """It is made from all the events, so it stands still while the context moves through time."""

    def __init__(self, spans: list[Span]) -> None:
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
        all_ = ((self.x(a), round(self.x(b) - self.x(a), 1), b - a) for a, b in self._shortened)
        return [pause for pause in all_ if pause[1] >= _NARROWEST_PAUSE]


def draw(
    then: TimeTravel,
    tasks: list[str],
    whole_tree: list[TreeNode],
    moment: datetime | None,
    most_delegates: int,
) -> Graph | None:
    """`tasks` and `whole_tree` have their rows whether or not they have begun by the moment."""
    if not tasks:
        return None
    spans, now = _spans(then, set(tasks))
    below = _delegates_below(whole_tree, then.context.context_id, set(tasks))
    rows: list[Hashable] = []
    room = most_delegates
    for task_id in tasks:
        drawn = below[task_id][:room]
        rows += [task_id, *map(_key, drawn)]
        spans |= {_key(node): _span_of(node, spans[task_id][0]) for node in drawn}
        room -= len(drawn)
    axis = _Axis(list(spans.values()))
    cursor = axis.x(now if moment else axis.times[-1])

    branches: dict[Hashable, Branch] = {branch.task_id: branch for branch in then.context.branches}
    nodes = {_key(node): node for node in then.context.delegations}
    lost = _times_lost(then)
    bars: dict[Hashable, Bar] = {}
    for row, key in enumerate(rows):
        if begun := branches.get(key) or nodes.get(key):
            left, right = axis.x(spans[key][0]), axis.x(spans[key][1]) if begun.ended_at else cursor
            y = _ROW * row + _ROW // 2
            edges = ((axis.x(start), axis.x(end) if end else right) for start, end in lost[key])
            gaps = [(start, max(round(end - start, 1), _NARROWEST)) for start, end in edges]
            right = max(right, left + _NARROWEST, *map(sum, gaps))
            bars[key] = Bar(branches.get(key), nodes.get(key), left, right, y, gaps)
    ticks: list[tuple[float, timedelta]] = []
    for time in sorted({time for span in spans.values() for time in span}):
        if not ticks or axis.x(time) - ticks[-1][0] >= _TICK_ROOM:
            ticks.append((axis.x(time), time - axis.times[0]))
    links = list(_links(bars))
    return Graph(
        _ROW * len(rows),
        _bands(_ROW * len(rows), list(bars.values()), links),
        {link.kind for link in links} | {"inferred" for link in links if link.is_inferred},
        any(bar.gaps for bar in bars.values()),
        ticks,
        axis.pauses(),
        cursor,
        sum(_key(n) in nodes and _key(n) not in bars for some in below.values() for n in some),
    )


def _spans(then: TimeTravel, tasks: set[str]) -> tuple[dict[Hashable, Span], datetime]:
    """Each task's, from its first event to its ending. And the time of the event asked for."""
    spans: dict[Hashable, Span] = {}
    now, ended = then.event.recorded_at, set()
    for event, time in _timed(then.events):
        now = time if event is then.event else now
        if event.task_id in tasks and event.task_id not in ended:
            start, end = spans.get(event.task_id, (time, time))
            spans[event.task_id] = min(start, time), max(end, time)
            ended |= {event.task_id} if event.state in TERMINAL else set()
    return spans, now


def _times_lost(then: TimeTravel) -> dict[Hashable, list[tuple[datetime, datetime | None]]]:
    """By task: from the last sign of life before each loss, until it was resumed or ended."""
    lost: dict[Hashable, list[tuple[datetime, datetime | None]]] = defaultdict(list)
    alive_at: dict[Hashable, datetime] = {}
    for event, time in _timed(then.events):
        if event.sequence > then.event.sequence:
            break
        gaps = lost[event.task_id]
        is_lost = bool(gaps) and gaps[-1][1] is None
        if event.type == EventType.EXECUTION_LOST and not is_lost:
            gaps.append((alive_at.get(event.task_id, time), None))
        elif event.version or event.type in _SIGNS_OF_LIFE:
            alive_at[event.task_id] = time
            if is_lost:
                gaps[-1] = gaps[-1][0], time
    return lost


def _delegates_below(
    tree: list[TreeNode], context_id: str, tasks: set[str]
) -> dict[str, list[TreeNode]]:
    """Each goes under the nearest task of this context that it works for."""
    below: dict[str, list[TreeNode]] = defaultdict(list)
    anchors: dict[str | None, str] = {}
    for node in tree:
        if node.context_id == context_id and not node.remote:
            anchors[node.task_id] = node.task_id
        elif (anchor := anchors.get(node.parent_id)) and anchor in tasks:
            anchors.setdefault(node.task_id, anchor)
            below[anchor].append(node)
    return below


def _key(node: TreeNode) -> Hashable:
    """A remote task's id is its agent's own, and may be missing."""
    return (node.parent_id, node.created_at) if node.remote else node.task_id


def _span_of(node: TreeNode, default: datetime) -> Span:
    start = node.created_at or default
    return min(start, node.ended_at or start), node.ended_at or start


def _bands(height: int, bars: list[Bar], links: list[Link]) -> list[Band]:
    step = _ROW * _ROWS_IN_BAND
    bands = [Band(top, min(step, height - top)) for top in range(0, height, step)]
    for bar in bars:
        bands[bar.y // step].bars.append(bar)
    for link in links:
        first, last = sorted(y // step for y in link.ys)
        for number in range(first, last + 1):
            # Links that only pass through lie on top of each other, so one stands for all.
            key = link if number in (first, last) else (link.kind, link.x)
            bands[number].links[key] = link
    return bands


def _timed(events: list[Event]) -> Iterator[tuple[Event, datetime]]:
    """An imported event without its source's time stays with the nearest one that has it."""
    source_at = next((event.source_at for event in events if event.source_at), None)
    for event in events:
        source_at = event.source_at or source_at
        is_imported = event.actor.kind == "import"
        yield event, source_at if source_at and is_imported else event.recorded_at


def _links(bars: dict[Hashable, Bar]) -> Iterator[Link]:
    for bar in bars.values():
        if bar.delegate and bar.delegate.depth and bar.delegate.parent_id in bars:
            yield _link(bars[bar.delegate.parent_id], bar, "delegation", False, "works for it")
        if (branch := bar.branch) is None:
            continue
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
        x = start.right
        path = f"M{x} {start.y + side}V{end.y - side}"
    elif end.left - x < 8:
        path = f"M{x} {start.y + side}L{end.left + 3} {end.y - side}"
    else:
        path = f"M{x} {start.y + side}V{end.y}H{end.left - 1}"
    title += " (inferred)" if is_inferred else " (declared)"
    return Link(path, kind, is_inferred, title, x, (start.y, end.y))
