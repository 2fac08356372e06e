"""How many streaming agents one server process holds, before their tokens come late."""

import asyncio
import gc
import statistics
import time

from benchmarks.figures import Figures
from benchmarks.handlers import ALL
from benchmarks.server import serving
from benchmarks.talker import TOKENS_A_SECOND, split_stream
from tests.support.light_client import LightClient
from tests.support.postgres import Server

AGENTS = "Agents at 50 tokens a second"

TOKENS_EACH, _MOST_DELAY = 250, 0.25
_STEPS = (
    1,
    2,
    3,
    4,
    6,
    8,
    12,
    16,
    20,
    24,
    32,
    40,
    48,
    64,
    80,
    96,
    112,
    128,
    160,
    192,
    256,
    320,
    384,
    512,
)


async def _delays(address: str, start: float) -> list[float]:
    """From when each token was due, so that an agent which is held up counts as late.

    The SDK's client would take more CPU than the server.
    """
    await asyncio.sleep(start - time.time())
    due = start + 0.1
    delays: list[float] = []
    async for count in split_stream(LightClient(address), TOKENS_EACH, words=1, paced_from=due):
        for _ in range(count):
            delays.append(time.time() - due - len(delays) / TOKENS_A_SECOND)
    return delays


async def delay_with(address: str, agents: int) -> float:
    """The 99th percentile. The agents begin within one second."""
    now = time.time()
    found = await asyncio.gather(*(_delays(address, now + n / agents) for n in range(agents)))
    return statistics.quantiles([delay for some in found for delay in some], n=100)[98]


async def _most_agents(address: str) -> tuple[int, float]:
    """Up the steps, three at a time, and then back down to one that holds."""
    for top in range(0, len(_STEPS), 3):
        if (delay := await delay_with(address, _STEPS[top])) >= _MOST_DELAY:
            break
    while top and delay >= _MOST_DELAY:
        top -= 1
        delay = await delay_with(address, _STEPS[top])
    return _STEPS[top] * (delay < _MOST_DELAY), delay


async def run(server: Server, rounds: int) -> Figures:
    """One search for each, whatever the number of rounds."""
    # This process's own pauses would count as the server's.
    gc.freeze()
    figures = Figures()
    for which in ALL:
        with server.database() as url:
            async with serving(which, url) as address:
                agents, delay = await _most_agents(address)
        figures.add(which, {AGENTS: agents, "Their 99th percentile of delay (ms)": delay * 1000})
    figures.show(ALL)
    return figures
