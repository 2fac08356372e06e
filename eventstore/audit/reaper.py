"""Canceling the tasks that have stopped making progress."""

import asyncio
from dataclasses import replace
from datetime import timedelta

from eventstore.errors import ConflictError, TaskNotFoundError
from eventstore.log import endings
from eventstore.log.log import Log
from eventstore.model.drafts import Cause
from eventstore.model.events import Origin
from eventstore.model.times import format_duration
from eventstore.projections.lists import TaskFilter, TaskHeader, list_tasks

_PAGE = 200


async def reap(
    log: Log, origin: Origin, wanted: TaskFilter, *, reason: str | None, dry_run: bool
) -> list[TaskHeader]:
    """The headers, as they were, of the tasks that this call canceled or would cancel."""
    cause = Cause(reason or f"No progress for {format_duration(wanted.idle or timedelta(0))}.")

    async def cancel(header: TaskHeader) -> bool:
        # The view only nominates. Idleness is judged again from the events, under the lock.
        try:
            outcome = await endings.cancel(
                log,
                replace(origin, owner=header.owner),
                header.task_id,
                cause,
                idle_for=wanted.idle,
                spare_waiting=not wanted.include_waiting,
            )
        except (ConflictError, TaskNotFoundError):
            return False
        return outcome.verdict != "unchanged"

    reaped: list[TaskHeader] = []
    cursor = None
    while True:
        page = await list_tasks(log.pool, wanted, _PAGE, cursor)
        if dry_run:
            reaped += page.items
        else:
            canceled = await asyncio.gather(*map(cancel, page.items))
            reaped += [header for header, done in zip(page.items, canceled, strict=True) if done]
        if (cursor := page.next_cursor) is None:
            return reaped
