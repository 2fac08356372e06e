"""Checking all that is derived from the events: the headers, and the words in the search index."""

from collections.abc import AsyncIterator
from typing import Any

from eventstore.log.archive.archive import Archive
from eventstore.log.read_payloads import TaskRef, map_payloads
from eventstore.postgres.database import Database
from eventstore.projections.rebuild import EXAMPLES, Drift, Progress, RebuildReport, rebuild
from eventstore.search.index import TASKS_AT_ONCE, TOO_MANY, words_of
from eventstore.search.sql import SQL

_POSITIONS = 5000


async def index_drift(archive: Archive) -> AsyncIterator[Drift]:
    """A task with events that the index has not seen yet is left for the next check."""
    db = archive.db
    [(seen, size)] = await db.rows(SQL["search_progress"])
    if seen > size:
        yield Drift(owner=None, context_id="", task_id=None, problem="ahead of the log in search")
    for start in range(0, min(seen, size), _POSITIONS):
        ended = await db.rows(SQL["last_events"], (start, start + _POSITIONS))
        for at in range(0, len(ended), TASKS_AT_ONCE):
            columns = map(list, zip(*ended[at : at + TASKS_AT_ONCE], strict=True))
            # The index first: a redaction in between then only takes words from the content.
            rows = await db.rows(SQL["indexed_words"], list(columns))
            refs = [TaskRef(*row[:3])._replace(last=row[3]) for row in rows]
            content = await map_payloads(
                archive.in_bulk(), refs, lambda _, stored: words_of(stored)
            )
            for row, words in zip(rows, content, strict=True):
                _, context_id, task_id, _, owner, indexed, is_redacted, _ = row
                problem = _problem(indexed, words)
                if is_redacted and await _has_erased_words(db, row, words):
                    problem = "in the search index with words that were erased"
                if problem:
                    yield Drift(
                        owner=owner, context_id=context_id, task_id=task_id or None, problem=problem
                    )


async def _has_erased_words(db: Database, row: tuple[Any, ...], words: list[str] | None) -> bool:
    """It is asked for again, since a redaction may have come between the index and the content."""
    *key, _, indexed, _, position = row
    if words is None or TOO_MANY in words or set(indexed or ()) <= {*words, TOO_MANY}:
        return False
    return bool(await db.rows(SQL["indexed_words"], [[one] for one in (*key, position)]))


def _problem(indexed: list[str] | None, words: list[str] | None) -> str | None:
    if not words:
        return None
    if indexed is None:
        return "missing from the search index"
    is_whole = TOO_MANY in (*words, *indexed) or set(words) <= set(indexed)
    return None if is_whole else "in the search index without some of its words"


async def rebuild_views(
    archive: Archive, *, check: bool, progress: Progress | None
) -> RebuildReport:
    """A rebuild has the whole index made again, so only a check looks into it."""
    report = await rebuild(archive.db, check=check, progress=progress)
    drifted, examples = report.drifted, list(report.examples)
    if check:
        async for drift in index_drift(archive):
            drifted += 1
            examples += [drift][: EXAMPLES - len(examples)]
    return report.model_copy(update={"drifted": drifted, "examples": examples})
