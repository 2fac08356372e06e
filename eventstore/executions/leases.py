"""Finding leases, and recording that one was lost, in a handler or from outside."""

import asyncio
import uuid
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal

from eventstore.errors import ConflictError
from eventstore.executions.heartbeat import BEATS_PER_LEASE, Beat, beat_parameters
from eventstore.executions.sql import SQL
from eventstore.log.log import Log
from eventstore.logs import logger
from eventstore.model.events import Actor, Draft, EventType, Origin
from eventstore.model.executions import Execution, Holder, LeaseStep, Terms
from eventstore.model.formatting import loss_cause

LossCause = Literal["expired", "shutdown", "abandoned"]


@dataclass(frozen=True)
class Lease:
    owner: str
    context_id: str
    task_id: str
    agent: str
    request: str
    attempt: int
    replica: str
    duration: timedelta
    is_lost: bool
    crashes: int
    failed_trials: int
    is_suspect: bool

    @property
    def execution(self) -> Execution:
        return Execution(self.request, self.attempt)


async def expired_leases(log: Log, agent: str, asker: Holder, beat: Beat) -> list[Lease]:
    watched = {"since": beat.steady_since, "until": beat.at}
    return await _leases(log, "expired", {"agent": agent, "holder": asker.id, **watched})


async def has_expired(log: Log, lease: Lease, beat: Beat) -> bool:
    wanted = {**vars(lease), "since": beat.steady_since, "until": beat.at}
    return bool(await log.untimed.db.rows(SQL["has_expired"], wanted))


async def lost_leases(log: Log, agent: str, asker: Holder) -> list[Lease]:
    """Those that the asker could fail or resume."""
    return await _leases(log, "lost", {"agent": agent, "holder": asker.id})


async def held_leases(log: Log, holder: Holder) -> list[Lease]:
    return await _leases(log, "held", [holder.id])


async def task_leases(log: Log, owner: str, task_id: str) -> list[Lease]:
    return await _leases(log, "of_task", [task_id, owner])


async def holders_ahead(log: Log, owner: str, task_id: str, request: str) -> set[str]:
    wanted = {"owner": owner, "task_id": task_id, "request": request}
    return {holder for (holder,) in await log.untimed.db.rows(SQL["holders_ahead"], wanted)}


async def record_loss(
    log: Log, lease: Lease, cause: LossCause, witness: Holder, *, is_unreached: bool = False
) -> bool:
    """False if the lease has been renewed, released or recorded as lost since it was read."""
    more = {"replica": lease.replica, "request": lease.request, "attempt": lease.attempt}
    more |= {"cause": cause, "noticedBy": witness.replica}
    terms = Terms(lease.execution, LeaseStep.LOSE, witness, is_unreached=is_unreached)
    origin = Origin(lease.owner, lease.agent, Actor("reaper"), more=more, terms=terms)
    try:
        await log.commit(
            Draft(origin, EventType.EXECUTION_LOST, lease.context_id, lease.task_id, {})
        )
    except ConflictError:
        return False
    logger.warning(
        "The execution of task %r was lost on replica %r, %s.",
        lease.task_id,
        lease.replica,
        loss_cause(cause),
    )
    return True


async def clear_suspect(log: Log, lease: Lease, holder: Holder) -> None:
    wanted = lease.owner, lease.task_id, lease.request, holder.id
    await log.untimed.db.write(SQL["clear_suspect"], wanted)


async def remove_expired(log: Log) -> None:
    while await log.untimed.db.write(SQL["remove_expired"]) == [(True,)]:
        pass


async def _leases(log: Log, query: str, parameters: Any) -> list[Lease]:
    return [Lease(**row) for row in await log.untimed.db.records(SQL[query], parameters)]


class Witness:
    """Watches for a whole lease before it judges: the database may have just been away for all."""

    def __init__(self, log: Log, replica: str) -> None:
        self._log = log
        self._holder = Holder(str(uuid.uuid4()), replica, 0)
        self._beat: Beat | None = None

    async def watch(self, owner: str | None, agent: str | None) -> None:
        """It takes no time if every loss is on record already."""
        db, wanted = self._log.untimed.db, {"owner": owner, "agent": agent}
        [(shortest, longest)] = await db.rows(SQL["unrecorded_losses"], wanted)
        if shortest is None:
            return
        logger.warning("Giving silent replicas %g s to come back.", longest.total_seconds())
        holder = self._holder._replace(lease=shortest.total_seconds())
        pace = holder.lease / BEATS_PER_LEASE
        # A beat, since only a write shows that others could write. It is of no real agent.
        parameters = beat_parameters(holder, holder.id, pace)
        while True:
            [row] = await db.write(SQL["beat"], parameters)
            self._beat = Beat.after(self._beat, row)
            if self._beat.at - self._beat.steady_since >= longest:
                break
            await asyncio.sleep(pace)
        await db.write(SQL["forget_replica"], [holder.id])

    async def lost_lease(self, owner: str, task_id: str) -> Lease | None:
        """Record the task's losses. Gives the first of its leases, if it has one."""
        leases = await task_leases(self._log, owner, task_id)
        for lease in leases:
            if not lease.is_lost and self._beat and await has_expired(self._log, lease, self._beat):
                await record_loss(self._log, lease, "expired", self._holder)
        return next(iter(leases), None)
