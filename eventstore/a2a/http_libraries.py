"""The SDK takes a client from httpx or from httpx2. They share no class, and no logger."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, TypeAlias

import httpx

if TYPE_CHECKING:
    import httpx2

AsyncClient: TypeAlias = "httpx.AsyncClient | httpx2.AsyncClient"

_LIBRARIES = [httpx, import_module("httpx2")] if find_spec("httpx2") else [httpx]


def _of_each(*names: str) -> tuple[Any, ...]:
    return tuple(getattr(library, name) for library in _LIBRARIES for name in names)


URLS: tuple[type[httpx.URL], ...] = _of_each("URL")
STATUS_ERRORS: tuple[type[httpx.HTTPStatusError], ...] = _of_each("HTTPStatusError")

_Errors: TypeAlias = tuple[type[Exception], ...]
TRANSPORT_ERRORS: _Errors = _of_each("TransportError")
NOT_CONNECTED: _Errors = _of_each("ConnectError", "ConnectTimeout")
NO_FREE_CONNECTION: _Errors = _of_each("PoolTimeout")
BROKEN_OFF: _Errors = _of_each("RemoteProtocolError", "ReadError")
UNREADABLE: _Errors = _of_each("HTTPError", "StreamError")
