"""Two tasks side by side."""

from datetime import datetime
from itertools import takewhile

from pydantic import Field

from eventstore.audit.branch import Branch, Cancellation, Failure, Original
from eventstore.audit.time_travel import task_at
from eventstore.capacity.offload import in_thread
from eventstore.log.reader import Reader
from eventstore.model.costs import Spending
from eventstore.model.differences import ArtifactDifference, artifact_differences
from eventstore.model.events import Instant, Record
from eventstore.model.lifecycle import TaskState
from eventstore.model.protocol import Artifact, Message, Part, Role, joined_text
from eventstore.model.steps import RecordedStep
from eventstore.model.text_parts import are_streamed_tokens, digits_meet, run_on


class Side(Record):
    task_id: str
    context_id: str
    asked: Message | None
    state: TaskState
    created_at: Instant
    duration_seconds: float | None
    """None until it has ended, or if it was imported without the times to tell."""
    cancellation: Cancellation | None
    failure: Failure | None
    partial_artifacts: list[str]
    redacted: bool
    damaged: bool = False
    steps: list[RecordedStep] = Field(default_factory=list)
    spending: Spending | None = None
    rerun_of: Original | None = None

    @property
    def what_is_gone(self) -> str | None:
        return "redacted" if self.redacted else "damaged" if self.damaged else None


class Comparison(Record):
    left: Side
    right: Side
    artifacts: list[ArtifactDifference]
    """Empty if the content of either side is gone."""
    answer: ArtifactDifference | None = None
    """Of what each agent said last, if either said anything and both have their content."""


async def compare(
    reader: Reader, owner: str, left_id: str, right_id: str, at: datetime | None
) -> Comparison:
    contexts = [
        (await task_at(reader, owner, task_id, at, keep_events=False)).context
        for task_id in (left_id, right_id)
    ]
    old, new = (context.branches[0] for context in contexts)
    left, right = (_side(context.context_id, context.branches[0]) for context in contexts)
    if left.what_is_gone or right.what_is_gone:
        return Comparison(left=left, right=right, artifacts=[], answer=None)
    artifacts, answers = await in_thread(
        reader.work,
        lambda: (
            artifact_differences(_artifacts(old), _artifacts(new)),
            artifact_differences(_answer(old), _answer(new)),
        ),
    )
    return Comparison(left=left, right=right, artifacts=artifacts, answer=next(iter(answers), None))


def _artifacts(branch: Branch) -> list[Artifact]:
    """Where a text was cut into parts is no difference, unless it makes other figures."""
    artifacts, made_again = [], {one.name for one in branch.artifacts if not one.lost_attempt}
    for artifact, summary in zip(branch.task.artifacts, branch.artifacts, strict=True):
        if summary.lost_attempt and summary.name in made_again:
            continue
        parts = artifact.parts
        breaks = (n for n in summary.breaks if digits_meet(parts[n - 1].text, parts[n].text))
        artifacts.append(artifact.model_copy(update={"parts": _by_line(run_on(parts, breaks))}))
    return artifacts


def _answer(branch: Branch) -> list[Artifact]:
    """The agent's last word since the user's, in the form in which artifacts are compared."""
    timed = reversed(list(zip(branch.messages, branch.message_moments, strict=True)))
    since = list(takewhile(lambda pair: pair[0].role == Role.AGENT, timed))
    said = [one for one, came in since[::-1] if came.lost_attempt == since[0][1].lost_attempt]
    if not said:
        return []
    if are_streamed_tokens(said):
        return [Artifact(name="answer", parts=[part for one in said for part in one.parts])]
    return [Artifact(name="answer", parts=_by_line(said[-1].parts))]


def _by_line(parts: list[Part]) -> list[Part]:
    return [Part(text=joined_text(parts, "\n")), *(part for part in parts if part.text is None)]


def _side(context_id: str, branch: Branch) -> Side:
    partial = [a.name or a.artifact_id for a in branch.artifacts if a.partial]
    return Side.model_validate(
        {**vars(branch), "context_id": context_id, "partial_artifacts": partial}
    )
