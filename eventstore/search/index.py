"""Feeding the search index from the ledger.

A task's new events are read with a few before them, so that a word which was split across chunks
is one word. A long task's words are only added to. Those that it no longer has do no harm, since
a hit is confirmed in the content, and a redaction has the task read whole.
"""

import asyncio
import time
from datetime import datetime
from typing import NamedTuple

from eventstore.log.log import Log
from eventstore.log.read import StoredPayload, TaskRef, read_payloads
from eventstore.model.document import Document, to_text
from eventstore.postgres.database import Database
from eventstore.projections.rebuild import Progress
from eventstore.search.passages import has_all_new_words, passages
from eventstore.search.sql import SQL
from eventstore.search.words import Term, vocabulary

TASKS_AT_ONCE = 50

_POSITIONS = 2000
# In events, for a chunk whose artifact has been quiet for a while.
_LOOK_BACK = 0, 1000
_WORD_CHARACTERS = 24
# A tsvector holds 1 MB. A task with more is marked by a word that no text has, and is a candidate
# in every search.
_MOST_BYTES = 900_000
_TOO_MANY = "*"


async def catch_up(log: Log, *, seconds: float | None, progress: Progress | None = None) -> bool:
    """Index all that is committed, if this role may. False if that did not fit the time."""
    if not await log.db.may_run("eventstore.index_words"):
        return True
    await log.sealer.drain()
    began, db = time.monotonic(), log.untimed.db
    [(first, size)] = await db.rows(SQL["search_progress"])
    start = first
    while start < size and (seconds is None or time.monotonic() - began < seconds):
        await _index(db, start, min(start + _POSITIONS, size))
        [(start, _)] = await db.rows(SQL["search_progress"])
        if progress and size - first > _POSITIONS:
            progress(min(start, size) - first, size - first)
    return bool(start >= size)


async def unindexed(db: Database) -> int:
    [(seen, size)] = await db.rows(SQL["search_progress"])
    return max(int(size - seen), 0)


def tsquery(terms: list[Term]) -> str:
    """It matches all that has the terms, and a little more."""
    wanted = []
    for term in terms:
        wanted += [f"'{word[:_WORD_CHARACTERS]}'" for word in map(_escaped, term.words)]
        wanted[-1] += ":*" if term.is_prefix else ""
    return f"{' & '.join(wanted)} | '{_TOO_MANY}'"


class _Touched(NamedTuple):
    owner: bytes
    context_id: str
    task_id: str
    first: int
    through: int
    overlap_from: int | None
    """None for a task that is to be read whole."""
    began_at: datetime


async def _index(db: Database, start: int, end: int) -> None:
    touched = list(map(_Touched._make, await db.rows(SQL["touched"], (start, end))))
    rows = []
    for at in range(0, len(touched), TASKS_AT_ONCE):
        rows += await _rows(db, touched[at : at + TASKS_AT_ONCE])
    await db.write(SQL["index_words"], (start, end, to_text(rows)))


async def _rows(db: Database, tasks: list[_Touched]) -> list[Document]:
    added: dict[_Touched, list[StoredPayload]] = {}
    for further in _LOOK_BACK:
        long = [task for task in tasks if task.overlap_from and task not in added]
        refs = [TaskRef(*t[:3], (t.overlap_from or 0) - further, t.through) for t in long]
        for task, stored in zip(long, await read_payloads(db, refs), strict=True):
            if _is_enough(stored, task.first):
                added[task] = stored
    rest = [task for task in tasks if task not in added]
    whole = await read_payloads(db, [TaskRef(*task[:3]) for task in rest])
    contents = added | dict(zip(rest, whole, strict=True))
    words = await asyncio.to_thread(list, map(_words, contents.values()))
    return [
        {
            "owner": "\\x" + task.owner.hex(),
            "context_id": task.context_id,
            "task_id": task.task_id,
            "began_at": task.began_at.isoformat(),
            # A redaction's own payload stays, so one that was read past is counted here.
            "through": max(task.through, stored[-1].sequence if stored else 0),
            "words": its_words,
            "adds": task in added,
        }
        for (task, stored), its_words in zip(contents.items(), words, strict=True)
    ]


def _is_enough(stored: list[StoredPayload], first: int) -> bool:
    changes = [one for one in stored if one.version is not None]
    earlier = [one.payload for one in changes if one.sequence < first]
    return has_all_new_words(earlier, [one.payload for one in changes[len(earlier) :]])


def _words(stored: list[StoredPayload]) -> list[str]:
    found = vocabulary("\n".join(passage.text for passage in passages(stored)))
    words = {_escaped(word)[:_WORD_CHARACTERS] for word in found}
    size = len("".join(words).encode()) + 4 * len(words)
    return list(words) if size <= _MOST_BYTES else [_TOO_MANY]


def _escaped(word: str) -> str:
    # Neither is a letter, but a letter can be spelled out with them.
    return word.replace("'", "_").replace("\\", "_")
