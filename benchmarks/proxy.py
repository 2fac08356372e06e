"""What `eventstore proxy` adds to a first chunk, and how many streams one core carries."""

import asyncio
import os
import statistics
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import httpx
from a2a.client import Client, ClientConfig, create_client
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.figures import spread, table
from tests.support.postgres import Server
from tests.support.programs import free_ports
from tests.support.scripted import request

_PAIRS = 100
_STREAMS, _CHUNKS_A_SECOND, _SECONDS = (30, 150), 10, 8


@asynccontextmanager
async def _process(*arguments: str, **environment: str) -> AsyncIterator[str]:
    """Gives the URL that it prints."""
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", *arguments, stdout=subprocess.PIPE, env=os.environ | environment
    )
    try:
        words = (await process.stdout.readline()).decode().split()
        yield next(word for word in words if word.startswith("http")).rstrip("/")
    finally:
        process.kill()
        await process.wait()


async def _first_chunk(client: Client) -> float:
    """The agent goes on after it, as one that streams does."""
    began, waited = time.perf_counter(), 0.0
    params = request("task", "working", "chunk first", "sleep 0.03", "completed")
    async for frame in client.send_message(params):
        if frame.HasField("artifact_update"):
            waited = time.perf_counter() - began
    await asyncio.sleep(0.01)
    assert waited
    return waited * 1000


async def _stream(client: Client, delay: float) -> None:
    await asyncio.sleep(delay)
    chunks = _CHUNKS_A_SECOND * _SECONDS
    steps = ["chunk word", f"sleep {1 / _CHUNKS_A_SECOND}"] * chunks
    frames = [frame async for frame in client.send_message(request("task", *steps, "completed"))]
    assert sum(len(frame.artifact_update.artifact.parts) for frame in frames) == chunks


async def _cpu_seconds(http: httpx.AsyncClient, url: str) -> float:
    metrics = text_string_to_metric_families((await http.get(f"{url}/metrics")).text)
    [seconds] = (m.samples[0].value for m in metrics if m.name.endswith("process_cpu_seconds"))
    return seconds


async def run(server: Server, rounds: int) -> None:
    rows: dict[str, list[float]] = {}
    async with AsyncExitStack() as stack:
        url = stack.enter_context(server.database())
        agent = await stack.enter_async_context(_process("benchmarks.upstream"))
        [port] = free_ports(1)
        metrics = f"http://127.0.0.1:{port}"
        command = "eventstore", "proxy", "--upstream", agent, "--port=0", f"--metrics-port={port}"
        proxy = await stack.enter_async_context(_process(*command, EVENTSTORE_DATABASE_URL=url))
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=20)
        http = httpx.AsyncClient(trust_env=False, timeout=120, limits=limits)
        await stack.enter_async_context(http)
        direct, through = [
            await create_client(address, ClientConfig(httpx_client=http))
            for address in (agent, proxy)
        ]
        for client in [direct, through] * 10:
            await _first_chunk(client)
        for _ in range(rounds):
            pairs = [
                (await _first_chunk(direct), await _first_chunk(through)) for _ in range(_PAIRS)
            ]
            found = {
                "First chunk, from the agent itself (ms)": statistics.median(a for a, _ in pairs),
                "First chunk, through the proxy (ms)": statistics.median(b for _, b in pairs),
                "Added (ms)": statistics.median(b - a for a, b in pairs),
            }
            for streams in _STREAMS:
                before = await _cpu_seconds(http, metrics)
                await asyncio.gather(*(_stream(through, n / streams) for n in range(streams)))
                share = (await _cpu_seconds(http, metrics) - before) / (streams * _SECONDS)
                found[f"With {streams} open: CPU for a chunk (ms)"] = (
                    share * 1000 / _CHUNKS_A_SECOND
                )
                found[f"With {streams} open: streams per core"] = 1 / share
            for work, figure in found.items():
                rows.setdefault(work, []).append(figure)
    table(["Work", "Figure"], [[work, spread(figures)] for work, figures in rows.items()])
