"""Waiting out an outage, however long, with work that a task's ending or a caller depends on."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress
from typing import Any, TypeVar

from eventstore.a2a.handler.config import HandlerConfig
from eventstore.errors import DatabaseError, DatabaseUnavailableError
from eventstore.log.lazy_log import LazyLog
from eventstore.log.log import Log
from eventstore.log.subscribe import Version, follow_frames
from eventstore.logs import logger
from eventstore.postgres.address import OUTAGES

T = TypeVar("T")

_PAUSE = 0.5


async def through_outages(
    log: LazyLog,
    attempt: Callable[[Log], Awaitable[T]],
    passing: tuple[type[DatabaseError], ...] = OUTAGES,
) -> T:
    """`attempt` must be safe to repeat. It fails if Postgres refuses it, or the store is closed."""
    has_warned = False
    while True:
        try:
            return await attempt(await log.open())
        except passing as error:
            if log.is_closed:
                raise
            if not has_warned:
                logger.warning("The handler waits for the database: %s", error)
            has_warned = True
        await asyncio.sleep(_PAUSE)


async def until_closed(log: LazyLog, attempt: Callable[[Log], Awaitable[T]]) -> T | None:
    """For watching, which holds nobody up. It outlasts refusals too, such as a missing schema."""
    with suppress(DatabaseError):
        return await through_outages(log, attempt, (DatabaseError,))
    return None


async def read_for_caller(config: HandlerConfig, read: Callable[[], Awaitable[T]]) -> T:
    """A caller whose request was accepted would take an error for a reason to send it again."""
    while True:
        try:
            return await read()
        except DatabaseUnavailableError as error:
            await _pause_unless_closing(config, error)


async def frames_for_caller(
    config: HandlerConfig, owner: str, task_id: str, after: int, **options: Any
) -> AsyncGenerator[Version, None]:
    """`follow_frames`, taken up again after an outage."""
    log = await config.log.open()
    while True:
        frames = follow_frames(log, owner, task_id, after, agent=config.agent, **options)
        try:
            async with aclosing(frames):
                async for item in frames:
                    after = item.number
                    yield item
            return
        except DatabaseUnavailableError as error:
            options["look_first"] = True
            await _pause_unless_closing(config, error)


async def _pause_unless_closing(config: HandlerConfig, error: DatabaseUnavailableError) -> None:
    if config.closing.is_set() or config.log.is_closed:
        raise error
    await asyncio.sleep(_PAUSE)
