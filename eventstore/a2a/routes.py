"""The SDK's routes, with the answers that this package writes itself.

The SDK still parses each call, and answers an error that comes before the first frame. Where a
frame has to pass through protobuf, for a plugin, it writes that too.
"""

import asyncio
from asyncio import FIRST_COMPLETED
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, aclosing
from functools import partial
from typing import Any

from a2a.server.context import ServerCallContext
from a2a.server.routes import DefaultServerCallContextBuilder, ServerCallContextBuilder
from a2a.utils.errors import VersionNotSupportedError
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from eventstore.a2a.answer_writer import AnswerWriter
from eventstore.a2a.body_limits import BODY_MEMORY
from eventstore.a2a.handler import Outlet
from eventstore.a2a.versions import VERSIONS, Dialect, version_named
from eventstore.capacity.bodies import may_be_large
from eventstore.capacity.budget import LARGE, Work
from eventstore.capacity.offload import offload
from eventstore.model.document import Document

Endpoint = Callable[[Request], Awaitable[Response]]
RequestReader = Callable[[Document, Dialect], Document]
"""From the parameters of a message, as its client sent them, to those of 1.0."""

_KEY = "eventstore.stream"
_LAST_ID = "last-event-id"
# Small rows take many times their size once they are parsed.
_WATCHED_BYTES = LARGE // 32
_CLIENT_LEFT = 499
_EVENT_STREAM = "text/event-stream"
_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


class CallContexts(ServerCallContextBuilder):
    """Puts the call's outlet into the context that another builder makes."""

    def __init__(self, builder: ServerCallContextBuilder | None) -> None:
        self._builder = builder or DefaultServerCallContextBuilder()

    def build(self, request: Request) -> ServerCallContext:
        context = self._builder.build(request)
        request.scope[_KEY].open_for(context, request)
        return context


def answering(endpoint: Endpoint, *, is_rpc: bool, reader: RequestReader | None) -> Endpoint:
    """An endpoint of the SDK's, whose contexts are built by `CallContexts`.

    With a `reader`, no content passes through protobuf, in either direction.
    """

    async def route(request: Request) -> Response:
        dialect = Dialect(is_rpc, version_named(request.headers) == "0.3")
        call = request.scope[_KEY] = _Call(dialect, reader)
        with ExitStack() as closing:
            closing.callback(call.writer.close)
            try:
                if may_be_large(request, _WATCHED_BYTES) or _LAST_ID in request.headers:
                    response = await _answer_early(endpoint, request, call, closing)
                else:
                    response = await call.in_place_of(await endpoint(request))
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
    endpoint: Endpoint, request: Request, call: "_Call", closing: ExitStack
) -> Response:
    """The SDK has no response until the first frame, which may be long in coming.

    Meanwhile it would hold a large body for a client that has left, and keep one that has
    reconnected without headers or keep-alives.
    """
    is_on_record, has_resumed = asyncio.Event(), asyncio.Event()
    call.outlet.on_record, call.outlet.on_resume = is_on_record.set, has_resumed.set

    async def answer() -> Response:
        # A request of its own, which keeps the body no longer than the call does.
        return await call.in_place_of(await endpoint(Request(request.scope, request.receive)))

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


class _Call:
    def __init__(self, dialect: Dialect, reader: RequestReader | None) -> None:
        self._dialect = dialect
        self._reader = reader
        self.outlet = Outlet()
        self.writer = AnswerWriter(dialect)

    def open_for(self, context: ServerCallContext, request: Request) -> None:
        outlet = self.outlet
        # The SDK would take 1.1 for 1.0, and ignore what is new in it.
        if (version := version_named(request.headers)) not in VERSIONS:
            raise VersionNotSupportedError(
                f"A2A version {version[:20]!r} is not supported. Use {' or '.join(VERSIONS)}."
            )
        outlet.body_memory = request.scope.get(BODY_MEMORY, 0)
        outlet.last_event_id = request.headers.get(_LAST_ID, "")
        outlet.take_over = partial(self.writer.take_over, context)
        if self._reader is not None:
            outlet.take_answer = partial(self.writer.take_answer, context)
            work = Work(context.user.user_name)
            outlet.read_request = partial(_read, request, self._reader, self._dialect, work)
            outlet.read_metadata = partial(_read, request, _metadata_of, self._dialect, work)
        outlet.put_into(context)

    async def in_place_of(self, response: Response) -> Response:
        writer = self.writer
        if not isinstance(response, EventSourceResponse):
            return writer.response or response
        if writer.gathering is None:
            # JSON-RPC of 0.3 has not called the handler yet.
            events = self._with_ids(response.body_iterator)
            if self._reader is None:
                response.body_iterator = _chain(events, writer)
                return response
            # Until it has, the status of the answer is not known.
            if refusals := [event async for event in events]:
                return EventSourceResponse(iter(refusals))
        if writer.response is not None:
            return writer.response
        if writer.gathering is None or writer.gathering.done():
            return Response(writer.take(), headers=_HEADERS, media_type=_EVENT_STREAM)
        response.body_iterator = writer
        return response

    async def _with_ids(self, events: Any) -> AsyncIterator[Any]:
        """The SDK asks the handler for one frame, gives it here, and then asks for the next."""
        async with aclosing(aiter(events)) as events:
            async for given in events:
                event = given if isinstance(given, ServerSentEvent) else _as_event(given)
                event.id, self.outlet.latest_id = self.outlet.latest_id, None
                yield event


async def _read(request: Request, reader: RequestReader, dialect: Dialect, work: Work) -> Document:
    body = await request.json()
    params = body["params"] if dialect.is_rpc else body
    return await offload(work, partial(reader, params, dialect), len(await request.body()))


def _metadata_of(params: Document, dialect: Dialect) -> Document:
    return dict(params["metadata"])


async def _chain(*sources: Any) -> AsyncIterator[Any]:
    for source in sources:
        async with aclosing(source):
            async for event in source:
                yield event


def _as_event(given: str | dict[str, Any]) -> ServerSentEvent:
    return ServerSentEvent(**given) if isinstance(given, dict) else ServerSentEvent(given)
