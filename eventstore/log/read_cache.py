"""What a process keeps of long tasks and contexts between reads.

An entry is never an answer by itself. Each read asks Postgres for what came after it, and for the
hash of its last event, so a redaction or a restore from a backup is seen at once.
"""

import asyncio
import contextvars
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from typing import Any

from cachetools import TTLCache

from eventstore.capacity.background import wait_at_most

CACHE_BYTES = 128 * 1024 * 1024
_ENTRY_BYTES = 2048
_WAIT_SECONDS = 1
UNUSED_SECONDS: float = 300
"""Content that another process has redacted stays in memory no longer than this."""


class ReadCache:
    def __init__(self) -> None:
        self._entries: TTLCache[Hashable, tuple[Any, int]] = TTLCache(
            CACHE_BYTES, UNUSED_SECONDS * 0.9, getsizeof=lambda entry: entry[1]
        )
        self._loading: dict[Hashable, asyncio.Event] = {}
        self._sweep: asyncio.TimerHandle | None = None

    @asynccontextmanager
    async def entry(self, key: Hashable) -> AsyncIterator[Any]:
        """The entry, or None. Those who come while one reader makes it wait for that."""
        if loading := self._loading.get(key):
            # Not for long: in an outage, each has its own wait still to come.
            await wait_at_most(loading, _WAIT_SECONDS)
        entry = self._entries.get(key)
        if entry is not None or loading:
            yield entry and entry[0]
            return
        self._loading[key] = asyncio.Event()
        try:
            yield None
        finally:
            self._loading.pop(key).set()

    def put(self, key: Hashable, value: object, size: int) -> None:
        self.drop(key)
        if size <= CACHE_BYTES * 0.75:
            self._entries[key] = value, size + _ENTRY_BYTES
            self._keep_sweeping()

    def drop(self, key: Hashable) -> None:
        self._entries.pop(key, None)

    def clear(self) -> None:
        self._entries.clear()

    def _keep_sweeping(self) -> None:
        """`TTLCache` frees nothing while nobody uses it."""

        def sweep() -> None:
            self._sweep = None
            self._entries.expire()
            self._keep_sweeping()

        if self._sweep is None and self._entries:
            self._sweep = asyncio.get_running_loop().call_later(
                UNUSED_SECONDS * 0.1, sweep, context=contextvars.Context()
            )
