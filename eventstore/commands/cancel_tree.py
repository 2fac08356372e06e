"""Canceling all that works for a task, whatever the links ask for."""

import asyncio

from eventstore.audit.delegation_tree import read_tree
from eventstore.errors import ConflictError
from eventstore.log.cascades import DueChild
from eventstore.log.log import Log
from eventstore.model.delegation import ENDS_CHILDREN, EndedParent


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
    for node in (await read_tree(log.for_cancels.db, owner, [root_id])).nodes:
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
