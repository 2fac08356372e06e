"""The upstream's card: what to believe of it, and the card that the proxy serves."""

import copy
import hashlib
from dataclasses import dataclass
from typing import Any, NamedTuple

import httpx
from a2a.client.card_resolver import parse_agent_card
from a2a.server.request_handlers.response_helpers import agent_card_to_dict
from a2a.types import a2a_pb2 as pb
from google.protobuf.json_format import ParseError
from pydantic.alias_generators import to_camel
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from eventstore.a2a.app import REST_PATH
from eventstore.a2a.versions import VERSIONS, Dialect
from eventstore.errors import AgentUnreachableError, InvalidInputError
from eventstore.model.document import Document, to_bytes
from eventstore.proxy.addresses import (
    CARD_PATHS,
    card_places,
    endpoint,
    is_card_address,
    without_query,
)
from eventstore.proxy.transport import Transport, parsed
from eventstore.proxy.upstream_errors import NotUpError, UpstreamError

_BINDINGS = ("JSONRPC", "HTTP+JSON")
_CACHE_HEADERS = ("cache-control", "last-modified")
# The served card has its own of these.
_REPLACED = {"url", "preferredTransport", "protocolVersion", "signatures"}
_REPLACED |= {"supportedInterfaces", "additionalInterfaces"}
_REPLACED |= {"security", "securitySchemes", "securityRequirements"}


class Interface(NamedTuple):
    url: httpx.URL
    dialect: Dialect
    tenant: str


@dataclass(frozen=True)
class UpstreamCard:
    card: pb.AgentCard
    as_sent: Document
    interfaces: list[Interface]
    """Those of 1.0 first."""
    cache_headers: dict[str, str]


async def fetch_card(transport: Transport, address: httpx.URL) -> UpstreamCard:
    problems = []
    for place in card_places(address):
        try:
            async with transport.exchange("GET", place, {}, None, transport.timeout) as answer:
                answer.check(await answer.read(), is_rpc=False)
                sent = parsed(answer.body)
                card = read_card(sent)
        except UpstreamError as error:
            problem = f"The upstream {error.what}, when asked for {without_query(place)}."
            if error.is_not_up:
                raise NotUpError(problem) from None
            # Some servers answer any path with a web page, or guard all that they do not know.
            if error.status not in (404, 405):
                problems.append(f"{problem} {error.why}".strip())
            continue
        interfaces = _interfaces(card, sent, address, is_card=is_card_address(address, place))
        caching = {name: answer.headers[name] for name in _CACHE_HEADERS if name in answer.headers}
        return UpstreamCard(card, sent, interfaces, caching)
    raise AgentUnreachableError(
        f"{problems[0]} The proxy follows no redirect, and needs a card that anyone may read."
        if problems
        else f"There is no agent card at {without_query(address)}, nor under {CARD_PATHS[0]}."
    )


def read_card(sent: Any) -> pb.AgentCard:
    try:
        card = parse_agent_card(copy.deepcopy(sent))
    except ParseError as error:
        raise InvalidInputError(str(error)) from None
    if not (card.name or card.supported_interfaces):
        raise InvalidInputError("It is JSON, and no agent card.")
    return card


def _interfaces(
    card: pb.AgentCard, sent: Document, address: httpx.URL, *, is_card: bool
) -> list[Interface]:
    # Servers of 0.3 have been seen to give their own version as the protocol's.
    is_older = not sent.keys() & {"supportedInterfaces", "supported_interfaces"}
    interfaces = [
        Interface(
            endpoint(address, way.url, is_card=is_card),
            Dialect(binding == _BINDINGS[0], is_older or way.protocol_version.startswith("0.")),
            way.tenant,
        )
        for way in card.supported_interfaces
        if (binding := way.protocol_binding.upper() or _BINDINGS[0]) in _BINDINGS
    ]
    if not interfaces:
        raise AgentUnreachableError(
            f"The card at {without_query(address)} offers neither JSON-RPC nor HTTP+JSON, which "
            "the proxy speaks."
        )
    return sorted(interfaces, key=lambda way: way.dialect.is_0_3)


def credential_headers(card: pb.AgentCard) -> set[str]:
    """The headers in which the card says that callers send their credentials."""
    headers = {name: _header_of(scheme) for name, scheme in card.security_schemes.items()}
    if headers and not any(headers.values()):
        raise InvalidInputError(
            "The upstream takes credentials only by client certificate or in the URL. The proxy "
            "cannot pass those on, so it could not tell one caller from another."
        )
    return {"authorization", *filter(None, headers.values())}


def has_expiring_tokens(card: pb.AgentCard) -> bool:
    kinds = {scheme.WhichOneof("scheme") for scheme in card.security_schemes.values()}
    return bool(kinds & {"oauth2_security_scheme", "open_id_connect_security_scheme"})


def _header_of(scheme: pb.SecurityScheme) -> str | None:
    if scheme.HasField("api_key_security_scheme"):
        key = scheme.api_key_security_scheme
        return {"header": key.name.lower(), "cookie": "cookie"}.get(key.location.lower())
    return None if scheme.HasField("mtls_security_scheme") else "authorization"


def served_card(card: pb.AgentCard, url: str) -> pb.AgentCard:
    """The upstream's own, with the proxy's address and what the proxy can do."""
    served = copy.deepcopy(card)
    del served.supported_interfaces[:]
    for version in VERSIONS:
        for binding, at in zip(_BINDINGS, (url, url.rstrip("/") + REST_PATH), strict=True):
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


def card_routes(upstream: UpstreamCard, served: pb.AgentCard) -> list[Route]:
    own = {key: value for key, value in upstream.as_sent.items() if to_camel(key) not in _REPLACED}
    body = to_bytes(_as_sent(agent_card_to_dict(served), own))
    headers = {**upstream.cache_headers, "etag": f'"{hashlib.sha256(body).hexdigest()[:32]}"'}

    async def serve(request: Request) -> Response:
        if headers["etag"] in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        return Response(body, headers=headers, media_type="application/json")

    return [Route(path, serve) for path in CARD_PATHS]


def _as_sent(ours: Any, sent: Any) -> Any:
    """With the integers and the unknown fields that protobuf has lost."""
    if isinstance(ours, dict) and isinstance(sent, dict):
        return {**sent, **{key: _as_sent(value, sent.get(key)) for key, value in ours.items()}}
    if isinstance(ours, list) and isinstance(sent, list) and len(ours) == len(sent):
        return list(map(_as_sent, ours, sent))
    return sent if type(ours) is float and type(sent) is int else ours
