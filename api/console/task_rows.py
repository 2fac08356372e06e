"""A line of the task list. The screen and the CSV are both made from it."""

from datetime import UTC, datetime

from eventstore.model.events import Instant, Record
from eventstore.model.lifecycle import state_label
from eventstore.types import TaskHeader, TaskState


class TaskRow(Record):
    task_id: str
    context_id: str
    owner: str
    agent: str
    outcome: str
    began: Instant
    ended: Instant | None
    silent_seconds: int | None
    canceled_by: str
    why: str
    replica: str
    failing_webhook: str
    remarks: str


def task_rows(headers: list[TaskHeader]) -> list[TaskRow]:
    now = datetime.now(UTC)
    return [_row(header, now) for header in headers]


def _row(task: TaskHeader, now: datetime) -> TaskRow:
    remarks = {
        "unanswered": task.requested_at and not task.ended_at,
        "imported": task.imported,
        "rerun": task.rerun,
        "hidden": task.hidden,
        "redacted": task.redacted,
    }
    return TaskRow(
        task_id=task.task_id,
        context_id=task.context_id,
        owner=task.owner,
        agent=task.agent,
        outcome=state_label(task.state),
        began=task.created_at,
        ended=task.ended_at,
        silent_seconds=None
        if task.ended_at
        else max(int((now - task.active_at).total_seconds()), 0),
        canceled_by=task.canceler,
        why=task.reason or ("No reason was given" if task.state == TaskState.CANCELED else ""),
        replica=_replica(task),
        failing_webhook=task.webhook_error or "",
        remarks=", ".join(remark for remark, holds in remarks.items() if holds),
    )


def _replica(task: TaskHeader) -> str:
    if task.replica is None:
        return "" if task.ended_at else "None holds it"
    return f"{task.replica} {'is alive' if task.replica_alive else 'was lost'}"
