"""Deleting from Postgres what a segment's files have, of the tasks that are over."""

import hashlib
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import aclosing
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from eventstore.archiving.copies import pieces_of, scratch_files
from eventstore.archiving.sql import SQL
from eventstore.archiving.turn import Turn
from eventstore.capacity.offload import in_thread
from eventstore.errors import BucketError, RecordDamagedError
from eventstore.log.archive.archive import ContextKey
from eventstore.log.archive.segment import Segment
from eventstore.model.chain import Envelope
from eventstore.model.document import to_text
from eventstore.model.landmarks import Landmarks, Move
from eventstore.postgres.database import Database

# A transaction holds a lock that redactions need.
_TASKS_AT_ONCE = 100
_PAGE = 5000


class _Movable(NamedTuple):
    owner: bytes
    context_id: str
    task_id: str
    after: int
    through: int
    inherited: int | None
    without_task: list[int]


async def move_segment(turn: Turn, segment: Segment) -> None:
    db = turn.log.bulk.db
    tasks = map(_Movable._make, await db.rows(SQL["movable"], segment._asdict()))
    while some := list(islice(tasks, _TASKS_AT_ONCE)):
        moves = [m._asdict() | {"owner": "\\x" + m.owner.hex()} for m in await _moves(db, some)]
        await db.write(SQL["move_events"], [to_text(moves)])
    for file in await db.rows(SQL["movable_files"], segment._asdict()):
        await _move_file(turn, segment, *file)
    await db.write(SQL["end_moves"], [segment.name])


class _Task:
    def __init__(self, task: _Movable) -> None:
        self.task = task
        self._landmarks = Landmarks()
        self._messages_seen = 0

    def add(self, event: Envelope) -> None:
        task = self.task
        if not task.after < event.sequence <= task.through:
            return
        if (seen := bisect(task.without_task, event.sequence)) > self._messages_seen:
            self._messages_seen = seen
            self._landmarks.interrupt()
        self._landmarks.add(event, is_whole=event.sequence == task.inherited)

    def moves(self) -> Iterator[Move]:
        """None if it would take more room than it frees, as for a note that came later."""
        events = self._landmarks
        if events.count:
            move = events.move()
            if events.count > len(move.kept) or move.bytes > 2 * move.payloads or events.has_files:
                yield move


async def _moves(db: Database, movable: list[_Movable]) -> list[Move]:
    contexts: dict[ContextKey, dict[str | None, _Task]] = defaultdict(dict)
    for task in movable:
        contexts[task.owner, task.context_id][task.task_id] = _Task(task)
    wanted = [
        [
            *context,
            min(one.task.after for one in tasks.values()),
            max(one.task.through for one in tasks.values()),
            to_text(list(tasks)),
        ]
        for context, tasks in contexts.items()
    ]

    def add(rows: Iterable[tuple[Any, ...]]) -> None:
        for event in map(Envelope._make, rows):
            contexts[event.owner, event.context_id][event.task_id].add(event)

    while True:
        columns = map(list, zip(*wanted, strict=True))
        # On a cluster, each shard gives a page.
        found = await db.rows(SQL["envelopes"], [*columns, _PAGE, _PAGE])
        rows = [row[1:] for row in found[:_PAGE]]
        await in_thread(db.work, partial(add, rows))
        if len(rows) < _PAGE:
            return [move for of in contexts.values() for one in of.values() for move in one.moves()]
        _, owner, context_id, sequence, *_ = rows[-1]
        while wanted[0][:2] != [owner, context_id]:
            del wanted[0]
        wanted[0][2] = sequence


async def _move_file(
    turn: Turn, segment: Segment, file_id: bytes, owner: bytes, sha256: str, name: str, url: str
) -> None:
    log, key = turn.log.bulk, (file_id, owner)
    place, step = log.archive.places[url], (*key, segment.first_position)
    if await log.db.write(SQL["move_file"], (*step, False)) != [(True,)]:
        return
    try:
        with scratch_files() as files:
            async for piece in log.files.pieces(name, {"id": file_id.hex(), "sha256": sha256}):
                files["payloads"].write(piece)
            await turn.confirm()
            await place.put(file_id.hex(), pieces_of(files["payloads"]))
        digest = hashlib.sha256()
        async with aclosing(place.get(file_id.hex())) as pieces:
            async for piece in pieces:
                digest.update(piece)
        if digest.hexdigest() != sha256:
            raise BucketError(f"File {file_id.hex()} came back changed from {place.url}.")
        await log.db.write(SQL["move_file"], (*step, True))
    except (RecordDamagedError, BucketError):
        if await log.db.rows(SQL["has_file"], key):
            raise
    # It may have been erased while it was on its way.
    if not await log.db.rows(SQL["has_file"], key):
        await place.delete(file_id.hex())
