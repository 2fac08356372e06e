"""The addresses that the proxy calls. It never leaves the server that it was given."""

from contextlib import suppress
from urllib.parse import unquote

import httpx

from eventstore.errors import InvalidInputError

CARD_PATHS = ("/.well-known/agent-card.json", "/.well-known/agent.json")


def parse_address(what: str, text: str) -> httpx.URL:
    """As people type or paste it, also without its scheme. Its path and query stay as they are."""
    text = text.strip()
    try:
        url = httpx.URL(text if "://" in text else f"http://{text}")
    except httpx.InvalidURL as error:
        raise InvalidInputError(f"{what} is not a URL: {error}.") from None
    if url.userinfo:
        raise InvalidInputError(
            f"{what} must have no user name or password: every caller would get them. "
            "Callers send their own credentials."
        )
    has_host = url.host and not url.host.isdigit()
    if url.scheme not in ("http", "https") or not has_host or (url.port or 0) > 65535:
        raise InvalidInputError(f"{what} must be a URL like http://127.0.0.1:9000, not {text!r}.")
    return url.copy_with(raw_path=url.raw_path, fragment=None)


def without_query(url: httpx.URL) -> str:
    """For a message or a log, since a query may hold a key."""
    return str(url.copy_with(query=None))


def card_places(address: httpx.URL) -> list[httpx.URL]:
    """Below the address, at its server's root, and last at the address itself."""
    if _is_card(address):
        path = _path(address)
        older = path.removesuffix(CARD_PATHS[0]) + CARD_PATHS[1]
        return [address, *[_at(address, older)] * path.endswith(CARD_PATHS[0])]
    bases = _path(address).rstrip("/"), ""
    places = [_at(address, base + path) for base in bases for path in CARD_PATHS]
    return list(dict.fromkeys([*places, address]))


def base_of(address: httpx.URL) -> httpx.URL:
    """The agent's own address, if that of its card was given."""
    if not _is_card(address):
        return address
    path, well_known, _ = _path(address).partition("/.well-known/")
    return _at(address, (path if well_known else path.rpartition("/")[0]) or "/")


def endpoint(address: httpx.URL, claimed: str, *, is_card: bool) -> httpx.URL:
    """Where to call an interface of the card. `is_card` says that the address is the card's.

    Cards often name a host that only the agent knows. And on a shared server, a card must not draw
    callers' credentials to another agent than the one that was given.
    """
    base = base_of(address)
    with suppress(httpx.InvalidURL):
        named = httpx.URL(claimed)
        path, below = _path(named), _path(base).rstrip("/")
        is_plain = ".." not in unquote(path) and "\\" not in unquote(path) and path[:1] == "/"
        is_here = is_card and named.netloc in (address.netloc, b"")
        is_given = not is_card and below and path.rstrip("/") == below
        if (
            claimed
            and is_plain
            and not is_given
            and (is_here or f"{path}/".startswith(f"{below}/"))
        ):
            return _at(address, path, named.query)
    return base


def is_card_address(address: httpx.URL, found_at: httpx.URL) -> bool:
    return _is_card(address) or found_at == address


def _is_card(address: httpx.URL) -> bool:
    return "/.well-known/" in address.path or address.path.endswith(".json")


def _path(url: httpx.URL) -> str:
    """With its escapes, since `%2F` is not `/` to a server."""
    return url.raw_path.decode().partition("?")[0]


def _at(address: httpx.URL, path: str, query: bytes = b"") -> httpx.URL:
    query = address.query or query
    return address.copy_with(raw_path=path.encode() + (b"?" + query if query else b""))
