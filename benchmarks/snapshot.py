"""What an append costs while a snapshot stays open, as in pg_dump."""

import itertools
import time
from collections.abc import Iterator
from datetime import UTC, datetime

import psycopg

from benchmarks.figures import short, table
from benchmarks.talker import text
from benchmarks.work import five_frames
from eventstore import EventStore
from tests.support.frames import chunk, status, task
from tests.support.postgres import Server

_EVENTS, _TIMED = 40_000, 2000


def _short_tasks() -> Iterator[dict]:
    for number in itertools.count():
        yield from five_frames(f"t{number}", f"c{number}")


def _chunks() -> Iterator[dict]:
    yield from (task(), status("working"), chunk(""))
    while True:
        yield chunk(text(1), append=True)


def _statuses() -> Iterator[dict]:
    yield task()
    while True:
        yield status("working", says=text(1), at=datetime.now(UTC).isoformat())


async def _mean_milliseconds(store: EventStore, frames: Iterator[dict], count: int) -> float:
    began = time.perf_counter()
    for frame in itertools.islice(frames, count):
        await store.append(frame)
    return (time.perf_counter() - began) * 1000 / count


async def run(server: Server, rounds: int) -> None:
    """One run for each, whatever the number of rounds."""
    rows = []
    shapes = {"Short tasks": _short_tasks, "One task's chunks": _chunks, "Its statuses": _statuses}
    for name, shape in shapes.items():
        with server.database() as url, server.database() as new, psycopg.connect(url) as dump:
            async with EventStore(url) as store, EventStore(new) as fresh:
                dump.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
                dump.execute("SELECT count(*) FROM eventstore.events")
                pairs = (fresh, shape()), (store, shape())
                await _mean_milliseconds(*pairs[1], _EVENTS)
                # In turns, since the machine's speed drifts.
                turns = [
                    [await _mean_milliseconds(*pair, 100) for pair in pairs]
                    for _ in range(_TIMED // 100)
                ]
        usual, late = (sum(column) / len(turns) for column in zip(*turns, strict=True))
        rows.append([name, short(usual), short(late), f"{late / usual:.2f}x"])
    table(["An append (ms)", "In a new store", f"After {_EVENTS:,} events", "Growth"], rows)
