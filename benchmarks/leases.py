"""What leases cost a request: this handler beside the first release's, which has none."""

import asyncio
import statistics
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

import psycopg

from benchmarks.figures import Figures, milliseconds, per_second, spread, table
from benchmarks.requests import ask, client_of
from benchmarks.server import OURS
from tests.support.postgres import Server, value
from tests.support.release import FIXTURES, Release

_WITHOUT, _WITH = "The first release", "With leases"
_REQUESTS = 40
_NEXT_TRANSACTION = "SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint"


async def run(server: Server, rounds: int) -> None:
    figures = Figures()
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        release = Release((FIXTURES[0] / "commit").read_text().strip(), folder)
        old = stack.enter_context(server.database(migrated=False))
        new = stack.enter_context(server.database())
        release.cli(old, "migrate")
        sql = stack.enter_context(psycopg.connect(new, autocommit=True))
        clients = {
            _WITHOUT: await stack.enter_async_context(client_of(OURS, old, **release.process)),
            _WITH: await stack.enter_async_context(client_of(OURS, new)),
        }
        for client in clients.values():
            await per_second(lambda client=client: ask(client, 2), 16, 4)
        for number in range(rounds):
            for which, client in sorted(clients.items(), reverse=bool(number % 2)):
                await asyncio.sleep(0.2)
                before = value(sql, _NEXT_TRANSACTION)
                alone = await milliseconds(lambda client=client: ask(client, 2), _REQUESTS)
                commits = (value(sql, _NEXT_TRANSACTION) - before) / _REQUESTS
                together = await per_second(lambda client=client: ask(client, 2), 16, 4)
                found = {"A five-event request (ms)": alone, "Commits for each": commits}
                figures.add(which, {**found, "The same, 16 clients (ms each)": 1000 / together})
    rows = []
    for work, by in figures.items():
        # Round by round, since the machine's speed drifts.
        more = statistics.median(a / b for a, b in zip(by[_WITH], by[_WITHOUT], strict=True)) - 1
        rows.append([work, spread(by[_WITHOUT]), spread(by[_WITH]), f"{more:+.1%}"])
    table(["Work", _WITHOUT, _WITH, "More by"], rows)
