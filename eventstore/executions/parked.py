"""Open tasks that no handler has in memory, and whose `cancel()` one of them would still owe."""

from collections.abc import Collection

from eventstore.executions.sql import SQL
from eventstore.log.log import Log
from eventstore.model.append_request import TaskKey
from eventstore.model.executions import Holder


async def park(
    log: Log, holder: Holder, key: TaskKey, context_id: str, requests: Collection[str]
) -> None:
    owner, task_id = key
    await log.untimed.db.write(SQL["park"], [owner, context_id, task_id, list(requests), holder.id])


async def claim_canceled(
    log: Log, agent: str, claimant: Holder, only: TaskKey | None = None
) -> list[tuple[str, str, str]]:
    """The owner, task and last request of each. No two claimants get the same."""
    wanted = [agent, claimant.id, *(only or (None, None))]
    return await log.untimed.db.write(SQL["claim_canceled"], wanted)
