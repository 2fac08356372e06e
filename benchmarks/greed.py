"""The kinds of greed. Each stores what it needs and builds its bodies, and gives its requests."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import partial
from hashlib import sha256

from eventstore import EventStore
from tests.support.frames import chunk, file_chunk, status, task
from tests.support.light_client import encode

OWNER = "greedy"
_MIB = 2**20
_SEVERAL = 3


@dataclass(frozen=True)
class Request:
    path: str
    body: bytes = b""


@dataclass(frozen=True)
class Kind:
    title: str
    prepare: Callable[[EventStore], Awaitable[list[Request]]]
    at_once: int = 1
    repeats: bool = True
    """False if a second go would be other work than the first."""
    holds_streams: bool = False
    shows_cpu: bool = False


def _rows(size: int) -> list[dict]:
    each = len(encode({"id": 1000, "name": "row", "ok": True})) + 1
    return [{"id": 1000 + n % 9000, "name": "row", "ok": True} for n in range(size // each)]


def _with_rows(name: str, rows: list) -> dict:
    artifact = {"artifactId": "a", "parts": [{"data": {"rows": rows}}]}
    return task(name, name, "working", ask="export the table", artifacts=[artifact])


def _file() -> bytes:
    return random.Random(1).randbytes(100 * _MIB)


async def _store(store: EventStore, batches: Iterable[list[dict]]) -> None:
    for frames in batches:
        await store.append_all(frames, owner=OWNER)


async def _nothing(store: EventStore) -> list[Request]:
    return []


async def _writes(count: int, size: int, store: EventStore) -> list[Request]:
    rows = _rows(size)
    return [Request("/v1/events", encode(_with_rows(f"t{n}", rows))) for n in range(count)]


async def _arrays(store: EventStore) -> list[Request]:
    rows = [["ab", "cd", "ef"]] * (30 * _MIB // len('["ab","cd","ef"],'))
    return [Request("/v1/events", encode(_with_rows("t", rows))), Request("/v1/tasks/t")]


async def _large_reads(store: EventStore) -> list[Request]:
    await _store(store, [[_with_rows("t", _rows(30 * _MIB))]])
    return [*map(Request, ("/v1/tasks/t", "/v1/contexts/t/branches", "/v1/search?q=row"))]


async def _file_in(store: EventStore) -> list[Request]:
    await _store(store, [[task()]])
    return [Request("/v1/events", encode(file_chunk(_file())))]


async def _file_out(store: EventStore) -> list[Request]:
    content = _file()
    await _store(store, [[task(), file_chunk(content)]])
    download = f"/v1/contexts/c/files/{sha256(content).hexdigest()}"
    return [*map(Request, (download, "/v1/tasks/t", "/v1/contexts/c/branches"))]


async def _phrases(store: EventStore) -> list[Request]:
    """The index offers every task, and only reading it shows that it lacks the phrase."""
    words = " ".join(f"night {n} shift {n}" for n in range(1000))
    names = [f"t{n}" for n in range(4 * _MIB // len(words))]
    await _store(store, ([task(name, name), chunk(words, name)] for name in names))
    return [Request("/v1/search?q=%22night+shift%22")] * 40


async def _streams(store: EventStore) -> list[Request]:
    names = [f"t{n}" for n in range(2000)]
    await asyncio.gather(*(store.append(task(name, name), owner=OWNER) for name in names))
    return [Request(f"/v1/tasks/{name}/stream") for name in names]


async def _report(count: int, store: EventStore) -> list[Request]:
    frames = []
    for n in range(count):
        frames += [task(f"t{n}"), chunk("an answer", f"t{n}"), status("completed", f"t{n}")]
    await _store(store, (frames[start : start + 600] for start in range(0, len(frames), 600)))
    return [Request("/console/context?id=c&report=1")]


KINDS = {
    "quiet": Kind("Quiet", _nothing),
    "huge-event": Kind("An event of 160 MiB", partial(_writes, 1, 160 * _MIB)),
    "large-events": Kind(
        f"{_SEVERAL} events of 30 MiB",
        partial(_writes, _SEVERAL, 30 * _MIB),
        at_once=_SEVERAL,
        repeats=False,
    ),
    "large-reads": Kind("Reading such an event", _large_reads, at_once=3),
    "large-arrays": Kind("30 MiB of arrays, in and out", _arrays, repeats=False),
    "file-in": Kind("A file of 100 MiB, in", _file_in, repeats=False),
    "file-out": Kind("That file, out", _file_out, at_once=3),
    "phrases": Kind("40 phrase searches", _phrases, at_once=40),
    "streams": Kind("2,000 streams", _streams, at_once=100, repeats=False, holds_streams=True),
    "report-200": Kind("A report of 200 tasks", partial(_report, 200), shows_cpu=True),
    "report-2000": Kind("A report of 2,000 tasks", partial(_report, 2000), shows_cpu=True),
    "open-tasks": Kind(
        "900 open tasks of 100 kB", partial(_writes, 900, 100_000), at_once=4, repeats=False
    ),
}
