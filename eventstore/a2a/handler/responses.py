"""What the caller of a request is sent. All of it is read from the log."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial

from a2a.server.events import Event
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InternalError, TaskNotFoundError

from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.to_proto import frame_proto, task_proto
from eventstore.a2a.visibility import visible_task
from eventstore.log.subscribe import follow_frames
from eventstore.model.document import Document
from eventstore.model.fold import state_of
from eventstore.model.lifecycle import INTERRUPTED, TERMINAL, TaskState
from eventstore.store import EventStore, open_log


async def streamed_response(
    store: EventStore, turn: TurnProgress, after: int
) -> AsyncGenerator[Event, None]:
    async with aclosing(_frames(store, turn, after)) as frames:
        async for _, _, frame in frames:
            yield frame_proto(frame)
    if turn.reply is not None:
        yield turn.reply


async def single_response(
    store: EventStore, turn: TurnProgress, after: int, *, immediately: bool
) -> pb.Task | pb.Message:
    """The task as of the status that the caller waited for, or as the executor left it."""
    answered_at = None
    async with aclosing(_frames(store, turn, after)) as frames:
        async for version, state, frame in frames:
            # The request may be in line behind another, whose statuses are no answer to it.
            is_ours = turn.started_at is not None and version > turn.started_at
            is_ours |= immediately and "task" in frame
            if state is not None and is_ours and (immediately or state in INTERRUPTED):
                answered_at = version
                break
    if turn.reply is not None:
        return turn.reply
    task_id = turn.task_id
    found = await visible_task(store, turn.owner, task_id, version=answered_at)
    if found is None:
        raise TaskNotFoundError
    return task_proto(found.task())


async def _frames(
    store: EventStore, turn: TurnProgress, after: int
) -> AsyncGenerator[tuple[int, str | None, Document], None]:
    """Each frame with its version and any state that it sets, then whatever the executor raised."""
    frames = _with_resent_task(store, turn, after)
    async with aclosing(frames):
        async for version, frame in frames:
            [(kind, body)] = frame.items()
            state = None if kind == "artifactUpdate" else state_of(body)
            # What the handler writes to fail a task reaches the caller as the error instead.
            is_error = turn.failing_after is not None and version > turn.failing_after
            is_error &= state in (TaskState.SUBMITTED, TaskState.FAILED)
            if not is_error:
                yield version, state, frame
            if state == TaskState.FAILED:
                # An executor that reports its own failure often raises next.
                await asyncio.wait([turn.over], timeout=None if is_error else 1)
            elif state in TERMINAL:
                return
    if turn.error is not None:
        raise turn.error
    if turn.was_abandoned:
        raise InternalError("The server is shutting down. Subscribe to the task to go on.")


async def _with_resent_task(
    store: EventStore, turn: TurnProgress, after: int
) -> AsyncGenerator[tuple[int, Document], None]:
    """A follow-up's stream opens with the Task if the executor sends it again, as in the SDK."""
    owner, task_id = turn.owner, turn.task_id
    follow = partial(follow_frames, (await open_log(store)), owner, task_id, agent=store.agent)
    if after:
        is_untouched = True
        async with aclosing(follow(after, until=turn.resent)) as frames:
            async for version, frame in frames:
                if is_untouched and turn.has_resent and version > turn.resent.result():
                    break
                after, is_untouched = version, False
                yield version, frame
        if is_untouched and turn.has_resent:
            after = turn.resent.result()
            if found := await visible_task(store, owner, task_id, version=after):
                yield after, {"task": found.task()}
    async with aclosing(follow(after, until=turn.over)) as frames:
        async for version, frame in frames:
            yield version, frame
