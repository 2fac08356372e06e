"""What a client saw of a task, without ids and times, and where two of those first differ."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from eventstore.model.differences import ArtifactDifference, artifact_differences
from eventstore.model.document import Document, from_text, to_text
from eventstore.model.events import Record
from eventstore.model.fold import Fold, state_of
from eventstore.model.lifecycle import INTERRUPTED, TERMINAL, TaskState, state_label
from eventstore.model.protocol import Artifact, Part, joined_text

Compare = Literal["output", "states"]

REPLIED = "a reply by message"
UNFINISHED = "the end of the recording"
# Shorter ids could be words, and are not looked for in content.
_SHORTEST_ID = 16


class Difference(Record):
    task_id: str | None
    """The recorded task's."""
    live_task_id: str | None
    sequence: int
    """The recorded event at which they part."""
    what: str
    artifacts: list[ArtifactDifference]
    """With the recording on the left."""


class Finding(NamedTuple):
    """The part of a `Difference` that is the same whichever task it is in."""

    sequence: int
    what: str
    artifacts: list[ArtifactDifference]


class Point(NamedTuple):
    """How far a task has come, however its output was cut into chunks."""

    stops: int
    has_worked: bool
    size: int


@dataclass(frozen=True)
class Mark:
    """A new state, and the artifacts that there were by then."""

    state: str
    artifacts: list[Document]
    sequence: int
    is_cut: bool = False
    """Whether the agent was stopped from outside here. How much more it sends is then chance."""

    @property
    def is_stop(self) -> bool:
        return self.state in TERMINAL | INTERRUPTED or self.state in (REPLIED, UNFINISHED)


class Trace:
    def __init__(self) -> None:
        self.fold = Fold()
        self.marks: list[Mark] = []
        self._frames: list[Document] = []
        self._stops = 0
        self._size = 0

    @property
    def point(self) -> Point:
        has_worked = bool(self.marks) and self.marks[-1].state == TaskState.WORKING
        return Point(self._stops, has_worked, self._size)

    @property
    def has_ended(self) -> bool:
        return state_of(self.fold.task) in TERMINAL

    def has_reached(self, point: Point) -> bool:
        ours = self.point
        is_as_far = ours.has_worked >= point.has_worked and ours.size >= point.size
        return (
            self.has_ended or ours.stops > point.stops or (ours.stops == point.stops and is_as_far)
        )

    def add(self, frame: Document, sequence: int = 0, *, is_cut: bool = False) -> None:
        self._frames.append(frame)
        [(kind, body)] = frame.items()
        if kind == "message":
            self._mark(Mark(REPLIED, [{"name": "reply", "parts": body.get("parts", [])}], sequence))
            return
        if kind == "task" and self.is_old_status(body.get("status", {})):
            # A follow-up's stream may open with the task as it stood.
            self.fold.apply({"frame": frame})
            return
        self.fold.apply({"frame": frame})
        for artifact in body.get("artifacts", [body["artifact"]] if "artifact" in body else []):
            self._size += sum(len(part.get("text", "x")) for part in artifact.get("parts", ()))
        state = state_of(body)
        if kind != "artifactUpdate" and (
            state in INTERRUPTED or not self.marks or self.marks[-1].state != state
        ):
            artifacts = self.fold.snapshot().get("artifacts", [])
            if state == TaskState.COMPLETED and not artifacts and "message" in body["status"]:
                artifacts = [{"name": "reply", "parts": body["status"]["message"].get("parts", [])}]
            self._mark(Mark(state, artifacts, sequence, is_cut))

    def is_old_status(self, status: Document) -> bool:
        """Whether it is the one that the task has, whose message a follow-up may have taken."""
        held = self.fold.task.get("status")
        return held is not None and held in (status, {**status, "message": held.get("message")})

    def as_it_stands(self, sequence: int) -> Mark:
        return Mark(UNFINISHED, self.fold.snapshot().get("artifacts", []), sequence, is_cut=True)

    def up_to(self, size: int) -> "Trace":
        """As it was when it first had that much output."""
        earlier = Trace()
        for frame in self._frames:
            if earlier.point.size < size:
                earlier.add(frame)
        return earlier

    def _mark(self, mark: Mark) -> None:
        self.marks.append(mark)
        self._stops += self.marks[-1].is_stop


def first_difference(
    recorded: list[Mark],
    live: list[Mark],
    why_not_more: str,
    recorded_ids: dict[str, str],
    compare: Compare,
) -> Finding | None:
    for number, expected in enumerate(recorded):
        label, sequence = mark_label(expected.state), expected.sequence
        if number == len(live):
            return Finding(sequence, f"the recording has {label} next, but {why_not_more}", [])
        actual = live[number]
        has_output = compare == "output" and expected.is_stop and actual.is_stop
        differing = output_differences(expected, actual, recorded_ids) if has_output else []
        if actual.state != expected.state:
            what = f"the recording has {label}, and the agent gave {mark_label(actual.state)}"
            return Finding(sequence, what, differing)
        if differing:
            return Finding(sequence, f"at {label}, the output differs", differing)
    return None


def mark_label(state: str) -> str:
    return state if state in (REPLIED, UNFINISHED) else state_label(state)


def output_differences(
    expected: Mark, actual: Mark, ids: dict[str, str]
) -> list[ArtifactDifference]:
    text = to_text(actual.artifacts)
    for live_id, recorded_id in ids.items():
        if len(live_id) >= _SHORTEST_ID:
            text = text.replace(live_id, to_text(recorded_id)[1:-1])
    left = list(map(Artifact.model_validate, expected.artifacts))
    right = list(map(Artifact.model_validate, from_text(text)))
    if expected.is_cut and expected.state == actual.state:
        right = [_as_far_as(old, new) for old, new in zip(left, right, strict=False)]
    return [found for found in artifact_differences(left, right) if found.change != "same"]


def _as_far_as(recorded: Artifact, live: Artifact) -> Artifact:
    text = joined_text(live.parts)[: len(joined_text(recorded.parts))]
    others = [part for part in live.parts if part.text is None]
    kept = others[: sum(part.text is None for part in recorded.parts)]
    return live.model_copy(update={"parts": [Part(text=text), *kept]})
