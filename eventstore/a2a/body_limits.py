"""Limits on requests to an A2A server, which hold before the SDK parses them."""

import asyncio
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from eventstore.a2a.callers import signed_in_as
from eventstore.capacity.bodies import LARGEST_BODY, Body, may_be_large, receiving
from eventstore.capacity.budget import Work
from eventstore.capacity.garbage import note_content
from eventstore.capacity.uploads import UploadSpace
from eventstore.errors import (
    InvalidInputError,
    NoTemporarySpaceError,
    OverloadedError,
    QueueFullError,
    TooLargeError,
)
from eventstore.model.body_scan import BodyScan
from eventstore.model.limits import MAX_PAYLOAD_BYTES, MAX_VALUES, check_range

OWNER = "eventstore.owner"
"""In an ASGI scope, if an earlier middleware has verified it."""

BODY_MEMORY = "eventstore.body_memory"
"""In an ASGI scope: about what its large body takes once it is parsed."""

_VALUE_BYTES = 50

# A body's turn lasts about as long as it takes to parse and record. Its answer may take hours.
_BYTES_A_SECOND = 16 * 1024 * 1024
_SCANNED_AT_ONCE = 256 * 1024


class BodyLimits:
    """ASGI middleware. It refuses a message that is too large to store, before it is parsed.

    Large bodies take turns by the user whom earlier middleware has signed in. All other callers
    share one amount of room, since anyone can make up a header.

    Args:
        max_values: The most JSON values in a body. The SDK parses them on the event loop.
    """

    def __init__(self, app: ASGIApp, *, max_values: int | None = MAX_VALUES) -> None:
        self._app = app
        self._max_values = (
            None if max_values is None else check_range("max_values", max_values, 10_000, 2**62)
        )
        self._uploads = UploadSpace()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not may_be_large(request := Request(scope, receive)):
            await self._app(scope, receive, send)
            return
        owner = scope[OWNER] if OWNER in scope else signed_in_as(scope)
        arrived: asyncio.Future[list[bytes]] = asyncio.get_running_loop().create_future()
        holding = asyncio.create_task(self._hold_turn(request, owner, arrived))
        try:
            either: list[asyncio.Future[Any]] = [arrived, holding]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not arrived.done():
                await _refusal(holding.exception())(scope, receive, send)
                return
            unread = arrived.result()

            async def replaying() -> Message:
                return {"type": "http.request", "body": unread.pop()} if unread else await receive()

            async def sending(message: Message) -> None:
                if message["type"] == "http.response.body":
                    holding.cancel()
                await send(message)

            await self._app(scope, replaying, sending)
        finally:
            holding.cancel()

    async def _hold_turn(
        self, request: Request, owner: str, arrived: asyncio.Future[list[bytes]]
    ) -> None:
        """In a task of its own, so that the turn can end before the request does."""
        with Work(owner) as work:
            arriving = receiving(request, LARGEST_BODY, space=self._uploads, owner=owner or None)
            async with arriving as body:
                request.scope[BODY_MEMORY] = body.size + _VALUE_BYTES * await self._measure(body)
                await work.reserve(body.size)
                note_content(request.scope[BODY_MEMORY])
                arrived.set_result([body.read()])
            await asyncio.sleep(body.size / _BYTES_A_SECOND)

    async def _measure(self, body: Body) -> int:
        """Gives its number of values. It may be for another of the app's routes, and no JSON."""
        scan = BodyScan()
        # JSON in UTF-8 has no NUL. The SDK would parse such a body all the same, as UTF-16, so
        # nothing in it is taken to be inside a string.
        quote = b" " if b"\0" in body.read(range(min(body.size, 4))) else b'"'
        for start in range(0, body.size, _SCANNED_AT_ONCE):
            piece = body.read(range(start, min(start + _SCANNED_AT_ONCE, body.size)))
            scan.add(piece.replace(b'"', quote))
            self._check(scan)
            await asyncio.sleep(0)
        return scan.values

    def _check(self, scan: BodyScan) -> None:
        if scan.size > MAX_PAYLOAD_BYTES:
            raise TooLargeError(
                f"The request has over {MAX_PAYLOAD_BYTES:,} bytes of JSON, apart from large files."
            )
        if self._max_values and scan.values > self._max_values:
            raise TooLargeError(
                f"The request has over {self._max_values:,} JSON values. Send them as a file part."
            )


def _refusal(error: BaseException | None) -> JSONResponse:
    """In the form of the REST binding's errors. JSON-RPC clients go by the status."""
    if isinstance(error, OverloadedError | QueueFullError | NoTemporarySpaceError):
        status, name, headers = 503, "UNAVAILABLE", {"Retry-After": "5"}
    elif isinstance(error, InvalidInputError):
        status = 413 if isinstance(error, TooLargeError) else 400
        name, headers = "INVALID_ARGUMENT", {}
    else:
        raise error or AssertionError
    body = {"error": {"code": status, "status": name, "message": str(error)}}
    return JSONResponse(body, status, headers)
