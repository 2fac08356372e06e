"""The proxy as an application, and the settings with which it will not start."""

import asyncio
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import httpx
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from eventstore.a2a import Webhooks
from eventstore.a2a.app import app_of
from eventstore.a2a.handler import DRAIN_SECONDS
from eventstore.a2a.remote_task import pauses
from eventstore.access.oidc import IssuerUnavailableError, issuer_from
from eventstore.errors import InvalidInputError
from eventstore.listening import is_loopback
from eventstore.model.limits import MAX_ID_LENGTH, MAX_VALUES
from eventstore.proxy import card as cards
from eventstore.proxy.addresses import CARD_PATHS, base_of, parse_address
from eventstore.proxy.callers import Callers
from eventstore.proxy.calls import CallContexts, Calls, Gate
from eventstore.proxy.credentials import Credentials, ServiceCredential
from eventstore.proxy.dialects import read_request
from eventstore.proxy.handler import ProxyHandler
from eventstore.proxy.headers import check_header_name
from eventstore.proxy.identities import Identities
from eventstore.proxy.transport import Transport
from eventstore.proxy.upstream import Upstream
from eventstore.proxy.upstream_errors import NotUpError
from eventstore.proxy.upstream_tasks import UpstreamTasks
from eventstore.settings import Settings
from eventstore.store import EventStore

T = TypeVar("T")

_HANDLER_DEFAULTS = {"time_limit": 3600, "lease": 5}


class Proxy(NamedTuple):
    app: Starlette
    url: str
    agent: str


@asynccontextmanager
async def open_proxy(
    upstream_url: str,
    settings: Settings,
    *,
    listening_at: str,
    on_wait: Callable[[str], None] = lambda why: None,
    url: str | None = None,
    agent: str | None = None,
    credential_headers: Sequence[str] = (),
    owner_header: str | None = None,
    oidc_issuer: str | None = None,
    oidc_audience: str | None = None,
    owner_claim: str | None = None,
    service_credential_file: Path | None = None,
    trust_network: bool = False,
    webhook_hosts: Sequence[str] = (),
    timeout: float = 900,  # noqa: ASYNC109
    drain: float = DRAIN_SECONDS,
    max_values: int = MAX_VALUES,
    **options: Any,
) -> AsyncIterator[Proxy]:
    """It waits for the upstream and the issuer. The other options are the handler's."""
    address = parse_address("--upstream", upstream_url)
    url, is_exposed = _own_address(listening_at, url)
    owner_header = None if owner_header is None else check_header_name(owner_header)
    if oidc_issuer and owner_header:
        raise InvalidInputError("Give --oidc-issuer or --owner-header, and not both.")
    issuer = issuer_from(oidc_issuer, oidc_audience, owner_claim)
    secret = settings.service_credential
    service = ServiceCredential(
        secret.get_secret_value() if secret else None, service_credential_file
    )
    hosts = [parse_address("--webhook-host", host).host for host in webhook_hosts]
    if agent is not None and not agent.strip():
        raise InvalidInputError("--agent is empty. Give a name, or leave the option out.")
    if is_exposed and owner_header and not trust_network:
        raise InvalidInputError(
            f"Anyone who can reach {url} could claim any owner in {owner_header}. If only a "
            "gateway that sets this header can reach it, pass --trust-network."
        )
    async with AsyncExitStack() as stack:
        transport = Transport(timeout)
        stack.push_async_callback(transport.aclose)
        if issuer is not None:
            await _once_up(issuer.fetch_keys, on_wait)
        found = await _once_up(partial(cards.fetch_card, transport, address), on_wait)
        upstream = Upstream(transport, found)
        if cards.has_expiring_tokens(found.card) and not (issuer or owner_header):
            raise InvalidInputError(
                "The upstream's card declares OAuth or OpenID Connect, so a caller's token will "
                "change, and nothing says who callers are. Pass --oidc-issuer and --oidc-audience, "
                "or --owner-header if a gateway in front names them."
            )
        agent = _default_agent(found.card.name, address) if agent is None else agent
        store = EventStore(
            settings.database_url or "",
            agent=agent,
            listen_url=settings.listen_url,
            files_url=settings.files_url,
        )
        stack.push_async_callback(store.close)
        named = {*cards.credential_headers(found.card), *credential_headers}
        secrets = set(map(check_header_name, named))
        if owner_header in {*secrets, "cookie", "proxy-authorization"}:
            raise InvalidInputError(
                f"{owner_header} holds a credential, and an owner's name is stored as it is. Give "
                "--owner-header one that holds an id, or leave it out to tell owners by credential."
            )
        identities = Identities(store, owner_header, issuer, (owner_claim or "sub").strip())
        credentials = Credentials(service, owner_header)
        callers = Callers(upstream, identities, credentials, secrets)
        credentials.needs_none = await _once_up(callers.lets_in_anyone, on_wait)
        is_open = credentials.needs_none and issuer is None
        if is_open and is_exposed and not trust_network:
            raise InvalidInputError(
                f"The upstream lets in callers without credentials, so anyone who can reach {url} "
                "could use it, and read its tasks. Keep the proxy on loopback or, if all who can "
                "reach it may do that, pass --trust-network."
            )
        options = _HANDLER_DEFAULTS | options | {"webhooks": Webhooks(store, private_hosts=hosts)}
        tasks = UpstreamTasks(store, upstream, credentials)
        handler = ProxyHandler(store, upstream, tasks, url, **options)
        stack.push_async_callback(handler.aclose)
        app = app_of(
            handler,
            settings,
            own_store=None,
            middleware=[*_host_guard(httpx.URL(url).host), Middleware(Calls)],
            gate=partial(Gate, callers=callers, verified=bool(owner_header) or not is_open),
            context_builder=CallContexts(),
            drain=drain,
            max_values=max_values,
            card_routes=cards.card_routes(found, handler.agent_card),
            reader=read_request,
        )
        yield Proxy(app, url, agent)


async def _once_up(attempt: Callable[[], Awaitable[T]], on_wait: Callable[[str], None]) -> T:
    waits = pauses(2, first=0.1)
    while True:
        try:
            return await attempt()
        except (NotUpError, IssuerUnavailableError) as error:
            on_wait(str(error))
        await asyncio.sleep(next(waits))


def _own_address(listening_at: str, given: str | None) -> tuple[str, bool]:
    """The URL for the card, and whether other machines can reach the proxy."""
    bound = httpx.URL(listening_at)
    url = bound if given is None else base_of(parse_address("--url", given))
    if url.host in ("0.0.0.0", "::"):
        raise InvalidInputError(
            f"No client can call {url.host}. Pass --url with the address for the proxy's card."
        )
    if url.query:
        raise InvalidInputError("--url must have no query, since paths are added to it.")
    return str(url).rstrip("/") + "/", not (is_loopback(bound.host) and is_loopback(url.host))


def _default_agent(name: str, address: httpx.URL) -> str:
    """Two proxies with one agent name share their tasks, so it names the upstream's address too."""
    path = address.path.removesuffix(CARD_PATHS[0]).removesuffix(CARD_PATHS[1]).rstrip("/")
    # A query may choose the agent, and may hold a key.
    query = f"?{zlib.crc32(address.query):08x}" if address.query else ""
    place = f"@{address.netloc.decode()}{path}"[:200] + query
    return name.replace("\0", "")[: MAX_ID_LENGTH - len(place)] + place


def _host_guard(host: str) -> list[Middleware]:
    """A web page must not reach a loopback proxy by pointing its own name at this machine."""
    names = [f"[{host}]" if ":" in host else host, "127.0.0.1", "localhost"]
    return [Middleware(TrustedHostMiddleware, allowed_hosts=names)] if is_loopback(host) else []
