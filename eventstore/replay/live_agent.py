"""The agent that a rerun or a fork is sent to."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx
from a2a.client import A2ACardResolver, Client, ClientConfig, create_client
from a2a.utils.constants import AGENT_CARD_WELL_KNOWN_PATH

from eventstore.errors import AgentUnreachableError

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class LiveAgent(NamedTuple):
    url: str
    client: Client
    streams: bool


@asynccontextmanager
async def connected(
    url: str, headers: Mapping[str, str] | None, time_limit: float
) -> AsyncIterator[LiveAgent]:
    base_url = url.removesuffix(AGENT_CARD_WELL_KNOWN_PATH)
    async with AsyncExitStack() as stack:
        try:
            # A proxy from the environment could not reach this machine's loopback.
            is_remote = urlsplit(url).hostname not in _LOOPBACK
            timeout = httpx.Timeout(None, connect=10)
            http = httpx.AsyncClient(headers=headers, timeout=timeout, trust_env=is_remote)
            await stack.enter_async_context(http)
            async with asyncio.timeout(time_limit):
                card = await A2ACardResolver(http, base_url).get_agent_card()
            bindings = ["JSONRPC", "HTTP+JSON"]
            config = ClientConfig(httpx_client=http, supported_protocol_bindings=bindings)
            client = await create_client(card, config)
        except Exception as error:
            raise unreachable(url, error) from error
        yield LiveAgent(url, client, card.capabilities.streaming)


def unreachable(url: str, error: BaseException) -> AgentUnreachableError:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    cause = str(error) or "it did not answer in time"
    return AgentUnreachableError(f"Cannot use the agent at {url}: {cause}")
