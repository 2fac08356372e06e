"""What has not caught up, and webhooks that fail, for an operator to see and to retry."""

from datetime import timedelta
from typing import NamedTuple

from eventstore.audit.sql import SQL
from eventstore.commands.sql import SQL as WRITES
from eventstore.model.events import Instant, Record
from eventstore.model.lifecycle import TERMINAL
from eventstore.model.limits import MAX_PAGE_SIZE, check_name, check_range
from eventstore.projections.filters import filter_parameters
from eventstore.search.index import unindexed
from eventstore.store.connection import Connected, open_log


class FailingWebhook(Record):
    owner: str
    agent: str
    task_id: str
    id: str
    site: str
    """The URL's scheme, host and port. The rest of it may be a secret."""
    delivered_version: int
    task_version: int
    failures: int
    failing_since: Instant
    last_error: str | None
    next_attempt_at: Instant | None
    given_up_at: Instant | None


class Backlog(Record):
    unsealed_events: int
    sealer_lag_seconds: float
    idle_tasks: int
    orphaned_tasks: int
    failing_webhooks: int
    given_up_webhooks: int
    unindexed_events: int


class Endings(NamedTuple):
    agent: str
    state: str
    seconds: float
    bounds: list[float]
    tasks: list[int]
    """For each bound, how many took at most that many seconds. The last bound is infinity."""


async def count_endings(store: Connected) -> list[Endings]:
    """Every state is there for each agent, so that a rate sees the first task that ends in it."""
    rows = await (await open_log(store)).db.rows(SQL["endings"], [[s.value for s in TERMINAL]])
    return list(map(Endings._make, rows))


class Monitoring(Connected):
    async def backlog(self, idle: timedelta) -> Backlog:
        """For monitoring: unsealed and unindexed events, stuck tasks and failing webhooks."""
        db = (await self._open()).db
        [row] = await db.rows(SQL["backlog"], filter_parameters(None, {"idle": idle}))
        return Backlog(**dict(zip(Backlog.model_fields, [*row, await unindexed(db)], strict=True)))

    async def failing_webhooks(
        self,
        *,
        task_id: str | None = None,
        owner: str | None = "",
        agent: str | None = None,
        limit: int = 50,
    ) -> list[FailingWebhook]:
        """The webhooks whose last delivery failed. `owner=None` lists every owner's."""
        check_range("number of webhooks", limit, 1, MAX_PAGE_SIZE)
        db = (await self._open()).db
        rows = await db.records(
            SQL["failing_webhooks"], {**_wanted(owner, agent, task_id), "limit": limit}
        )
        return [FailingWebhook.model_validate(row) for row in rows]

    async def retry_webhooks(
        self, *, task_id: str | None = None, owner: str | None = "", agent: str | None = None
    ) -> int:
        """Make failing webhooks due now, also those that were given up. Gives their number."""
        db = (await self._open()).db
        [(count,)] = await db.write(WRITES["retry_webhooks"], _wanted(owner, agent, task_id))
        return int(count)


def _wanted(owner: str | None, agent: str | None, task_id: str | None) -> dict[str, str | None]:
    wanted = {"owner": owner, "agent": agent, "task_id": task_id}
    for what, name in wanted.items():
        check_name(what.replace("_", " "), name or "")
    return wanted
