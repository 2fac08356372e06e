"""Canceling a task. It needs none of the task's content: the cancel goes on top of what is stored.

Whether it is stored is decided by `eventstore.judge`, in Postgres, where the first ending wins.
"""

from dataclasses import replace
from datetime import timedelta

from eventstore.errors import StaleVersionError, TaskNotFoundError
from eventstore.log.log import Log
from eventstore.log.read import read_request, read_task
from eventstore.model import drafts
from eventstore.model.drafts import Cause
from eventstore.model.events import Draft, Idempotency, Origin
from eventstore.model.lifecycle import INTERRUPTED
from eventstore.model.verdicts import Outcome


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
    """Cancel any agent's task, or a request that has no task yet. Twice changes nothing.

    With `idle_for`, only if it has made no progress for that long. With `spare_waiting` too, a
    task that waits for a person is canceled only if they have answered and the agent has not.
    """

    async def commit(draft: Draft) -> Outcome:
        return await log.commit(replace(draft, idle_for=idle_for, idempotency=idempotency))

    head = await read_task(log.for_cancels, origin.owner, task_id, after=None)
    if head is None and (request := await read_request(log.for_cancels, origin.owner, task_id)):
        if expected_version:
            raise StaleVersionError(task_id, expected_version, 0)
        of_agent = replace(origin, agent=request.agent)
        try:
            return await commit(
                drafts.cancel_request(of_agent, task_id, request.context_id, request.message, cause)
            )
        except StaleVersionError:
            if expected_version is not None:
                raise
            # The executor has made the task since we looked.
            head = await read_task(log.for_cancels, origin.owner, task_id, after=None)
    if head is None:
        raise TaskNotFoundError(task_id, origin.owner)
    draft = drafts.cancel(replace(origin, agent=head.agent), task_id, head.context_id, cause)
    needs_open_request = spare_waiting and head.state in INTERRUPTED
    return await commit(
        replace(draft, expected_version=expected_version, needs_open_request=needs_open_request)
    )
