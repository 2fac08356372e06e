"""Canceling the tasks that have stopped making progress."""

import asyncio
from dataclasses import replace

from eventstore.commands.cancel import cancel_task
from eventstore.errors import ConflictError, TaskNotFoundError
from eventstore.log.log import Log
from eventstore.model.drafts import Cause
from eventstore.model.events import Origin
from eventstore.model.limits import check_age
from eventstore.model.pages import every_page
from eventstore.model.times import format_duration
from eventstore.projections.filters import Filters
from eventstore.projections.lists import TaskHeader, list_tasks

_PAGE = 200


async def reap(
    log: Log,
    origin: Origin,
    owner: str | None,
    wanted: Filters,
    *,
    reason: str | None,
    dry_run: bool,
) -> list[TaskHeader]:
    """The headers, as they were, of the tasks that this call canceled or would cancel."""
    idle = check_age("idle time", wanted["idle"])  # type: ignore[arg-type]
    cause = Cause(reason or f"No progress for {format_duration(idle)}.")

    async def cancel(header: TaskHeader) -> bool:
        # The projection only finds candidates. Postgres checks idleness again, under the lock.
        try:
            outcome = await cancel_task(
                log,
                replace(origin, owner=header.owner),
                header.task_id,
                cause,
                idle_for=idle,
                spare_waiting=not wanted["include_waiting"],
            )
        except (ConflictError, TaskNotFoundError):
            return False
        return outcome.verdict != "unchanged"

    reaped: list[TaskHeader] = []
    async for page in every_page(
        lambda cursor: list_tasks(log.untimed.db, owner, wanted, _PAGE, cursor)
    ):
        canceled = [True] * len(page) if dry_run else await asyncio.gather(*map(cancel, page))
        reaped += [header for header, done in zip(page, canceled, strict=True) if done]
    return reaped
