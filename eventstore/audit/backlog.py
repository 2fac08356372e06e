"""What has not caught up, for monitoring."""

from datetime import timedelta

from eventstore.model.events import Record
from eventstore.postgres.database import Database
from eventstore.projections.filters import filter_parameters
from eventstore.projections.sql import SQL
from eventstore.search.index import unindexed


class Backlog(Record):
    unsealed_events: int
    sealer_lag_seconds: float
    idle_tasks: int
    orphaned_tasks: int
    failing_webhooks: int
    given_up_webhooks: int
    unindexed_events: int


async def read_backlog(db: Database, idle: timedelta) -> Backlog:
    [row] = await db.rows(SQL["backlog"], filter_parameters(None, {"idle": idle}))
    return Backlog(**dict(zip(Backlog.model_fields, [*row, await unindexed(db)], strict=True)))
