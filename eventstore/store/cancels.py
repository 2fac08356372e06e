"""Ending tasks from outside: one, a whole tree, or all that have hung."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from typing import Any

from eventstore.commands.cancel import cancel_descendants, cancel_task, hide_task
from eventstore.errors import ConflictError, InvalidInputError, TaskNotFoundError
from eventstore.executions.leases import Witness
from eventstore.model.append_request import idempotency_of
from eventstore.model.delegation import forcing
from eventstore.model.document import check_json
from eventstore.model.drafts import Cause
from eventstore.model.events import Actor, Appended, Origin, every_page
from eventstore.model.executions import LeaseStep, Terms
from eventstore.model.limits import check_age
from eventstore.model.times import format_duration
from eventstore.model.verdicts import Verdict
from eventstore.projections.filters import Filters
from eventstore.projections.lists import TaskHeader, list_tasks
from eventstore.store.connection import Connected

_PAGE = 200


class Canceling(Connected):
    async def cancel(
        self,
        task_id: str,
        *,
        owner: str = "",
        reason: str | None = None,
        superseded_by: str | None = None,
        actor: Actor | None = None,
        metadata: dict[str, Any] | None = None,
        expected_version: int | None = None,
        idempotency_key: str | None = None,
        cascade: bool = False,
    ) -> Appended:
        """End a task as canceled, keeping all that it has. To do so twice is no error.

        Children whose links ask for it follow. With `cascade`, all below it do, before it returns.
        """
        check_json(metadata)
        log, why = await self._open(), (reason, superseded_by, metadata)
        origin = replace(self._operator(actor, owner), uploads=self._uploads).noting(
            replica=self.replica
        )
        asked = ["cancel tree" if cascade else "cancel", task_id, why]
        outcome = await cancel_task(
            log,
            forcing(origin) if cascade else origin,
            task_id,
            Cause(*why),
            expected_version=expected_version,
            idempotency=idempotency_of(owner, idempotency_key, asked, self._uploads),
        )
        if cascade:
            await cancel_descendants(log, owner, task_id)
        return outcome.appended()

    async def reap(
        self,
        idle: timedelta | None = None,
        *,
        orphaned: bool = False,
        owner: str | None = None,
        agent: str | None = None,
        include_waiting: bool = False,
        reason: str | None = None,
        dry_run: bool = False,
        actor: Actor | None = None,
        only: Callable[[TaskHeader], bool] | None = None,
    ) -> list[TaskHeader]:
        """Cancel the tasks that have hung for `idle`: every owner's and agent's, unless narrowed.

        Tasks that wait for a person are left alone, unless `include_waiting` is set.
        With `orphaned`, only those whose execution was lost. If that is not on record yet, it
        first gives their replicas one lease to come back. `only` picks among them.

        The canceler on record is the reaper, unless an `actor` is given.
        """
        if idle is not None:
            check_age("idle time", idle)
        elif not orphaned:
            raise InvalidInputError("Say which tasks to reap: the idle ones, or the orphaned ones.")
        log = await self._open()
        more = {"replica": self.replica, "cancelCode": "orphaned" if orphaned else "idle"}
        origin = Origin("", self._agent, actor or Actor("reaper"), more=more)
        wanted = Filters(agent=agent, idle=idle, include_waiting=include_waiting, orphaned=orphaned)
        witness = Witness(log, self.replica)
        if orphaned:
            origin = origin.on(Terms(lease=LeaseStep.END))
            if not dry_run:
                await witness.watch(owner, agent)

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
                    spare_waiting=idle is not None and not include_waiting,
                )
            except (ConflictError, TaskNotFoundError):
                return False
            return outcome.verdict is not Verdict.UNCHANGED

        reaped: list[TaskHeader] = []
        async for found in every_page(
            lambda cursor: list_tasks(log.bulk.db, owner, wanted, _PAGE, cursor)
        ):
            page = list(filter(only, found))
            canceled = [True] * len(page) if dry_run else await asyncio.gather(*map(cancel, page))
            reaped += [header for header, done in zip(page, canceled, strict=True) if done]
        return reaped

    async def hide(self, task_id: str, *, owner: str = "", actor: Actor | None = None) -> Appended:
        """Take a task out of A2A servers' sight. Auditors still see it."""
        log = await self._open()
        return (await hide_task(log, self._operator(actor, owner), task_id)).appended()
