"""Saving a snapshot of a task, on the condition that the task exists, or that it does not."""

from eventstore.errors import StaleVersionError
from eventstore.log.log import Log
from eventstore.log.read import read_task
from eventstore.model.append_request import AppendRequest
from eventstore.model.lifecycle import TaskState
from eventstore.model.verdicts import Outcome


async def put_task(log: Log, request: AppendRequest, *, must_exist: bool) -> Outcome:
    task_id, expected = request.frame["task"]["id"], request.expected_version
    # A cancel is exempt from the version, but not from whether there is to be a task at all.
    if must_exist or (request.is_cancel and expected is not None):
        head = await read_task(log.untimed, request.origin.owner, task_id, after=None)
        is_retry = head and request.idempotency and head.state == TaskState.CANCELED
        if (head is None) != (expected == 0) and not is_retry:
            actual = head.version if head else 0
            raise StaleVersionError(task_id, 1 if expected is None else expected, actual)
    return await log.appender.append(request)
