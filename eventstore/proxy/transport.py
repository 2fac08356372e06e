"""HTTP to the upstream: bounded answers, and the events of a stream.

It is aiohttp, which takes a fraction of httpx's time for each call and for each chunk.
"""

import asyncio
import io
import re
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

import aiohttp
import httpx
import yarl

from eventstore.errors import InvalidInputError
from eventstore.model.document import parse_sent
from eventstore.model.limits import MAX_FILE_BYTES
from eventstore.proxy.headers import Headers, without_secrets
from eventstore.proxy.upstream_errors import (
    AnsweredError,
    InvalidAnswerError,
    SilenceError,
    UndeliveredError,
    UpstreamError,
)

MAX_FRAME_BYTES = MAX_FILE_BYTES * 3 // 2
"""The largest file in base64, and room around it."""

_ERROR_BYTES = _KEPT_BYTES = 1024 * 1024
_HEADER_BYTES = 64 * 1024
# Servers close an idle connection after 5 seconds, and a message must not race that.
_IDLE_SECONDS = 2
_HALF = re.compile(rb"\\u[dD][89a-fA-F]")
_ESCAPES = re.compile(rb"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)")


def parsed(text: bytes) -> Any:
    """JavaScript can cut an emoji in two. A half is no text, and becomes U+FFFD."""
    if _HALF.search(text):
        text = _ESCAPES.sub(lambda found: b"\\ufffd" if found[1] else found[0], text)
    return parse_sent(text)


class Transport:
    """It follows no redirect, and adds nothing that could stand in for a caller's credentials."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        """For how long the upstream may make no progress."""
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_IDLE_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=None),
            headers={"accept-encoding": "identity"},
            max_field_size=_HEADER_BYTES,
        )

    async def aclose(self) -> None:
        await self._session.close()

    @asynccontextmanager
    async def exchange(
        self,
        method: str,
        url: httpx.URL,
        headers: Headers,
        body: bytes | None,
        seconds: float | None,
    ) -> AsyncIterator["Exchange"]:
        """What is wrong with the answer's content inside this block is the upstream's doing."""
        deadline = seconds and asyncio.get_running_loop().time() + seconds
        with _explained(seconds):
            async with asyncio.timeout_at(deadline):
                response = await self._session.request(
                    method,
                    yarl.URL(str(url), encoded=True),
                    headers=headers,
                    data=io.BytesIO(body) if body and len(body) > _KEPT_BYTES else body,
                    allow_redirects=False,
                )
        exchange = Exchange(response, headers, seconds, deadline)
        try:
            yield exchange
        except InvalidInputError as error:
            raise exchange.invalid(error, exchange.body) from None
        finally:
            response.release()


@contextmanager
def _explained(seconds: float | None) -> Iterator[None]:
    try:
        yield
    except aiohttp.ClientConnectorError:
        raise UndeliveredError from None
    except TimeoutError:
        raise SilenceError(seconds or 0) from None
    except (aiohttp.ClientError, OSError):
        raise UpstreamError("broke off its answer", is_unreachable=True) from None


class Exchange:
    def __init__(
        self,
        response: aiohttp.ClientResponse,
        sent_with: Headers,
        seconds: float | None,
        deadline: float | None,
    ) -> None:
        self._response = response
        self._sent_with = sent_with
        self._seconds, self._deadline = seconds, deadline
        self.headers = response.headers
        self.is_stream = response.status < 300 and response.content_type == "text/event-stream"
        self.body = b""
        self._events: deque[bytes] = deque()
        self._data: list[bytes] = []
        self._line = bytearray()
        self._held = 0
        self._ended_in_return = False
        self._is_over = False
        self._error: UpstreamError | None = None

    async def read(self) -> bytes:
        most = MAX_FRAME_BYTES if self._response.ok else _ERROR_BYTES
        pieces, size = [], 0
        with _explained(self._seconds):
            async with asyncio.timeout_at(self._deadline):
                while size <= most and (piece := await self._response.content.readany()):
                    pieces.append(piece)
                    size += len(piece)
        if size > MAX_FRAME_BYTES:
            raise _too_large()
        self.body = b"".join(pieces)
        return self.body

    def check(self, body: bytes, *, is_rpc: bool) -> None:
        """Raise if the status is not that of a success."""
        if (status := self._response.status) >= 400:
            answer = None
            with suppress(InvalidInputError):
                answer = parsed(body)
            raise self.answered(answer, body, is_rpc=is_rpc)
        if status >= 300:
            raise UpstreamError(f"answered with HTTP status {status}", status=status)

    def answered(self, answer: Any, body: bytes, *, is_rpc: bool) -> AnsweredError:
        status, sent_with = self._response.status, self._sent_with
        return AnsweredError(status, self.headers, answer, body, is_rpc=is_rpc, sent_with=sent_with)

    def invalid(self, error: Exception, text: bytes) -> InvalidAnswerError:
        kept = text[:_KEPT_BYTES].decode(errors="replace")
        return InvalidAnswerError(
            *(without_secrets(one, self._sent_with) for one in (str(error), kept))
        )

    async def next_event(self, seconds: float | None) -> bytes | None:
        """Its data. None at the stream's end. A comment is no progress."""
        if not self._events and not self._is_over:
            with _explained(seconds):
                async with asyncio.timeout(seconds):
                    await self._read_events()
        if self._events:
            return self._events.popleft()
        if self._error is not None:
            raise self._error
        return None

    async def ends_within(self, seconds: float) -> bool:
        """Whether it does, with no event before that. An error is kept for `next_event`."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._read_events()
        return self._is_over and not self._events

    async def _read_events(self) -> None:
        try:
            while not self._events and not self._is_over:
                with _explained(None):
                    chunk = await self._response.content.readany()
                self._is_over = not chunk
                # Some servers leave out the blank line after their last event.
                self._split(chunk or b"\n\n\n")
        except UpstreamError as error:
            self._error, self._is_over = error, True

    def _split(self, chunk: bytes) -> None:
        is_half = self._ended_in_return and chunk.startswith(b"\n")
        self._ended_in_return = chunk.endswith(b"\r")
        for piece in chunk[is_half:].splitlines(keepends=True):
            self._held += len(piece)
            if self._held > MAX_FRAME_BYTES:
                raise _too_large()
            self._line += piece
            if not piece.endswith((b"\n", b"\r")):
                break
            line, self._line = self._line.rstrip(b"\r\n"), bytearray()
            if line.removeprefix(b"\xef\xbb\xbf").startswith(b"data:"):
                self._data.append(bytes(line.partition(b":")[2]))
            elif not line:
                if data := b"\n".join(self._data).strip():
                    self._events.append(data)
                self._data, self._held = [], 0


def _too_large() -> InvalidAnswerError:
    return InvalidAnswerError(f"It sent more than {MAX_FRAME_BYTES:,} bytes in one frame.")
