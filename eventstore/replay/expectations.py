"""Reading `expect`: the state in which each task should stop now, whatever the recording has."""

from collections.abc import Iterable, Mapping

from eventstore.errors import InvalidInputError
from eventstore.model.lifecycle import INTERRUPTED, TERMINAL, TaskState, parse_state, state_label
from eventstore.replay.conversation import Conversation, RecordedTask
from eventstore.replay.report import went_wrong

Expect = str | Iterable[str] | Mapping[str, str]
"""`STATE` or `TASK=STATE`, several of those, or a state for each task's id."""


def parse_expect(expect: Expect) -> dict[str | None, TaskState]:
    """By task. A bare state is under None."""
    given: list[tuple[str | None, str]]
    if isinstance(expect, Mapping):
        given = list(expect.items())
    else:
        split = (text.rpartition("=") for text in ([expect] if isinstance(expect, str) else expect))
        given = [(task_id if equals else None, state) for task_id, equals, state in split]
    states: dict[str | None, TaskState] = {}
    for task_id, text in given:
        state = parse_state(text)
        if state not in TERMINAL | INTERRUPTED:
            stops = ", ".join(sorted(map(state_label, TERMINAL | INTERRUPTED)))
            raise InvalidInputError(
                f"A task does not stop at {state_label(state)}. Expect one of: {stops}."
            )
        if (other := states.setdefault(task_id, state)) != state:
            whose = "" if task_id is None else f" of task {task_id!r}"
            raise InvalidInputError(
                f"Both {state_label(other)} and {state_label(state)} are expected{whose}. "
                "Give each task one state, as TASK=STATE."
            )
    return states


def expected_states(conversation: Conversation, expect: Expect) -> dict[str, TaskState]:
    """By recorded task, with a bare state given to those that it is for."""
    given = parse_expect(expect)
    tasks = {name: part for name, part in conversation.parts.items() if part.is_task}
    named = {name: state for name, state in given.items() if name is not None}
    for name in named:
        if name not in tasks:
            raise InvalidInputError(f"The recording has no task {name!r}. {_choices(tasks)}")
    if None not in given:
        return named
    meant = [
        n for n, part in tasks.items() if n not in named and (len(tasks) == 1 or went_wrong(part))
    ]
    if not meant:
        raise InvalidInputError(
            f"No {'other ' if named else ''}task of the recording hung, failed or is unfinished, "
            f"so say which should be {state_label(given[None])}, as TASK=STATE. {_choices(tasks)}"
        )
    return dict.fromkeys(meant, given[None]) | named


def _choices(tasks: dict[str, RecordedTask]) -> str:
    listed = [f"{name} ({state_label(part.history.state)})" for name, part in tasks.items()]
    return f"Its tasks are: {', '.join(listed)}." if listed else "It has only messages."
