"""The HTTP client that all callers' requests to the upstream share."""

import ssl
from collections.abc import AsyncIterator
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx

from eventstore.model.limits import MAX_FILE_BYTES
from eventstore.proxy.repairs import repaired

# The largest file in base64, and room around it.
MAX_FRAME_BYTES = MAX_FILE_BYTES * 3 // 2


def http_client() -> httpx.AsyncClient:
    """It follows no redirect, and adds nothing that could stand in for a caller's credentials."""
    return httpx.AsyncClient(
        # No `.netrc`, and no proxy from the environment. OpenSSL still reads SSL_CERT_FILE.
        trust_env=False,
        verify=ssl.create_default_context(),
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        headers={"Accept-Encoding": "identity"},
        timeout=httpx.Timeout(None, connect=10),
        # Servers close an idle connection after 5 seconds, and a message must not race that.
        limits=httpx.Limits(max_connections=None, max_keepalive_connections=32, keepalive_expiry=2),
        event_hooks={"response": [_bound]},
    )


async def _bound(response: httpx.Response) -> None:
    if response.headers.get("content-encoding", "identity") != "identity":
        raise ValueError("It compressed its answer, though it was asked not to.")
    assert isinstance(response.stream, httpx.AsyncByteStream)
    is_stream = response.headers.get("content-type", "").lower().startswith("text/event-stream")
    response.stream = _Bounded(response.stream, has_frames=is_stream and response.is_success)


class _Bounded(httpx.AsyncByteStream):
    """The SDK's client would hold an endless answer, or an endless frame, in memory.

    It gives whole lines of a stream, or the whole of another answer, so that they can be repaired.
    """

    def __init__(self, stream: httpx.AsyncByteStream, *, has_frames: bool) -> None:
        self._stream = stream
        self._has_frames = has_frames

    async def __aiter__(self) -> AsyncIterator[bytes]:
        held, tail, unfinished = 0, b"", bytearray()
        async for chunk in self._stream:
            held, seen = held + len(chunk), tail + chunk
            if held > MAX_FRAME_BYTES:
                raise ValueError(f"It sent more than {MAX_FRAME_BYTES:,} bytes in one frame.")
            if self._has_frames and any(end in seen for end in (b"\n\r\n", b"\n\n", b"\r\r")):
                held = 0
            tail = seen[-2:]
            end = max(chunk.rfind(b"\n"), chunk.rfind(b"\r")) + 1 if self._has_frames else 0
            if end:
                yield repaired(bytes(unfinished) + chunk[:end], has_frames=True)
                unfinished.clear()
            unfinished += chunk[end:]
        yield repaired(bytes(unfinished), has_frames=self._has_frames)

    async def aclose(self) -> None:
        await self._stream.aclose()
