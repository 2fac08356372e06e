"""What leases cost a request: this handler with and without them."""

import asyncio
import statistics
from contextlib import AsyncExitStack
from functools import partial

from benchmarks.figures import Figures, milliseconds, spread, table
from benchmarks.handlers import OURS
from benchmarks.requests import ask, clients_of, requests_a_second
from benchmarks.server import UNLEASED
from tests.support.postgres import Server, value

_WITH = "With leases"
_REQUESTS = 20
# The machine's speed drifts by more than what is measured, so the servers take many short turns.
_TURNS = 30
_NEXT_TRANSACTION = "SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint"


async def run(server: Server, rounds: int) -> None:
    figures = Figures()
    async with AsyncExitStack() as stack:
        servers = {
            _WITH: clients_of(OURS, stack.enter_context(server.database())),
            UNLEASED: clients_of(UNLEASED, stack.enter_context(server.database())),
        }
        clients = {name: await stack.enter_async_context(one) for name, one in servers.items()}
        asks = [(name, partial(ask, all_of[0], 2)) for name, all_of in clients.items()]
        for all_of in clients.values():
            await requests_a_second(all_of, 4)
        for _ in range(rounds):
            for which, request in asks:
                # The sealer's commits count too: those for this server, and not the one before.
                await asyncio.sleep(0.2)
                before = value(server.admin, _NEXT_TRANSACTION)
                await milliseconds(request, _REQUESTS)
                commits = value(server.admin, _NEXT_TRANSACTION) - before
                figures.add(which, {"Commits for each request": commits / _REQUESTS})
            for _ in range(_TURNS):
                asks.append(asks.pop(0))
                for which, request in asks:
                    figures.add(
                        which, {"A five-event request (ms)": await milliseconds(request, 3)}
                    )
                for which, _ in asks:
                    each = 1000 / await requests_a_second(clients[which], 2)
                    figures.add(which, {"The same, 16 clients (ms each)": each})
    rows = [
        [work, spread(by[_WITH]), _beside(by[_WITH], by[UNLEASED])] for work, by in figures.items()
    ]
    table(["Work", _WITH, f"More than {UNLEASED.lower()}"], rows)


def _beside(ours: list[float], theirs: list[float]) -> str:
    """Turn by turn."""
    return f"{statistics.median(a / b for a, b in zip(ours, theirs, strict=True)) - 1:+.1%}"
