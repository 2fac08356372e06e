"""One call of a client, on its way through the proxy's middleware."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from a2a.auth.user import User
from a2a.server.context import ServerCallContext
from a2a.server.routes import DefaultServerCallContextBuilder
from sse_starlette import ServerSentEvent
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from eventstore.a2a.body_limits import OWNER
from eventstore.a2a.callers import NamedUser
from eventstore.errors import InvalidInputError
from eventstore.model.document import parse_sent, present, to_text
from eventstore.proxy.callers import Callers
from eventstore.proxy.identities import Caller

CALL = "eventstore.call"
"""In an ASGI scope, and in a context's state."""

OPENING_SECONDS: float = 3
"""For how long a stream's status may stay open, so that the upstream's own can be passed on."""
_PING_SECONDS = 10
_EVENT_STREAM = "text/event-stream"


@dataclass(eq=False)
class Call:
    is_stream: bool | None
    """None until that is known."""
    caller: Caller = field(init=False)
    names_context: bool = False
    answer_headers: dict[str, str] = field(default_factory=dict)


class Gate:
    """Nothing is read or recorded for a caller who has not been admitted.

    Unless owners are `verified`, anyone can make up more of them, so their bodies get no place.
    """

    def __init__(self, app: ASGIApp, callers: Callers, *, verified: bool) -> None:
        self._app = app
        self._callers = callers
        self._verified = verified

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scope[CALL].caller = caller = await self._callers.admit(Request(scope))
            scope[OWNER] = caller.owner if self._verified else ""
        await self._app(scope, receive, send)


class CallContexts(DefaultServerCallContextBuilder):
    def build(self, request: Request) -> ServerCallContext:
        context = super().build(request)
        context.state[CALL] = request.scope[CALL]
        return context

    def build_user(self, request: Request) -> User:
        return NamedUser(request.scope[CALL].caller.subject)


class Calls:
    """Begins each call, and keeps a stream alive until the upstream has something to say."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        wants_events = Headers(scope=scope).get("accept") == _EVENT_STREAM
        is_stream = wants_events or scope["path"].endswith((":stream", ":subscribe"))
        call = scope[CALL] = Call(is_stream or None)
        wire = _Wire(call, receive, send)
        try:
            await self._app(scope, wire.receive, wire.send)
        finally:
            wire.stop_pinging()


class _Wire:
    def __init__(self, call: Call, receive: Receive, send: Send) -> None:
        self._call, self._receive, self._send = call, receive, send
        self._loop = asyncio.get_running_loop()
        self._pinging: asyncio.TimerHandle | asyncio.Task[None]
        self._pinging = self._loop.call_later(OPENING_SECONDS, self._open_if_stream)
        self._is_uploading: bool | None = None
        self._is_open = False
        self._late_start: Message | None = None
        """Of an answer that is no stream, though a stream has begun."""

    def stop_pinging(self) -> None:
        self._pinging.cancel()

    async def receive(self) -> Message:
        self._is_uploading = self._is_uploading is not False
        message = await self._receive()
        self._is_uploading &= bool(message.get("more_body"))
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self.stop_pinging()
            headers = MutableHeaders(scope=message)
            if self._is_open:
                is_stream = headers.get("content-type", "").startswith(_EVENT_STREAM)
                self._late_start = None if is_stream else message
                return
            headers.update(self._call.answer_headers)
        elif self._late_start is not None:
            message = {**message, "body": _as_event(self._late_start, message.get("body", b""))}
        await self._send(message)

    def _open_if_stream(self) -> None:
        if self._call.is_stream and not self._is_uploading:
            self._pinging = asyncio.create_task(self._ping())
        elif self._call.is_stream is not False:
            self._pinging = self._loop.call_later(OPENING_SECONDS / 10, self._open_if_stream)

    async def _ping(self) -> None:
        headers = {"content-type": _EVENT_STREAM, "cache-control": "no-store"}
        headers |= {"x-accel-buffering": "no", **self._call.answer_headers}
        self._is_open = True
        await self._send(
            {"type": "http.response.start", "status": 200, "headers": Headers(headers).raw}
        )
        while True:
            await self._send(
                {"type": "http.response.body", "body": b": ping\r\n\r\n", "more_body": True}
            )
            await asyncio.sleep(_PING_SECONDS)


def _as_event(start: Message, body: bytes) -> bytes:
    """What the status and the headers would have said goes into the error."""
    status, answer = start["status"], None
    with suppress(InvalidInputError):
        answer = parse_sent(body)
    is_a2a = isinstance(answer, dict) and (status == 200 or isinstance(answer.get("error"), dict))
    retry = Headers(raw=start["headers"]).get("retry-after")
    if not is_a2a or status in (401, 403, 429, 503):
        text = f"HTTP {status}: {body[:2000].decode(errors='replace')}"
        error = {"code": -32603, "message": text, "data": present(status=status, retryAfter=retry)}
        answer = {"jsonrpc": "2.0", "id": None, "error": error}
    return ServerSentEvent(to_text(answer), event="error").encode()
