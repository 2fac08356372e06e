"""A write's JSON body: refused as soon as it shows that it cannot be stored, and else parsed."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import Request

from eventstore.access.serving import ServerReads
from eventstore.capacity.bodies import receiving
from eventstore.errors import InvalidInputError, TooLargeError
from eventstore.model.attachments import Uploads
from eventstore.model.body_scan import BodyScan
from eventstore.model.limits import MAX_BATCH_FRAMES, MAX_PAYLOAD_BYTES

from .service import Service


@asynccontextmanager
async def with_parsed_body(
    request: Request, service: Service, owner: str, most: int
) -> AsyncIterator[tuple[Request, Uploads]]:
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

    async with receiving(request, most, check) as body:
        parsed = _Parsed(request, is_empty=not body.size)
        parsed.value, files = await body.parse(service.work, owner) if body.size else (None, {})
        try:
            yield parsed, files
        finally:
            parsed.value = None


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
