"""Streams over HTTP: each frame with an id, written as it is stored, many to a write.

The SDK's routes still parse each call, and answer an error that comes before the first frame. Where
a frame has to pass through protobuf, for A2A 0.3 or for a plugin, they write it too.
"""

import asyncio
import json
from asyncio import FIRST_COMPLETED
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, aclosing
from functools import partial
from typing import Any

from a2a.server.context import ServerCallContext
from a2a.server.request_handlers import build_error_response
from a2a.server.routes import DefaultServerCallContextBuilder, ServerCallContextBuilder
from a2a.utils.error_handlers import build_rest_error_payload
from a2a.utils.errors import A2AError, InternalError
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from eventstore.a2a.body_limits import BODY_MEMORY
from eventstore.a2a.conversions import from_proto
from eventstore.a2a.handler import Frames, FrameStream, Outlet
from eventstore.a2a.to_json import frame_json
from eventstore.capacity.bodies import may_be_large
from eventstore.capacity.budget import LARGE, Work
from eventstore.capacity.offload import in_thread
from eventstore.logs import logger
from eventstore.model.document import Document, to_bytes, to_text

Endpoint = Callable[[Request], Awaitable[Response]]

_KEY = "eventstore.stream"
_LAST_ID = "last-event-id"
# Small rows take many times their size once they are parsed.
_WATCHED_BYTES = LARGE // 32
_CLIENT_LEFT = 499
_EVENT_STREAM = "text/event-stream"
_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


class StreamContexts(ServerCallContextBuilder):
    """Puts the stream's outlet into the context that another builder makes."""

    def __init__(self, builder: ServerCallContextBuilder | None) -> None:
        self._builder = builder or DefaultServerCallContextBuilder()

    def build(self, request: Request) -> ServerCallContext:
        context = self._builder.build(request)
        stream: _EventStream = request.scope[_KEY]
        stream.outlet.body_memory = request.scope.get(BODY_MEMORY, 0)
        stream.open_for(context, request.headers)
        return context


def streaming(endpoint: Endpoint, *, is_rpc: bool) -> Endpoint:
    """An endpoint of the SDK's, whose contexts are built by `StreamContexts`."""

    async def route(request: Request) -> Response:
        stream = request.scope[_KEY] = _EventStream(is_rpc)
        with ExitStack() as closing:
            closing.callback(stream.close)
            try:
                if may_be_large(request, _WATCHED_BYTES) or _LAST_ID in request.headers:
                    response = await _answer_early(endpoint, request, stream, closing)
                else:
                    response = stream.in_place_of(await endpoint(request))
            finally:
                del request.scope[_KEY]
            return _Closing(response, closing.pop_all())

    return route


class _Closing(Response):
    """A response may never read its body, as for HEAD."""

    def __init__(self, response: Response, closing: ExitStack) -> None:
        self._response, self._closing = response, closing

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._closing:
            await self._response(scope, receive, send)


async def _answer_early(
    endpoint: Endpoint, request: Request, stream: "_EventStream", closing: ExitStack
) -> Response:
    """The SDK has no response until the first frame, which may be long in coming.

    Meanwhile it would hold a large body for a client that has left, and keep one that has
    reconnected without headers or keep-alives.
    """
    is_on_record, has_resumed = asyncio.Event(), asyncio.Event()
    stream.outlet.on_record, stream.outlet.on_resume = is_on_record.set, has_resumed.set

    async def answer() -> Response:
        # A request of its own, which keeps the body no longer than the call does.
        return stream.in_place_of(await endpoint(Request(request.scope, request.receive)))

    async def watch() -> None:
        await is_on_record.wait()
        while (await request.receive())["type"] != "http.disconnect":
            pass

    answering = asyncio.create_task(answer())
    closing.callback(answering.cancel)
    leaving, resuming = asyncio.create_task(watch()), asyncio.create_task(has_resumed.wait())
    try:
        done, _ = await asyncio.wait([answering, leaving, resuming], return_when=FIRST_COMPLETED)
    finally:
        leaving.cancel()
        resuming.cancel()
    if answering in done:
        return answering.result()
    if leaving in done:
        return Response(status_code=_CLIENT_LEFT)
    return EventSourceResponse(_body_of(answering))


async def _body_of(answering: Awaitable[Response]) -> AsyncIterator[Any]:
    response = await answering
    if isinstance(response, EventSourceResponse):
        events: Any = aiter(response.body_iterator)
        async with aclosing(events):
            async for event in events:
                yield event
    elif response.media_type == _EVENT_STREAM:
        yield response.body
    else:
        yield ServerSentEvent(bytes(response.body).decode(), event="error")


class _EventStream:
    """A task reads the frames and gathers their bytes. A write has all that came since the last."""

    def __init__(self, is_rpc: bool) -> None:
        self._is_rpc = is_rpc
        self.outlet = Outlet()
        self._call_id: Any = None
        self._gathering: asyncio.Task[None] | None = None
        self._unwritten = bytearray()
        self._has_news = asyncio.Event()
        self._has_room = asyncio.Event()
        self._has_begun = False

    def open_for(self, context: ServerCallContext, headers: Headers) -> None:
        self.outlet.last_event_id = headers.get(_LAST_ID, "")
        if headers.get("a2a-version", "").startswith("1"):
            self.outlet.take_over = partial(self._take_over, context)
        self.outlet.put_into(context)

    def in_place_of(self, response: Response) -> Response:
        if not isinstance(response, EventSourceResponse):
            return response
        if self._gathering is None:
            response.body_iterator = self._with_ids(response.body_iterator)
        elif self._gathering.done():
            return Response(self._take(), headers=_HEADERS, media_type=_EVENT_STREAM)
        else:
            response.body_iterator = self
        return response

    def __aiter__(self) -> "_EventStream":
        return self

    async def __anext__(self) -> bytes:
        assert self._gathering is not None
        while not self._unwritten:
            if self._gathering.done():
                raise StopAsyncIteration
            self._has_news.clear()
            await self._has_news.wait()
        return self._take()

    async def aclose(self) -> None:
        self.close()

    def close(self) -> None:
        if self._gathering is not None:
            self._gathering.cancel()

    def _take(self) -> bytes:
        taken, self._unwritten = bytes(self._unwritten), bytearray()
        self._has_room.set()
        return taken

    async def _with_ids(self, events: Any) -> AsyncIterator[Any]:
        """The SDK asks the handler for one frame, gives it here, and then asks for the next."""
        async with aclosing(aiter(events)) as events:
            async for given in events:
                event = given if isinstance(given, ServerSentEvent) else _as_event(given)
                event.id, self.outlet.latest_id = self.outlet.latest_id, None
                yield event

    async def _take_over(self, context: ServerCallContext, stream: FrameStream) -> None:
        self._call_id = context.state.get("request_id")
        self._gathering = asyncio.create_task(self._gather(stream))
        await self._has_news.wait()
        if not self._has_begun:
            await self._gathering

    async def _gather(self, stream: FrameStream) -> None:
        form = b"id: %b\r\ndata: %b\r\n\r\n"
        if self._is_rpc:
            call_id = json.dumps(self._call_id).encode().replace(b"%", b"%%")
            form = b'id: %b\r\ndata: {"result":%b,"id":' + call_id + b',"jsonrpc":"2.0"}\r\n\r\n'
        try:
            async with aclosing(stream):
                async for some in stream:
                    for frame_id, text in zip(some.ids(), await _texts(some), strict=True):
                        self._unwritten += form % (frame_id.encode(), text)
                    self._has_begun = True
                    self._has_news.set()
                    if len(self._unwritten) >= LARGE:
                        self._has_room.clear()
                        await self._has_room.wait()
        except Exception as error:
            if not self._has_begun:
                raise
            self._unwritten += ServerSentEvent(to_text(self._told(error)), event="error").encode()
        finally:
            self._has_news.set()

    def _told(self, error: Exception) -> Document:
        if not isinstance(error, A2AError):
            logger.error("A stream ended with an error.", exc_info=error)
        if not self._is_rpc:
            return dict(build_rest_error_payload(error))
        told = error if isinstance(error, A2AError) else InternalError(str(error))
        return dict(build_error_response(self._call_id, told))


def _as_event(given: str | dict[str, Any]) -> ServerSentEvent:
    return ServerSentEvent(**given) if isinstance(given, dict) else ServerSentEvent(given)


async def _texts(some: Frames) -> list[bytes]:
    first, frames = some.frames[0], list(some.frames)
    if not isinstance(first, dict):
        frames[0] = await from_proto(some.owner, frame_json, first)
    if some.is_large:
        return await in_thread(Work(some.owner), lambda: [to_text(f).encode() for f in frames])
    return list(map(to_bytes, frames))
