"""What a rerun found."""

from pydantic import Field

from eventstore.model.events import Record
from eventstore.model.lifecycle import TaskState
from eventstore.replay.incidents import Inconclusive
from eventstore.replay.trace import Compare, Difference


class RerunReport(Record):
    same: bool
    """Whether it passed: each task did what was expected of it, or else what was recorded."""
    context_id: str | None
    """The new one."""
    tasks: dict[str, str]
    """The new task for each recorded one."""
    unfinished: list[str]
    """The recorded tasks that had not stopped, and were only compared as far as they go."""
    timed_out: bool
    differences: list[Difference]
    """The first in each task that has one, in the recording's order."""
    compared: Compare = "output"
    expected: dict[str, TaskState] = Field(default_factory=dict)
    """The state for each recorded task that `expect` applied to."""
    inconclusive: list[Inconclusive] = Field(default_factory=list)
    """The tasks that passed only by repeating what went wrong."""
