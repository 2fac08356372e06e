"""What the caller of a request is sent. All of it is read from the log."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial

from a2a.server.events import Event
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InternalError, TaskNotFoundError, UnsupportedOperationError

from eventstore.a2a.conversions import to_event
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.joining import catch_up, following_elsewhere
from eventstore.a2a.handler.outages import frames_for_caller, read_for_caller
from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.to_json import state_name
from eventstore.a2a.visibility import read_visible
from eventstore.log.subscribe import VersionFrame
from eventstore.model.document import Document
from eventstore.model.fold import state_of
from eventstore.model.lifecycle import INTERRUPTED, TERMINAL, TaskState, state_label
from eventstore.postgres.pool import Priority


def shutting_down(task_id: str | None = None) -> InternalError:
    advice = f" Subscribe to task {task_id!r} to go on." if task_id else ""
    return InternalError(f"The server is shutting down.{advice}")


def _cut_short(config: HandlerConfig, task_id: str) -> InternalError:
    """Before any frame. The caller must not take this for a refusal, and send the message anew."""
    fate = "It was accepted, and has been stopped."
    if config.orphans == "resume":
        fate = f"Another replica will run it again, as task {task_id!r}, which may not exist yet."
    return InternalError(f"The server shut down before it had answered this request. {fate}")


async def streamed_response(
    config: HandlerConfig, turn: TurnProgress
) -> AsyncGenerator[Event, None]:
    is_empty = True
    async with aclosing(_frames(config, turn)) as frames:
        async for _, _, frame in frames:
            is_empty = False
            yield frame if isinstance(frame, pb.Task) else await to_event(turn.owner, frame)
    if turn.reply is not None:
        yield turn.reply
    elif is_empty and turn.elsewhere.is_set():
        # The first run changed nothing. Its caller was at most sent the task again.
        version = turn.over.result() if turn.over.done() else None
        if found := await _task_at(config, turn, version):
            yield found


async def single_response(
    config: HandlerConfig, turn: TurnProgress, *, immediately: bool
) -> pb.Task | pb.Message:
    """The task as of the status that the caller waited for, or as the executor left it."""
    answered_at = None
    async with aclosing(_frames(config, turn)) as frames:
        async for version, state, frame in frames:
            # The request may be in line behind another, whose statuses are no answer to it.
            is_ours = turn.started_at is not None and version > turn.started_at
            is_ours |= immediately and (isinstance(frame, pb.Task) or "task" in frame)
            if state is not None and is_ours and (immediately or state in INTERRUPTED):
                answered_at = version
                break
    if turn.reply is not None:
        return turn.reply
    found = await _task_at(config, turn, answered_at)
    if found is None:
        raise TaskNotFoundError
    return found


async def _task_at(
    config: HandlerConfig, turn: TurnProgress, version: int | None
) -> pb.Task | None:
    found = await read_for_caller(
        config,
        lambda: read_visible(
            config.view, turn.owner, turn.task_id, version=version, priority=Priority.WRITE
        ),
    )
    return found.task if found else None


async def _frames(
    config: HandlerConfig, turn: TurnProgress
) -> AsyncGenerator[tuple[int, str | None, Document | pb.Task], None]:
    """Each frame with its version and any state that it sets, then whatever the executor raised."""
    is_answered, has_ended, version = not turn.arrived_at, False, turn.arrived_at
    frames = _with_resent_task(config, turn)
    with following_elsewhere(config, turn):
        async with aclosing(frames):
            async for version, frame, request in frames:
                state = _state_set_by(frame)
                may_overtake = request not in (None, turn.request) and not is_answered
                if may_overtake and state in TERMINAL and state != TaskState.CANCELED:
                    await asyncio.wait([turn.over], timeout=1)
                    raise _overtaken(turn.task_id, state)
                is_answered |= request == turn.request
                # What the handler writes to fail a task reaches the caller as the error instead.
                is_error = turn.failing_after is not None and version > turn.failing_after
                is_error &= state in (TaskState.SUBMITTED, TaskState.FAILED)
                is_error &= state == TaskState.SUBMITTED or request == turn.request
                if not is_error:
                    yield version, state, frame
                if state in INTERRUPTED and turn.elsewhere.is_set():
                    await read_for_caller(config, lambda: catch_up(config, turn))
                elif state == TaskState.FAILED and not turn.elsewhere.is_set():
                    # An executor that reports its own failure often raises next.
                    has_ended = not is_error
                    await asyncio.wait([turn.over], timeout=None if is_error else 1)
                elif state in TERMINAL:
                    return
    if turn.error is not None:
        raise turn.error
    if turn.was_abandoned and not has_ended:
        raise shutting_down(turn.task_id) if version else _cut_short(config, turn.task_id)


def _overtaken(task_id: str, state: str) -> UnsupportedOperationError:
    return UnsupportedOperationError(
        f"Another request ended task {task_id!r} as {state_label(state)} before this message was "
        "answered. Start a new task in the same context."
    )


async def _with_resent_task(
    config: HandlerConfig, turn: TurnProgress
) -> AsyncGenerator[tuple[int, Document | pb.Task, str | None], None]:
    """A follow-up's stream opens with the Task if the executor sends it again, as in the SDK."""
    after, follow = turn.arrived_at, partial(frames_for_caller, config, turn.owner, turn.task_id)
    if after:
        is_untouched = True
        async with aclosing(follow(after, until=turn.resent)) as frames:
            async for item in frames:
                if is_untouched and turn.has_resent and item.version > turn.resent.result():
                    break
                if _is_past(turn, item):
                    return
                after = item.version
                if not _pauses_another(turn, item):
                    is_untouched = False
                    yield item
        if is_untouched and turn.has_resent:
            after = turn.resent.result()
            if found := await _task_at(config, turn, after):
                yield after, found, None
    async with aclosing(follow(after, until=turn.over, look_first=not turn.is_first)) as frames:
        async for item in frames:
            if _is_past(turn, item):
                return
            if not _pauses_another(turn, item):
                yield item


def _state_set_by(frame: Document | pb.Task) -> str | None:
    if isinstance(frame, pb.Task):
        return state_name(frame.status.state)
    [(kind, body)] = frame.items()
    return None if kind == "artifactUpdate" else state_of(body)


def _pauses_another(turn: TurnProgress, item: VersionFrame) -> bool:
    """Such a status ends another request's stream, and would end this one's too soon."""
    return item.request not in (None, turn.request) and _state_set_by(item.frame) in INTERRUPTED


def _is_past(turn: TurnProgress, item: VersionFrame) -> bool:
    """A page of the log may go on into later requests' turns."""
    return turn.elsewhere.is_set() and turn.over.done() and item.version > turn.over.result()
