"""Waiting out an outage, however long, with work that a task's ending depends on."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from eventstore.errors import DatabaseError
from eventstore.log.log import Log
from eventstore.store import EventStore, is_closed, open_log

logger = logging.getLogger("eventstore")

T = TypeVar("T")

_PAUSE = 0.5


async def through_outages(store: EventStore, attempt: Callable[[Log], Awaitable[T]]) -> T:
    """`attempt` must be safe to repeat. Only closing the store makes it fail for the database."""
    has_warned = False
    while True:
        try:
            return await attempt(await open_log(store))
        except DatabaseError as error:
            if is_closed(store):
                raise
            if not has_warned:
                logger.warning("The handler waits for the database: %s", error)
            has_warned = True
        await asyncio.sleep(_PAUSE)
