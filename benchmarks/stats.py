"""`stats` for the last week, in two logs that have the same weeks, but one ten times as many."""

from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta
from functools import partial

import psycopg

from benchmarks.figures import Figures, milliseconds, spread, table
from eventstore import EventStore
from tests.support.large_lists import fill_weeks
from tests.support.postgres import Server

_WEEKS = 2, 20
_EVENTS_A_REQUEST = 5
_NOW = datetime(2026, 6, 1, tzinfo=UTC)
_SINCE = _NOW - timedelta(weeks=1)


async def _round(store: EventStore) -> dict[str, float]:
    stats = partial(store.stats, owner=None)
    reads = {
        "`stats` for a week": partial(stats, created_after=_SINCE),
        "By agent and version": partial(stats, by="agent,version", created_after=_SINCE),
        "By model and day": partial(stats, by="model,day", created_after=_SINCE),
        "Of one owner": partial(stats, owner="", created_after=_SINCE),
        "Active in that week": partial(stats, active_after=_SINCE),
        "Canceled in that week": partial(stats, state="canceled", ended_after=_SINCE),
    }
    return {work: await milliseconds(read, 5) for work, read in reads.items()}


async def run(server: Server, rounds: int, events: int) -> None:
    figures, each_week = Figures(), events // _EVENTS_A_REQUEST // max(_WEEKS)
    async with AsyncExitStack() as stack:
        stores = {}
        for weeks in _WEEKS:
            url = stack.enter_context(server.database())
            # By SQL, since the store dates an event by its own clock.
            with psycopg.connect(url, autocommit=True) as sql:
                fill_weeks(sql, weeks, each_week, _NOW)
            name = f"{weeks * each_week * _EVENTS_A_REQUEST:,} events"
            stores[name] = await stack.enter_async_context(EventStore(url))
        for _ in range(rounds):
            for name, store in stores.items():
                figures.add(name, await _round(store))
    small, large = stores
    rows = [
        [work, spread(by[small]), spread(by[large]), f"{figures.ratio(work, large, small):.2f}x"]
        for work, by in figures.items()
    ]
    table([f"Milliseconds, for {each_week:,} requests", small, large, "Growth"], rows)
