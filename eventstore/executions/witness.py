"""Recording lost executions from outside the handlers, so that their tasks can be reaped."""

import asyncio
import logging
import uuid

from eventstore.executions.heartbeat import BEATS_PER_LEASE, Beat, beat_parameters
from eventstore.executions.leases import Lease, has_expired, record_loss, task_leases
from eventstore.executions.sql import SQL
from eventstore.log.log import Log
from eventstore.model.executions import Holder

logger = logging.getLogger("eventstore")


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
