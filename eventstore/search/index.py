"""Feeding the search index from the ledger.

A task that has new events is read whole, so a word that was split across chunks is one word.
"""

import asyncio
import time

from eventstore.log.log import Log
from eventstore.log.read import StoredPayload, TaskRef, read_payloads
from eventstore.model.document import to_text
from eventstore.postgres.database import Database
from eventstore.projections.rebuild import Progress
from eventstore.search.passages import passages
from eventstore.search.sql import SQL
from eventstore.search.words import Term, vocabulary

TASKS_AT_ONCE = 50

_POSITIONS = 2000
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


async def _index(db: Database, start: int, end: int) -> None:
    touched = await db.rows(SQL["touched"], (start, end))
    rows = []
    for at in range(0, len(touched), TASKS_AT_ONCE):
        some = touched[at : at + TASKS_AT_ONCE]
        contents = await read_payloads(db, [TaskRef(*row[:3]) for row in some])
        words = await asyncio.to_thread(lambda found: list(map(_words, found)), contents)
        rows += [
            {
                "owner": "\\x" + owner.hex(),
                "context_id": context_id,
                "task_id": task_id,
                "began_at": began_at.isoformat(),
                # A redaction's own payload stays, so one that was read past is counted here.
                "through": max(through, stored[-1].sequence if stored else 0),
                "words": its_words,
            }
            for (owner, context_id, task_id, through, began_at), stored, its_words in zip(
                some, contents, words, strict=True
            )
        ]
    await db.write(SQL["index_words"], (start, end, to_text(rows)))


def _words(stored: list[StoredPayload]) -> list[str]:
    found = vocabulary("\n".join(passage.text for passage in passages(stored)))
    words = {_escaped(word)[:_WORD_CHARACTERS] for word in found}
    size = len("".join(words).encode()) + 4 * len(words)
    return list(words) if size <= _MOST_BYTES else [_TOO_MANY]


def _escaped(word: str) -> str:
    # Neither is a letter, but a letter can be spelled out with them.
    return word.replace("'", "_").replace("\\", "_")
