"""What a subscriber is sent: the task, or what it has missed, and then updates until it ends."""

from contextlib import aclosing
from dataclasses import replace

from a2a.utils.errors import TaskNotFoundError, UnsupportedOperationError

from eventstore.a2a.authorization import permit
from eventstore.a2a.callers import Caller
from eventstore.a2a.handler.frames import Frames, Position, no_such_frame
from eventstore.a2a.handler.outages import frames_for_caller
from eventstore.a2a.handler.outlet import FrameStream, Outlet
from eventstore.a2a.handler.replica import Replica
from eventstore.a2a.handler.responses import shutting_down
from eventstore.a2a.origins import caller_origin
from eventstore.a2a.visibility import visible_head, visible_task
from eventstore.model.lifecycle import INTERRUPTED, TERMINAL
from eventstore.postgres.pool import Priority


async def subscription(
    replica: Replica, caller: Caller, task_id: str, outlet: Outlet
) -> FrameStream:
    view, key, opening = replica.config.view, (caller.owner, task_id), None
    replica.start()
    if last_event_id := outlet.last_event_id:
        head = await visible_head(view, *key, Priority.READ)
    elif found := await visible_task(view, *key, form=outlet.form):
        head, opening = replace(found.head, payloads=[]), Frames.of_task(key, found)
        del found
    else:
        head = None
    if head is None:
        raise TaskNotFoundError
    subject = await permit(view, caller, task_id, head.state, priority=Priority.READ)
    had = Position(head.version) if opening else Position.named_by(last_event_id, task_id)
    if had > (head.version, 0):
        raise no_such_frame(task_id)
    if head.state in TERMINAL and (had.version == head.version or head.redacted):
        raise UnsupportedOperationError(f"Task {task_id!r} has ended as {head.state}.")
    replica.refuse_if_closing()
    client, has_ending = caller_origin(view, caller, subject), False
    with replica.audience.streaming(client, task_id, head.context_id) as follower:
        follower.waits_for_agent = head.state not in TERMINAL | INTERRUPTED
        if opening:
            yield opening
            del opening
        else:
            outlet.on_resume()
        versions = frames_for_caller(
            replica.config, *key, had.version, until=follower.cut, with_messages=True
        )
        async with aclosing(versions):
            async for version in versions:
                if (some := Frames.stored(key, version).after(had)).frames:
                    follower.was_sent(some)
                    has_ending = some.state in TERMINAL
                    yield some
        if follower.cut.done() and replica.shutdown.is_draining and not has_ending:
            raise shutting_down(task_id)
