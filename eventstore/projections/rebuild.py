"""Rebuilding the projections, a range of contexts at a time.

Each range is compared with the fold of its events, without a lock. Only the contexts that differ
are then locked and folded again, so writers wait for nothing but their own context's repair.
"""

import asyncio
from collections.abc import Callable
from typing import Any

from eventstore.model.events import Record
from eventstore.postgres.database import Database
from eventstore.projections.sql import SQL

Progress = Callable[[int, int], None]
"""Called with the number of events done, and the number there are."""

ContextKey = tuple[Any, ...]
"""A context id and an owner's digest."""

_RANGE_EVENTS = 5000
_RANGES_AT_ONCE = 2
_CONTEXTS_PER_TRANSACTION = 50
EXAMPLES = 20


class Drift(Record):
    """A header that does not follow from the events."""

    owner: str | None
    context_id: str
    task_id: str | None
    problem: str


class RebuildReport(Record):
    events: int
    drifted: int
    """The number of headers that were missing, wrong, or not in the log."""
    examples: list[Drift]
    repaired: bool


async def rebuild(db: Database, *, check: bool, progress: Progress | None) -> RebuildReport:
    total = (await db.rows(SQL["count_events"]))[0][0] if progress else 0
    events = drifted = 0
    examples: list[Drift] = []
    after: ContextKey | None = ("", b"")
    while after is not None:
        ranges: list[tuple[ContextKey, ContextKey | None]] = []
        while after is not None and len(ranges) < _RANGES_AT_ONCE:
            start = {"after_context": after[0], "after_owner": after[1], "step": _RANGE_EVENTS}
            ranges.append((after, next(iter(await db.rows(SQL["range_end"], start)), None)))
            after = ranges[-1][1]
        for count, differing in await asyncio.gather(*(_range(db, *r, check) for r in ranges)):
            examples += [
                Drift(owner=name, context_id=context_id, task_id=task_id, problem=problem)
                for context_id, _, name, task_id, problem in differing[: EXAMPLES - len(examples)]
            ]
            events += count
            drifted += len(differing)
            if progress:
                progress(events, max(total, events))
    if not check:
        await db.write(SQL["forget_search_progress"])
    return RebuildReport(events=events, drifted=drifted, examples=examples, repaired=not check)


async def _range(
    db: Database, after: ContextKey, last: ContextKey | None, check: bool
) -> tuple[int, list[tuple[Any, ...]]]:
    """Its number of events, and the headers in it that differed."""
    names = "after_context", "after_owner", "last_context", "last_owner"
    rows = await db.rows(
        SQL["drift"], dict(zip(names, [*after, *(last or [None] * 2)], strict=True))
    )
    differing = [row[1:] for row in rows if row[1] is not None]
    if not check:
        await _refold(db, sorted({(owner, context) for context, owner, *_ in differing}))
    return rows[0][0], differing


async def _refold(db: Database, contexts: list[tuple[bytes, str]]) -> None:
    for start in range(0, len(contexts), _CONTEXTS_PER_TRANSACTION):
        owners, ids = zip(*contexts[start : start + _CONTEXTS_PER_TRANSACTION], strict=True)
        [(busy,)] = await db.write(SQL["refold"], (list(owners), list(ids), False))
        # Waiting for one lock while holding others would stall their writers, or deadlock.
        for position in busy:
            await db.write(SQL["refold"], ([owners[position - 1]], [ids[position - 1]], True))
