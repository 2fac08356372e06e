"""Working on large content in a thread, so that the event loop stays free for everyone else."""

import asyncio
import sys
import time
from collections.abc import AsyncGenerator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakKeyDictionary

from eventstore.capacity.budget import LARGE, Work
from eventstore.capacity.fair_semaphore import FairSemaphore

T = TypeVar("T")

# Threads share one core, so a second one would only let an owner take more of it.
_THREADS, _EACH = 4, 1
_STEP_SECONDS = 0.05
_CONTAINERS = (dict, list)

# Not the loop's default executor, on which name lookups depend.
_executor = ThreadPoolExecutor(_THREADS, "eventstore")
_turns: WeakKeyDictionary[asyncio.AbstractEventLoop, FairSemaphore] = WeakKeyDictionary()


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
    loop, owner = asyncio.get_running_loop(), work.owner
    turns = _turns.get(loop) or _turns.setdefault(loop, FairSemaphore(_THREADS, _EACH))

    def finished(done: asyncio.Future[T]) -> None:
        turns.release(owner)
        done.exception()

    await turns.acquire(owner)
    # A thread cannot be stopped, so the turn lasts until it ends, even if the caller has left.
    running = loop.run_in_executor(_executor, compute)
    running.add_done_callback(finished)
    return await asyncio.shield(running)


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
