"""Letting reads that begin together share a query, as when a cascade ends many tasks at once."""

import asyncio
import contextvars
from typing import Any

from eventstore.log.read_tasks import TaskHead, parse_task, task_rows
from eventstore.log.reader import Reader

_MOST_TASKS = 200

_Rows = dict[str, tuple[Any, ...]]


class GroupRead:
    """A query takes the reads of one turn of the event loop, so none gets an older answer than a
    query of its own would give."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._forming: dict[tuple[str, int | None], tuple[list[str], asyncio.Task[_Rows]]] = {}

    async def read_task(self, owner: str, task_id: str, *, after: int | None) -> TaskHead | None:
        key = owner, after
        if key not in self._forming or len(self._forming[key][0]) == _MOST_TASKS:
            ids: list[str] = []
            query = asyncio.create_task(self._query(*key, ids), context=contextvars.Context())
            # Its readers may all have left.
            query.add_done_callback(lambda done: done.cancelled() or done.exception())
            self._forming[key] = ids, query
        ids, query = self._forming[key]
        ids.append(task_id)
        row = (await asyncio.shield(query)).get(task_id)
        return await parse_task(self._reader, owner, row, after) if row else None

    async def _query(self, owner: str, after: int | None, ids: list[str]) -> _Rows:
        # A full group has made way for the next already. Both began in the turn that is over.
        self._forming.pop((owner, after), None)
        return {row[0]: row for row in await task_rows(self._reader, owner, ids, after=after)}
