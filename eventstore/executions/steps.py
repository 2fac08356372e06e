"""The steps that a request has on record: its own, and those that an operator gave it."""

from eventstore.errors import ContentRedactedError
from eventstore.executions.sql import SQL
from eventstore.log.log import Log
from eventstore.log.read_events import read_events
from eventstore.model.steps import StepHistory, StepRun


async def recorded_steps(log: Log, owner: str, context_id: str, request: str) -> list[StepRun]:
    history = StepHistory()
    async for event in read_events(log.untimed, owner, context_id, steps_of=request):
        if event.payload is None:
            raise ContentRedactedError(
                f"A step, event {event.sequence} of context {context_id!r}, is redacted or "
                "damaged. No step of its request can run, since it might run twice."
            )
        history.add(event)
    return history.standing(request)


async def awaits_request(log: Log, owner: str, context_id: str, request: str) -> bool:
    """Whether an operator has given steps to this request, which has not come yet."""
    wanted = {"owner": owner, "context_id": context_id, "request": request}
    return await log.untimed.db.rows(SQL["awaits_request"], wanted) == [(True,)]


async def child_of_step(log: Log, parent_id: str, key: str) -> tuple[str, str | None] | None:
    """The task on this store that got this delegation's message, and the id of its request."""
    rows = await log.untimed.db.rows(SQL["child_of_step"], [parent_id, key])
    return (rows[0][0], rows[0][1]) if rows else None


async def is_borrowed(log: Log, owner: str, context_id: str, task_id: str) -> bool:
    """Whether this context was given a delegation to that task, which is its original's child."""
    return bool(await log.untimed.db.rows(SQL["is_borrowed"], [context_id, owner, task_id]))
