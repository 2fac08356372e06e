"""Children elsewhere, whose parent has ended before they did."""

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


async def owed_cancels(log: Log, agent: str, asker: Holder, *, may_judge: bool) -> list[OwedCancel]:
    """The asker's own and, with `may_judge`, those of replicas whose heartbeat has stopped."""
    wanted = {"agent": agent, "holder": asker.id, "may_judge": may_judge}
    rows = await log.untimed.db.rows(SQL["owed_cancels"], wanted)
    return [OwedCancel(*row[:3], from_text(row[3])) for row in rows]  # type: ignore[call-arg]


async def cascades_here(log: Log, parent: TaskKey, task_id: str) -> bool:
    """Whether a task is on this store, as one that the cascade cancels with this parent."""
    wanted = {"owner": parent[0], "parent_id": parent[1], "task_id": task_id}
    return bool(await log.untimed.db.rows(SQL["cascades_here"], wanted))
