"""How soon a cancel stops the executors below it: three agents, each in a process of its own."""

import asyncio
import itertools
import statistics
import tempfile
import time
from pathlib import Path

from a2a.types import a2a_pb2 as pb

from benchmarks.figures import spread, table
from eventstore import EventStore
from tests.support.delegating import delegate
from tests.support.deployment import deployment
from tests.support.postgres import Server
from tests.support.scripted import Stream, request

_CHAINS = 20
_MIDDLE, _LEAVES = 27, 36
_WORK = ("task", "working")


async def run(server: Server, rounds: int) -> None:
    with server.database() as url, tempfile.TemporaryDirectory() as folder:
        async with deployment(url, Path(folder)) as servers, EventStore(url) as store:
            top, middle, leaf = [await servers.start(n, agent=n) for n in ("top", "middle", "leaf")]
            names = map(str, itertools.count())

            async def cancel_tree(middles: int, leaves: int) -> tuple[float, float]:
                """Milliseconds from the CancelTask to the last commit, and to the last stop."""
                root, size = next(names), 1 + middles + middles * leaves
                below = delegate(leaf.url, *_WORK, "hang", times=leaves)
                steps = *_WORK, delegate(middle.url, *_WORK, below, "hang", times=middles), "hang"
                stream = Stream(top.client.send_message(request(*steps, metadata={"id": root})))
                await stream.until("working")
                while True:
                    nodes = (await store.delegation_tree(task_id=root)).nodes
                    if [node.state for node in nodes] == ["TASK_STATE_WORKING"] * size:
                        break
                    await asyncio.sleep(size / 1000)
                await asyncio.sleep(0.1 + size / 500)
                began = time.time()
                await top.client.cancel_task(pb.CancelTaskRequest(id=root))
                stops: dict[str, float] = {}
                while any(node.task_id not in stops for node in nodes):
                    await asyncio.sleep(0.1 + size / 2000)
                    stops = servers.stops()
                assert (await stream.closed())[-1] == "canceled"
                nodes = (await store.delegation_tree(task_id=root)).nodes
                assert {node.state for node in nodes} == {"TASK_STATE_CANCELED"}
                stored = max(node.ended_at.timestamp() for node in nodes)
                stopped = max(stops[node.task_id] for node in nodes)
                return (stored - began) * 1000, (stopped - began) * 1000

            await cancel_tree(1, 1)
            chains, trees = [], []
            for _ in range(rounds):
                chains += [await cancel_tree(1, 1) for _ in range(_CHAINS)]
                trees.append(await cancel_tree(_MIDDLE, _LEAVES))
    headings = [
        "Tasks, in three levels",
        "All canceled on record (ms)",
        "All executors stopped (ms)",
    ]
    rows = [
        [size, *map(spread, zip(*figures, strict=True))]
        for size, figures in (("3", chains), ("1,000", trees))
    ]
    table(headings, rows)
    slow = statistics.quantiles([stopped for _, stopped in chains], n=20)[-1]
    print(f"\nOf the trees of 3, 95% had stopped within {slow:.0f} ms.")
