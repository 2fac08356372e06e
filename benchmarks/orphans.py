"""How soon a killed replica's tasks have their endings, and what waiting tasks cost in memory."""

import asyncio
import random
import signal
import tempfile
import time
from pathlib import Path

import httpx
from a2a.types import a2a_pb2 as pb
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.figures import per_second, short, spread, table
from tests.support.deployment import Deployment, deployment
from tests.support.postgres import Server
from tests.support.scripted import Stream, request

_LEASE, _TASKS, _WAITING = 2, 20, 10_000


async def run(server: Server, rounds: int) -> None:
    with server.database() as url, tempfile.TemporaryDirectory() as folder:
        async with deployment(url, Path(folder)) as servers:
            rows = []
            for orphans in ("fail", "resume"):
                seconds = [await _until_endings(servers, orphans) for _ in range(rounds)]
                rows.append([f'`"{orphans}"`', spread(seconds)])
            table(["`orphans`", f"Seconds from `kill -9` to the last of {_TASKS} endings"], rows)
            table(["Waiting tasks", "The server's memory (MB)"], await _memory(servers))


async def _until_endings(servers: Deployment, orphans: str) -> float:
    doomed, survivor = [await servers.start(name, orphans=orphans, lease=_LEASE) for name in "ab"]
    senders, subscribers = [], []
    for _ in range(_TASKS):
        params = request("task", "hang-once", "completed")
        senders.append(await Stream(doomed.client.send_message(params)).until("task"))
        wanted = pb.SubscribeToTaskRequest(id=senders[-1].frames[0].task.id)
        subscribers.append(await Stream(survivor.client.subscribe(wanted)).until("task"))
    # At any moment between two heartbeats.
    await asyncio.sleep(random.uniform(0, _LEASE))
    killed_at = time.perf_counter()
    doomed.signal(signal.SIGKILL)
    endings = {(await subscriber.closed())[-1] for subscriber in subscribers}
    seconds = time.perf_counter() - killed_at
    assert endings == {"failed" if orphans == "fail" else "completed"}
    survivor.signal(signal.SIGKILL)
    await asyncio.gather(*(sender.reading for sender in senders), return_exceptions=True)
    return seconds


async def _memory(servers: Deployment) -> list[list[str]]:
    server, rows, waiting = await servers.start("a"), [], 0

    async def park() -> None:
        await Stream(server.client.send_message(request("task", "input-required"))).closed()

    for wanted in (_WAITING // 10, _WAITING):
        await per_second(park, 10, (wanted - waiting) // 10)
        waiting = wanted
        async with httpx.AsyncClient(trust_env=False) as http:
            metrics = text_string_to_metric_families((await http.get(f"{server.url}/metrics")).text)
        [memory] = (m.samples[0].value for m in metrics if m.name.endswith("resident_memory_bytes"))
        rows.append([f"{waiting:,}", short(memory / 1e6)])
    return rows
