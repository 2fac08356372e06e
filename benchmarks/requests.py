"""Whole requests: the SDK's client, over HTTP, to a server in a process of its own."""

import asyncio
import subprocess
import sys
import uuid
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import httpx
from a2a.client import Client, ClientConfig, create_client
from a2a.types import a2a_pb2 as pb

from benchmarks.figures import Figures, milliseconds, per_second, spread, table
from benchmarks.server import OURS, SDK
from tests.support.postgres import Server
from tests.support.scripted import card


@asynccontextmanager
async def client_of(which: str, url: str, **process: object) -> AsyncIterator[Client]:
    command = sys.executable, "-m", "benchmarks.server", which, url
    server = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE, **process)
    try:
        address = (await server.stdout.readline()).decode().strip()
        async with httpx.AsyncClient(trust_env=False, timeout=120) as http:
            yield await create_client(card(("JSONRPC", address)), ClientConfig(httpx_client=http))
    finally:
        server.kill()
        await server.wait()


async def ask(client: Client, chunks: int) -> None:
    asked = pb.Message(
        message_id=str(uuid.uuid4()), role=pb.ROLE_USER, parts=[pb.Part(text=str(chunks))]
    )
    frames = [f async for f in client.send_message(pb.SendMessageRequest(message=asked))]
    assert len(frames) == chunks + 3
    assert frames[-1].status_update.status.state == pb.TASK_STATE_COMPLETED


async def _round(client: Client) -> dict[str, float]:
    await per_second(lambda: ask(client, 2), 16, 1)
    return {
        "A five-event request (ms)": await milliseconds(lambda: ask(client, 2), 50),
        "The same, 16 clients (requests/s)": await per_second(lambda: ask(client, 2), 16, 8),
        "A request with 1,000 chunks (s)": await milliseconds(lambda: ask(client, 1000), 1) / 1000,
    }


async def run(server: Server, rounds: int) -> None:
    figures = Figures()
    async with AsyncExitStack() as stack:
        url = stack.enter_context(server.database())
        clients = {w: await stack.enter_async_context(client_of(w, url)) for w in (SDK, OURS)}
        for _ in range(rounds):
            for which, client in clients.items():
                figures.add(which, await _round(client))
    rows = []
    for work, columns in figures.items():
        ratio = figures.ratio(work, *((OURS, SDK) if work.endswith("/s)") else (SDK, OURS)))
        rows.append([work, spread(columns[SDK]), spread(columns[OURS]), f"{ratio:.1f}x"])
    table(["Work", SDK, OURS, "Better by"], rows)
