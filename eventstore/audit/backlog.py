"""What has not caught up, for monitoring."""

from datetime import timedelta
from typing import NamedTuple

from eventstore.postgres.pool import Pool
from eventstore.projections.filters import filter_parameters
from eventstore.projections.sql import SQL
from eventstore.search.index import unindexed


class Backlog(NamedTuple):
    unsealed_events: int
    sealer_lag_seconds: float
    idle_tasks: int
    unindexed_events: int


async def read_backlog(pool: Pool, idle: timedelta) -> Backlog:
    [row] = await pool.rows(SQL["backlog"], filter_parameters(None, {"idle": idle}))
    return Backlog._make([*row, await unindexed(pool)])
