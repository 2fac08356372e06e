"""Canceling the tasks that have stopped making progress, or whose execution was lost."""

import asyncio
from dataclasses import replace

from eventstore.commands.cancel import cancel_task
from eventstore.errors import ConflictError, InvalidInputError, TaskNotFoundError
from eventstore.executions.witness import Witness
from eventstore.log.log import Log
from eventstore.model.drafts import Cause
from eventstore.model.events import Origin
from eventstore.model.executions import LeaseStep, Terms
from eventstore.model.limits import check_age
from eventstore.model.pages import every_page
from eventstore.model.times import format_duration
from eventstore.model.verdicts import Verdict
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
    idle, orphaned = wanted["idle"], wanted["orphaned"]
    if idle is not None:
        check_age("idle time", idle)
    elif not orphaned:
        raise InvalidInputError("Say which tasks to reap: the idle ones, or the orphaned ones.")
    witness = Witness(log, origin.more["replica"])
    if orphaned:
        origin = origin.on(Terms(lease=LeaseStep.END))
        if not dry_run:
            await witness.watch(owner, wanted["agent"])

    async def cancel(header: TaskHeader) -> bool:
        why = "" if idle is None else f"No progress for {format_duration(idle)}."
        if orphaned and (lease := await witness.lost_lease(header.owner, header.task_id)):
            why = f"Its execution was lost on replica {lease.replica}."
        # The list only finds candidates. Postgres checks each again, under the lock.
        try:
            outcome = await cancel_task(
                log,
                replace(origin, owner=header.owner),
                header.task_id,
                Cause(reason or why),
                idle_for=idle,
                spare_waiting=idle is not None and not wanted["include_waiting"],
            )
        except (ConflictError, TaskNotFoundError):
            return False
        return outcome.verdict is not Verdict.UNCHANGED

    reaped: list[TaskHeader] = []
    async for page in every_page(
        lambda cursor: list_tasks(log.bulk.db, owner, wanted, _PAGE, cursor)
    ):
        canceled = [True] * len(page) if dry_run else await asyncio.gather(*map(cancel, page))
        reaped += [header for header, done in zip(page, canceled, strict=True) if done]
    return reaped
