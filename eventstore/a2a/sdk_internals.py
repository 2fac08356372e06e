"""All that this package takes from the SDK although the SDK does not offer it.

`tests/a2a/test_dependencies.py` fails if a release of the SDK changes any of it.
"""

import asyncio
import inspect
import logging
from collections.abc import AsyncGenerator, Awaitable, Iterator
from contextlib import aclosing, contextmanager, suppress
from typing import Any, Protocol

from a2a.client import Client, ClientCallContext
from a2a.client.transports import ClientTransport
from a2a.server.agent_execution import RequestContext
from a2a.server.cluster import TaskVersion
from a2a.server.routes.common import StarletteUser
from a2a.types import a2a_pb2 as pb

from eventstore.errors import InvalidInputError
from eventstore.logs import without_exception_text

_ROUTE_LOGGERS = (
    "a2a.server.routes.jsonrpc_dispatcher",
    "a2a.server.routes.rest_dispatcher",
    "a2a.utils.error_handlers",
    "a2a.compat.v0_3.jsonrpc_adapter",
)


def keep_content_out_of_route_logs() -> None:
    """The SDK's routes log the text of each error that a caller is sent, an executor's too."""
    for name in _ROUTE_LOGGERS:
        logging.getLogger(name).addFilter(_without_text)


def _without_text(record: logging.LogRecord) -> bool:
    if record.levelno > logging.DEBUG and isinstance(record.args, tuple):
        record.args = tuple("…" if isinstance(one, str) and one else one for one in record.args)
    return without_exception_text(record)


def wrapped_user(user: StarletteUser) -> Any:
    """The SDK wraps Starlette's user, and shows only its display name."""
    return user._user


def replace_params(context: RequestContext, params: pb.SendMessageRequest) -> None:
    """Clearing a protobuf message frees none of its memory, so the whole of it has to go."""
    context._request = context._params = params


def calling_client() -> Client:
    """The SDK does not tell an interceptor which client it serves, but that one is awaiting it."""
    frame = inspect.currentframe()
    while frame is not None:
        if isinstance(client := frame.f_locals.get("self"), Client):
            return client
        frame = frame.f_back
    raise TypeError("Delegation must be given to a client of the A2A SDK, as an interceptor.")


def is_closed(client: Client) -> bool:
    """Whether its HTTP client is. The error that it then raises has no type of its own."""
    http = getattr(getattr(client, "_transport", None), "httpx_client", None)
    return http is not None and bool(http.is_closed)


class SendWatcher(Protocol):
    """One that a call's context has as `sent`."""

    def failed(self, error: BaseException) -> None: ...

    def stream_closed(self) -> None: ...

    def single_answer(self) -> Awaitable[pb.SendMessageResponse] | None:
        """In place of sending the message."""

    def streamed_answer(self) -> AsyncGenerator[pb.StreamResponse, None] | None: ...


def watch_sends(client: Client) -> None:
    """An interceptor is not told of a send that fails, and cannot answer one with a stream."""
    if isinstance(transport := getattr(client, "_transport", None), ClientTransport):
        vars(client)["_transport"] = _Watched(transport)


class _Watched:
    def __init__(self, transport: ClientTransport) -> None:
        self._transport = transport

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    async def send_message(
        self, request: pb.SendMessageRequest, *, context: ClientCallContext | None = None
    ) -> pb.SendMessageResponse:
        with _watching(context) as watcher:
            answer = watcher.single_answer() if watcher else None
            return await (answer or self._transport.send_message(request, context=context))

    async def send_message_streaming(
        self, request: pb.SendMessageRequest, *, context: ClientCallContext | None = None
    ) -> AsyncGenerator[pb.StreamResponse, None]:
        with _watching(context) as watcher:
            frames = watcher.streamed_answer() if watcher else None
            frames = frames or self._transport.send_message_streaming(request, context=context)
            # Also when its reader has had enough.
            with suppress(GeneratorExit):
                async with aclosing(frames):
                    async for frame in frames:
                        yield frame
            if watcher is not None:
                watcher.stream_closed()


@contextmanager
def _watching(context: ClientCallContext | None) -> Iterator[SendWatcher | None]:
    watcher: SendWatcher | None = getattr(context, "sent", None)
    try:
        yield watcher
    except (Exception, asyncio.CancelledError) as error:
        if watcher is not None:
            watcher.failed(error)
        raise


def version_number(version: TaskVersion) -> int:
    # The marker has no accessor, but it hashes as its value does, and a small integer is its hash.
    number = hash(version)
    if version != TaskVersion(number):
        raise InvalidInputError(f"{version!r} is not a version that this store gave out.")
    return number
