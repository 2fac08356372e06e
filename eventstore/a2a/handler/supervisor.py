"""A handler's heartbeat, and what it looks at after each beat."""

import asyncio
import time
import uuid
from contextlib import aclosing
from datetime import timedelta

from eventstore.a2a.handler.active_tasks import ActiveTasks
from eventstore.a2a.handler.audience import Audience
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.orphans import Orphans
from eventstore.a2a.handler.outages import until_closed
from eventstore.capacity.background import Background
from eventstore.errors import DatabaseError
from eventstore.executions.heartbeat import BEATS_PER_LEASE, Beat, Heartbeat
from eventstore.executions.leases import expired_leases, held_leases, remove_expired
from eventstore.executions.requests import is_on_record_as_lost
from eventstore.log.log import Log
from eventstore.logs import logger
from eventstore.model.executions import Holder
from eventstore.model.turns import LeaseState, Signal

_SLOWEST_PACE, _FASTEST_PACE = 1, 0.02
_TIDY_SECONDS = 60


class Supervisor:
    def __init__(
        self, config: HandlerConfig, active: ActiveTasks, orphans: Orphans, audience: Audience
    ) -> None:
        self._config = config
        self._active = active
        self._orphans = orphans
        self._audience = audience
        self._background = Background()
        self._reconciled_at = self._tidied_at = time.monotonic()
        self._has_checked_name = self.has_started = False

    def start(self) -> None:
        """It runs until it is abandoned, or the store is closed."""
        config = self._config
        if not self._background.tasks and not (self.has_started and config.closing.is_set()):
            config.holder = Holder(str(uuid.uuid4()), config.log.replica, config.lease)
            self.has_started = True
            if not config.closing.is_set():
                self._background.start(self._run())

    def abandon(self) -> list[asyncio.Task[object]]:
        return self._background.abandon()

    async def _run(self) -> None:
        config = self._config
        patience = config.cancel_on_disconnect or float("inf")
        pace = min(config.lease / BEATS_PER_LEASE, patience / BEATS_PER_LEASE, _SLOWEST_PACE)
        log = await until_closed(config.log, lambda log: asyncio.sleep(0, log))
        if log is None:
            return
        log.cascades.start_polling()
        address, pace = log.db.pool.address, max(pace, _FASTEST_PACE)
        async with aclosing(Heartbeat(address, config.holder, config.agent, pace).beats()) as beats:
            async for beat in beats:
                if log.is_closed:
                    return
                try:
                    if beat is not None:
                        await self._look(log, beat)
                except DatabaseError as error:
                    logger.debug("It is looked at again after the next beat: %s", error)
                except Exception:
                    # Whatever went wrong, the heartbeat must go on.
                    logger.exception("The handler could not look after its agent's tasks.")

    async def _look(self, log: Log, beat: Beat) -> None:
        config, now = self._config, time.monotonic()
        if config.dispatcher is not None:
            config.dispatcher.look_at_all()
        # After a break, others may have taken this replica for dead.
        had_break = beat.at - beat.steady_since < timedelta(seconds=config.lease)
        if had_break or now - self._reconciled_at > config.lease:
            await self._reconcile(log)
            self._reconciled_at = now
        has_expired = beat.next_expiry is not None and beat.next_expiry <= beat.at
        if has_expired:
            expired = await expired_leases(log, config.agent, config.holder, beat)
            await self._orphans.record_losses(log, expired, "expired")
        if beat.has_absences:
            await self._audience.look_at_absences(log, beat)
        if beat.has_remote_children:
            await self._active.remote_children.look(log, had_break=had_break)
        if config.closing.is_set():
            return
        if has_expired or beat.has_lost:
            await self._orphans.adopt_all(log)
        if beat.has_canceled:
            await self._active.take_canceled()
        if not self._has_checked_name:
            self._has_checked_name = True
            await config.view.warn_if_renamed(log)
        if now - self._tidied_at > _TIDY_SECONDS:
            self._tidied_at = now
            await remove_expired(log)

    async def _reconcile(self, log: Log) -> None:
        """Stop the turns that were recorded as lost, and give up the leases that no turn has.

        Such a lease is of a request whose caller got an error, though the request was stored.
        """
        leased = [
            turn for turn in self._active.turns() if turn.progress.state.lease is LeaseState.HELD
        ]
        held = {lease.execution: lease for lease in await held_leases(log, self._config.holder)}
        for turn in leased:
            execution, progress = turn.lease.execution, turn.progress
            is_in_doubt = execution not in held and progress.state.lease is LeaseState.HELD
            if is_in_doubt and await is_on_record_as_lost(
                log, progress.owner, progress.task_id, execution
            ):
                progress.signal(Signal.LOST)
        for turn in self._active.turns():
            held.pop(turn.lease.execution, None)
        await self._orphans.record_losses(log, list(held.values()), "abandoned")
