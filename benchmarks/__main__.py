"""Runs each kind of work on both stores in turns, and prints Markdown tables."""

import argparse
import asyncio
import os
import platform
import statistics
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from typing import Any

import psycopg
from a2a.server.cluster import DatabaseTaskEventStream, VersionedDatabaseTaskStore

from benchmarks.work import (
    Contender,
    ScriptedTask,
    cancel_milliseconds,
    events_per_second,
    get_milliseconds,
    stream_through_handler,
)
from eventstore import EventStore
from eventstore.a2a import EventSourcedEventStream, EventSourcedTaskStore
from tests.support.postgres import postgres_server, value
from tests.support.sdk import sdk_engine

STORED_BYTES = """
    SELECT sum(pg_total_relation_size(oid)) FROM pg_class
    WHERE relnamespace = 'eventstore'::regnamespace AND relkind = 'r'
"""


@asynccontextmanager
async def contenders(url: str) -> AsyncIterator[tuple[Contender, Contender]]:
    async with (
        EventStore(url) as one,
        EventStore(url) as two,
        sdk_engine(url, pool_size=16) as first,
        sdk_engine(url, pool_size=16) as second,
    ):
        writer = VersionedDatabaseTaskStore(first)
        await writer.initialize()
        ours = EventSourcedTaskStore(one), EventSourcedTaskStore(two), EventSourcedEventStream(two)
        theirs = writer, VersionedDatabaseTaskStore(second), DatabaseTaskEventStream(second)
        yield Contender("sdk", *theirs), Contender("ours", *ours)


async def cost_of(work: Awaitable[Any], sql: psycopg.Connection) -> tuple[Any, float, float]:
    """Its result, the seconds it took, and the megabytes of WAL."""
    before = value(sql, "SELECT pg_current_wal_insert_lsn()::text")
    start = time.perf_counter()
    result = await work
    seconds = time.perf_counter() - start
    # The sealer's writes count too.
    await asyncio.sleep(0.3)
    wal = value(sql, "SELECT pg_current_wal_insert_lsn() - %s::pg_lsn", before)
    return result, seconds, float(wal) / 1e6


async def one_round(contender: Contender, sql: psycopg.Connection) -> dict[str, float]:
    long_id, seconds, wal = await cost_of(ScriptedTask(contender.writer).run(1000), sql)
    short_id = await ScriptedTask(contender.writer).run(chunks=2)
    return {
        "Five-event tasks, 1 writer (events/s)": await events_per_second(contender, 1, 150),
        "The same, 64 writers (events/s)": await events_per_second(contender, 64, 6),
        "One answer in 1,000 chunks (s)": seconds,
        "WAL for that answer (MB)": wal,
        "`get` of a five-event task (ms)": await get_milliseconds(contender, short_id, 300),
        "`get` of the 1,000-chunk task (ms)": await get_milliseconds(contender, long_id, 40),
        "A cancel, seen on another replica (ms)": await cancel_milliseconds(contender, 7),
    }


async def compare(both: tuple[Contender, ...], sql: psycopg.Connection, rounds: int) -> None:
    results: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for contender in both:
        await events_per_second(contender, 16, 3)
    for _ in range(rounds):
        for contender in both:
            for work, figure in (await one_round(contender, sql)).items():
                results[work][contender.name].append(figure)
    print("\n| Work | The SDK's store | This store | Better by |\n| --- | --- | --- | --- |")
    for work, figures in results.items():
        ratio = statistics.median(figures["sdk"]) / statistics.median(figures["ours"])
        ratio = 1 / ratio if work.endswith("/s)") else ratio
        print(f"| {work} | {spread(figures['sdk'])} | {spread(figures['ours'])} | {ratio:.1f}x |")


async def scale(store: EventStore, sql: psycopg.Connection, rounds: int) -> None:
    tasks = EventSourcedTaskStore(store)
    ways = {
        "The handler": lambda chunks: stream_through_handler(store, chunks),
        "The SDK's `TaskManager`": lambda chunks: ScriptedTask(tasks).run(chunks),
    }
    print("\n| Through | Chunks | Seconds | WAL (MB) | On disk (MB) |" + "\n" + "| --- " * 5 + "|")
    for way, run in ways.items():
        for chunks in (100, 1000, 10_000):
            rows = []
            for _ in range(rounds):
                before = value(sql, STORED_BYTES)
                _, seconds, wal = await cost_of(run(chunks), sql)
                rows.append((seconds, wal, float(value(sql, STORED_BYTES) - before) / 1e6))
            figures = " | ".join(spread(column) for column in zip(*rows, strict=True))
            print(f"| {way} | {chunks:,} | {figures} |")


async def read_everything(store: EventStore, sql: psycopg.Connection, rounds: int) -> None:
    """Over whatever the other parts have written."""
    events = value(sql, "SELECT count(*) FROM eventstore.events")
    print(f"\n| Over {events:,} events | Events/s |\n| --- | --- |")

    async def rebuild() -> None:
        sql.execute("TRUNCATE eventstore.tasks, eventstore.contexts")
        await store.rebuild()

    async def verify() -> None:
        assert (await store.verify()).ok

    for name, run in (("`rebuild` of emptied views", rebuild), ("`verify`", verify)):
        rates = [events / (await cost_of(run(), sql))[1] for _ in range(rounds)]
        print(f"| {name} | {spread(rates)} |")


def spread(figures: list[float] | tuple[float, ...]) -> str:
    def short(figure: float) -> str:
        return f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"

    return f"{short(statistics.median(figures))} ({short(min(figures))} to {short(max(figures))})"


async def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=["compare", "scale"])
    arguments = parser.parse_args()
    with (
        postgres_server() as server,
        server.database() as url,
        psycopg.connect(url, autocommit=True) as sql,
    ):
        settings = ("server_version", "fsync", "synchronous_commit")
        print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
        print(", ".join(f"{name} {value(sql, f'SHOW {name}')}" for name in settings))
        print(f"Medians of {arguments.rounds} rounds, with the lowest and the highest.")
        if arguments.only != "scale":
            async with contenders(url) as both:
                await compare(both, sql, arguments.rounds)
        async with EventStore(url) as store:
            if arguments.only != "compare":
                await scale(store, sql, arguments.rounds)
            await read_everything(store, sql, arguments.rounds)


asyncio.run(main())
