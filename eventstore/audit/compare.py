"""Two tasks side by side."""

from eventstore.audit.branches import Branch, Cancellation, Failure, read_branch
from eventstore.capacity.offload import in_thread
from eventstore.log.read import Reader
from eventstore.model.differences import ArtifactDifference, artifact_differences
from eventstore.model.events import Instant, Record
from eventstore.model.lifecycle import TaskState
from eventstore.model.protocol import Message


class Side(Record):
    task_id: str
    context_id: str
    asked: Message | None
    state: TaskState
    created_at: Instant
    duration_seconds: float | None
    """None until it has ended."""
    cancellation: Cancellation | None
    failure: Failure | None
    partial_artifacts: list[str]
    redacted: bool
    damaged: bool = False


class Comparison(Record):
    left: Side
    right: Side
    artifacts: list[ArtifactDifference]


async def compare(reader: Reader, owner: str, left_id: str, right_id: str) -> Comparison:
    left_context, left = await read_branch(reader, owner, left_id)
    right_context, right = await read_branch(reader, owner, right_id)
    artifacts = left.task.artifacts, right.task.artifacts
    return Comparison(
        left=_side(left_context, left),
        right=_side(right_context, right),
        artifacts=await in_thread(lambda: artifact_differences(*artifacts)),
    )


def _side(context_id: str, branch: Branch) -> Side:
    ended_at = branch.ended_at
    return Side(
        task_id=branch.task_id,
        context_id=context_id,
        asked=branch.asked,
        state=branch.state,
        created_at=branch.created_at,
        duration_seconds=(ended_at - branch.created_at).total_seconds() if ended_at else None,
        cancellation=branch.cancellation,
        failure=branch.failure,
        partial_artifacts=[a.name or a.artifact_id for a in branch.artifacts if a.partial],
        redacted=branch.redacted,
        damaged=branch.damaged,
    )
