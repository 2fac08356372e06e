"""Feeding the search index from the ledger.

A task's new events are read with a few before them, so that a word which was split across chunks
is one word. A long task's words are only added to. Those that it no longer has do no harm, since
a hit is confirmed in the content, and a redaction has the task read whole.
"""

import time
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import NamedTuple

from eventstore.capacity.offload import offload, size_of
from eventstore.log.archive.archive import Archive
from eventstore.log.log import Log
from eventstore.log.read_payloads import StoredPayload, TaskRef, map_payloads
from eventstore.model.document import Document, to_text
from eventstore.postgres.database import Database
from eventstore.projections.rebuild import Progress
from eventstore.search.new_words import has_all_new_words
from eventstore.search.passages import Passage, passages
from eventstore.search.sql import SQL
from eventstore.search.words import Term, between_seams, composed, vocabularies

TASKS_AT_ONCE = 50

_POSITIONS = 2000
# In events, for a chunk whose artifact has been quiet for a while.
_LOOK_BACK = 0, 1000
_WORD_CHARACTERS = 24
# A tsvector holds 1 MB. A task with more is marked by a word that no text has, and is a candidate
# in every search.
_MOST_BYTES = 900_000
TOO_MANY = "*"


async def catch_up(log: Log, *, seconds: float | None, progress: Progress | None = None) -> bool:
    """Index all that is committed, if this role may. False if that did not fit the time."""
    if not await log.db.may_run("eventstore.index_words"):
        return True
    await log.sealer.drain()
    began, db = time.monotonic(), log.bulk.db
    [(first, size)] = await db.rows(SQL["search_progress"])
    start = first
    while start < size and (seconds is None or time.monotonic() - began < seconds):
        await _index(log.bulk.archive.in_bulk(), start, min(start + _POSITIONS, size))
        [(start, _)] = await db.rows(SQL["search_progress"])
        if progress and size - first > _POSITIONS:
            progress(min(start, size) - first, size - first)
    return bool(start >= size)


async def unindexed(db: Database, owner: str | None = None) -> int:
    """How many events the index has not seen: this owner's, or all."""
    if owner is not None:
        [(own,)] = await db.rows(SQL["unindexed_of_owner"], [owner])
        return int(own)
    [(seen, size)] = await db.rows(SQL["search_progress"])
    return max(int(size - seen), 0)


async def unindexed_bytes(db: Database, owner: str | None) -> tuple[int, int]:
    """Of the latest events that the index has not seen: this owner's, and the others'."""
    [(own, others)] = await db.rows(SQL["unindexed_bytes"], {"owner": owner, "most": _POSITIONS})
    return own, others


def tsquery(terms: list[Term]) -> str:
    """It matches all that has the terms, and a little more."""
    wanted = []
    for term in terms:
        wanted += [f"'{word[:_WORD_CHARACTERS]}'" for word in map(_escaped, term.words)]
        wanted[-1] += ":*" if term.is_prefix else ""
    return f"{' & '.join(wanted)} | '{TOO_MANY}'"


class _Touched(NamedTuple):
    owner: bytes
    context_id: str
    task_id: str
    first: int
    through: int
    overlap_from: int | None
    """None for a task that is to be read whole."""
    began_at: datetime


async def _index(archive: Archive, start: int, end: int) -> None:
    db = archive.db
    touched = list(map(_Touched._make, await db.rows(SQL["touched"], (start, end))))
    rows = []
    for at in range(0, len(touched), TASKS_AT_ONCE):
        rows += await _rows(archive, touched[at : at + TASKS_AT_ONCE])
    words = await offload(db.work, lambda: to_text(rows), size_of(rows))
    await db.write(SQL["index_words"], (start, end, words))


async def _rows(archive: Archive, tasks: list[_Touched]) -> list[Document]:
    rows: dict[_Touched, Document] = {}
    for further in _LOOK_BACK:
        long = [task for task in tasks if task.overlap_from and task not in rows]
        refs = [TaskRef(*t[:3], (t.overlap_from or 0) - further, t.through) for t in long]
        added = await map_payloads(archive, refs, partial(_added_row, long))
        rows |= {task: row for task, row in zip(long, added, strict=True) if row}
    rest = [task for task in tasks if task not in rows]
    refs = [TaskRef(*task[:3]) for task in rest]
    whole = await map_payloads(archive, refs, lambda n, stored: _row(rest[n], stored, adds=False))
    # A damaged task has no words, and does not hold up the others. An archived one is a candidate
    # in every search, which then says that its file is damaged, or finds it once that is put back.
    damaged = [task for task, row in zip(rest, whole, strict=True) if row is None]
    moved = await archive.moved([(task.owner, task.task_id) for task in damaged])
    unread = [
        _row(task, [], adds=False) | {"words": [TOO_MANY] * (index in moved)}
        for index, task in enumerate(damaged)
    ]
    return [*rows.values(), *filter(None, whole), *unread]


def _added_row(tasks: list[_Touched], index: int, stored: list[StoredPayload]) -> Document | None:
    task = tasks[index]
    return _row(task, stored, adds=True) if _is_enough(stored, task.first) else None


def _row(task: _Touched, stored: list[StoredPayload], *, adds: bool) -> Document:
    return {
        "owner": "\\x" + task.owner.hex(),
        "context_id": task.context_id,
        "task_id": task.task_id,
        "began_at": task.began_at.isoformat(),
        # A redaction's own payload stays, so one that was read past is counted here.
        "through": max(task.through, stored[-1].sequence if stored else 0),
        "words": words_of(stored),
        "adds": adds,
    }


def _is_enough(stored: list[StoredPayload], first: int) -> bool:
    changes = [one for one in stored if one.version is not None]
    earlier = [one.payload for one in changes if one.sequence < first]
    return has_all_new_words(earlier, [one.payload for one in changes[len(earlier) :]])


def words_of(stored: list[StoredPayload]) -> list[str]:
    words: set[str] = set()
    size = 0
    text = "\n".join(_readings(passages(stored, metadata=True)))
    for found in vocabularies(text):
        new = {_escaped(word)[:_WORD_CHARACTERS] for word in found} - words
        words |= new
        if (size := size + len("".join(new).encode()) + 4 * len(new)) > _MOST_BYTES:
            return [TOO_MANY]
    return list(words)


def _readings(found: list[Passage]) -> Iterator[str]:
    for passage in found:
        segments = passage.text.segments
        yield "".join(segments)
        if segments[1:]:
            yield " ".join(segments)
            yield from (word for word, _ in between_seams(list(map(composed, segments))))


def _escaped(word: str) -> str:
    # Neither is a letter, but a letter can be spelled out with them.
    return word.replace("'", "_").replace("\\", "_")
