"""What a token costs, from the executor through a whole handler to its caller."""

import asyncio
import time

import psycopg
from a2a.server.request_handlers import RequestHandler

from benchmarks.figures import STORED_BYTES, Figures, milliseconds, postgres_cpu_seconds
from benchmarks.handlers import ALL, open_handler
from benchmarks.talker import TOKENS_A_SECOND, stream_through
from tests.support.postgres import Server, value

UNPACED = "1,000 one-word chunks, unpaced (ms)"
CPU = "CPU for a token at 50 a second, 50 agents (ms)"
DISK = "Disk for a token, 50 agents (bytes)"

_AGENTS, _TOKENS = 50, 200


def _cpu_seconds(sql: psycopg.Connection) -> float:
    return time.process_time() + postgres_cpu_seconds(sql)


async def _paced(
    handler: RequestHandler, sql: psycopg.Connection, agents: int
) -> tuple[float, float]:
    """The milliseconds of CPU and the bytes for each token. The sealer's work counts too."""
    await asyncio.sleep(0.3)
    stored, cpu, now = value(sql, STORED_BYTES), _cpu_seconds(sql), time.time()

    async def agent(delay: float) -> None:
        await asyncio.sleep(delay)
        await stream_through(handler, _TOKENS, words=1, paced_from=now + delay)

    # Out of step with each other, as real agents are.
    await asyncio.gather(*(agent(n * 11.3 / TOKENS_A_SECOND / agents) for n in range(agents)))
    await asyncio.sleep(0.3)
    cpu, tokens = _cpu_seconds(sql) - cpu, agents * _TOKENS
    return cpu * 1000 / tokens, float(value(sql, STORED_BYTES) - stored) / tokens


async def _round(handler: RequestHandler, sql: psycopg.Connection) -> dict[str, float]:
    await asyncio.gather(*(stream_through(handler, 20) for _ in range(16)))
    cpu, disk = await _paced(handler, sql, _AGENTS)
    return {
        UNPACED: await milliseconds(lambda: stream_through(handler, 1000, words=1), 3),
        CPU: cpu,
        "The same, 10 agents (ms)": (await _paced(handler, sql, 10))[0],
        "The same, a lone agent (ms)": (await _paced(handler, sql, 1))[0],
        DISK: disk,
    }


async def run(server: Server, rounds: int) -> Figures:
    figures = Figures()
    for _ in range(rounds):
        # One at a time, so that none is charged for another's idling or vacuuming.
        for which in ALL:
            with server.database() as url, psycopg.connect(url, autocommit=True) as sql:
                async with open_handler(which, url) as handler:
                    figures.add(which, await _round(handler, sql))
    figures.show(ALL)
    return figures
