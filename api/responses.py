"""The forms that answers take."""

import asyncio
import re
import tempfile
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import StreamingResponse
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.types import Receive, Scope, Send

from eventstore.access.rules import Token
from eventstore.audit.csv_export import csv_lines
from eventstore.errors import DatabaseError
from eventstore.model.document import Document, to_text
from eventstore.model.events import Record
from eventstore.model.limits import MAX_PAGE_SIZE
from eventstore.model.pages import Page, every_page

from .service import Service
from .stream_limits import Stream

T = TypeVar("T")
R = TypeVar("R", bound=Record)

OR_CSV: dict[int | str, Document] = {200: {"content": {"text/csv": {"schema": {"type": "string"}}}}}

_SEND_SECONDS = 60
_PIECE_BYTES = 1024 * 1024


def as_json(found: Any, version: int | None = None, status: int = 200) -> Response:
    """`found` has `to_json`. With a task's version, that is the ETag."""
    headers = {} if version is None else {"ETag": f'"{version}"'}
    return Response(to_text(found.to_json()), status, headers, "application/json")


def attachment(filename: str) -> dict[str, str]:
    """Headers for a download that is never rendered, whatever its name and bytes."""
    name = re.sub(r"[\x00-\x1f\x7f-\x9f/\\\u202a-\u202e\u2066-\u2069]", "_", filename)[-200:]
    plain = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)
    both = f"filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    return {"Content-Disposition": f"attachment; {both}", "Content-Security-Policy": "sandbox"}


async def as_download(name: str, media_type: str, pieces: AsyncIterator[bytes]) -> Response:
    # Before the status is sent, so that a refusal is still a problem document.
    first = await anext(pieces)

    async def whole() -> AsyncIterator[bytes]:
        yield first
        async for piece in pieces:
            yield piece

    return StreamingResponse(whole(), headers=attachment(name), media_type=media_type)


async def as_list(
    name: str,
    kind: type[R],
    read: Callable[[int, str | None], Awaitable[Page[R]]],
    limit: int,
    cursor: str | None,
    *,
    as_csv: bool,
) -> Response:
    if not as_csv:
        return as_json(await read(limit, cursor))
    pages = every_page(lambda at: read(MAX_PAGE_SIZE, at), cursor)
    return await as_download(f"{name}.csv", "text/csv", csv_lines(kind, pages))


async def as_bundle(service: Service, owner: str, context_id: str) -> Response:
    async def pieces() -> AsyncIterator[bytes]:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "bundle")
            await service.live.export(
                context_id, owner=owner, key_file=service.key_file, output=file
            )
            opened = await asyncio.to_thread(file.open, "rb")
        with opened:
            while piece := opened.read(_PIECE_BYTES):
                yield piece

    return await as_download(f"{context_id}.bundle.json", "application/json", pieces())


class EventStream(EventSourceResponse):
    """SSE that counts against the limit, and ends when its token or the server does."""

    media_type = "text/event-stream"

    @classmethod
    def of(
        cls,
        service: Service,
        token: Token,
        items: AsyncGenerator[T, None],
        id_and_data: Callable[[T], tuple[object, Document]],
    ) -> "EventStream":
        place = ExitStack()
        stream = place.enter_context(service.streams.open(token))

        async def events() -> AsyncIterator[ServerSentEvent]:
            # Some clients and proxies show nothing of a response before its first bytes.
            yield ServerSentEvent(retry=1000)
            allowed = stream.until_ended(items)
            try:
                async for item in allowed:
                    event_id, data = id_and_data(item)
                    yield ServerSentEvent(to_text(data), id=str(event_id))
            except DatabaseError:
                # The client comes back with its Last-Event-ID.
                return
            finally:
                await allowed.aclose()

        response = cls(
            events(),
            ping=service.settings.keep_alive.total_seconds(),
            sep="\n",
            send_timeout=_SEND_SECONDS,
            shutdown_grace_period=1,
        )
        response._place, response._stream = place, stream
        return response

    _place: ExitStack
    _stream: Stream

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._place:
            await self._stream.run(super().__call__(scope, receive, send))
