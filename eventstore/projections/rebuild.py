"""Rebuilding the views, a range of contexts at a time.

Each range is compared with the fold of its events, without a lock. Only the contexts that differ
are then locked and folded again, so writers wait for nothing but their own context's repair.
"""

from collections.abc import Callable

from eventstore.model.events import Record
from eventstore.postgres.pool import Pool
from eventstore.projections.sql import SQL

Progress = Callable[[int, int], None]
"""Called with the number of events done, and the number there are."""

_RANGE_EVENTS = 5000
_CONTEXTS_PER_TRANSACTION = 50
_EXAMPLES = 20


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


async def rebuild(pool: Pool, *, check: bool, progress: Progress | None) -> RebuildReport:
    total = (await pool.rows(SQL["count_events"]))[0][0] if progress else 0
    events = drifted = 0
    examples: list[Drift] = []
    after: tuple[str, bytes] | None = ("", b"")
    while after is not None:
        start = {"after_context": after[0], "after_owner": after[1]}
        ends = await pool.rows(SQL["range_end"], {**start, "step": _RANGE_EVENTS})
        last_context, last_owner = ends[0] if ends else (None, None)
        rows = await pool.rows(
            SQL["drift"], {**start, "last_context": last_context, "last_owner": last_owner}
        )
        differing = [row[1:] for row in rows if row[1] is not None]
        examples += [
            Drift(owner=name, context_id=context_id, task_id=task_id, problem=problem)
            for context_id, _, name, task_id, problem in differing[: _EXAMPLES - len(examples)]
        ]
        if not check:
            await _refold(pool, sorted({(owner, context) for context, owner, *_ in differing}))
        events += rows[0][0]
        drifted += len(differing)
        if progress:
            progress(events, max(total, events))
        after = ends[0] if ends else None
    if not check:
        await pool.run(lambda connection: connection.execute(SQL["forget_search_progress"]))
    return RebuildReport(events=events, drifted=drifted, examples=examples, repaired=not check)


async def _refold(pool: Pool, contexts: list[tuple[bytes, str]]) -> None:
    for start in range(0, len(contexts), _CONTEXTS_PER_TRANSACTION):
        owners, ids = zip(*contexts[start : start + _CONTEXTS_PER_TRANSACTION], strict=True)
        [(busy,)] = await pool.rows(SQL["refold"], (list(owners), list(ids), False))
        # Waiting for one lock while holding others would stall their writers, or deadlock.
        for position in busy:
            await pool.rows(SQL["refold"], ([owners[position - 1]], [ids[position - 1]], True))
