"""Starting the drain when uvicorn is told to stop, or has served its most requests.

The lifespan's own end comes too late for that: uvicorn first waits for its connections to close,
and sse-starlette closes every stream as soon as it sees the signal. Neither tells an app, so this
file, and no other, uses their insides. `tests/a2a/test_dependencies.py` fails if those change.
"""

import asyncio
import signal
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import uvicorn
from sse_starlette.sse import AppStatus

_Close = Callable[[float], Awaitable[None]]

# How long after the drain clients have to read their endings, which were only written then.
_READING_SECONDS = 4

_keepers = 0


@asynccontextmanager
async def closing_on_exit(close: _Close, drain: float) -> AsyncIterator[None]:
    server = _uvicorn_server()
    watching = asyncio.create_task(_close_on_signal(server, close, drain)) if server else None
    try:
        yield
    finally:
        await close(drain)
        if watching is not None:
            watching.cancel()
            await asyncio.wait([watching])
            if not watching.cancelled():
                watching.result()


def server_is_closing_streams() -> bool:
    return bool(AppStatus.should_exit)


def _uvicorn_server() -> uvicorn.Server | None:
    """While it serves in the main thread, its method is the handler of SIGTERM."""
    server = getattr(signal.getsignal(signal.SIGTERM), "__self__", None)
    return server if isinstance(server, uvicorn.Server) else None


def _is_stopping(server: uvicorn.Server) -> bool:
    """At its limit of requests, it stops without setting `should_exit`."""
    # Newer releases add a jitter to the configured limit.
    limit = getattr(server, "limit_max_requests", server.config.limit_max_requests)
    return server.should_exit or (limit is not None and server.server_state.total_requests >= limit)


async def _close_on_signal(server: uvicorn.Server, close: _Close, drain: float) -> None:
    with _keeping_streams_open():
        while not _is_stopping(server):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        # For that long, uvicorn still takes requests.
        await asyncio.sleep(getattr(server.config, "timeout_lame_duck", 0))
        # Past its own timeout, uvicorn cuts the streams that are still to get their endings.
        if (timeout := server.config.timeout_graceful_shutdown) is not None:
            drain = min(drain, max(timeout - _READING_SECONDS, timeout / 2))
        deadline = time.monotonic() + drain
        await close(drain)
    await asyncio.sleep(max(deadline + _READING_SECONDS - time.monotonic(), 1))
    while True:
        # uvicorn would wait for ever on a client that has stopped reading.
        for connection in list(server.server_state.connections):
            # That is how a TLS transport answers once it has been closed twice.
            with suppress(AttributeError):
                if connection.transport.get_write_buffer_size():
                    connection.transport.abort()
        await asyncio.sleep(0.1)


@contextmanager
def _keeping_streams_open() -> Iterator[None]:
    """The setting is the whole process's, so the last handler to finish puts it back."""
    global _keepers
    if not _keepers and not AppStatus.enable_automatic_graceful_drain:
        yield
        return
    _keepers += 1
    AppStatus.enable_automatic_graceful_drain = False
    try:
        yield
    finally:
        _keepers -= 1
        AppStatus.enable_automatic_graceful_drain = not _keepers
