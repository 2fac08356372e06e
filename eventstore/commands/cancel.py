"""Canceling a task or a tree, and hiding a task. None of that needs their content.

Whether a cancel is stored is decided in Postgres, where the first ending wins.
"""

import asyncio
from dataclasses import replace
from datetime import timedelta

from eventstore.audit.delegation_tree import read_tree
from eventstore.errors import ConflictError, StaleVersionError, TaskNotFoundError
from eventstore.log.cascades import DueChild
from eventstore.log.log import Log
from eventstore.log.read_tasks import read_request, read_task
from eventstore.model import drafts
from eventstore.model.delegation import ENDS_CHILDREN, EndedParent
from eventstore.model.drafts import Cause
from eventstore.model.events import Draft, EventType, Idempotency, Origin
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


async def cancel_descendants(log: Log, owner: str, root_id: str) -> None:
    """The root has been canceled. The cascade stops at a task that had ended, and this goes on."""
    before: list[DueChild] = []
    while True:
        await log.cascades.settle(1)
        due = await _topmost_open(log, owner, root_id)
        if not due:
            return
        if due == before:
            raise ConflictError(
                f"Task {root_id!r} is canceled, but task {due[0].task_id!r} below it could not be. "
                "Run this again."
            )
        await asyncio.wait([log.cascades.cancel(child) for child in due])
        before = due


async def _topmost_open(log: Log, owner: str, root_id: str) -> list[DueChild]:
    due: list[DueChild] = []
    # For each task that has ended, the nearest at or above it that was canceled or failed.
    causes: dict[str | None, EndedParent] = {}
    for node in (await read_tree(log.for_cancels.archive, owner, [root_id])).nodes:
        above, context_id = causes.get(node.parent_id), node.context_id or ""
        if node.remote or (node.depth and above is None):
            continue
        if node.state in ENDS_CHILDREN:
            causes[node.task_id] = EndedParent(node.task_id, context_id, node.state, root_id)
        elif above and node.is_open:
            due.append(DueChild(owner, node.task_id, context_id, node.agent, None, above, True))
        elif above:
            causes[node.task_id] = above
    return due


async def hide_task(log: Log, origin: Origin, task_id: str) -> Outcome:
    head = await read_task(log.untimed, origin.owner, task_id, after=None)
    if head is None:
        raise TaskNotFoundError(task_id, origin.owner)
    origin = replace(origin, agent=head.agent)
    return await log.commit(Draft(origin, EventType.HIDDEN, head.context_id, task_id, {}))
