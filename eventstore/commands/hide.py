"""Taking a task out of A2A servers' sight."""

from dataclasses import replace

from eventstore.errors import TaskNotFoundError
from eventstore.log.log import Log
from eventstore.log.read import read_task
from eventstore.model.events import Draft, EventType, Origin
from eventstore.model.verdicts import Outcome


async def hide_task(log: Log, origin: Origin, task_id: str) -> Outcome:
    head = await read_task(log.untimed, origin.owner, task_id, after=None)
    if head is None:
        raise TaskNotFoundError(task_id, origin.owner)
    origin = replace(origin, agent=head.agent)
    return await log.commit(Draft(origin, EventType.HIDDEN, head.context_id, task_id, {}))
