"""Which addresses a webhook may be called at. The address that is checked is the one called."""

import socket
from collections.abc import Awaitable, Callable, Collection
from functools import partial
from typing import Any

import httpx
from a2a.utils.push_url_validator import validate_push_notification_url

from eventstore.capacity.offload import Threads

UrlValidator = Callable[[str], Awaitable[bool]]
Trace = Callable[[str, dict[str, Any]], Awaitable[None]]

# A name server that does not answer holds a thread, and the loop's own are few.
_lookups = Threads("eventstore-lookup", 96, 64)


class AddressPolicy:
    """Public addresses and the named hosts, or else whatever the user's validator allows."""

    def __init__(self, validator: UrlValidator | None, private_hosts: Collection[str]) -> None:
        self._validator = None if is_the_sdks(validator) else validator
        self._private_hosts = private_hosts

    async def addresses(self, url: str, owner: str) -> list[str] | None:
        """Where to call the URL, or None if it is refused. Its host is looked up once."""
        parsed = httpx.URL(url)
        found = await _look_up(parsed, owner)
        if parsed.host in self._private_hosts:
            return found
        if self._validator is not None:
            return found if await self._validator(url) else None
        sites = (str(httpx.URL(scheme="http", host=address)) for address in found)
        is_public = all([await validate_push_notification_url(site) for site in sites])
        return found if found and is_public else None


def is_the_sdks(validator: UrlValidator | None) -> bool:
    """It has the default's rule, but looks the host up for itself, and logs the whole URL."""
    return validator is validate_push_notification_url


async def _look_up(url: httpx.URL, owner: str) -> list[str]:
    look_up = partial(socket.getaddrinfo, url.raw_host.decode(), url.port, type=socket.SOCK_STREAM)
    try:
        found = await _lookups.run(owner, look_up)
    except (OSError, UnicodeError):
        return []
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def connecting_to(url: httpx.URL, address: str | None) -> Trace:
    """For httpx's `trace` extension, which is shown a connection's arguments before they are used.

    The request keeps its host's name, so certificates are checked, and connections are shared, by
    that name. A connection to an HTTP proxy is left alone.
    """
    name = url.raw_host.decode()

    async def trace(event: str, arguments: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.started" and arguments["host"] == name:
            if address is None:
                raise httpx.ConnectError("The host has no address.")
            arguments["host"] = address

    return trace
