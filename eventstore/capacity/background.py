"""Work that no caller waits for, and waiting only so long."""

import asyncio
import contextvars
from collections.abc import Awaitable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar, cast

from eventstore.logs import logger

T = TypeVar("T")


class Background:
    def __init__(self) -> None:
        self.tasks: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[Any]:
        """It gets none of the context variables of the caller who happened to set it off."""
        task = asyncio.create_task(work, context=contextvars.Context())
        self.tasks.add(task)
        task.add_done_callback(self._ended)
        return task

    async def finish(self) -> None:
        while self.tasks:
            await asyncio.wait(self.tasks)

    async def stop(self) -> None:
        self.abandon()
        await self.finish()

    def abandon(self) -> list[asyncio.Task[Any]]:
        for task in self.tasks:
            task.cancel()
        return list(self.tasks)

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self.tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("Work in the background failed.", exc_info=error)


async def wait_at_most(event: asyncio.Event, seconds: float | None) -> bool:
    """Whether it came in time."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            return await event.wait()
    return False


async def all_of(*work: Awaitable[T]) -> list[T]:
    """As `gather`, but it leaves nothing running behind an error."""
    results = await asyncio.gather(*work, return_exceptions=True)
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return cast(list[T], results)
