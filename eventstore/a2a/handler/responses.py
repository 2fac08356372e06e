"""What the caller of a request is sent. All of it is read from the log."""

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
from eventstore.model.turns import Result
from eventstore.postgres.pool import Priority


def shutting_down(task_id: str | None = None) -> InternalError:
    advice = f" Subscribe to task {task_id!r} to go on." if task_id else ""
    return InternalError(f"The server is shutting down.{advice}")


def _cut_short(config: HandlerConfig, task_id: str) -> InternalError:
    """Before any frame. The caller must not take this for a refusal, and send the message anew."""
    return InternalError(
        "The server shut down before it had answered this request. "
        + config.orphans.what_follows(task_id)
    )


async def streamed_response(
    config: HandlerConfig, turn: TurnProgress
) -> AsyncGenerator[Event, None]:
    is_empty = True
    async with aclosing(_frames(config, turn)) as frames:
        async for _, _, frame in frames:
            is_empty = False
            yield frame if isinstance(frame, pb.Task) else await to_event(turn.owner, frame)
    if turn.outcome and turn.outcome.reply:
        yield turn.outcome.reply
    elif is_empty and turn.state.is_elsewhere:
        # The first run changed nothing. Its caller was at most sent the task again.
        version = turn.outcome.version if turn.outcome else None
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
    if turn.outcome and turn.outcome.reply:
        return turn.outcome.reply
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
    is_answered, version = not turn.arrived_at, turn.arrived_at
    with following_elsewhere(config, turn):
        async with aclosing(_with_resent_task(config, turn)) as frames:
            async for version, frame, request in frames:
                state = _state_set_by(frame)
                may_overtake = request not in (None, turn.request) and not is_answered
                if may_overtake and state in TERMINAL and state != TaskState.CANCELED:
                    await turn.settled()
                    raise _overtaken(turn.task_id, state)
                is_answered |= request == turn.request
                yield version, state, frame
                if turn.state.is_elsewhere:
                    if state in INTERRUPTED:
                        await read_for_caller(config, lambda: catch_up(config, turn))
                elif state == TaskState.FAILED and (error := (await turn.settled()).error):
                    raise error
                if state in TERMINAL:
                    return
    # There may be none yet, if the task was hidden or has become another agent's.
    if turn.outcome and turn.outcome.error:
        raise turn.outcome.error
    if turn.outcome and turn.outcome.result is Result.CUT_SHORT:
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
        async with aclosing(follow(after, until=turn.resent_or_over)) as frames:
            async for item in frames:
                if is_untouched and turn.resent_at is not None and item.version > turn.resent_at:
                    break
                if await _is_past(turn, item):
                    return
                after = item.version
                if not _pauses_another(turn, item):
                    is_untouched = False
                    yield item
        if is_untouched and turn.resent_at is not None:
            after = turn.resent_at
            if found := await _task_at(config, turn, after):
                yield after, found, None
    async with aclosing(follow(after, until=turn.over, look_first=not turn.is_first)) as frames:
        async for item in frames:
            if await _is_past(turn, item):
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


async def _is_past(turn: TurnProgress, item: VersionFrame) -> bool:
    """A page of the log may go on beyond the turn's outcome."""
    if turn.state.withholds_frames:
        await turn.until(lambda state: not state.withholds_frames)
    return turn.outcome is not None and item.version > turn.outcome.version
