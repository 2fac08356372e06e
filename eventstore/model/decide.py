"""Deciding what payload to store for a frame or a snapshot, given the task as it stands."""

from eventstore.model.document import Document, same
from eventstore.model.drafts import status_now
from eventstore.model.fold import Fold, state_of
from eventstore.model.lifecycle import TERMINAL, TaskState
from eventstore.model.snapshots import only_adds, snapshot_payload
from eventstore.model.times import split_timestamp


def payload_for(
    folded: Fold, frame: Document, *, up_to_date: bool | None
) -> tuple[Document | None, Document]:
    """The payload, or None if nothing would change, and the task's status after it.

    `up_to_date` says whether the writer had seen the task as it stands; None if that is unknown.
    """
    [(kind, body)] = frame.items()
    task = folded.task
    status = (body if kind in ("task", "statusUpdate") else task).get("status", {})
    if not task:
        return {"frame": frame}, status
    if state_of(body) == TaskState.CANCELED and state_of(task) not in TERMINAL:
        if up_to_date is None:
            up_to_date = kind != "task" or only_adds(task, body)
        if not up_to_date:
            # An old copy of the task must not take away what has been stored since.
            status = _without_leftovers(status, task)
            ids = {"taskId": task["id"], "contextId": task.get("contextId", "")}
            update = {**(ids if kind == "task" else body), "status": status}
            return {"frame": {"statusUpdate": update}}, status
    if kind == "task":
        return snapshot_payload(task, body), status
    if state_of(task) not in TERMINAL:
        folded.check(frame)
    return {"frame": frame}, status


def _without_leftovers(status: Document, task: Document) -> Document:
    """The SDK cancels by changing only the state, which leaves an old message and time in it."""
    status, stored = dict(status), task.get("status", {})
    if any(
        same(status.get("message"), m) for m in (*task.get("history", ()), stored.get("message"))
    ):
        status.pop("message", None)
    time, stored_time = status.get("timestamp"), stored.get("timestamp")
    if not time or (stored_time and split_timestamp(time) <= split_timestamp(stored_time)):
        status.update(status_now(TaskState.CANCELED))
    return status
