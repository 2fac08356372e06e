"""What leases cost a request: this handler with and without them, and the first release's."""

import asyncio
import statistics
import tempfile
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from benchmarks.figures import Figures, milliseconds, spread, table
from benchmarks.handlers import OURS
from benchmarks.requests import ask, clients_of, requests_a_second
from benchmarks.server import UNLEASED
from tests.support.postgres import Server, value
from tests.support.release import FIXTURES, Release

_FIRST, _WITH = "The first release", "With leases"
_REQUESTS = 20
# The machine's speed drifts by more than what is measured, so the servers take many short turns.
_TURNS = 30
_NEXT_TRANSACTION = "SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint"


async def run(server: Server, rounds: int) -> None:
    figures = Figures()
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        release = Release((FIXTURES[0] / "commit").read_text().strip(), folder)
        old = stack.enter_context(server.database(migrated=False))
        release.cli(old, "migrate")
        servers = {
            _WITH: clients_of(OURS, stack.enter_context(server.database())),
            UNLEASED: clients_of(UNLEASED, stack.enter_context(server.database())),
            _FIRST: clients_of(OURS, old, **release.process),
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
        [work, spread(by[_WITH]), *(_beside(by[_WITH], by[other]) for other in (UNLEASED, _FIRST))]
        for work, by in figures.items()
    ]
    table(["Work", _WITH, f"More than {UNLEASED.lower()}", f"More than {_FIRST.lower()}"], rows)


def _beside(ours: list[float], theirs: list[float]) -> str:
    """Turn by turn."""
    return f"{statistics.median(a / b for a, b in zip(ours, theirs, strict=True)) - 1:+.1%}"
