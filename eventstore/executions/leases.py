"""Finding leases, and recording that one was lost."""

import logging
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal

from eventstore.errors import ConflictError
from eventstore.executions.heartbeat import Beat
from eventstore.executions.sql import SQL
from eventstore.log.log import Log
from eventstore.model.events import Actor, Draft, EventType, Origin
from eventstore.model.executions import Execution, Holder, LeaseStep, Terms
from eventstore.model.formatting import loss_cause

logger = logging.getLogger("eventstore")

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


async def remove_expired(log: Log) -> None:
    while await log.untimed.db.write(SQL["remove_expired"]) == [(True,)]:
        pass


async def _leases(log: Log, query: str, parameters: Any) -> list[Lease]:
    return [Lease(**row) for row in await log.untimed.db.records(SQL[query], parameters)]
