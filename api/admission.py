"""Running a request in its owner's turn, within the time limit, and only while its client waits."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from fastapi import Request, Response

from eventstore.access.rules import Action
from eventstore.access.serving import ServerReads
from eventstore.capacity.bodies import receiving
from eventstore.capacity.budget import Work
from eventstore.capacity.uploads import UPLOAD_BYTES
from eventstore.errors import InvalidInputError, OverloadedError, QueryTimeoutError, TooLargeError
from eventstore.model.body_scan import BodyScan
from eventstore.model.limits import MAX_BATCH_FRAMES, MAX_PAYLOAD_BYTES

from .read_log import ReadLog
from .service import Service
from .spool import Download, FileGoneError

Handle = Callable[[Request], Awaitable[Response]]

# As nginx logs it. Nobody is there to read it.
_CLIENT_LEFT = 499


def _turn_taker(request: Request) -> Hashable:
    """The owner that a request is for, or else its token."""
    token = request.state.token
    owner = token.owner if token.owner is not None else request.query_params.get("owner")
    return token.actor if owner is None else owner


async def run_read(request: Request, handle: Handle, *, is_query: bool, timed: bool) -> Response:
    service: Service = request.app.state.service
    owner = _turn_taker(request)
    work, read_log = Work(owner), ReadLog(request) if service.settings.log_reads else None
    request.state.service = service.admitting(request.state.token, work, read_log=read_log)
    try:
        async with _until_client_leaves(request), AsyncExitStack() as stack:
            node = await ServerReads(service.writes).node_for(owner)
            if is_query:
                await stack.enter_async_context(service.queries.turn(owner, node))
            await stack.enter_async_context(service.reads.turn(owner, node))
            seconds = service.settings.query_timeout.total_seconds() if timed else None
            try:
                response = await _run(work, request, handle, seconds)
            except FileGoneError:
                # If that was a redaction, the answer now has no such file.
                response = await _run(work, request, handle, seconds)
            if isinstance(response, Download):
                response.held = AsyncExitStack()
                await response.held.enter_async_context(service.downloads.turn(owner))
            return response
    except TimeoutError:
        return Response(status_code=_CLIENT_LEFT)


async def run_write(request: Request, handle: Handle, action: Action, most: int) -> Response:
    """A write is seen through, even if its client leaves. A cancel waits in no line."""
    service: Service = request.app.state.service
    taker = _turn_taker(request)
    owner = request.state.token.one_owner(request.query_params.get("owner"))
    async with AsyncExitStack() as stack:
        work = stack.enter_context(Work(taker))
        check = _frame_limits(request, service.admitting(request.state.token, work), owner)
        arriving = receiving(request, most, check, space=service.uploads, owner=taker)
        body = await stack.enter_async_context(arriving)
        # Only now, so that a body which comes slowly keeps no other write waiting.
        if body.size <= UPLOAD_BYTES and action != Action.CANCEL:
            node = await ServerReads(service.writes).node_for(taker)
            await stack.enter_async_context(service.small_writes.turn(taker, node))
        parsed = _Parsed(request, is_empty=not body.size)
        parsed.value, uploads = await body.parse(work, owner) if body.size else (None, {})
        request.state.service = service.admitting(request.state.token, work, uploads=uploads)
        try:
            return await handle(parsed)
        finally:
            parsed.value = None


async def _run(work: Work, request: Request, handle: Handle, seconds: float | None) -> Response:
    with work:
        try:
            async with asyncio.timeout(seconds):
                return await handle(request)
        except TimeoutError:
            if work.was_kept_waiting:
                raise OverloadedError("large content", seconds or 0) from None
            raise QueryTimeoutError(seconds or 0) from None


@asynccontextmanager
async def _until_client_leaves(request: Request) -> AsyncIterator[None]:
    """It then raises `TimeoutError`."""

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        scope.reschedule(0)

    async with asyncio.timeout(None) as scope:
        watching = asyncio.create_task(watch())
        try:
            yield
        finally:
            watching.cancel()


def _frame_limits(
    request: Request, service: Service, owner: str
) -> Callable[[BodyScan], Awaitable[None]]:
    stored: int | None = None

    async def check(scan: BodyScan) -> None:
        nonlocal stored
        if scan.frames > MAX_BATCH_FRAMES:
            raise InvalidInputError(f"The number of frames must be from 1 to {MAX_BATCH_FRAMES}.")
        if scan.size > (limit := service.settings.max_json):
            raise TooLargeError(f"The body has over {limit:,} bytes of JSON, apart from files.")
        if scan.frame_size <= MAX_PAYLOAD_BYTES:
            return
        # Of a snapshot, only the difference is an event.
        is_snapshot = scan.may_be_snapshot or request.method == "PUT"
        if is_snapshot and stored is None:
            stored = await ServerReads(service.writes).largest_task(owner)
        if not is_snapshot or scan.frame_size > MAX_PAYLOAD_BYTES + (stored or 0):
            raise InvalidInputError(
                f"The event is too large as JSON; the limit is {MAX_PAYLOAD_BYTES:,} bytes, apart "
                "from large files. Send the content as a file part, or in several chunks."
            )

    return check


class _Parsed(Request):
    """Its body is JSON, whatever its Content-Type says: `curl -d` says it is a form."""

    value: Any

    def __init__(self, request: Request, *, is_empty: bool) -> None:
        others = [pair for pair in request.scope["headers"] if pair[0] != b"content-type"]
        request.scope["headers"] = [*others, (b"content-type", b"application/json")]
        super().__init__(request.scope, request.receive)
        self._is_empty = is_empty

    async def body(self) -> bytes:
        return b"" if self._is_empty else b"parsed"

    async def json(self) -> Any:
        return self.value
