"""A log that opens on first use."""

import asyncio
import os
import socket
from functools import cache

from eventstore.errors import DatabaseUnavailableError
from eventstore.log.log import Log, Options
from eventstore.postgres.schema import check_schema


class LazyLog:
    def __init__(self, options: Options, replica: str | None) -> None:
        self.options = options
        self.opened: Log | None = None
        self.is_closed = False
        self._replica = replica
        self._opening = asyncio.Lock()

    @property
    def replica(self) -> str:
        return self._replica or _process_name(os.getpid())

    async def open(self) -> Log:
        if self.opened is not None:
            return self.opened
        async with self._opening:
            if self.is_closed:
                raise DatabaseUnavailableError("The store was closed.")
            if self.opened is None:
                log = Log(
                    await check_schema(self.options.address), self.options, lambda: self.replica
                )
                await log.open()
                self.opened = log
            return self.opened

    async def close(self) -> None:
        async with self._opening:
            log, self.opened, self.is_closed = self.opened, None, True
            if log is not None:
                await log.close()


@cache
def _process_name(pid: int) -> str:
    """By process id, since a store that is made before a server forks has several."""
    return f"{socket.gethostname()}:{pid}"
