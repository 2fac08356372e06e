"""Tasks whose streaming client has left."""

import time
from datetime import datetime, timedelta
from typing import NamedTuple

from eventstore.executions.heartbeat import Beat
from eventstore.executions.sql import SQL
from eventstore.log.log import Log


class Absence(NamedTuple):
    owner: str
    task_id: str
    left_at: datetime
    allowed: timedelta
    began: float
    """By this process's monotonic clock, and if anything too early."""

    def is_overdue(self, beat: Beat) -> bool:
        """Nobody can come back during an outage. Each replica has a beat to say who came to it."""
        return max(self.left_at, beat.steady_since) + self.allowed + beat.pace * 1.5 <= beat.at


async def read_absences(log: Log, agent: str) -> list[Absence]:
    asked_at = time.monotonic()
    return [
        Absence(owner, task_id, left_at, allowed, asked_at - age)
        for owner, task_id, left_at, allowed, age in await log.untimed.db.rows(
            SQL["absences"], [agent]
        )
    ]


async def end_absence(log: Log, absence: Absence) -> None:
    await log.untimed.db.write(
        SQL["end_absence"], [absence.owner, absence.task_id, absence.left_at]
    )
