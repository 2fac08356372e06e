"""What the same number of events costs with no A2A and no chain, projections or sealer."""

import asyncio
import uuid
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor

from eventsourcing.persistence import StoredEvent
from eventsourcing.postgres import PostgresApplicationRecorder, PostgresDatastore
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import AsyncConnectionPool

from benchmarks.figures import per_second
from benchmarks.talker import text

Rates = tuple[float, float, float]
"""Events a second with 1 writer and with 64, and the seconds for 1,000 in a row."""

_POOL = 16


async def _rates(write: Callable[[int], Awaitable[None]]) -> Rates:
    await per_second(lambda: write(5), _POOL, 3)
    one, many = [5 * await per_second(lambda: write(5), *shape) for shape in ((1, 150), (64, 10))]
    return one, many, 1 / await per_second(lambda: write(1000), 1, 1)


async def floor(url: str) -> Rates:
    """One bare INSERT for each event."""
    options = {"min_size": _POOL, "kwargs": {"autocommit": True}, "open": False}
    async with AsyncConnectionPool(url, **options) as pool:
        async with pool.connection() as connection:
            await connection.execute(
                "CREATE TABLE IF NOT EXISTS floor (n bigserial PRIMARY KEY, body text)"
            )

        async def write(events: int) -> None:
            async with pool.connection() as connection:
                for _ in range(events):
                    await connection.execute("INSERT INTO floor (body) VALUES (%s)", [text(40)])

        return await _rates(write)


async def eventsourcing_recorder(url: str) -> Rates:
    """It is synchronous, so each writer is a thread. This recorder also gives a global order."""
    given = conninfo_to_dict(url)
    login = [given.get(key, "") for key in ("dbname", "host", "port", "user", "password")]
    with (
        PostgresDatastore(*login, pool_size=_POOL, max_overflow=0) as datastore,
        ThreadPoolExecutor(64) as threads,
    ):
        recorder = PostgresApplicationRecorder(datastore)
        recorder.create_table()

        def write(events: int) -> None:
            stream = uuid.uuid4()
            for version in range(events):
                recorder.insert_events([StoredEvent(stream, version, "event", text(40).encode())])

        loop = asyncio.get_running_loop()
        return await _rates(lambda events: loop.run_in_executor(threads, write, events))
