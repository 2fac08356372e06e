"""Whole requests: the SDK's client, over HTTP, to a server in a process of its own."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

import httpx
from a2a.client import Client, ClientConfig, create_client

from benchmarks.figures import Figures, milliseconds
from benchmarks.handlers import ALL
from benchmarks.server import serving
from benchmarks.talker import asking, hear_out, split_stream
from tests.support.light_client import LightClient
from tests.support.postgres import Server
from tests.support.scripted import card

SHORT = "A five-event request (ms)"
SHORT_FROM_MANY = "The same, from 16 clients (requests/s)"
SPLIT = "The same, to a client that only splits the stream (ms)"


@asynccontextmanager
async def clients_of(which: str, url: str) -> AsyncIterator[list[Client]]:
    async with serving(which, url) as address, clients_at(address) as clients:
        yield clients


@asynccontextmanager
async def clients_at(address: str) -> AsyncIterator[list[Client]]:
    """Sixteen, each with a connection of its own."""
    async with AsyncExitStack() as stack:
        served = card(("JSONRPC", address))
        clients = []
        for _ in range(16):
            http = httpx.AsyncClient(trust_env=False, verify=False, timeout=120)
            config = ClientConfig(httpx_client=await stack.enter_async_context(http))
            clients.append(await create_client(served, config))
        yield clients


async def ask(client: Client, chunks: int, **manner: object) -> None:
    await hear_out(client.send_message(asking(chunks, **manner)), chunks)


async def requests_a_second(clients: list[Client], each: int) -> float:
    """Five-event requests, from all of the clients at once."""
    began = time.perf_counter()
    await asyncio.gather(*(milliseconds(partial(ask, client, 2), each) for client in clients))
    return len(clients) * each / (time.perf_counter() - began)


async def _split(address: str) -> None:
    async for _ in split_stream(LightClient(address), 1000, words=1):
        pass


async def _round(address: str, clients: list[Client]) -> dict[str, float]:
    await requests_a_second(clients, 1)
    client = clients[0]
    return {
        SHORT: await milliseconds(lambda: ask(client, 2), 100),
        SHORT_FROM_MANY: await requests_a_second(clients, 16),
        "A request with 1,000 one-word chunks (ms)": await milliseconds(
            lambda: ask(client, 1000, words=1), 1
        ),
        SPLIT: await milliseconds(partial(_split, address), 3),
    }


async def run(server: Server, rounds: int) -> Figures:
    figures = Figures()
    async with AsyncExitStack() as stack:
        url = stack.enter_context(server.database())
        servers = {}
        for which in ALL:
            address = await stack.enter_async_context(serving(which, url))
            servers[which] = address, await stack.enter_async_context(clients_at(address))
        for _ in range(rounds):
            for which, served in servers.items():
                figures.add(which, await _round(*served))
    figures.show(ALL)
    return figures
