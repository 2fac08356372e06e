"""Both stores, in turns, through the SDK's `TaskManager`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import psycopg
from a2a.server.cluster import DatabaseTaskEventStream, VersionedDatabaseTaskStore

from benchmarks import baselines
from benchmarks.figures import Figures, cost_of
from benchmarks.handlers import ON_POSTGRES, OURS
from benchmarks.work import (
    Contender,
    ScriptedTask,
    cancel_milliseconds,
    events_per_second,
    get_milliseconds,
)
from eventstore import EventStore
from eventstore.a2a import EventSourcedEventStream, EventSourcedTaskStore
from tests.support.postgres import Server
from tests.support.sdk import sdk_engine

ONE_WRITER = "Five-event tasks, 1 writer (events/s)"
LONG_ANSWER = "One answer in 1,000 chunks (s)"
_BASELINES = {"Bare INSERTs": baselines.floor, "`eventsourcing`": baselines.eventsourcing_recorder}
_WORK = (
    ONE_WRITER,
    "The same, 64 writers (events/s)",
    LONG_ANSWER,
    "WAL for that answer (MB)",
    "`get` of a five-event task (ms)",
    "`get` of the 1,000-chunk task (ms)",
    "A cancel, seen on another replica (ms)",
)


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
        yield Contender(ON_POSTGRES, *theirs), Contender(OURS, *ours)


async def _round(contender: Contender, sql: psycopg.Connection) -> list[float]:
    long = ScriptedTask(contender.writer, 1000)
    return [
        await events_per_second(contender, 1, 150),
        await events_per_second(contender, 64, 10),
        *await cost_of(long.run(), sql),
        await get_milliseconds(contender, await ScriptedTask(contender.writer).run(), 300),
        await get_milliseconds(contender, long.id, 40),
        await cancel_milliseconds(contender, 7),
    ]


async def run(server: Server, rounds: int) -> Figures:
    figures = Figures()
    with server.database() as url, psycopg.connect(url, autocommit=True) as sql:
        async with contenders(url) as both:
            for contender in both:
                await events_per_second(contender, 16, 3)
            for _ in range(rounds):
                for contender in both:
                    found = await _round(contender, sql)
                    figures.add(contender.name, dict(zip(_WORK, found, strict=True)))
                for name, baseline in _BASELINES.items():
                    figures.add(name, dict(zip(_WORK, await baseline(url), strict=False)))
    figures.show([ON_POSTGRES, OURS, *_BASELINES])
    return figures
