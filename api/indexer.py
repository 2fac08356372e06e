"""Keeping the search index up to date, and letting a search wait for it."""

import asyncio

from eventstore import EventStore
from eventstore.access.serving import ServerReads, doing
from eventstore.capacity.budget import Work

_RUN_SECONDS = 2
_BYTES_A_SECOND = 512 * 1024
_USUAL_WAIT, _BRIEF_WAIT = 5, 0.3


class Indexer:
    def __init__(self, store: EventStore) -> None:
        self._store = store
        self.is_wanted = asyncio.Event()
        self._next_run_is_over = asyncio.Event()

    async def run(self) -> None:
        is_over, self._next_run_is_over = self._next_run_is_over, asyncio.Event()
        self.is_wanted.clear()
        try:
            with Work(self) as work:
                await doing(self._store, work).update_search_index(seconds=_RUN_SECONDS)
        finally:
            is_over.set()

    async def wait_for(self, store: EventStore, owner: str | None) -> None:
        """So that the owner's latest words are found. Others' large content is not awaited."""
        own, others = await ServerReads(store).unindexed_bytes(owner)
        if not own:
            return
        self.is_wanted.set()
        seconds = _BRIEF_WAIT if others > _BYTES_A_SECOND else _USUAL_WAIT
        await wait_at_most(self._next_run_is_over, seconds + own / _BYTES_A_SECOND)


async def wait_at_most(event: asyncio.Event, seconds: float) -> None:
    try:
        async with asyncio.timeout(seconds):
            await event.wait()
    except TimeoutError:
        return
