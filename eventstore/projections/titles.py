"""The titles of a page of contexts.

They are read from the payloads each time, so there is no copy for a redaction to miss.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import pydantic_core

from eventstore.errors import BucketError, RecordDamagedError
from eventstore.log.archive.archive import Archive, ContextKey
from eventstore.log.reader import Reader
from eventstore.model.damage import SHAPE_ERRORS
from eventstore.model.drafts import messages_in
from eventstore.model.events import EventType
from eventstore.model.titles import title_of
from eventstore.projections.pages.sql import SQL

# A task can be made before its first message comes.
_EVENTS = 4
_WHOLE_BYTES = 64 * 1024
_START_CHARACTERS = 8 * 1024
"""Of a larger payload, Postgres reads only so many."""
_WITH_FILES_CHARACTERS = 1024 * 1024
_ARCHIVED_BYTES = 1024 * 1024
"""The archive's files cannot give the start of a payload, so a larger one is not read."""
_WITH_MESSAGES = frozenset(
    {
        EventType.CREATED,
        EventType.STATUS,
        EventType.MESSAGE,
        EventType.SNAPSHOT,
        EventType.CONTEXT_MESSAGE,
        EventType.REQUEST_RECEIVED,
        EventType.REQUEST_ANSWERED,
    }
)


class _Candidate(NamedTuple):
    """An event that may have the first message. Of one that has moved, Postgres may know little."""

    number: int
    first_task_id: str | None
    sequence: int
    task_id: str | None
    type: str | None
    size: int | None
    hash: bytes | None
    text: str | None
    has_moved: bool
    is_redacted: bool


async def read_titles(
    reader: Reader, contexts: Sequence[ContextKey], subject: str | None
) -> list[str | None]:
    """With a subject, each is of that subject's first message. Most pages take one query."""
    titles: list[str | None] = [None] * len(contexts)
    waiting = list(range(len(contexts)))
    for skipped in range(_EVENTS):
        if not waiting:
            break
        with reader.step() as step:
            candidates = await _read(step, contexts, waiting, subject, skipped)
            waiting = []
            for one in candidates:
                is_others = subject is not None and one.task_id != one.first_task_id
                if is_others or one.type not in _WITH_MESSAGES:
                    waiting.append(one.number)
                elif one.text is None:
                    titles[one.number] = "(redacted)" if one.is_redacted else "(damaged)"
                else:
                    with suppress(*SHAPE_ERRORS):
                        payload = pydantic_core.from_json(
                            one.text, allow_partial="trailing-strings"
                        )
                        if messages := messages_in(payload):
                            titles[one.number] = title_of(messages[0])
                        elif (one.size or 0) <= _WHOLE_BYTES:
                            waiting.append(one.number)
    return titles


async def _read(
    reader: Reader,
    contexts: Sequence[ContextKey],
    numbers: list[int],
    subject: str | None,
    skipped: int,
) -> list[_Candidate]:
    wanted = {
        "numbers": numbers,
        "owners": [contexts[number][0] for number in numbers],
        "context_ids": [contexts[number][1] for number in numbers],
        "subject": subject,
        "skipped": skipped,
        "whole": _WHOLE_BYTES,
        "start": _START_CHARACTERS,
        "with_files": _WITH_FILES_CHARACTERS,
    }
    found = [_Candidate(*row) for row in await reader.db.rows(SQL["title_events"], wanted)]
    kept = [one for one in found if one.type is not None and not one.has_moved]
    moved = [one for one in found if one.has_moved and (one.size or 0) <= _ARCHIVED_BYTES]
    # The rest of a list does not need the archive.
    with suppress(BucketError, RecordDamagedError):
        kept += await _from_archive(reader.archive, contexts, moved)
    return kept


async def _from_archive(
    archive: Archive, contexts: Sequence[ContextKey], moved: list[_Candidate]
) -> list[_Candidate]:
    events = await archive.scattered([(contexts[m.number], m.sequence, m.hash) for m in moved])
    found = []
    for index, event in events.items():
        envelope, text = event.envelope, event.body if event.is_sound else None
        found.append(
            moved[index]._replace(
                task_id=envelope.task_id, type=envelope.type, size=envelope.payload_size, text=text
            )
        )
    return found
