"""Which of a context's branches and messages a page shows."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from eventstore.model.lifecycle import TERMINAL
from eventstore.types import Branch, ContextBranches, TaskState, TimeTravel

_BRANCHES = 24
_MESSAGES = 100
_ALWAYS_SHOWN = 4
_DEAD_ENDS = TERMINAL - {TaskState.COMPLETED}


@dataclass(frozen=True)
class Selection:
    numbers: dict[str, int]
    """Of all the context's tasks, those that begin later too."""
    places: dict[str, int]
    """The tasks that have one on this page, in order, from 0."""
    shown: list[Branch]
    """Those of them that have begun, which come first."""
    dead_ends_elsewhere: list[Branch]
    first: int | None
    """How many come before this page. None if its tasks are picked from all over the context."""
    size: int


def select(
    then: TimeTravel, start: int | None, task: str | None, pinned: set[int], *, whole: bool
) -> Selection:
    """`start` and `task` ask for the page that has that branch. `pinned` has numbers."""
    begun = {branch.task_id: branch for branch in then.context.branches}
    later = (e.task_id for e in then.events if e.version == 1 and e.task_id)
    order = list(dict.fromkeys([*begun, *later]))
    numbers = {task_id: number for number, task_id in enumerate(order, start=1)}
    size = len(order) if whole else _BRANCHES
    focus = start or numbers.get(task or "")
    if focus or len(order) <= size:
        # At a moment before that branch began, it is the page of the last that had.
        first = (max(min(focus or 1, len(begun)), 1) - 1) // (size or 1) * size
        rows = order[first : first + size]
    else:
        in_use = [task_id for task_id in order if numbers[task_id] in pinned]
        picked = dict.fromkeys(chain(in_use, _most_telling(then, begun, order)))
        first, rows = None, list(picked)[:_BRANCHES]
    rows = sorted({*rows, *_counterparts(begun, set(rows))}, key=numbers.__getitem__)
    places = {task_id: place for place, task_id in enumerate(rows)}
    return Selection(
        numbers,
        places,
        [begun[task_id] for task_id in rows if task_id in begun],
        [b for b in begun.values() if b.state in _DEAD_ENDS and b.task_id not in places],
        first,
        size,
    )


def page_of_messages(context: ContextBranches, sequence: int | None, *, whole: bool) -> range:
    """Of those without a task: the page that has this event's, or else the latest."""
    count = len(context.messages)
    if whole or sequence is None:
        return range(0 if whole else max(count - _MESSAGES, 0), count)
    at = bisect_left(context.messages, sequence, key=lambda message: message.sequence)
    first = max(min(at, count - 1), 0) // _MESSAGES * _MESSAGES
    return range(first, min(first + _MESSAGES, count))


def _counterparts(begun: dict[str, Branch], shown: set[str]) -> list[str]:
    """A task and the one that superseded it are on the same page."""
    pairs = ({b.task_id, b.superseded_by.task_id} for b in begun.values() if b.superseded_by)
    others = (other for pair in pairs if pair & shown for other in pair - shown if other in begun)
    return list(dict.fromkeys(others))[:_BRANCHES]


def _most_telling(then: TimeTravel, begun: dict[str, Branch], order: list[str]) -> Iterator[str]:
    """The last few to be active, those that came to nothing and what followed, and then others."""
    so_far = (e.task_id for e in reversed(then.events) if e.sequence <= then.event.sequence)
    recent = [task_id for task_id in dict.fromkeys(so_far) if task_id and task_id in begun]
    dead_ends = [begun[task_id] for task_id in recent if begun[task_id].state in _DEAD_ENDS]
    successors = (branch.superseded_by or branch.continued_by for branch in dead_ends)
    return chain(
        recent[:_ALWAYS_SHOWN],
        (branch.task_id for branch in dead_ends),
        (found.task_id for found in successors if found and found.task_id in begun),
        recent,
        # Places for those that begin later, so that the graph keeps its height.
        order,
    )
