"""Canceling the children of tasks that were canceled or failed.

The process that ends a parent, or records a late child, does it straight after that commit. Each
cancel sets off the next level. In case it dies first, every process that writes also polls.
"""

import asyncio
import contextvars
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple

from eventstore.capacity.background import Background
from eventstore.errors import DatabaseError, EventStoreError
from eventstore.log.commit import Committer
from eventstore.log.read_tasks import read_request
from eventstore.log.reader import Reader
from eventstore.log.sql import SQL
from eventstore.logs import logger
from eventstore.model import drafts
from eventstore.model.append_request import TaskKey
from eventstore.model.delegation import ENDS_CHILDREN, EndedParent, cascade_origin
from eventstore.model.events import Draft
from eventstore.model.verdicts import Verdict

_PAGE = 5000
# The poll reads every parent that has an open child, so it slows down where there are very many.
_MOST_OF_THE_TIME = 0.02
_STALLED_SECONDS = 5


class DueChild(NamedTuple):
    owner: str
    task_id: str
    context_id: str
    agent: str
    version: int | None
    """0 for a request that has no task yet. None if that is not known."""
    parent: EndedParent
    is_forced: bool


class Cascades:
    def __init__(
        self, reader: Reader, committer: Committer, replica: Callable[[], str], poll_interval: float
    ) -> None:
        self._reader = reader
        self._committer = committer
        self._replica = replica
        self._poll_interval = poll_interval
        self._parents: set[TaskKey] = set()
        self._canceling: dict[TaskKey, asyncio.Task[None]] = {}
        self._work = Background()
        self._polling: asyncio.Task[None] | None = None
        self._is_closed = False

    def notice(self, draft: Draft) -> None:
        """A draft has been committed."""
        self.start_polling()
        link = draft.links.get("delegatedFrom")
        if draft.state in ENDS_CHILDREN:
            self._look_at((draft.origin.owner, draft.task_id or ""))
        # A handler looks for itself, before it starts the executor.
        if link is not None and draft.task_id is not None and not draft.origin.terms.execution:
            self._look_at((draft.origin.owner, link["taskId"]))

    def start_polling(self) -> None:
        if self._polling is None and not self._is_closed:
            self._polling = asyncio.create_task(self._poll(), context=contextvars.Context())

    async def cancel_if_due(self, owner: str, task_id: str, parent_id: str) -> None:
        """For a child that has just arrived, before any work is done for it."""
        for child in await self._due([(owner, parent_id)]):
            if child.task_id == task_id:
                await asyncio.shield(self.cancel(child))

    def cancel(self, child: DueChild) -> asyncio.Task[None]:
        key = child.owner, child.task_id
        if key not in self._canceling:
            self._canceling[key] = self._work.start(self._cancel(child))
            self._canceling[key].add_done_callback(lambda _: self._canceling.pop(key))
        return self._canceling[key]

    async def settle(self, seconds: float | None = None) -> None:
        """Wait for the cascades that are under way here, for as long as they make progress."""
        patience = min(_STALLED_SECONDS, self._reader.db.pool.outage_timeout + 1)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while work := set(self._work.tasks):
                    _, unfinished = await asyncio.wait(work, timeout=patience)
                    if unfinished == work:
                        return

    async def close(self) -> None:
        """What is left is finished by the next process that writes."""
        if self._polling is None:
            return
        self._polling.cancel()
        await self.settle()
        self._is_closed = True
        await asyncio.wait([self._polling, *self._work.abandon()])

    def _look_at(self, parent: TaskKey) -> None:
        """Those that are noticed in one turn of the event loop share a query."""
        if not self._parents and not self._is_closed:
            self._work.start(self._look())
        self._parents.add(parent)

    async def _look(self) -> None:
        parents, self._parents = self._parents, set()
        try:
            await self._cancel_children(parents)
        except DatabaseError as error:
            logger.warning("A cascade waits for the database: %s", error)

    async def _cancel_children(self, parents: Collection[TaskKey] | None) -> None:
        before: list[DueChild] = []
        while (children := await self._due(parents)) != before:
            canceling = [self.cancel(child) for child in children]
            if len(children) < _PAGE:
                return
            await asyncio.wait(canceling)
            before = children

    async def _due(self, parents: Collection[TaskKey] | None) -> list[DueChild]:
        owners, ids = map(list, zip(*parents, strict=True)) if parents else (None, None)
        rows = await self._reader.db.rows(SQL["due_children"], (owners, ids, _PAGE), prepare=True)
        return [DueChild._make([*row[:5], EndedParent(*row[5:9]), row[9]]) for row in rows]

    async def _cancel(self, child: DueChild) -> None:
        origin = cascade_origin(
            child.owner, child.agent, self._replica(), is_forced=child.is_forced
        )
        ids, cause = (child.task_id, child.context_id), child.parent.cause()
        try:
            if not child.version and (
                request := await read_request(self._reader, child.owner, child.task_id)
            ):
                draft = drafts.cancel_request(origin, *ids, request.message, cause)
                # Stale: the executor has made the task.
                if (await self._committer.commit(draft)).verdict is not Verdict.STALE:
                    return
            await self._committer.commit(drafts.cancel(origin, *ids, cause))
        except EventStoreError as error:
            logger.warning("Task %r is yet to be canceled with its parent: %s", ids[0], error)

    async def _poll(self) -> None:
        pause = self._poll_interval
        while True:
            await asyncio.sleep(pause)
            began, pause = time.monotonic(), self._poll_interval
            with suppress(DatabaseError):
                await self._cancel_children(None)
                took = min(time.monotonic() - began, 0.3)
                pause = max(pause, took / _MOST_OF_THE_TIME)
