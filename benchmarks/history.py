"""A whole history out of a large log, beside a `verify` of that log. Both by the real command."""

import asyncio
import tempfile
import time
import uuid
from collections import defaultdict
from pathlib import Path

import psycopg

from benchmarks.figures import spread, table
from benchmarks.growth import peak_megabytes
from benchmarks.work import five_frames
from eventstore import EventStore, generate_key
from tests.support.postgres import Server

_CONTEXTS = 1000
_EVENTS_IN_CONTEXT = 10
_AT_ONCE = 64


async def _fill(store: EventStore, events: int) -> None:
    """The customer's contexts lie evenly between those of a thousand other owners."""
    count = events // _EVENTS_IN_CONTEXT
    numbers, step = iter(range(count)), count // _CONTEXTS

    async def write() -> None:
        for number in numbers:
            is_theirs = number % step == 0 and number // step < _CONTEXTS
            owner = "customer" if is_theirs else f"owner {number % 1000}"
            context_id = str(uuid.uuid4())
            for subject in ("user 1", "user 2"):
                for frame in five_frames(str(uuid.uuid4()), context_id, "completed"):
                    await store.append(frame, owner=owner, subject=subject)

    await asyncio.gather(*(write() for _ in range(_AT_ONCE)))


async def run(server: Server, rounds: int, events: int) -> None:
    with server.database() as url, tempfile.TemporaryDirectory() as folder:
        public = generate_key(key := Path(folder, "key"))
        async with EventStore(url) as store:
            await _fill(store, events)
            # As `serve` would have, every minute.
            await store.checkpoint(key)
        with psycopg.connect(url, autocommit=True) as sql:
            sql.execute("VACUUM ANALYZE")
        seconds, peaks = defaultdict(list), defaultdict(list)
        for number in range(rounds):
            owner, subject = (f"{folder}/{name}-{number}" for name in ("owner", "subject"))
            export = "export", "--key", str(key), "-o"
            works = {
                "`verify` of the log": ("verify",),
                "`export --whole-owner`": (*export, owner, "--whole-owner", "--owner", "customer"),
                "`export --subject`": (
                    *export,
                    subject,
                    "--subject",
                    "user 1",
                    "--owner",
                    "customer",
                ),
                "`verify --bundle` of the first": (
                    "verify",
                    "--bundle",
                    owner,
                    "--public-key",
                    public,
                ),
            }
            for work, arguments in works.items():
                start = time.perf_counter()
                peaks[work].append(peak_megabytes(url, *arguments))
                seconds[work].append(time.perf_counter() - start)
    verify = seconds["`verify` of the log"]
    rows = [
        (
            work,
            spread(taken := seconds[work]),
            spread([ours / theirs for ours, theirs in zip(taken, verify, strict=True)]),
            f"{max(peaks[work]):.0f}",
        )
        for work in works
    ]
    heading = f"{_CONTEXTS:,} contexts in {events:,} events"
    table((heading, "Seconds", "Times a `verify`", "Peak (MB)"), rows)
