"""The proxy as an application, and the settings with which it will not start."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any, NamedTuple

import httpx
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from eventstore.a2a import Webhooks
from eventstore.a2a.app import app_of
from eventstore.a2a.handler import DRAIN_SECONDS
from eventstore.errors import InvalidInputError
from eventstore.listening import is_loopback
from eventstore.model.limits import MAX_ID_LENGTH, MAX_VALUES
from eventstore.proxy import card as cards
from eventstore.proxy.callers import CallerContext, Callers, Gate, check_header_name
from eventstore.proxy.handler import ProxyHandler
from eventstore.proxy.http_client import http_client
from eventstore.proxy.upstream import Upstream
from eventstore.settings import Settings
from eventstore.store import EventStore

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
    url: str | None = None,
    agent: str | None = None,
    credential_headers: Sequence[str] = (),
    owner_header: str | None = None,
    trust_network: bool = False,
    webhook_hosts: Sequence[str] = (),
    timeout: float = 900,  # noqa: ASYNC109
    drain: float = DRAIN_SECONDS,
    max_values: int = MAX_VALUES,
    **options: Any,
) -> AsyncIterator[Proxy]:
    """The other options are the handler's."""
    address = cards.parse_address("--upstream", upstream_url)
    url, is_exposed = _own_address(listening_at, url)
    owner_header = None if owner_header is None else check_header_name(owner_header)
    if agent is not None and not agent.strip():
        raise InvalidInputError("--agent is empty. Give a name, or leave the option out.")
    if is_exposed and owner_header and not trust_network:
        raise InvalidInputError(
            f"Anyone who can reach {url} could claim any owner in {owner_header}. If only a "
            "gateway that sets this header can reach it, pass --trust-network."
        )
    async with AsyncExitStack() as stack:
        http = await stack.enter_async_context(http_client())
        card = cards.pinned(await cards.fetch_card(http, address), address)
        upstream = Upstream(http, card, timeout)
        agent = _default_agent(card.name, address) if agent is None else agent
        store = EventStore(
            settings.database_url or "",
            agent=agent,
            listen_url=settings.listen_url,
            files_url=settings.files_url,
        )
        stack.push_async_callback(store.close)
        named = {*cards.credential_headers(card), *credential_headers}
        secrets = set(map(check_header_name, named))
        if owner_header in {*secrets, "cookie", "proxy-authorization"}:
            raise InvalidInputError(
                f"{owner_header} holds a credential, and an owner's name is stored as it is. Give "
                "--owner-header one that holds an id, or leave it out to tell owners by credential."
            )
        callers = Callers(store, upstream, secrets, owner_header)
        is_open = await callers.lets_in_anyone()
        if is_open and is_exposed and not trust_network:
            raise InvalidInputError(
                f"The upstream lets in callers without credentials, so anyone who can reach {url} "
                "could use it, and read its tasks. Keep the proxy on loopback or, if all who can "
                "reach it may do that, pass --trust-network."
            )
        hosts = [cards.parse_address("--webhook-host", host).host for host in webhook_hosts]
        options = _HANDLER_DEFAULTS | options | {"webhooks": Webhooks(store, private_hosts=hosts)}
        handler = ProxyHandler(store, upstream, callers, url, **options)
        stack.push_async_callback(handler.aclose)
        app = app_of(
            handler,
            settings,
            own_store=None,
            middleware=_host_guard(httpx.URL(url).host),
            gate=partial(Gate, callers=callers, verified=bool(owner_header) or not is_open),
            context_builder=CallerContext(),
            drain=drain,
            max_values=max_values,
        )
        yield Proxy(app, url, agent)


def _own_address(listening_at: str, given: str | None) -> tuple[str, bool]:
    """The URL for the card, and whether other machines can reach the proxy."""
    bound = httpx.URL(listening_at)
    url = bound if given is None else cards.parse_address("--url", given)
    if url.host in ("0.0.0.0", "::"):
        raise InvalidInputError(
            f"No client can call {url.host}. Pass --url with the address for the proxy's card."
        )
    return str(url).rstrip("/") + "/", not (is_loopback(bound.host) and is_loopback(url.host))


def _default_agent(name: str, address: httpx.URL) -> str:
    """Two proxies with one agent name share their tasks, so it names the upstream's address too."""
    place = f"@{address.netloc.decode()}{address.path.rstrip('/')}"[:200]
    return name.replace("\0", "")[: MAX_ID_LENGTH - len(place)] + place


def _host_guard(host: str) -> list[Middleware]:
    """A web page must not reach a loopback proxy by pointing its own name at this machine."""
    names = [f"[{host}]" if ":" in host else host, "127.0.0.1", "localhost"]
    return [Middleware(TrustedHostMiddleware, allowed_hosts=names)] if is_loopback(host) else []
