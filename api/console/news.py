"""Telling an open page that it is out of date. The page then fetches itself again."""

import asyncio
from collections.abc import AsyncGenerator
from typing import Annotated

from fastapi import Query, Request, Response

from ..dependencies import CurrentService, Owner
from ..event_stream import EventStream
from .authorization import console_router

router = console_router(timed=False)

_SHORTEST_REST, _LONGEST_REST = 0.2, 1.0


@router.get("/news")
async def news(
    request: Request,
    service: CurrentService,
    owner: Owner,
    after: str,
    context: str | None = None,
    task_id: Annotated[str | None, Query(alias="id")] = None,
) -> Response:
    """It polls the database that pages are read from, which may be a standby that lags.

    A subscription would not do: it ends with its task, and sees none in other contexts.
    """

    async def states() -> AsyncGenerator[str, None]:
        told, rest = after, _SHORTEST_REST
        while True:
            state = await service.lookups.context_state(owner, context_id=context, task_id=task_id)
            if state != told:
                told, rest = state, _SHORTEST_REST
                yield state
            await asyncio.sleep(rest)
            rest = min(rest * 1.2, _LONGEST_REST)

    return EventStream(service, request, states(), str)
