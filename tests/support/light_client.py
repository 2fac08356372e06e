"""An HTTP client for making load. httpx would take as much CPU as the server does."""

import asyncio
import json
import time
from urllib.parse import urlsplit

_PIECE = 2**18
# uvicorn closes a connection that has been idle for 5 seconds.
_REUSE_SECONDS = 1


def encode(value):
    return value if isinstance(value, bytes) else json.dumps(value, separators=(",", ":")).encode()


class Response:
    """Its head has come. `close` leaves without the rest."""

    def __init__(self, head, reader, writer):
        first, *lines = head.decode("latin-1").lower().strip().split("\r\n")
        self.status = int(first.split()[1])
        self.headers = dict(line.split(": ", 1) for line in lines)
        self.body = b""
        self.reader, self.writer = reader, writer

    async def pieces(self):
        if self.headers.get("transfer-encoding") != "chunked":
            async for piece in self._next(int(self.headers.get("content-length", 0))):
                yield piece
            return
        while size := int(await self.reader.readuntil(b"\r\n"), 16):
            async for piece in self._next(size):
                yield piece
            await self.reader.readexactly(2)
        await self.reader.readexactly(2)

    async def _next(self, size):
        for start in range(0, size, _PIECE):
            yield await self.reader.readexactly(min(size - start, _PIECE))

    def json(self):
        return json.loads(self.body)

    def close(self):
        self.writer.transport.abort()


class LightClient:
    def __init__(self, url, headers=None):
        self._address = urlsplit(url)
        self._headers = {"Host": self._address.netloc, "Content-Type": "application/json"}
        self._headers |= headers or {}
        self._idle = []

    @classmethod
    def with_token(cls, url, token):
        """For both the API and the console."""
        return cls(url, {"Authorization": f"Bearer {token}", "Cookie": f"eventstore_token={token}"})

    async def request(self, method, path, body=b"", headers=None, *, discard=False):
        response = await self.open(method, path, body, headers)
        pieces = [piece async for piece in response.pieces() if not discard]
        response.body = b"".join(pieces)
        if response.status < 400 and response.headers.get("connection") != "close":
            self._idle.append((time.monotonic(), response.reader, response.writer))
        else:
            # A refusal may come before the whole body has gone.
            response.close()
        return response

    async def open(self, method, path, body=b"", headers=None):
        body = encode(body)
        reader, writer = await self._begin(method, path, len(body), headers)
        sending = asyncio.create_task(_send(writer, memoryview(body)))
        try:
            return Response(await reader.readuntil(b"\r\n\r\n"), reader, writer)
        except BaseException:
            writer.transport.abort()
            raise
        finally:
            sending.cancel()

    async def abandon(self, method, path, body=b"", *, share=1.0, after=0.0):
        """Send that share of the body, and leave after so many seconds."""
        body = encode(body)
        _, writer = await self._begin(method, path, len(body), None)
        writer.write(body[: int(len(body) * share)])
        await asyncio.sleep(after)
        writer.transport.abort()

    async def _begin(self, method, path, length, headers):
        fields = {**self._headers, "Content-Length": length, **(headers or {})}
        lines = [f"{method} {path} HTTP/1.1", *(f"{k}: {v}" for k, v in fields.items()), "", ""]
        reader, writer = await self._connect()
        writer.write("\r\n".join(lines).encode())
        return reader, writer

    async def _connect(self):
        if self._idle and time.monotonic() - self._idle[-1][0] < _REUSE_SECONDS:
            return self._idle.pop()[1:]
        self.close()
        return await asyncio.open_connection(self._address.hostname, self._address.port)

    def close(self):
        while self._idle:
            self._idle.pop()[2].close()


async def _send(writer, body):
    try:
        for start in range(0, len(body), _PIECE):
            writer.write(body[start : start + _PIECE])
            await writer.drain()
    except OSError:
        # The reader hears of it too.
        return
