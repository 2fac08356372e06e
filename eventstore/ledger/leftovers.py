"""Names and files that a redaction covers, and that are in the database all the same.

They go just after their redaction is recorded, so an erasure that is under way is waited for.
"""

import asyncio
import shlex
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from eventstore.ledger.sql import SQL
from eventstore.model.chain import Envelope
from eventstore.postgres.database import Database

T = TypeVar("T")

STALLED_SECONDS: float = 30
"""An erasure that has neither ended nor removed anything for this long is taken for dead."""
_LONGEST_WAIT = 600
_PAUSE = 0.2
_MOST = 20


async def leftovers_among(
    db: Database, names: dict[bytes, Envelope], files: dict[bytes, Envelope]
) -> list[tuple[str, bytes, Envelope]]:
    """The first few, each with its kind and an event that uses it."""
    wanted = list(names), [event.owner for event in files.values()], list(files), _MOST
    look = partial(db.rows, SQL["leftovers"], wanted)
    rows = await outlasting_erasures(db, look) if names or files else []
    return [(kind, key, (names if kind == "name" else files)[key]) for kind, key in rows]


async def outlasting_erasures(db: Database, look: Callable[[], Awaitable[list[T]]]) -> list[T]:
    """What `look` still finds once no erasure is under way."""
    began = moved_at = time.monotonic()
    before = None
    while True:
        [(progress,)], now = await db.rows(SQL["erasure_progress"]), time.monotonic()
        if progress != before:
            before, moved_at = progress, now
        is_over = progress is None or now - moved_at > STALLED_SECONDS
        if not (found := await look()) or is_over or now - began > _LONGEST_WAIT:
            return found
        await asyncio.sleep(_PAUSE)


def how_to_finish(kind: str, key: bytes, event: Envelope, name_of: Callable[[bytes], str]) -> str:
    if kind == "name":
        scope = ["--whole-owner"] if key == event.owner else [f"--subject={name_of(key)}"]
    elif event.task_id is not None:
        scope = ["--without-delegated", "--", event.task_id]
    else:
        # Every redaction takes its owner's unused files, and this one takes nothing else.
        scope = ["--older-than=100y"]
    owner = f"--owner={name_of(event.owner)}"
    command = shlex.join(["eventstore", "redact", owner, "--reason=Finishing an erasure", *scope])
    return (
        f"a {kind} that it used was erased, and is in the database. It was put back, or the "
        f"erasure was interrupted. To finish the erasure, run `{command}`"
    )
