"""A turn's writes belong to its event loop. Its executor may call from threads, and their loops."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


async def on_loop(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    if asyncio.get_running_loop() is loop:
        return await work
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


def call_on(loop: asyncio.AbstractEventLoop, call: Callable[[], object]) -> None:
    """At once where that can be, so that it is on record before what the agent sends next."""
    is_there = False
    with suppress(RuntimeError):
        is_there = asyncio.get_running_loop() is loop
    if is_there:
        call()
        return
    # The loop may have been closed.
    with suppress(RuntimeError):
        loop.call_soon_threadsafe(call)
