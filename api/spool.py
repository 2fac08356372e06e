"""Large answers wait in a temporary file, so that a slow client holds no memory."""

import asyncio
import io
from collections.abc import AsyncGenerator, Iterator, Mapping
from contextlib import AsyncExitStack, aclosing, suppress
from typing import IO, Self

from fastapi import Response
from fastapi.responses import StreamingResponse
from starlette.types import Message, Receive, Scope, Send

from eventstore import EventStore
from eventstore.access.serving import ServerReads
from eventstore.capacity.budget import LARGE, Work
from eventstore.capacity.offload import stepwise
from eventstore.capacity.temporary_files import temporary_file, write
from eventstore.errors import RecordDamagedError
from eventstore.model.placeholders import Placeholder, split_at_placeholders
from eventstore.model.protocol import slices_of

SEND_SECONDS: float = 60
"""A client that reads nothing for this long is given up."""
_PIECE_BYTES = 256 * 1024


class FileGoneError(RecordDamagedError):
    """A file that an answer names could not be read. It may have been redacted since."""


class Spool:
    """Bytes, and the places between them where large files' base64 belongs."""

    def __init__(self, file: IO[bytes] | None = None) -> None:
        self._file = file or temporary_file()
        self._files: list[tuple[int, Placeholder]] = []

    @classmethod
    async def of_text(cls, work: Work, pieces: Iterator[str]) -> Self:
        """The pieces are made in a thread."""
        spool = cls()
        try:
            async for parts in stepwise(work, _encoded(pieces)):
                for part in parts:
                    if isinstance(part, bytes):
                        write(spool._file, part)
                    else:
                        spool._files.append((spool._file.tell(), part))
        except BaseException:
            spool._file.close()
            raise
        return spool

    @classmethod
    async def of_bytes(cls, pieces: AsyncGenerator[bytes, None]) -> Self:
        spool = cls()
        try:
            async with aclosing(pieces):
                async for piece in pieces:
                    write(spool._file, piece)
        except BaseException as error:
            spool._file.close()
            if isinstance(error, RecordDamagedError):
                raise FileGoneError(*error.args) from error
            raise
        return spool

    async def pieces(self, store: EventStore) -> AsyncGenerator[bytes, None]:
        """Once only."""
        with self._file:
            size = self._file.seek(0, io.SEEK_END)
            self._file.seek(0)
            for end, file in [*self._files, (size, None)]:
                while piece := self._file.read(min(end - self._file.tell(), _PIECE_BYTES)):
                    yield piece
                    await asyncio.sleep(0)
                if file is not None:
                    async with aclosing(await ServerReads(store).file_text(file)) as texts:
                        async for text in texts:
                            yield text.encode()

    async def response(
        self, store: EventStore, media_type: str, status: int, headers: Mapping[str, str]
    ) -> Response:
        """Its files are checked before the status is sent."""
        whole = await Spool.of_bytes(self.pieces(store)) if self._files else self
        size = whole._file.seek(0, io.SEEK_END)
        if size > LARGE:
            sized = {**headers, "Content-Length": str(size)}
            return Download(whole.pieces(store), status, sized, media_type)
        with whole._file as file:
            file.seek(0)
            return Response(file.read(), status, headers, media_type)


class Download(StreamingResponse):
    body_iterator: AsyncGenerator[bytes, None]
    held: AsyncExitStack | None = None
    """What is given back once it has been sent."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            async with asyncio.timeout(SEND_SECONDS):
                await send(message)

        async with self.held or AsyncExitStack(), aclosing(self.body_iterator):
            with suppress(TimeoutError):
                await super().__call__(scope, receive, sending)


def _encoded(pieces: Iterator[str]) -> Iterator[bytes | Placeholder]:
    for piece in pieces:
        for part in split_at_placeholders(piece):
            yield from map(str.encode, slices_of(part)) if isinstance(part, str) else [part]
