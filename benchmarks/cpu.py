"""Where the time goes, for the work whose targets are hardest to meet."""

import statistics
import time
from collections.abc import Awaitable, Callable
from functools import partial

import psutil
import psycopg

from benchmarks.agents import TOKENS_EACH, delay_with
from benchmarks.compare import contenders
from benchmarks.figures import postgres_cpu_seconds, short, table
from benchmarks.handlers import IN_MEMORY, ON_POSTGRES, OURS
from benchmarks.requests import clients_at, requests_a_second
from benchmarks.server import serving
from benchmarks.work import ScriptedTask, events_per_second
from tests.support.postgres import Server

_COLUMNS = "Time", "The client's CPU", "The server's CPU", "Postgres' CPU"
_REQUESTS, _AGENTS = 320, 64


async def _costs(
    sql: psycopg.Connection, work: Callable[[], Awaitable[object]], units: int, rounds: int
) -> list[str]:
    """Milliseconds for each unit: on the clock, and of this process, its server and Postgres."""
    servers = [one for one in psutil.Process().children() if "benchmarks.server" in one.cmdline()]

    def counters() -> list[float]:
        served = sum(sum(one.cpu_times()[:2]) for one in servers)
        return [time.perf_counter(), time.process_time(), served, postgres_cpu_seconds(sql)]

    await work()
    found = []
    for _ in range(rounds):
        before = counters()
        await work()
        found.append([(b - a) * 1000 / units for a, b in zip(before, counters(), strict=True)])
    return [short(statistics.median(column)) for column in zip(*found, strict=True)]


async def run(server: Server, rounds: int) -> None:
    rows = []
    with server.database() as url, psycopg.connect(url, autocommit=True) as sql:
        for which in (IN_MEMORY, ON_POSTGRES, OURS):
            async with serving(which, url) as address, clients_at(address) as clients:
                for name, count in (("A five-event request", 1), ("The same, from 16 clients", 16)):
                    work = partial(requests_a_second, clients[:count], _REQUESTS // count)
                    rows.append([name, which, *await _costs(sql, work, _REQUESTS, rounds)])
                if which != ON_POSTGRES:
                    work = partial(delay_with, address, _AGENTS)
                    _, *cpu = await _costs(sql, work, _AGENTS * TOKENS_EACH, rounds)
                    rows.append([f"A token over HTTP, from {_AGENTS} agents", which, "", *cpu])
        async with contenders(url) as both:
            for one in both:
                for name, units, work in (
                    ("An event of a short task", 500, partial(events_per_second, one, 1, 100)),
                    ("One of 1,000 chunks", 1003, partial(_long_answer, one.writer)),
                ):
                    # The writer is this process.
                    clock, own, _, postgres = await _costs(sql, work, units, rounds)
                    rows.append([f"{name}, by `TaskManager`", one.name, clock, "", own, postgres])
    order = list(dict.fromkeys(row[0] for row in rows))
    table(["Work", "Handler or store", *_COLUMNS], sorted(rows, key=lambda r: order.index(r[0])))


async def _long_answer(writer: object) -> None:
    await ScriptedTask(writer, 1000).run()
