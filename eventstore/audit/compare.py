"""Two tasks side by side."""

from datetime import datetime
from itertools import starmap

from pydantic import Field

from eventstore.audit.branch import Branch, Cancellation, Failure, Original
from eventstore.audit.time_travel import task_at
from eventstore.capacity.offload import in_thread
from eventstore.log.reader import Reader
from eventstore.model.costs import Spending
from eventstore.model.differences import ArtifactDifference, Output, Pair, by_name, difference
from eventstore.model.events import Instant, Record
from eventstore.model.lifecycle import TaskState
from eventstore.model.protocol import Message, Role
from eventstore.model.reading import Block, Text
from eventstore.model.steps import RecordedStep
from eventstore.model.threads import Said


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
            list(starmap(_difference, _matched(_artifacts(old), _artifacts(new)))),
            list(starmap(_difference, by_name(*_answers(old, new)))),
        ),
    )
    return Comparison(left=left, right=right, artifacts=artifacts, answer=next(iter(answers), None))


def _difference(*sides: Output | None) -> ArtifactDifference:
    """A line of a diff could not show that it is only a thought."""

    def is_said(block: Block) -> bool:
        return not (isinstance(block, Text) and block.is_thought)

    old, new = (one and one._replace(blocks=list(filter(is_said, one.blocks))) for one in sides)
    return difference(old, new)


def _artifacts(branch: Branch) -> list[Output]:
    made_again = {one.name for one in branch.artifacts if not one.lost_attempt}
    return [
        Output.of(artifact, {*summary.breaks, *summary.resumed_at})
        for artifact, summary in zip(branch.task.artifacts, branch.artifacts, strict=True)
        if not (summary.lost_attempt and summary.name in made_again)
    ]


def _matched(left: list[Output], right: list[Output]) -> list[Pair]:
    """By name. If both sides have as many left over, those were named differently."""
    pairs = by_name(left, right)
    added = [new for old, new in pairs if old is None]
    if len(added) != sum(new is None for _, new in pairs):
        return pairs
    return [(old, new or added.pop(0)) for old, new in pairs if old]


def _answers(*branches: Branch) -> list[list[Output]]:
    """What each agent said last. A short word after a stream must not hide that, on either side."""
    sides = list(map(_last_two, branches))
    streams = [side[0] for side in sides if side[1:] and len(side[1].numbers) == 1]
    count = 2 if any(said.numbers[1:] for said in streams) else 1
    blocks = [[block for said in side[-count:] for block in said.blocks] for side in sides]
    return [
        [Output("answer", "answer", some)] if side else []
        for side, some in zip(sides, blocks, strict=True)
    ]


def _last_two(branch: Branch) -> list[Said]:
    """Since the user's last message, and of one attempt."""

    def speaker(said: Said) -> tuple[Role, int | None]:
        first = said.numbers[0]
        return branch.messages[first].role, branch.message_moments[first].lost_attempt

    last = branch.thread[-2:]
    if not last or speaker(last[-1])[0] != Role.AGENT:
        return []
    return [said for said in last if speaker(said) == speaker(last[-1])]


def _side(context_id: str, branch: Branch) -> Side:
    partial = [a.name or a.artifact_id for a in branch.artifacts if a.partial]
    return Side.model_validate(
        {**vars(branch), "context_id": context_id, "partial_artifacts": partial}
    )
