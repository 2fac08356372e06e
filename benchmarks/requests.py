"""Whole requests: the SDK's client, over HTTP, to a server in a process of its own."""

import asyncio
import subprocess
import sys
import uuid
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import httpx
import uvicorn
from a2a.client import Client, ClientConfig, create_client
from a2a.server.cluster import DatabaseTaskEventStream, VersionedDatabaseTaskStore
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_jsonrpc_routes
from a2a.types import a2a_pb2 as pb
from starlette.applications import Starlette

from benchmarks.figures import Figures, milliseconds, per_second, spread, table
from benchmarks.work import Talker
from eventstore import EventStore
from eventstore.a2a import EventSourcedRequestHandler
from eventstore.listening import base_url, listen
from tests.support.postgres import Server
from tests.support.scripted import card
from tests.support.sdk import sdk_engine

_SDK, _OURS = "The SDK's handler and store", "This handler and store"


async def _serve(which: str, url: str) -> None:
    async with EventStore(url) as store, sdk_engine(url, pool_size=16) as engine:
        if which == _OURS:
            handler = EventSourcedRequestHandler(Talker(), store, card())
        else:
            tasks = VersionedDatabaseTaskStore(engine)
            await tasks.initialize()
            stream = DatabaseTaskEventStream(engine)
            handler = DefaultRequestHandler(Talker(), tasks, card(), event_stream=stream)
        listener = listen("127.0.0.1", 0)
        print(base_url(listener), flush=True)
        app = Starlette(routes=create_jsonrpc_routes(handler, "/"))
        config = uvicorn.Config(app, log_level="error", timeout_keep_alive=600)
        await uvicorn.Server(config).serve([listener])


@asynccontextmanager
async def _client_of(which: str, url: str) -> AsyncIterator[Client]:
    command = sys.executable, "-m", __name__, which, url
    server = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE)
    try:
        address = (await server.stdout.readline()).decode().strip()
        async with httpx.AsyncClient(trust_env=False, timeout=120) as http:
            yield await create_client(card(("JSONRPC", address)), ClientConfig(httpx_client=http))
    finally:
        server.kill()
        await server.wait()


async def _round(client: Client) -> dict[str, float]:
    async def ask(chunks: int) -> None:
        asked = pb.Message(
            message_id=str(uuid.uuid4()), role=pb.ROLE_USER, parts=[pb.Part(text=str(chunks))]
        )
        frames = [f async for f in client.send_message(pb.SendMessageRequest(message=asked))]
        assert len(frames) == chunks + 3
        assert frames[-1].status_update.status.state == pb.TASK_STATE_COMPLETED

    await per_second(lambda: ask(2), 16, 1)
    return {
        "A five-event request (ms)": await milliseconds(lambda: ask(2), 50),
        "The same, 16 clients (requests/s)": await per_second(lambda: ask(2), 16, 8),
        "A request with 1,000 chunks (s)": await milliseconds(lambda: ask(1000), 1) / 1000,
    }


async def run(server: Server, rounds: int) -> None:
    figures = Figures()
    async with AsyncExitStack() as stack:
        url = stack.enter_context(server.database())
        clients = {w: await stack.enter_async_context(_client_of(w, url)) for w in (_SDK, _OURS)}
        for _ in range(rounds):
            for which, client in clients.items():
                figures.add(which, await _round(client))
    rows = []
    for work, columns in figures.items():
        ratio = figures.ratio(work, *((_OURS, _SDK) if work.endswith("/s)") else (_SDK, _OURS)))
        rows.append([work, spread(columns[_SDK]), spread(columns[_OURS]), f"{ratio:.1f}x"])
    table(["Work", _SDK, _OURS, "Better by"], rows)


if __name__ == "__main__":
    asyncio.run(_serve(*sys.argv[1:]))
