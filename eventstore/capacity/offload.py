"""Working on large content in a thread, so that the event loop stays free for everyone else."""

import asyncio
import sys
import time
from collections.abc import AsyncGenerator, Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakKeyDictionary

from eventstore.capacity.budget import LARGE, Work
from eventstore.capacity.fair_semaphore import FairSemaphore

T = TypeVar("T")

_STEP_SECONDS = 0.05
_CONTAINERS = (dict, list)


class Threads:
    """Owners take turns at these. Not the loop's default executor, on which connections depend."""

    def __init__(self, name: str, count: int, each: int) -> None:
        self._executor = ThreadPoolExecutor(count, name)
        self._limits = count, each
        self._turns: WeakKeyDictionary[asyncio.AbstractEventLoop, FairSemaphore]
        self._turns = WeakKeyDictionary()

    async def run(self, owner: Hashable, compute: Callable[[], T]) -> T:
        loop = asyncio.get_running_loop()
        turns = self._turns.get(loop) or self._turns.setdefault(loop, FairSemaphore(*self._limits))

        def finished(done: asyncio.Future[T]) -> None:
            turns.release(owner)
            done.exception()

        await turns.acquire(owner)
        # A thread cannot be stopped, so the turn lasts until it ends, even if the caller has left.
        running = loop.run_in_executor(self._executor, compute)
        running.add_done_callback(finished)
        return await asyncio.shield(running)


# Threads share one core, so a second one would only let an owner take more of it.
_threads = Threads("eventstore", 4, 1)


async def offload(work: Work, compute: Callable[[], T], size: int | None = None) -> T:
    """In a thread if `size` is large. Without one, if the work has read anything large."""
    is_large = work.is_large if size is None else size >= LARGE
    return await in_thread(work, compute) if is_large else compute()


def favor_the_event_loop() -> None:
    """For a process of our own. After each system call, the loop waits this long for a thread."""
    sys.setswitchinterval(0.0005)


def size_of(value: object) -> int:
    """Roughly that of its JSON. It stops counting once that is large."""
    size, pending = 0, [value]
    while pending and size < LARGE:
        item = pending.pop()
        if type(item) is str:
            size += len(item)
        elif isinstance(item, _CONTAINERS) and (size := size + 8 * len(item)) < LARGE:
            pending += item.values() if isinstance(item, dict) else item
    return size


async def in_thread(work: Work, compute: Callable[[], T]) -> T:
    return await _threads.run(work.owner, compute)


async def collect(work: Work, items: Iterator[T], size: int) -> list[T]:
    if size < LARGE:
        return list(items)
    return [item async for some in stepwise(work, items) for item in some]


async def stepwise(work: Work, items: Iterator[T]) -> AsyncGenerator[list[T], None]:
    """The items, made in a thread a few at a time. No more are made once the caller has left."""

    def step() -> tuple[list[T], bool]:
        made, until = [], time.monotonic() + _STEP_SECONDS
        for item in items:
            made.append(item)
            if time.monotonic() >= until:
                return made, True
        return made, False

    has_more = True
    while has_more:
        made, has_more = await in_thread(work, step)
        yield made
