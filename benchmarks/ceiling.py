"""The most that one primary takes, from several writing processes."""

import asyncio
import subprocess
import sys
import time
import uuid
from itertools import pairwise

import psycopg

from benchmarks.figures import STORED_BYTES, short, spread, table
from benchmarks.work import five_frames
from eventstore import EventStore
from tests.support.postgres import Server, value

_SECONDS = 5


async def _write(url: str) -> None:
    """Until its standard input closes."""
    stopping = asyncio.create_task(asyncio.to_thread(sys.stdin.read))

    async def writer() -> None:
        while not stopping.done():
            for frame in five_frames(str(uuid.uuid4()), str(uuid.uuid4())):
                await store.append(frame)

    async with EventStore(url) as store:
        print(flush=True)
        await asyncio.gather(*(writer() for _ in range(64)))


async def _rates(url: str, sql: psycopg.Connection, processes: int, rounds: int) -> list[float]:
    command, pipe = (sys.executable, "-m", __name__, url), subprocess.PIPE
    writers = [
        await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
        for _ in range(processes)
    ]
    try:
        await asyncio.gather(*(writer.stdout.readline() for writer in writers))
        marks = []
        for _ in range(rounds + 1):
            await asyncio.sleep(_SECONDS)
            marks.append(
                (time.perf_counter(), value(sql, "SELECT max(position) FROM eventstore.ledger"))
            )
    finally:
        await asyncio.gather(*(writer.communicate(b" ") for writer in writers))
    return [(b[1] - a[1]) / (b[0] - a[0]) for a, b in pairwise(marks)]


async def run(server: Server, rounds: int) -> None:
    with server.database() as url, psycopg.connect(url, autocommit=True) as sql:
        rows = [[str(n), spread(await _rates(url, sql, n, rounds))] for n in (1, 2, 4)]
        events = value(sql, "SELECT count(*) FROM eventstore.events")
        stored = float(value(sql, STORED_BYTES)) / events
        payload = float(value(sql, "SELECT avg(payload_size) FROM eventstore.events"))
    table(["Processes of 64 writers", "Events stored and sealed a second"], rows)
    print(f"\n{short(stored)} bytes on disk for each event, of which {short(payload)} are payload.")


if __name__ == "__main__":
    asyncio.run(_write(sys.argv[1]))
