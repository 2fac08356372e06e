"""Each node's CPU for an event on Citus, and the ceiling that follows.

The nodes share this machine's cores, so no speed-up can show. Appends and seals are measured one
after the other, each in full batches, as they are when a cluster is near its ceiling.
"""

import asyncio
import statistics
import uuid
from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

import psycopg

from benchmarks.figures import postgres_cpu_seconds, short, table
from benchmarks.work import five_frames
from eventstore import EventStore
from eventstore.store import open_log
from tests.support.citus import citus_server
from tests.support.frames import chunk
from tests.support.postgres import Server

_OWNERS, _CHUNKS = 512, 20
# A short task, and one whose answer is streamed.
_EVENTS = _OWNERS * (5 + 5 + _CHUNKS)
_SEALING = "hashtextextended('eventstore sealer', 0)"


class _Round(NamedTuple):
    """Microseconds of CPU for an event, on the coordinator and then on each worker."""

    appending: list[float]
    sealing: list[float]

    @property
    def total(self) -> list[float]:
        return [a + b for a, b in zip(self.appending, self.sealing, strict=True)]


async def _rounds(url: str, nodes: list[psycopg.Connection], rounds: int) -> list[_Round]:
    async def write(owner: str) -> None:
        for chunks in (0, _CHUNKS):
            task_id = str(uuid.uuid4())
            *frames, ending = five_frames(task_id, str(uuid.uuid4()))
            more = [chunk("word ", task_id, artifact="long", append=n > 0) for n in range(chunks)]
            for frame in (*frames, *more, ending):
                await store.append(frame, owner=owner)

    def counters() -> list[float]:
        return [postgres_cpu_seconds(node) * 1e6 / _EVENTS for node in nodes]

    def since(before: list[float]) -> list[float]:
        return [b - a for a, b in zip(before, counters(), strict=True)]

    found = []
    async with EventStore(url, outage_timeout=300) as store:
        with psycopg.connect(url, autocommit=True) as sql:
            # The first round enters the names, and warms the caches.
            for _ in range(rounds + 1):
                sql.execute(f"SELECT pg_advisory_lock({_SEALING})")
                before = counters()
                await asyncio.gather(*(write(f"owner-{n}") for n in range(_OWNERS)))
                appending, before = since(before), counters()
                sql.execute(f"SELECT pg_advisory_unlock({_SEALING})")
                await (await open_log(store)).sealer.drain()
                found.append(_Round(appending, since(before)))
    return found[1:]


async def _measure(server: Server, admin_urls: list[str], rounds: int) -> list[_Round]:
    with server.database() as url, ExitStack() as stack:
        nodes = [stack.enter_context(psycopg.connect(one, autocommit=True)) for one in admin_urls]
        return await _rounds(url, nodes, rounds)


def _worst(rounds: list[_Round], figure: Callable[[_Round], float]) -> float:
    return max(map(figure, rounds))


async def run(server: Server, rounds: int) -> None:
    alone = await _measure(server, [server.admin_url], rounds)
    primary = min(one.total[0] for one in alone)
    sealing = statistics.median(one.sealing[0] for one in alone)
    print(
        f"\nOne primary: {short(primary)} µs of CPU for an event, {short(sealing)} of them to seal."
    )
    rows = []
    for workers in (1, 2, 4):
        with citus_server(workers=workers) as cluster:
            cluster.shards = 32
            found = await _measure(cluster, [one.admin_url for one in cluster.members], rounds)
        busiest = max(found, key=lambda one: sum(one.total[1:])).total[1:]
        coordinator = _worst(found, lambda one: one.total[0])
        # One seal runs at a time. The coordinator and the workers take turns in it.
        serial = _worst(found, lambda one: one.sealing[0] + max(one.sealing[1:]))
        rows.append(
            [
                str(workers),
                short(_worst(found, lambda one: one.appending[0])),
                short(_worst(found, lambda one: one.sealing[0])),
                ", ".join(map(short, busiest)),
                f"{max(busiest) / statistics.mean(busiest):.2f}",
                f"{short(primary / coordinator)}x",
                short(1e6 / serial),
            ]
        )
    table(
        [
            "Workers",
            "Coordinator, to append (µs)",
            "Coordinator, to seal (µs)",
            "Each worker (µs)",
            "Busiest to mean",
            "Ceiling by the coordinator",
            "Ceiling by the sealer (events/s)",
        ],
        rows,
    )
