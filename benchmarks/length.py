"""What a task costs as it gets longer."""

import psycopg

from benchmarks.figures import STORED_BYTES, cost_of, spread, table
from benchmarks.work import ScriptedTask, stream_through_handler
from eventstore import EventStore
from eventstore.a2a import EventSourcedTaskStore
from tests.support.postgres import Server, value


async def run(server: Server, rounds: int) -> None:
    rows = []
    with server.database() as url, psycopg.connect(url, autocommit=True) as sql:
        async with EventStore(url) as store:
            tasks = EventSourcedTaskStore(store)
            ways = {
                "The handler": lambda chunks: stream_through_handler(store, chunks),
                "The handler, as status messages": lambda chunks: stream_through_handler(
                    store, chunks, as_statuses=True
                ),
                "The SDK's `TaskManager`": lambda chunks: ScriptedTask(tasks, chunks).run(),
            }
            for way, write in ways.items():
                for chunks in (100, 1000, 10_000):
                    costs = []
                    for _ in range(rounds):
                        before = value(sql, STORED_BYTES)
                        cost = await cost_of(write(chunks), sql)
                        costs.append((*cost, float(value(sql, STORED_BYTES) - before) / 1e6))
                    rows.append([way, f"{chunks:,}", *map(spread, zip(*costs, strict=True))])
    table(["Through", "Chunks", "Seconds", "WAL (MB)", "On disk (MB)"], rows)
