"""Lists, search and reports across tasks, and the views that they rest on."""

from datetime import datetime, timedelta
from typing import Unpack

from eventstore.audit.backlog import Backlog, read_backlog
from eventstore.audit.cancellations import CancellationReport, report_cancellations
from eventstore.commands.rebuild_views import rebuild_views
from eventstore.model.pages import Page
from eventstore.model.times import Dates, check_dates
from eventstore.projections import lists
from eventstore.projections.filters import Filters, Reruns
from eventstore.projections.lists import ContextHeader, Order, TaskPage
from eventstore.projections.rebuild import Progress, RebuildReport
from eventstore.search import index as search_index
from eventstore.search.query import SearchPage, search
from eventstore.store.connection import Connected
from eventstore.webhooks.failing import FailingWebhook, failing_webhooks, retry_webhooks


class Listing(Connected):
    async def tasks(
        self,
        *,
        owner: str | None = "",
        limit: int = 50,
        cursor: str | None = None,
        order: Order = "newest",
        **filters: Unpack[Filters],
    ) -> TaskPage:
        """Task headers, the newest or the "longest-idle" first. `owner=None` lists all owners'."""
        db = (await self._open()).db
        return await lists.list_tasks(db, owner, filters, limit, cursor, order)

    async def count_tasks(self, *, owner: str | None = "", **filters: Unpack[Filters]) -> int:
        """How many tasks `tasks` lists, on all its pages."""
        return await lists.count_tasks((await self._open()).db, owner, filters)

    async def contexts(
        self,
        *,
        owner: str | None = "",
        limit: int = 50,
        cursor: str | None = None,
        **filters: Unpack[Filters],
    ) -> Page[ContextHeader]:
        """Context headers, newest first. `owner=None` lists every owner's."""
        db = (await self._open()).db
        return await lists.list_contexts(db, owner, filters, limit, cursor)

    async def search(
        self,
        text: str,
        *,
        owner: str | None = "",
        limit: int = 50,
        cursor: str | None = None,
        update_index: bool = True,
        metadata: bool = False,
        **filters: Unpack[Filters],
    ) -> SearchPage:
        """The tasks that have all these words, newest first. `owner=None` searches all.

        With `metadata`, the keys and values of metadata count too.
        """
        log = await self._open()
        if update_index:
            await self.update_search_index()
        return await search(log, text, owner, filters, limit, cursor, metadata=metadata)

    async def update_search_index(
        self, *, seconds: float | None = None, progress: Progress | None = None
    ) -> bool:
        """Index what is new, if this database role may. False if `seconds` were not enough."""
        return await search_index.catch_up(await self._open(), seconds=seconds, progress=progress)

    async def backlog(self, idle: timedelta) -> Backlog:
        """For monitoring: unsealed and unindexed events, stuck tasks and failing webhooks."""
        return await read_backlog((await self._open()).db, idle)

    async def failing_webhooks(
        self,
        *,
        task_id: str | None = None,
        owner: str | None = "",
        agent: str | None = None,
        limit: int = 50,
    ) -> list[FailingWebhook]:
        """The webhooks whose last delivery failed. `owner=None` lists every owner's."""
        return await failing_webhooks((await self._open()).db, owner, agent, task_id, limit)

    async def retry_webhooks(
        self, *, task_id: str | None = None, owner: str | None = "", agent: str | None = None
    ) -> int:
        """Make failing webhooks due now, also those that were given up. Gives their number."""
        return await retry_webhooks((await self._open()).db, owner, agent, task_id)

    async def cancellations(
        self,
        *,
        owner: str | None = "",
        agent: str | None = None,
        after: datetime | None = None,
        before: datetime | None = None,
        dates: Dates = "source",
        reruns: Reruns = "include",
    ) -> CancellationReport:
        """The tasks canceled in a range of time, counted by reason, actor and day."""
        filters = Filters(agent=agent, ended_after=after, ended_before=before, reruns=reruns)
        filters["dates"] = check_dates(dates)
        return await report_cancellations((await self._open()).db, owner, filters)

    async def rebuild(
        self, *, check: bool = False, progress: Progress | None = None
    ) -> RebuildReport:
        """Restore the projections from the events, while writers write. `check` changes nothing."""
        return await rebuild_views((await self._open()).db, check=check, progress=progress)
