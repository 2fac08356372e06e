"""An upgrade of a large log of schema 1: prepared while that release writes, and then finished."""

import asyncio
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import psycopg

from benchmarks.figures import short, table
from eventstore import EventStore
from tests.support.load import Load
from tests.support.postgres import Server, value
from tests.support.release import FIXTURES, Release

# The upgrade reads no other large table, so only this one is filled.
_FILL = """
    INSERT INTO eventstore.payloads
    SELECT n %% 5 + 1, n %% 5 + 1, uuid_send(gen_random_uuid()), md5((n / 10)::text),
           md5((n / 5)::text), uuid_send(gen_random_uuid()), uuid_send(gen_random_uuid()),
           NULL, NULL, repeat(md5(n::text), 8)
    FROM generate_series(1, %s) n
"""


async def _longest_pause(load: Load, until: asyncio.Future[object]) -> float:
    """The most seconds in which no writer had a write acknowledged."""
    times = [time.perf_counter()]
    while not until.done():
        await load.goes_on(1, poll=0.01)
        times.append(time.perf_counter())
    return max(later - earlier for earlier, later in pairwise(times))


async def run(server: Server, rounds: int, events: int) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        release = Release((FIXTURES[0] / "commit").read_text().strip(), Path(folder))
        for _ in range(rounds):
            with server.database(migrated=False) as url:
                rows.append(await _round(release, url, events))
    headings = (
        "Events",
        "--prepare (s)",
        "Longest pause before (ms)",
        "During (ms)",
        "The rest, with no server (s)",
        "New index (bytes/event)",
    )
    table(headings, rows)


async def _round(release: Release, url: str, events: int) -> list[str]:
    release.cli(url, "migrate")
    load = Load(EventStore(url), url)
    with psycopg.connect(url, autocommit=True) as sql:
        sql.execute(_FILL, [events])
        try:
            for _ in range(2):
                await load.add_writer(release)
            before = await _longest_pause(load, asyncio.ensure_future(asyncio.sleep(5)))
            began = time.perf_counter()
            migrating = asyncio.ensure_future(load.store.migrate(prepare=True))
            during = await _longest_pause(load, migrating)
            seconds = time.perf_counter() - began
            assert migrating.result()
            # This fails if a writer has had an error.
            await load.goes_on()
        finally:
            await load.stop()
        began = time.perf_counter()
        assert await load.store.migrate()
        stopped = time.perf_counter() - began
        size = value(sql, "SELECT pg_relation_size('eventstore.payloads_idempotency_key')")
    return list(map(short, (events, seconds, before * 1000, during * 1000, stopped, size / events)))
