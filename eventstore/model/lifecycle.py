"""The states of a task."""

import re
from enum import StrEnum

from eventstore.errors import InvalidInputError


class TaskState(StrEnum):
    UNSPECIFIED = "TASK_STATE_UNSPECIFIED"
    SUBMITTED = "TASK_STATE_SUBMITTED"
    WORKING = "TASK_STATE_WORKING"
    INPUT_REQUIRED = "TASK_STATE_INPUT_REQUIRED"
    AUTH_REQUIRED = "TASK_STATE_AUTH_REQUIRED"
    COMPLETED = "TASK_STATE_COMPLETED"
    CANCELED = "TASK_STATE_CANCELED"
    FAILED = "TASK_STATE_FAILED"
    REJECTED = "TASK_STATE_REJECTED"


TERMINAL = frozenset(
    {TaskState.COMPLETED, TaskState.CANCELED, TaskState.FAILED, TaskState.REJECTED}
)
INTERRUPTED = frozenset({TaskState.INPUT_REQUIRED, TaskState.AUTH_REQUIRED})
RESTING = TERMINAL | INTERRUPTED


def state_label(state: str) -> str:
    """`TASK_STATE_INPUT_REQUIRED` as people write it: `input-required`."""
    return state.removeprefix("TASK_STATE_").lower().replace("_", "-")


def parse_state(text: str) -> TaskState:
    """Read a state by its protocol name or its label, in any case."""
    label = state_label("_".join(text.upper().split())).replace("cancelled", "canceled")
    for state in TaskState:
        if state_label(state) == label:
            return state
    known = ", ".join(state_label(s) for s in TaskState if s is not TaskState.UNSPECIFIED)
    raise InvalidInputError(f"Unknown task state {text[:60]!r}. The states are: {known}.")


def parse_states(text: str) -> list[TaskState]:
    """Any of several, as in `canceled,failed`."""
    names = [name for name in re.split(r"[,;|/+]|\b(?:or|and)\b", text, flags=re.I) if name.strip()]
    return list(dict.fromkeys(map(parse_state, names or [text])))
