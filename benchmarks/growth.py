"""Two logs, one ten times the other, measured in turns. Both are filled by `eventstore import`."""

import json
import random
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import psycopg
from a2a.types import a2a_pb2 as pb

from benchmarks.figures import STORED_BYTES, Figures, milliseconds, short, spread, table
from benchmarks.talker import CALLER, text
from benchmarks.work import ScriptedTask, five_frames
from eventstore import EventStore
from eventstore.a2a import EventSourcedTaskStore
from tests.support.cli import COMMAND, Cli
from tests.support.postgres import Server, value

_random = random.Random(2)
_MEASURED = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
_SMALL_OWNER = "an owner with old tasks only"
_SOURCE_BEGAN = datetime(2020, 1, 1, tzinfo=UTC)


def peak_megabytes(url: str, *arguments: str) -> float:
    # From a small process of its own: a child's peak is never less than its parent's size.
    command = [sys.executable, "-c", _MEASURED, *COMMAND, *arguments]
    peak = subprocess.check_output(command, env=Cli(url).environment)
    return int(peak) / (1e6 if sys.platform == "darwin" else 1e3)


@dataclass
class _Log:
    url: str
    events: int
    places: list[tuple[str, str]] = field(default_factory=list)
    """A sample of its tasks, each with its context."""
    costs: dict[str, str] = field(default_factory=dict)

    def fill(self) -> None:
        for owner, events in ((_SMALL_OWNER, 1000), ("", self.events - 1000)):
            with tempfile.NamedTemporaryFile("w") as capture:
                for number in range(events // 5):
                    # Two tasks to a context, and one in five canceled.
                    if number % 2 == 0:
                        context_id = str(uuid.uuid4())
                    task_id = str(uuid.uuid4())
                    ending = "completed" if number % 5 else "canceled"
                    ending = "working" if number < 100 else ending
                    frames = five_frames(task_id, context_id, ending)
                    at = _SOURCE_BEGAN + timedelta(seconds=number)
                    frames[-1]["statusUpdate"]["status"]["timestamp"] = at.isoformat()
                    capture.writelines(json.dumps(frame) + "\n" for frame in frames)
                    if not owner and number % 20 == 0:
                        self.places.append((task_id, context_id))
                capture.flush()
                self.time("`import`", "import", capture.name, "--owner", owner)

    def time(self, work: str, *arguments: str) -> None:
        """Run the real command, for its rate and its peak memory."""
        start = time.perf_counter()
        megabytes = peak_megabytes(self.url, *arguments)
        rate = self.events / (time.perf_counter() - start)
        self.costs[work] = f"{short(rate)} events/s, {megabytes:.0f} MB"

    def go_over_everything(self) -> None:
        with psycopg.connect(self.url, autocommit=True) as sql:
            # As autovacuum would have, in the time that a real log takes to grow.
            sql.execute("VACUUM ANALYZE")
            self.time("`verify`", "verify")
            self.time("`rebuild --check`", "rebuild", "--check")
            sql.execute("TRUNCATE eventstore.tasks, eventstore.contexts")
            self.time("`rebuild` of emptied projections", "rebuild")
            before = float(value(sql, STORED_BYTES))
            self.time("Feeding the search index", "search", "word")
            sql.execute("VACUUM ANALYZE")
            added = float(value(sql, STORED_BYTES)) - before
            self.costs["On disk, for each event"] = f"{before / self.events:,.0f} bytes"
            self.costs["The search index adds"] = f"{added / self.events:,.0f} bytes"


async def _round(log: _Log, store: EventStore) -> dict[str, float]:
    tasks = EventSourcedTaskStore(store)
    reads = {
        "`get`": lambda: tasks.get(_random.choice(log.places)[0], CALLER),
        "`branches`": lambda: store.branches(_random.choice(log.places)[1]),
        "`contexts`": lambda: store.contexts(owner=None),
        "`contexts`, mixed": lambda: store.contexts(owner=None, mixed=True),
        "`contexts` of an owner with old ones only": lambda: store.contexts(owner=_SMALL_OWNER),
        "`contexts`, by the source's dates": lambda: store.contexts(owner=None, dates="source"),
        "`tasks`": lambda: store.tasks(owner=None),
        "`tasks`, canceled": lambda: store.tasks(owner=None, state="canceled"),
        "`tasks`, idle": lambda: store.tasks(owner=None, idle=timedelta(0)),
        "`tasks`, longest idle first": lambda: store.tasks(owner=None, order="longest-idle"),
        "`tasks` of an owner, longest idle first": lambda: store.tasks(order="longest-idle"),
        "`tasks`, by the source's dates": lambda: store.tasks(owner=None, dates="source"),
        "`tasks` of an owner, by the source's dates": lambda: store.tasks(dates="source"),
        "`tasks` of an owner with old ones only": lambda: store.tasks(owner=_SMALL_OWNER),
        "`search` for a word": lambda: store.search(text(1), owner=None),
        "ListTasks, with its exact `total_size`": lambda: tasks.list(pb.ListTasksRequest(), CALLER),
    }
    found = {work: await milliseconds(read, 20) for work, read in reads.items()}
    return {"Five appends": await milliseconds(lambda: ScriptedTask(tasks).run(), 50), **found}


async def run(server: Server, rounds: int, events: int) -> None:
    figures = Figures()
    async with AsyncExitStack() as stack:
        logs = [_Log(stack.enter_context(server.database()), n) for n in (events // 10, events)]
        for log in logs:
            log.fill()
            log.go_over_everything()
        small, large = names = [f"{log.events:,} events" for log in logs]
        table(["Work", *names], [[w, *(log.costs[w] for log in logs)] for w in logs[0].costs])
        stores = [await stack.enter_async_context(EventStore(log.url)) for log in logs]
        for _ in range(rounds):
            for name, log, store in zip(names, logs, stores, strict=True):
                figures.add(name, await _round(log, store))
    rows = [
        [work, spread(by[small]), spread(by[large]), f"{figures.ratio(work, large, small):.2f}x"]
        for work, by in figures.items()
    ]
    table(["Milliseconds", *names, "Growth"], rows)
