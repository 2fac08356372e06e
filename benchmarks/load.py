"""What a modest owner of `eventstore serve` notices of a greedy one."""

import asyncio
import os
import re
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.figures import short, spread, table
from benchmarks.greed import KINDS, OWNER
from benchmarks.greedy_client import Answers, greedy_client
from benchmarks.modest_client import Modest
from eventstore import EventStore
from eventstore.access.rules import Role
from eventstore.access.tokens import create_token
from tests.support.cli import COMMAND
from tests.support.light_client import LightClient
from tests.support.postgres import Server

_LEAST_SECONDS = 5
# The server indexes what was written up to two seconds later.
_AFTERMATH_SECONDS = 2.5

Load = Callable[[str, float], Awaitable[Answers]]


@dataclass
class _Round:
    figures: dict[str, float]
    errors: Counter[str]
    greedy: Answers
    cpu_seconds: float | None = None


@asynccontextmanager
async def _serving(url: str, token: str) -> AsyncIterator[tuple[str, int, Modest]]:
    """A fresh server that has warmed up: its address, its process id and its modest owner."""
    process = await asyncio.create_subprocess_exec(
        *COMMAND,
        *("serve", "--port", "0"),
        env=os.environ | {"EVENTSTORE_DATABASE_URL": url},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    try:
        address = re.search(r"http\S+", (await process.stdout.readline()).decode())[0]
        client = LightClient.with_token(address, token)
        modest = Modest(client)
        for _ in range(3):
            await modest.go_round()
        await client.request("GET", "/console/context?id=m0&report=1")
        modest.timings.clear()
        yield address, process.pid, modest
        client.close()
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


def _peak_megabytes(pid: int) -> float:
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024e-6


async def _side_by_side(url: str, token: str, load: Load) -> _Round:
    async with _serving(url, token) as (address, pid, modest):
        stop = asyncio.Event()
        going = asyncio.create_task(modest.go_round_until(stop))
        greedy = await load(address, _LEAST_SECONDS)
        ended = time.perf_counter()
        await asyncio.sleep(_AFTERMATH_SECONDS)
        stop.set()
        await going
        await modest.stream()
        peak = _peak_megabytes(pid)
    # The many quick requests of the aftermath would hide the few slow ones.
    during = [one.milliseconds for one in modest.timings if one.began < ended]
    searches = [one for one in modest.timings if one.path.startswith("/v1/search")]
    searches = [one for one in searches if one.began < ended] or searches[:1]
    figures = {
        "Median (ms)": statistics.median(during),
        "99th percentile (ms)": sorted(during)[len(during) * 99 // 100],
        "Longest (ms)": max(one.milliseconds for one in modest.timings),
        "Search's median (ms)": statistics.median(one.milliseconds for one in searches),
        "Requests": len(during),
        "Server's peak (MB)": peak,
    }
    errors = Counter(one.status for one in modest.timings if one.status != "200")
    return _Round(figures, errors, greedy)


async def _cpu_seconds_alone(url: str, token: str, load: Load) -> float:
    async with _serving(url, token) as (address, pid, _):
        server = psutil.Process(pid)
        before = sum(server.cpu_times()[:4])
        await load(address, 0)
        return sum(server.cpu_times()[:4]) - before


async def _round(url: str, name: str) -> _Round:
    async with EventStore(url) as store:
        greedy, modest, idle = [
            await create_token(store, Role.OPERATOR, owner, owner)
            for owner in (OWNER, "modest", "idle")
        ]
    async with greedy_client(name, url, greedy) as load:
        found = await _side_by_side(url, modest, load)
        if KINDS[name].shows_cpu:
            found.cpu_seconds = await _cpu_seconds_alone(url, idle, load)
    return found


def _counts(statuses: Counter[str]) -> str:
    return ", ".join(f"{count:,} of {status}" for status, count in sorted(statuses.items()))


def _cells(rounds: list[_Round]) -> dict[str, str]:
    def cell(figures: list[float]) -> str:
        return short(figures[0]) if len(figures) == 1 else spread(figures)

    statuses = sum((Counter(one.greedy.statuses) for one in rounds), Counter())
    return {
        **{name: cell([one.figures[name] for one in rounds]) for name in rounds[0].figures},
        "Errors": _counts(sum((one.errors for one in rounds), Counter())) or "0",
        "The greedy one got": _counts(statuses),
        "Its slowest (s)": cell([one.greedy.slowest for one in rounds if statuses]),
        "Server's CPU (s)": cell([o.cpu_seconds for o in rounds if o.cpu_seconds is not None]),
    }


async def run(server: Server, rounds: int, kinds: Sequence[str] | None = None) -> None:
    found: dict[str, list[_Round]] = {name: [] for name in ("quiet", *(kinds or KINDS))}
    for _ in range(rounds):
        for name, results in found.items():
            with server.database() as url:
                results.append(await _round(url, name))
    rows = [{"Greed": KINDS[name].title, **_cells(results)} for name, results in found.items()]
    table(list(rows[0]), [list(row.values()) for row in rows])
