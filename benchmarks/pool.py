"""What it gains to keep the last few connections warm, outside psycopg's pool."""

import asyncio
from unittest.mock import patch

from benchmarks.figures import Figures, spread, table
from benchmarks.talker import CALLER
from benchmarks.work import Contender, ScriptedTask, events_per_second, get_milliseconds
from eventstore import EventStore
from eventstore.a2a import EventSourcedEventStream, EventSourcedTaskStore
from eventstore.postgres import pool
from tests.support.postgres import Server

_PLAIN, _WARM = "psycopg's pool alone", "With warm connections"


async def _round(url: str) -> dict[str, float]:
    async with EventStore(url) as store:
        tasks = EventSourcedTaskStore(store)
        contender = Contender("", tasks, tasks, EventSourcedEventStream(store))
        # A burst first, so that the pools have opened their connections, as in any busy server.
        await events_per_second(contender, 64, 4)
        task_id = await ScriptedTask(tasks).run()
        await asyncio.gather(*(tasks.get(task_id, CALLER) for _ in range(500)))
        return {
            "Five-event tasks, 1 writer (events/s)": await events_per_second(contender, 1, 100),
            "`get` of a five-event task (per second)": 1000
            / await get_milliseconds(contender, task_id, 500),
        }


async def run(server: Server, rounds: int) -> None:
    figures = Figures()
    with server.database() as url:
        for _ in range(rounds):
            figures.add(_WARM, await _round(url))
            with patch.object(pool, "_WARM", 0):
                figures.add(_PLAIN, await _round(url))
    rows = [
        [
            work,
            spread(by[_PLAIN]),
            spread(by[_WARM]),
            f"{figures.ratio(work, _WARM, _PLAIN) - 1:.0%}",
        ]
        for work, by in figures.items()
    ]
    table(["Work", _PLAIN, _WARM, "Faster by"], rows)
