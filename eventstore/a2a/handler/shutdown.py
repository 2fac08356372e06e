"""The drain: let running turns finish, send what is owed, and give up the rest."""

import asyncio
import math
import time
from collections.abc import Callable
from dataclasses import dataclass

from eventstore.a2a.handler.active_tasks import ActiveTasks
from eventstore.a2a.handler.audience import Audience
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.orphans import Orphans
from eventstore.a2a.handler.supervisor import Supervisor
from eventstore.errors import DatabaseError
from eventstore.executions.leases import held_leases
from eventstore.logs import logger
from eventstore.model.append_request import TaskKey
from eventstore.model.formatting import count
from eventstore.model.turns import Signal

# For recording losses, stopping executors and the last pushes, even if the drain is used up.
_GRACE_SECONDS = 4
_LAST_SECONDS = 1


@dataclass(eq=False)
class Shutdown:
    _config: HandlerConfig
    _supervisor: Supervisor
    _active: ActiveTasks
    _orphans: Orphans
    _audience: Audience

    def __post_init__(self) -> None:
        self._deadline = math.inf
        self._closing: asyncio.Task[None] | None = None
        self._endings: dict[TaskKey, int] = {}
        self.is_draining = False

    async def close(self, drain: float) -> None:
        """A second call waits for the first, and may shorten its drain."""
        self._deadline = min(self._deadline, time.monotonic() + drain)
        if (config := self._config).orphans.resumes:
            config.hands_over_from = min(config.hands_over_from, time.monotonic() + drain / 2)
        if self._closing is None:
            config.closing.set()
            self.is_draining = drain > 0
            self._closing = asyncio.create_task(self._close(drain))
        await asyncio.shield(self._closing)

    async def _close(self, drain: float) -> None:
        active, audience = self._active, self._audience
        if running := drain and len(list(active.turns())):
            logger.warning("Draining %s, for up to %g s.", count(running, "request"), drain)
        await _until(lambda: not active.is_busy and not audience.waits_for_agents, self._time_left)
        try:
            if self._supervisor.has_started and self._config.log.opened:
                async with asyncio.timeout(max(self._time_left(), _GRACE_SECONDS)):
                    await self._give_up()
                    audience.cut(self._endings)
                    await self._send_what_is_owed()
        except (TimeoutError, DatabaseError) as error:
            logger.warning("The shutdown did not finish its work: %s", str(error) or "time is up.")
        finally:
            audience.cut(self._endings)
            await self._abandon()
        if running:
            logger.warning("The drain is over.")

    def _time_left(self) -> float:
        return self._deadline - time.monotonic()

    async def _give_up(self) -> None:
        config, turns = self._config, list(self._active.turns())
        if not turns:
            return
        log = await config.log.open()
        for turn in turns:
            await turn.progress.arrived()
        if config.flush_interval:
            await asyncio.gather(*(turn.flush() for turn in turns))
        leases = await held_leases(log, config.holder)
        await self._orphans.record_losses(log, leases, "shutdown")
        for turn in turns:
            turn.progress.signal(Signal.LOST)
        self._endings = await self._orphans.end_own(log, leases)

    async def _send_what_is_owed(self) -> None:
        dispatcher, log = self._config.dispatcher, await self._config.log.open()
        await asyncio.gather(
            self._active.wind_down(),
            self._orphans.background.finish(),
            self._audience.background.finish(),
            self._audience.look_at_absences(log, None),
            *([dispatcher.flush()] if dispatcher else []),
        )

    async def _abandon(self) -> None:
        parts = self._active, self._orphans.background, self._audience.background, self._supervisor
        stopping = [task for part in parts for task in part.abandon()]
        if self._config.dispatcher is not None:
            stopping += self._config.dispatcher.abandon()
        last = time.monotonic() + _LAST_SECONDS
        if stopping:
            await asyncio.wait(stopping, timeout=_LAST_SECONDS)
        await _until(lambda: not len(self._audience), lambda: last - time.monotonic())


async def _until(is_done: Callable[[], bool], time_left: Callable[[], float]) -> None:
    while not is_done() and time_left() > 0:  # noqa: ASYNC110
        await asyncio.sleep(min(0.02, time_left()))
