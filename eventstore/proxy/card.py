"""The upstream's card: finding it, what to believe of it, and the card that the proxy serves."""

import asyncio
import copy
from contextlib import suppress

import httpx
from a2a.client import A2ACardResolver, AgentCardResolutionError
from a2a.types import a2a_pb2 as pb

from eventstore.a2a.app import REST_PATH
from eventstore.a2a.remote_task import describe
from eventstore.errors import AgentUnreachableError, InvalidInputError

_CARD_PATHS = ("/.well-known/agent-card.json", "/.well-known/agent.json")
_CARD_SECONDS = 10
BINDINGS = ("JSONRPC", "HTTP+JSON")


def parse_address(what: str, text: str) -> httpx.URL:
    """As people type or paste it: also without its scheme, or as the card's own URL."""
    text = text.strip()
    try:
        url = httpx.URL(text if "://" in text else f"http://{text}")
    except httpx.InvalidURL as error:
        raise InvalidInputError(f"{what} is not a URL: {error}.") from None
    if url.userinfo or url.query:
        raise InvalidInputError(
            f"{what} must have no user name, password or query: every caller would get them. "
            "Callers send their own credentials."
        )
    has_host = url.host and not url.host.isdigit()
    if url.scheme not in ("http", "https") or not has_host or (url.port or 0) > 65535:
        raise InvalidInputError(f"{what} must be a URL like http://127.0.0.1:9000, not {text!r}.")
    path = url.path
    for card_path in _CARD_PATHS:
        path = path.removesuffix(card_path)
    return url.copy_with(path=path or "/", fragment=None)


async def fetch_card(http: httpx.AsyncClient, address: httpx.URL) -> pb.AgentCard:
    """From below the address or, if that is the agent's endpoint, from its server's root."""
    problem: BaseException | None = None
    for base in dict.fromkeys([address, address.copy_with(path="/")]):
        for path in _CARD_PATHS:
            try:
                async with asyncio.timeout(_CARD_SECONDS):
                    return await A2ACardResolver(http, str(base), path).get_agent_card()
            except (AgentCardResolutionError, TimeoutError, ValueError) as error:
                problem = error
            if getattr(problem, "status_code", None) not in (404, 405):
                raise AgentUnreachableError(
                    f"The upstream {describe(problem)}, when asked for "
                    f"{str(base).rstrip('/')}{path}. The proxy follows no redirect, and needs a "
                    "card that anyone may read."
                )
    raise AgentUnreachableError(f"There is no agent card at {address}, under {_CARD_PATHS[0]}.")


def pinned(card: pb.AgentCard, address: httpx.URL) -> pb.AgentCard:
    """The card with every interface at or below the given address, whatever it had said."""
    result = copy.deepcopy(card)
    del result.supported_interfaces[:]
    for interface in card.supported_interfaces:
        if interface.protocol_binding in BINDINGS:
            result.supported_interfaces.append(interface)
            result.supported_interfaces[-1].url = str(_below(address, interface.url))
            # The SDK's client takes a version before 0.3 for none that it knows.
            if interface.protocol_version.startswith("0."):
                result.supported_interfaces[-1].protocol_version = "0.3"
    if not result.supported_interfaces:
        raise AgentUnreachableError(
            f"The card at {address} offers neither JSON-RPC nor HTTP+JSON, which the proxy speaks."
        )
    return result


def _below(address: httpx.URL, claimed: str) -> httpx.URL:
    with suppress(httpx.InvalidURL):
        path = httpx.URL(claimed).path
        is_plain = ".." not in path and "%" not in path and "\\" not in path
        if is_plain and f"{path}/".startswith(f"{address.path.rstrip('/')}/"):
            return address.copy_with(path=path)
    return address


def credential_headers(card: pb.AgentCard) -> set[str]:
    """The headers in which the card says that callers send their credentials."""
    headers = {name: _header_of(scheme) for name, scheme in card.security_schemes.items()}
    if headers and not any(headers.values()):
        raise InvalidInputError(
            "The upstream takes credentials only by client certificate or in the URL. The proxy "
            "cannot pass those on, so it could not tell one caller from another."
        )
    return {"authorization", *filter(None, headers.values())}


def _header_of(scheme: pb.SecurityScheme) -> str | None:
    if scheme.HasField("api_key_security_scheme"):
        key = scheme.api_key_security_scheme
        return {"header": key.name.lower(), "cookie": "cookie"}.get(key.location.lower())
    return None if scheme.HasField("mtls_security_scheme") else "authorization"


def served_card(card: pb.AgentCard, url: str) -> pb.AgentCard:
    """The upstream's own, with the proxy's address and what the proxy can do."""
    served = copy.deepcopy(card)
    del served.supported_interfaces[:]
    for version in ("1.0", "0.3"):
        for binding, at in zip(BINDINGS, (url, url.rstrip("/") + REST_PATH), strict=True):
            served.supported_interfaces.add(
                url=at, protocol_binding=binding, protocol_version=version
            )
    served.capabilities.streaming = served.capabilities.push_notifications = True
    # They are of the card as it was.
    del served.signatures[:]
    lost = {name for name, scheme in card.security_schemes.items() if not _header_of(scheme)}
    for name in lost:
        del served.security_schemes[name]
    kept = [option for option in card.security_requirements if lost.isdisjoint(option.schemes)]
    del served.security_requirements[:]
    served.security_requirements.extend(kept)
    return served
