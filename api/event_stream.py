"""Server-sent events."""

from collections.abc import AsyncGenerator, Callable
from contextlib import ExitStack, aclosing
from itertools import chain
from typing import Generic, TypeVar

from fastapi import Request
from sse_starlette import EventSourceResponse
from starlette.types import Message, Receive, Scope, Send

from eventstore.errors import BucketError, DatabaseError, NoTemporarySpaceError, RecordDamagedError
from eventstore.model.events import Record
from eventstore.types import Event, FeedItem

from .responses import json_pieces, short_json
from .service import Service
from .spool import SEND_SECONDS, Spool

T = TypeVar("T", Event, FeedItem, str)

_PING = b": ping\n\n"


class EventStream(EventSourceResponse, Generic[T]):
    """It counts against the limit, and ends when its token or the server does."""

    media_type = "text/event-stream"

    def __init__(
        self,
        service: Service,
        request: Request,
        items: AsyncGenerator[T, None],
        id_of: Callable[[T], object],
    ) -> None:
        self._service = service
        self._id_of: Callable[[T], object] = id_of
        self._place = ExitStack()
        self._stream = self._place.enter_context(
            service.streams.open(request.state.token, service.work.owner)
        )
        super().__init__(
            self._events(self._stream.until_ended(items)),
            ping=service.settings.keep_alive.total_seconds(),
            ping_message_factory=lambda: _PING,  # type: ignore[arg-type, return-value]
            send_timeout=SEND_SECONDS,
            shutdown_grace_period=1,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_within_event = False

        async def sending(message: Message) -> None:
            nonlocal is_within_event
            body = message.get("body")
            if body is _PING:
                # A large event goes in pieces, and nothing may come between them.
                if not is_within_event:
                    await send(message)
                return
            is_within_event |= bool(body)
            await send(message)
            is_within_event &= not (body or b"").endswith(b"\n")

        with self._place:
            await self._stream.run(super().__call__(scope, receive, sending))

    async def _events(self, items: AsyncGenerator[T, None]) -> AsyncGenerator[bytes, None]:
        # Some clients and proxies show nothing of a response before its first bytes.
        yield b"retry: 1000\n\n"
        try:
            async with aclosing(items):
                while event := await self._next(items):
                    if isinstance(event, bytes):
                        yield event
                        continue
                    async with aclosing(event.pieces(self._service.live)) as pieces:
                        async for piece in pieces:
                            yield piece
                    yield b"\n\n"
        except (DatabaseError, BucketError, NoTemporarySpaceError, RecordDamagedError):
            # The client drops an unfinished event, and comes back with its Last-Event-ID.
            return

    async def _next(self, items: AsyncGenerator[T, None]) -> bytes | Spool | None:
        with self._service.work as work:
            if (item := await anext(items, None)) is None:
                return None
            self._service.sending(item)
            opening, data = (
                f"id: {self._id_of(item)}\ndata: ",
                Record() if isinstance(item, str) else item,
            )
            if (text := short_json(work, data)) is not None:
                return f"{opening}{text}\n\n".encode()
            spool = await Spool.of_text(work, chain([opening], json_pieces(data)))
            # The generators keep the item until the client has read it, which may take long.
            event = item.event if isinstance(item, FeedItem) else item
            if isinstance(event, Event) and event.payload:
                event.payload.clear()
            return spool
