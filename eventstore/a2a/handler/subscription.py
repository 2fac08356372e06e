"""What a subscriber is sent: the task, and then its updates until it ends."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from a2a.server.events import Event
from a2a.utils.constants import TERMINAL_TASK_STATES
from a2a.utils.errors import TaskNotFoundError, UnsupportedOperationError

from eventstore.a2a.authorization import permit
from eventstore.a2a.callers import Caller
from eventstore.a2a.conversions import to_event
from eventstore.a2a.handler.outages import frames_for_caller
from eventstore.a2a.handler.replica import Replica
from eventstore.a2a.handler.responses import shutting_down
from eventstore.a2a.origins import caller_origin
from eventstore.a2a.visibility import visible_task
from eventstore.model.lifecycle import TERMINAL
from eventstore.postgres.pool import Priority


async def subscription(
    replica: Replica, caller: Caller, task_id: str
) -> AsyncGenerator[Event, None]:
    view, owner = replica.config.view, caller.owner
    replica.start()
    found = await visible_task(view, owner, task_id)
    if found is None:
        raise TaskNotFoundError
    subject = await permit(view, caller, task_id, found.head.state, priority=Priority.READ)
    if found.head.state in TERMINAL:
        raise UnsupportedOperationError(f"Task {task_id!r} has ended as {found.head.state}.")
    replica.refuse_if_closing()
    client = caller_origin(view, caller, subject)
    with replica.audience.streaming(client, task_id, found.head.context_id) as follower:
        after = found.head.version
        event: Event = found.task
        del found
        follower.was_sent(event)
        yield event
        frames = frames_for_caller(
            replica.config, owner, task_id, after, until=follower.cut, with_messages=True
        )
        async with aclosing(frames):
            async for _, frame, _ in frames:
                event = await to_event(owner, frame)
                follower.was_sent(event)
                yield event
        status = getattr(event, "status", None)
        has_ending = status is not None and status.state in TERMINAL_TASK_STATES
        if follower.cut.done() and replica.shutdown.is_draining and not has_ending:
            raise shutting_down(task_id)
