"""The plugins' server hooks, around the methods that this handler has of its own."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import aclosing, contextmanager
from typing import Any, TypeVar

from a2a.plugins import PluginManager, ServerRequest, ServerResponse
from a2a.server.events import Event

T = TypeVar("T")

_END = object()


async def hooked_call(
    plugins: PluginManager, request: ServerRequest, call: Callable[[], Awaitable[T]]
) -> T:
    if not plugins.has_server_hooks:
        return await call()
    await plugins.before_handler_run(request)
    response = ServerResponse(request.method, None, request.context)
    try:
        with _noting_error(response):
            result: T = await plugins.wrap_server_call(request, call)
        response.payload = result
        return result
    finally:
        await plugins.after_handler_run(response)


async def hooked_stream(
    plugins: PluginManager, request: ServerRequest, events: AsyncGenerator[Event, None]
) -> AsyncGenerator[Event, None]:
    async with aclosing(events):
        if not plugins.has_server_hooks:
            async for event in events:
                yield event
            return

        async def pull() -> Any:
            return await anext(events, _END)

        await plugins.before_handler_run(request)
        last = ServerResponse(request.method, None, request.context)
        try:
            with _noting_error(last):
                while (event := await plugins.wrap_server_call(request, pull)) is not _END:
                    await plugins.after_handler_run(
                        ServerResponse(request.method, event, request.context, None, True, False)
                    )
                    yield event
        finally:
            await plugins.after_handler_run(last)


@contextmanager
def _noting_error(response: ServerResponse) -> Iterator[None]:
    try:
        yield
    except (Exception, asyncio.CancelledError) as error:
        response.error = error
        raise
