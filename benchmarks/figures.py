"""Taking figures, and printing them as Markdown."""

import asyncio
import statistics
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

import psutil
import psycopg

from tests.support.postgres import value

STORED_BYTES = """
    SELECT sum(pg_total_relation_size(oid)) FROM pg_class
    WHERE relnamespace::regnamespace::text IN ('eventstore', 'public') AND relkind = 'r'
"""


class Figures(defaultdict[str, dict[str, list[float]]]):
    """For each kind of work and each column, one figure a round."""

    def __init__(self) -> None:
        super().__init__(lambda: defaultdict(list))

    def add(self, column: str, found: dict[str, float]) -> None:
        for work, figure in found.items():
            self[work][column].append(figure)

    def ratio(self, work: str, above: str, below: str) -> float:
        return statistics.median(self[work][above]) / statistics.median(self[work][below])

    def better_by(self, work: str, ours: str, other: str) -> float:
        return self.ratio(work, *((ours, other) if work.endswith("/s)") else (other, ours)))

    def at_worst(self, work: str, ours: str, other: str) -> float:
        """Our slowest round against the other's fastest."""
        above, below = (ours, other) if work.endswith("/s)") else (other, ours)
        return min(self[work][above]) / max(self[work][below])

    def show(self, columns: Sequence[str]) -> None:
        rows = [[work, *(spread(by[name]) for name in columns)] for work, by in self.items()]
        table(["Work", *columns], rows)


def table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print()
    for row in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(row)} |", flush=True)


def short(figure: float) -> str:
    return f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"


def spread(figures: Sequence[float]) -> str:
    if not figures:
        return ""
    if len(figures) == 1:
        return short(figures[0])
    return f"{short(statistics.median(figures))} ({short(min(figures))} to {short(max(figures))})"


def postgres_cpu_seconds(sql: psycopg.Connection) -> float:
    """Of all its processes, which must be on this machine."""
    postmaster = psutil.Process(sql.info.backend_pid).parent()
    while True:
        children = postmaster.children()
        # The time of one that ends meanwhile moves to the postmaster, so all are read again.
        with suppress(psutil.NoSuchProcess):
            return sum(sum(one.cpu_times()[:4]) for one in (postmaster, *children))


async def cost_of(work: Awaitable[object], sql: psycopg.Connection) -> tuple[float, float]:
    """The seconds that it took, and the megabytes of WAL."""
    # The sealer's writes count too: those for this work, and not those for the work before.
    await asyncio.sleep(0.3)
    before = value(sql, "SELECT pg_current_wal_insert_lsn()::text")
    start = time.perf_counter()
    await work
    seconds = time.perf_counter() - start
    await asyncio.sleep(0.3)
    return seconds, float(
        value(sql, "SELECT pg_current_wal_insert_lsn() - %s::pg_lsn", before)
    ) / 1e6


async def milliseconds(work: Callable[[], Awaitable[object]], times: int) -> float:
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        await work()
        taken.append(time.perf_counter() - start)
    return statistics.median(taken) * 1000


async def per_second(work: Callable[[], Awaitable[object]], workers: int, times: int) -> float:
    async def worker() -> None:
        for _ in range(times):
            await work()

    start = time.perf_counter()
    await asyncio.gather(*(worker() for _ in range(workers)))
    return workers * times / (time.perf_counter() - start)
