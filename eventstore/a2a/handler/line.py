"""The line in which a task's turns wait for each other."""

import asyncio

from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.outages import through_outages
from eventstore.a2a.remote_task import pauses
from eventstore.executions.leases import holders_ahead
from eventstore.model.append_request import TaskKey

_LONGEST_PAUSE = 0.2


class Line:
    def __init__(self, config: HandlerConfig, key: TaskKey) -> None:
        self._config = config
        self._key = key
        self._place = asyncio.Lock()
        self._waiting = 0
        self.is_wanted = asyncio.Event()
        """Set while a turn on this replica waits."""

    async def is_free(self, request: str, *, is_first: bool) -> bool:
        is_alone = is_first or not await self._others_ahead(request)
        return is_alone and not self._place.locked()

    async def wait(self, request: str) -> None:
        """Until the request has the task."""
        waits = pauses(_LONGEST_PAUSE)
        while True:
            await self.take()
            try:
                while (ahead := await self._others_ahead(request)) and not self._is_among(ahead):  # noqa: ASYNC110
                    await asyncio.sleep(next(waits))
            except BaseException:
                self.leave()
                raise
            if not ahead:
                return
            # An earlier request waits behind this one, and those elsewhere may wait for it.
            self.leave()
            await asyncio.sleep(next(waits))

    def leave(self) -> None:
        self._place.release()

    async def take(self) -> None:
        """Wait only for the turns on this replica."""
        self._waiting += 1
        if self._place.locked():
            self.is_wanted.set()
        try:
            await self._place.acquire()
        finally:
            self._waiting -= 1
            if not self._waiting:
                self.is_wanted.clear()

    async def _others_ahead(self, request: str) -> set[str]:
        """The holders of earlier requests, if another replica is among them."""
        config = self._config
        if not config.relays:
            return set()
        ahead = await through_outages(
            config.log, lambda log: holders_ahead(log, *self._key, request)
        )
        return set() if ahead == {config.holder.id} else ahead

    def _is_among(self, holders: set[str]) -> bool:
        return self._config.holder.id in holders
