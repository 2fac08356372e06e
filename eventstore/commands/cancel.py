"""Canceling and hiding: writes that need to know nothing of a task's content."""

from dataclasses import replace
from datetime import timedelta

from eventstore.errors import StaleVersionError, TaskFinishedError, TaskNotFoundError
from eventstore.log.append_codec import Outcome
from eventstore.log.log import Log
from eventstore.log.read import read_request, read_task
from eventstore.model import drafts
from eventstore.model.drafts import Cause
from eventstore.model.events import Idempotency, Origin
from eventstore.model.lifecycle import INTERRUPTED, TaskState


async def cancel_task(
    log: Log,
    origin: Origin,
    task_id: str,
    cause: Cause,
    *,
    idle_for: timedelta | None = None,
    spare_waiting: bool = False,
    expected_version: int | None = None,
    idempotency: Idempotency | None = None,
) -> Outcome:
    """Cancel any agent's task, or a request that has no task yet.

    With `idle_for`, only if it has made no progress for that long. With `spare_waiting` too, a
    task that waits for a person is canceled only if they have answered and the agent has not.
    """
    while True:
        if head := await read_task(log.reader, origin.owner, task_id, after=None):
            draft = drafts.cancel(
                replace(origin, agent=head.agent), task_id, head.context_id, cause
            )
            draft = replace(draft, needs_open_request=spare_waiting and head.state in INTERRUPTED)
        elif request := await read_request(log.reader, origin.owner, task_id):
            draft = drafts.cancel_request(
                replace(origin, agent=request.agent),
                task_id,
                request.context_id,
                request.message,
                cause,
            )
        else:
            raise TaskNotFoundError(task_id, origin.owner)
        if expected_version is not None:
            if head is None and expected_version:
                raise StaleVersionError(task_id, expected_version, 0)
            draft = replace(draft, expected_version=expected_version)
        try:
            return await log.commit(replace(draft, idle_for=idle_for, idempotency=idempotency))
        except TaskFinishedError as error:
            return canceled_before(error)
        except StaleVersionError:
            # Unless a version was asked for, the executor has made the task since we looked.
            if expected_version is not None:
                raise


def canceled_before(error: TaskFinishedError) -> Outcome:
    """To cancel a task again is no error, and no event."""
    if error.state != TaskState.CANCELED:
        raise error
    return Outcome("unchanged", error.version, error.state)
