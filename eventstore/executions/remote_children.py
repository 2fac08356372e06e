"""Children elsewhere, whose parent has ended before they did."""

from datetime import timedelta
from typing import NamedTuple

from eventstore.executions.sql import SQL
from eventstore.log.log import Log
from eventstore.model.append_request import TaskKey
from eventstore.model.document import Document, from_text
from eventstore.model.executions import Holder


class OwedCancel(NamedTuple):
    owner: str
    task_id: str
    """The parent's, as is the context."""
    context_id: str
    link: Document


async def owed_cancels(
    log: Log, agent: str, asker: Holder, *, may_judge: bool, may_help: bool
) -> list[OwedCancel]:
    """The asker's own and, with `may_judge`, those of replicas whose heartbeat has stopped.

    With `may_help`, also those that a living replica has not got through within a lease.
    """
    patience = timedelta(seconds=asker.lease) if may_help else None
    wanted = {"agent": agent, "holder": asker.id, "may_judge": may_judge, "patience": patience}
    rows = await log.untimed.db.rows(SQL["owed_cancels"], wanted)
    return [OwedCancel(*row[:3], from_text(row[3])) for row in rows]  # type: ignore[call-arg]


async def claim_children(log: Log, agent: str, claimant: Holder) -> list[TaskKey]:
    return await log.untimed.db.write(SQL["claim_children"], [agent, claimant.id])


async def cascades_here(log: Log, parent: TaskKey, task_id: str, cascade: bool) -> bool:
    """Whether a handler on this store has the task, and would stop it in this parent's cascade."""
    wanted = {"owner": parent[0], "parent_id": parent[1], "task_id": task_id, "cascade": cascade}
    return bool(await log.untimed.db.rows(SQL["cascades_here"], wanted))


async def may_continue(log: Log, parent: TaskKey, context_id: str, task_id: str) -> bool:
    """Whether the task is a child of this parent, or of one in its context that has ended."""
    wanted = {"owner": parent[0], "parent_id": parent[1], "context_id": context_id}
    return bool(await log.untimed.db.rows(SQL["may_continue"], wanted | {"task_id": task_id}))
