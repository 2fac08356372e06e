"""Taking in a request's body. A large one goes to a temporary file, and is measured on the way."""

import json
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import IO, Any

from starlette.requests import ClientDisconnect, Request

from eventstore.capacity.budget import LARGE, Work
from eventstore.capacity.offload import in_thread, offload
from eventstore.capacity.temporary_files import temporary_file, write
from eventstore.capacity.uploads import UPLOAD_BYTES, Arrival, UploadSpace
from eventstore.errors import InvalidInputError, TooLargeError
from eventstore.model.attachments import Upload, as_upload
from eventstore.model.body_scan import BodyScan
from eventstore.model.document import parse_sent
from eventstore.model.placeholders import placeholder

LARGEST_BODY = 170 * 1024 * 1024
"""The largest file, in base64, and the event around it."""
_SLICE_BYTES = 1024 * 1024
_LONGEST_ESCAPE = 6


class Body:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.scan = BodyScan()
        self.size = 0

    def read(self, span: range | None = None) -> bytes:
        span = range(self.size) if span is None else span
        if self.size > LARGE:
            # With no file position, since several threads may read.
            return os.pread(self._file.fileno(), len(span), span.start)
        self._file.seek(span.start)
        return self._file.read(len(span))

    async def parse(self, work: Work, owner: str) -> tuple[Any, dict[str, Upload]]:
        """Its JSON, with a placeholder for each large file, which stays on disk."""
        uploads: dict[str, Upload] = {}
        pieces: list[range | bytes] = []
        end = 0
        for span in self.scan.files:
            if upload := await in_thread(work, partial(as_upload, partial(self._string, span))):
                uploads[text := placeholder(owner, upload.entry).text] = upload
                pieces += range(end, span.start), text.encode()
                end = span.stop
        pieces.append(range(end, self.size))

        def parsed() -> Any:
            return parse_sent(
                b"".join([self.read(p) if isinstance(p, range) else p for p in pieces])
            )

        await work.reserve(size := sum(map(len, pieces)))
        return await offload(work, parsed, size), uploads

    def _string(self, span: range) -> Iterator[str]:
        """Some encoders escape the signs of base64."""
        at = span.start
        while at < span.stop:
            piece = self.read(range(at, min(at + _SLICE_BYTES, span.stop)))
            cut = piece.find(b"\\", -_LONGEST_ESCAPE)
            piece = piece[:cut] if cut > 0 and at + len(piece) < span.stop else piece
            at += len(piece)
            yield json.loads(f'"{piece.decode()}"') if b"\\" in piece else piece.decode("ascii")


@asynccontextmanager
async def receiving(
    request: Request,
    most: int,
    check: Callable[[BodyScan], Awaitable[None]] | None = None,
    *,
    space: UploadSpace | None = None,
    owner: Hashable = None,
) -> AsyncIterator[Body]:
    """`check` is called as a large JSON body arrives, and raises to refuse it.

    It takes room in `space` when it turns out to be an upload, whatever length it claims to have.
    """
    async with AsyncExitStack() as stack:
        file = stack.enter_context(temporary_file())
        body, arrival, unscanned = Body(file), Arrival(), b""
        async for chunk in _chunks(request, most, arrival):
            if space and arrival.size > UPLOAD_BYTES:
                if body.size <= UPLOAD_BYTES:
                    await stack.enter_async_context(space.holding(owner, arrival))
                await space.make_room(arrival)
            write(file, chunk)
            body.size += len(chunk)
            unscanned += chunk if check else b""
            if check and body.size > LARGE:
                body.scan.add(unscanned)
                unscanned = b""
                await check(body.scan)
        yield body


def may_be_large(request: Request, size: int = LARGE) -> bool:
    length = request.headers.get("content-length")
    return int(length) > size if length else "transfer-encoding" in request.headers


def check_length(request: Request, most: int, size: int = 0) -> None:
    if max(int(request.headers.get("content-length", 0)), size) > most:
        raise TooLargeError(f"The body is over this route's limit of {most:,} bytes.")


async def _chunks(request: Request, most: int, arrival: Arrival) -> AsyncIterator[bytes]:
    check_length(request, most)
    if request.headers.get("content-encoding", "identity") != "identity":
        raise InvalidInputError("Send the body as it is, with no Content-Encoding.")
    stream = request.stream()
    try:
        while chunk := await arrival.next_chunk(stream):
            check_length(request, most, arrival.size)
            yield chunk
    except ClientDisconnect:
        raise InvalidInputError("The client left before it had sent the whole body.") from None
