"""Lists and reports across tasks, and the views that they rest on."""

from collections.abc import Sequence
from datetime import datetime
from typing import Unpack

from eventstore.audit.cancellations import CancellationReport, report_cancellations
from eventstore.audit.stats import Stats, parse_dimensions, read_stats
from eventstore.model.events import Page
from eventstore.model.times import Dates, check_dates
from eventstore.projections import lists
from eventstore.projections.filters import Filters, Reruns, filter_parameters
from eventstore.projections.lists import ContextHeader, Order, TaskPage
from eventstore.projections.rebuild import Progress, RebuildReport
from eventstore.projections.sql import SQL
from eventstore.search.check import rebuild_views
from eventstore.store.connection import Connected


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
        db = (await self._open()).db
        [(count,)] = await db.rows(SQL["count_tasks"], filter_parameters(owner, filters))
        return int(count)

    async def contexts(
        self,
        *,
        owner: str | None = "",
        limit: int = 50,
        cursor: str | None = None,
        **filters: Unpack[Filters],
    ) -> Page[ContextHeader]:
        """Context headers with their titles, newest first. `owner=None` lists every owner's."""
        reader = (await self._open()).reader
        return await lists.list_contexts(reader, owner, filters, limit, cursor)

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
        return await report_cancellations((await self._open()).archive, owner, filters)

    async def stats(
        self, *, by: str | Sequence[str] = (), owner: str | None = "", **filters: Unpack[Filters]
    ) -> Stats:
        """Counts, rates, times, tokens and cost of the tasks that `tasks` lists.

        `by` has any of agent, version, state, owner, model and day. `owner=None` takes all owners'.
        """
        return await read_stats((await self._open()).db, owner, parse_dimensions(by), filters)

    async def rebuild(
        self, *, check: bool = False, progress: Progress | None = None
    ) -> RebuildReport:
        """Restore the projections from the events, while writers write. `check` changes nothing."""
        return await rebuild_views((await self._open()).archive, check=check, progress=progress)
