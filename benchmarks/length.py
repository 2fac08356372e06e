"""What a task costs as it gets longer."""

from functools import partial

import psycopg

from benchmarks.figures import STORED_BYTES, cost_of, spread, table
from benchmarks.handlers import OURS, UNMERGED, open_handler
from benchmarks.talker import stream_through
from benchmarks.work import ScriptedTask
from eventstore import EventStore
from eventstore.a2a import EventSourcedTaskStore
from tests.support.postgres import Server, value


async def run(server: Server, rounds: int) -> None:
    rows = []
    with server.database() as url, psycopg.connect(url, autocommit=True) as sql:
        async with (
            EventStore(url) as store,
            open_handler(OURS, url) as handler,
            open_handler(UNMERGED, url) as unmerged,
        ):
            tasks = EventSourcedTaskStore(store)
            ways = {
                "The handler": partial(stream_through, handler),
                "The handler, as status messages": partial(
                    stream_through, handler, as_statuses=True
                ),
                UNMERGED: partial(stream_through, unmerged),
                "The same, as status messages": partial(stream_through, unmerged, as_statuses=True),
                "The SDK's `TaskManager`": lambda chunks: ScriptedTask(tasks, chunks).run(),
            }
            for way, write in ways.items():
                for chunks in (1000, 10_000):
                    costs = []
                    for _ in range(rounds):
                        before = value(sql, STORED_BYTES)
                        cost = await cost_of(write(chunks), sql)
                        costs.append((*cost, float(value(sql, STORED_BYTES) - before) / 1e6))
                    rows.append([way, f"{chunks:,}", *map(spread, zip(*costs, strict=True))])
    table(["Through", "Chunks", "Seconds", "WAL (MB)", "On disk (MB)"], rows)
