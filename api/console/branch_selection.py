"""Which of a context's branches a page shows. Moving through time changes that little."""

from dataclasses import dataclass
from itertools import chain, pairwise

from eventstore.model.lifecycle import TERMINAL
from eventstore.types import Branch, TaskState, TimeTravel

_BRANCHES = 24
_DEAD_ENDS = TERMINAL - {TaskState.COMPLETED}


@dataclass(frozen=True)
class Selection:
    numbers: dict[str, int]
    """Of all the context's tasks, those that begin later too."""
    places: dict[str, None]
    """The tasks that have one on this page, in order."""
    shown: list[Branch]
    """Those of them that have begun."""
    dead_ends_elsewhere: list[Branch]
    first: int | None
    """How many come before this page. None if its tasks are picked from all over the context."""
    size: int


def select(then: TimeTravel, start: int | None, task: str | None, *, whole: bool) -> Selection:
    """`start` and `task` ask for the page that has that branch."""
    begun = {branch.task_id: branch for branch in then.context.branches}
    later = (e.task_id for e in then.events if e.version == 1 and e.task_id)
    order = list(dict.fromkeys([*begun, *later]))
    numbers = {task_id: number for number, task_id in enumerate(order, start=1)}
    size = len(order) if whole else _BRANCHES
    focus = start or numbers.get(task or "")
    if focus or len(order) <= size:
        first = (max(min(focus or 1, len(order)), 1) - 1) // (size or 1) * size
        rows = order[first : first + size]
    else:
        first, rows = None, sorted(_most_telling(then, order), key=numbers.__getitem__)
    places = dict.fromkeys(rows)
    return Selection(
        numbers,
        places,
        [begun[task_id] for task_id in rows if task_id in begun],
        [b for b in begun.values() if b.state in _DEAD_ENDS and b.task_id not in places],
        first,
        size,
    )


def _most_telling(then: TimeTravel, order: list[str]) -> list[str]:
    """The moment's own task, the latest, those that came to nothing, and what followed them."""
    dead_ends = {event.task_id for event in then.events if event.state in _DEAD_ENDS}
    newest_first = order[::-1]
    ranked = chain(
        (task_id for task_id in order if task_id == then.event.task_id),
        newest_first[:1],
        (task_id for task_id in newest_first if task_id in dead_ends),
        (after for after, before in pairwise(newest_first) if before in dead_ends),
        newest_first,
    )
    return list(dict.fromkeys(ranked))[:_BRANCHES]
