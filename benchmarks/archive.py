"""The archive, on a local S3 server: what a task costs, how fast it leaves, and reading it back."""

import asyncio
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from typing import LiteralString
from unittest.mock import patch

import psycopg
from a2a.server.tasks import TaskUpdater
from a2a.types import a2a_pb2 as pb

from benchmarks.figures import STORED_BYTES, Figures, milliseconds, short, spread, table
from benchmarks.growth import peak_megabytes
from benchmarks.talker import CALLER, TOKENS_A_SECOND, Talker, asking
from eventstore import EventStore
from eventstore.a2a import EventSourcedRequestHandler, record_usage, step
from eventstore.a2a.handler import executing
from tests.support.archives import stream
from tests.support.cli import COMMAND, Cli
from tests.support.postgres import Server, value
from tests.support.programs import s3_server
from tests.support.scripted import card

_random = random.Random(3)
_WORDS = 190
"""About 1.1 kB."""
_EVENTS_A_TASK = 51
_AT_ONCE = 50
_FIRST_TASKS = 300
_STEADY_SECONDS = 300
_STEADY_TASKS_A_SECOND = 25
_BLOCK = 2048
_COUNTS = "SELECT (SELECT count(*) FROM eventstore.events), count(*) FROM eventstore.tasks"
_LAST_POSITION = "SELECT max(position) FROM eventstore.ledger"
_SHAPES = {
    "A streamed answer of 1.1 kB, from 50 agents at 50 tokens a second": (500, {"is_paced": True}),
    "The same, canceled halfway": (500, {"is_canceled": True}),
    "The same text in 1,000 events": (200, {"events": 1000}),
    "That text nine times over, in 10,000 events": (40, {"events": 10_000, "at_once": 10}),
    "An answer of 1,000 words": (200, {"words": 1000}),
    "An answer with 100 steps": (200, {"steps": 100}),
    "An answer with 10 model calls": (500, {"calls": 10}),
    "An answer with 100 model calls": (200, {"calls": 100}),
}


@cache
def _prose() -> list[str]:
    """The words of this project's docs, without their code and tables."""
    pages = (page.read_text() for page in sorted(Path(__file__).parents[1].glob("docs/*/*.md")))
    text = re.sub(r"(?ms)^```.*?^```|^[|#][^\n]*|\]\([^)]*\)|[`\[*]", "", "\n".join(pages))
    return [f"{word} " for word in text.split()]


class _Author(Talker):
    def __init__(self, store: EventStore) -> None:
        self._store = store

    async def answer(
        self,
        updater: TaskUpdater,
        chunks: int,
        events: int = _EVENTS_A_TASK - 4,
        steps: int = 0,
        calls: int = 0,
        is_paced: bool = False,
        is_canceled: bool = False,
    ) -> None:
        """Unpaced, it makes as many events as a busy server would, without taking the time."""
        await updater.start_work()
        for number in range(steps):
            await step("look up", abs, number)
        for _ in range(calls):
            tokens = _random.randrange(500, 9000), _random.randrange(20, 900)
            await record_usage(model="gpt-4o", input_tokens=tokens[0], output_tokens=tokens[1])
        start = _random.randrange(len(_prose()) - chunks)
        tokens, began = _prose()[start : start + chunks], time.monotonic()
        if events > chunks:
            tokens = list(islice(cycle("".join(tokens)), max(events, sum(map(len, tokens)))))
        for number, token in enumerate(tokens):
            await updater.add_artifact([pb.Part(text=token)], "answer", append=number > 0)
            if is_paced:
                await asyncio.sleep(began + (number + 1) / TOKENS_A_SECOND - time.monotonic())
            elif (number + 1) * events // len(tokens) > number * events // len(tokens):
                await executing.get().flush()
            if is_canceled and number == len(tokens) // 2:
                await self._store.cancel(
                    updater.task_id, reason="The user asked for something else"
                )
                return
        await updater.complete()


@asynccontextmanager
async def _serving(url: str) -> AsyncIterator[Callable[..., Awaitable[str]]]:
    """Gives what asks for one answer, and gives the id of its context."""

    async def ask(words: int = _WORDS, **manner: object) -> str:
        request = asking(words, **manner)
        request.message.context_id = str(uuid.uuid4())
        async for _ in handler.on_message_send_stream(request, CALLER):
            pass
        return request.message.context_id

    async with EventStore(url) as store:
        handler = EventSourcedRequestHandler(_Author(store), store, card())
        async with handler.lifespan(drain=0):
            yield ask
        await store.update_search_index()


async def _fill(url: str, tasks: int, at_once: int = _AT_ONCE, **manner: object) -> list[str]:
    async def worker() -> list[str]:
        return [await ask(**manner) for _ in range(tasks // at_once)]

    async with _serving(url) as ask:
        return [
            one
            for some in await asyncio.gather(*(worker() for _ in range(at_once)))
            for one in some
        ]


def _place() -> str:
    return f"s3://store/{uuid.uuid4()}"


def _size_after(vacuum: LiteralString, sql: psycopg.Connection) -> float:
    # These expire after ten minutes, and a real archive waits for days.
    sql.execute("DELETE FROM eventstore.request_digests")
    sql.execute(vacuum)
    return float(value(sql, STORED_BYTES))


async def _disk(server: Server, tasks: int, manner: dict[str, object]) -> list[str]:
    """What they add to a store of plain answers, so that the empty tables do not count."""
    with server.database() as url, psycopg.connect(url, autocommit=True) as sql:
        place, kept, words = _place(), [], []
        for lot in range(2):
            await (_fill(url, tasks, **manner) if lot else _fill(url, _FIRST_TASKS))
            live = _size_after("VACUUM FULL", sql)
            async with EventStore(url) as store:
                report = await store.archive(older_than=timedelta(0), to=place)
                # One more task ends the ledger's block, so that the same stays behind each time.
                missing = -(value(sql, _LAST_POSITION) + 3) % _BLOCK
                await stream(store, f"last {lot}", f"last {lot}", ["word"] * missing)
                await store.archive(older_than=timedelta(0), to=place)
            kept.append(_size_after("VACUUM FULL", sql))
            words.append(value(sql, "SELECT pg_total_relation_size('eventstore.search')"))
    added = report.events, live - kept[0], kept[1] - kept[0], words[1] - words[0]
    return [f"{n:,.0f}" for n in (*(one / tasks for one in added), report.bytes / report.events)]


@dataclass
class _Log:
    url: str
    contexts: list[str] = field(default_factory=list)

    async def branches(self) -> float:
        async with EventStore(self.url) as store:
            await store.branches(self.contexts[0])
            return await milliseconds(lambda: store.branches(_random.choice(self.contexts)), 100)

    def time(self, *arguments: str) -> str:
        """The real command, from its start to its exit."""
        with psycopg.connect(self.url, autocommit=True) as sql:
            sql.execute("VACUUM ANALYZE")
            events = value(sql, _LAST_POSITION)
        start = time.perf_counter()
        megabytes = peak_megabytes(self.url, *arguments)
        return f"{short(events / (time.perf_counter() - start))} events/s, {megabytes:.0f} MB"


async def _speed(server: Server, rounds: int, events: int) -> None:
    async with AsyncExitStack() as stack:
        sizes = {"Live": events // 10, "Archived": events // 10, "Ten times the size": events}
        logs = {name: _Log(stack.enter_context(server.database())) for name in sizes}
        for name, log in logs.items():
            log.contexts = await _fill(log.url, sizes[name] // _EVENTS_A_TASK)
            # The last of them may stay, in the block that is not whole.
            with psycopg.connect(log.url) as sql:
                latest = "SELECT context_id FROM eventstore.ledger ORDER BY position DESC LIMIT 256"
                log.contexts = list(set(log.contexts) - {one for (one,) in sql.execute(latest)})
        _, *archived = logs.values()
        command = "archive", "--older-than=0s", "--yes", "--to"
        rows = [["`archive`", "", *(log.time(*command, _place()) for log in archived)]]
        rows.append(["`verify`", *(log.time("verify") for log in logs.values())])
        figures = Figures()
        for _ in range(rounds):
            for name, log in logs.items():
                figures.add(name, {"branches": await log.branches()})
        rows.append(["`branches` (ms)", *(spread(figures["branches"][name]) for name in logs)])
    table(["Work", *(f"{name}, {size:,} events" for name, size in sizes.items())], rows)
    for above, below in (("Archived", "Live"), ("Ten times the size", "Archived")):
        worst = max(figures["branches"][above]) / min(figures["branches"][below])
        ratio = figures.ratio("branches", above, below)
        print(f"{above} over {below}: {ratio:.2f}x, at worst {worst:.2f}x")


async def _steady(server: Server) -> None:
    """With plain VACUUM every few seconds, as autovacuum has time for when the age is days."""
    with server.database() as url, psycopg.connect(url, autocommit=True) as sql:
        options = "--older-than=5s", "--every=5s", "--yes", f"--to={_place()}"
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        deadline, samples = time.monotonic() + _STEADY_SECONDS, []

        async def load() -> None:
            async with asyncio.TaskGroup() as tasks:
                while time.monotonic() < deadline:
                    tasks.create_task(ask())
                    await asyncio.sleep(1 / _STEADY_TASKS_A_SECOND)

        def measure() -> None:
            while time.monotonic() < deadline:
                time.sleep(5)
                size = _size_after("VACUUM", sql)
                samples.append((size, *sql.execute(_COUNTS).fetchone()))

        command = [*COMMAND, "archive", *options]
        with subprocess.Popen(command, env=Cli(url).environment, **quiet) as archiver:  # noqa: ASYNC220
            try:
                async with _serving(url) as ask:
                    await asyncio.gather(asyncio.to_thread(measure), load())
                assert archiver.poll() is None
            finally:
                archiver.terminate()
    sizes, events, tasks = zip(*samples[len(samples) // 3 :], strict=True)
    size, rows = (statistics.linear_regression(tasks, one).slope for one in (sizes, events))
    print(f"\nUnder steady load, each of {tasks[-1] - tasks[0]:,} tasks added", end=" ")
    print(f"{size:,.0f} bytes to Postgres, and {rows:.1f} events.")


async def run(server: Server, rounds: int, events: int) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        s3_server(Path(folder)) as (environment, _),
        patch.dict(os.environ, environment),
    ):
        rows = [[name, *await _disk(server, *shape)] for name, shape in _SHAPES.items()]
        table(
            [
                "Task",
                "Events",
                "Live (bytes)",
                "Archived",
                "Of that, search",
                "An event in the archive",
            ],
            rows,
        )
        await _steady(server)
        await _speed(server, rounds, events)
