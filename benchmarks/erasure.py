"""How long an erasure takes, and how long another owner waits meanwhile."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ProcessPoolExecutor

from benchmarks.figures import Figures
from eventstore import EventStore
from tests.support.customers import copy_for, names_child, said
from tests.support.forks import FORKS
from tests.support.frames import chunk, status, task
from tests.support.postgres import Server

_HERS = {"owner": "acme", "subject": "alice"}
_TEXT = "The quarterly figures for the northern region, with a note on each of them. " * 3
_COLUMNS = "Erasure (s)", "Another owner's worst append (ms)", "And worst search (ms)"


async def _chat(store: EventStore, exchanges: int) -> None:
    for _ in range(exchanges):
        await store.append(said(_TEXT), **_HERS)
        await store.append(said(_TEXT, "agent"), owner="acme")


async def _task(store: EventStore, name: str, context_id: str) -> None:
    frames = task(name, context_id, ask=_TEXT), *[chunk(_TEXT, name)] * 3
    await store.append_all([*frames, status("completed", name)], **_HERS)


async def _context(store: EventStore, tasks: int) -> None:
    for number in range(tasks):
        await _task(store, f"t{number}", "c")


async def _delegating(store: EventStore, tasks: int) -> None:
    for number in range(tasks):
        name, child = f"t{number}", f"w{number}"
        await _task(store, name, name)
        await store.append(copy_for(child, name, _TEXT), owner="gateway")
        await names_child(store, name, name, owner="acme", taskId=child)


async def _children(store: EventStore, children: int) -> None:
    await _task(store, "t", "c")
    for number in range(children):
        await store.append(copy_for(child := f"w{number}", "t", _TEXT), owner="gateway")
        await names_child(store, "t", "c", owner="acme", taskId=child)


_WORK: list[tuple[str, Callable[[EventStore, int], Awaitable[None]], int]] = [
    ("A chat of {:,} exchanges", _chat, 400),
    ("A context of {:,} tasks", _context, 300),
    ("{:,} contexts, each with a task that another owner's worked for", _delegating, 100),
    ("A task with {:,} children of another owner", _children, 100),
]


def _erase(url: str) -> float:
    """In a process of its own, as the command is."""

    async def erase() -> float:
        async with EventStore(url) as store:
            began = time.perf_counter()
            assert (await store.redact(**_HERS, reason="Request")).names == 1
            return time.perf_counter() - began

    return asyncio.run(erase())


async def _worst_waits(store: EventStore, until: asyncio.Future[float]) -> tuple[float, float]:
    """Each search is for what has just been written, so it also indexes what the erasure has."""
    appends, searches = [], []
    for number in itertools.count():
        began, word = time.perf_counter(), f"word{time.time_ns()}"
        await store.append(task(word, f"c{number}", ask=word), owner="other")
        appends.append((written := time.perf_counter()) - began)
        assert (await store.search(word, owner="other")).items
        searches.append(time.perf_counter() - written)
        if until.done():
            break
        await asyncio.sleep(0.02)
    return max(appends) * 1000, max(searches) * 1000


async def run(server: Server, rounds: int) -> None:
    figures, loop = Figures(), asyncio.get_running_loop()
    sized = [(name, write, usual * times) for name, write, usual in _WORK for times in (1, 10)]
    with ProcessPoolExecutor(1, FORKS) as eraser:
        for _, (name, write, size) in itertools.product(range(rounds), sized):
            with server.database() as url:
                async with EventStore(url) as store:
                    await write(store, size)
                    await store.update_search_index()
                    await _worst_waits(store, asyncio.ensure_future(asyncio.sleep(0.5, 0.0)))
                    quiet = await _worst_waits(store, asyncio.ensure_future(asyncio.sleep(1, 0.0)))
                    erasing = loop.run_in_executor(eraser, _erase, url)
                    waits = await _worst_waits(store, erasing)
            for column, figure in zip(_COLUMNS, (await erasing, *waits), strict=True):
                figures.add(column, {name.format(size): figure})
            for column, figure in zip(_COLUMNS[1:], quiet, strict=True):
                figures.add(column, {"A second without an erasure": figure})
    figures.show(_COLUMNS)
