"""Resuming apart the requests that may be what crashes their replicas.

All that ran beside such a request is lost with it, and nothing says which one it was. So a replica
has one suspect on trial at a time, and a crash counts against that one alone.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.progress import TurnProgress
from eventstore.capacity.background import Background
from eventstore.errors import DatabaseError
from eventstore.executions.leases import Lease, clear_suspect
from eventstore.log.log import Log
from eventstore.logs import logger
from eventstore.model.turns import Phase


@dataclass(eq=False)
class Suspects:
    _config: HandlerConfig
    _background: Background
    _waiting: Callable[[Log], Awaitable[list[Lease]]]
    _resume: Callable[[Log, Lease], Awaitable[TurnProgress | None]]

    def __post_init__(self) -> None:
        self._trying: asyncio.Task[None] | None = None
        self._on_trial: Lease | None = None
        """It stays so until another suspect needs its place."""

    def try_in_turn(self, log: Log) -> None:
        if self._trying is None or self._trying.done():
            self._trying = self._background.start(self._try_all(log))

    async def _try_all(self, log: Log) -> None:
        try:
            while await self._try_next(log):
                pass
        except DatabaseError as error:
            logger.debug("The suspects are looked at again after the next beat: %s", error)

    async def _try_next(self, log: Log) -> bool:
        config = self._config
        for lease in await self._waiting(log):
            if config.closing.is_set():
                break
            if self._on_trial is not None:
                await clear_suspect(log, self._on_trial, config.holder)
                self._on_trial = None
            if turn := await self._resume(log, lease):
                self._on_trial = lease
                over = turn.until(lambda state: state.is_elsewhere or state.phase is Phase.CLOSED)
                # A long turn must not hold the others up for good. A request that is slow to crash
                # its replica gets twice as long each time, and so is caught in the end.
                await asyncio.wait([over], timeout=config.lease * 2 ** max(lease.crashes - 2, 0))
                return True
        return False
