"""What a rerun found, and why one that repeats what went wrong shows nothing."""

from pydantic import Field

from eventstore.model.events import Record
from eventstore.model.lifecycle import INTERRUPTED, TaskState
from eventstore.replay.conversation import RecordedTask
from eventstore.replay.trace import Compare, Difference

# The store makes these cancels for a client that left, or for a parent that ended.
_CONSEQUENCES = ("disconnect", "cascade")


class Inconclusive(Record):
    """A task that passed, though its agent may be as broken as it was."""

    task_id: str
    why: str
    expect: str
    """What to give as `expect` in order to find out."""

    @property
    def message(self) -> str:
        return (
            f"Task {self.task_id} passes, but that does not show that it is mended: {self.why}. "
            f"Say what should happen now, as in --expect {self.expect}"
        )


def went_wrong(part: RecordedTask) -> bool:
    return _is_open(part) or _has_failed(part) or _interrupted_by(part) == "reaper"


def inconclusive(part: RecordedTask) -> Inconclusive | None:
    """For a task whose rerun went as the recording did."""
    if _is_open(part):
        why = "the recording is unfinished, so the rerun did not wait for the task to stop"
    elif _has_failed(part):
        why = "it failed in the recording, and failed again"
    elif (kind := _interrupted_by(part)) in ("reaper", "operator"):
        who = "the store" if kind == "reaper" else "an operator"
        why = f"{who} canceled it in the recording, and the rerun only sent that cancel again"
    else:
        return None
    return Inconclusive(task_id=part.task_id, why=why, expect=f"{part.task_id}=completed")


def _is_open(part: RecordedTask) -> bool:
    return part.is_unfinished or part.hangs_after_pause


def _has_failed(part: RecordedTask) -> bool:
    has_only_raised = not part.changes and any(turn.error is not None for turn in part.turns)
    return has_only_raised or part.history.state == TaskState.FAILED


def _interrupted_by(part: RecordedTask) -> str | None:
    """The kind of actor that canceled it, if it was the agent's turn and not the user's."""
    ending = part.history.ending
    if ending is None or ending.state != TaskState.CANCELED:
        return None
    last_turn = part.changes[part.turns[-1].first_change : -1]
    was_waiting = any(change.is_pause for change in last_turn) and (
        last_turn[-1].event.state in INTERRUPTED
    )
    if was_waiting or ending.more.get("cancelCode") in _CONSEQUENCES:
        return None
    return ending.actor.kind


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
