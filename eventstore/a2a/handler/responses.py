"""What the caller of a request is sent. All of it is read from the log."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from functools import partial
from typing import cast

from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import (
    InternalError,
    InvalidParamsError,
    TaskNotFoundError,
    UnsupportedOperationError,
)
from a2a.utils.task import apply_history_length

from eventstore.a2a.conversions import to_event
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.frames import Frames, Position
from eventstore.a2a.handler.joining import catch_up, following_elsewhere
from eventstore.a2a.handler.outages import frames_for_caller, read_for_caller
from eventstore.a2a.handler.outlet import FrameStream, Outlet
from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.visibility import read_visible
from eventstore.log.read_folded import Folded
from eventstore.log.subscribe import Version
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
    config: HandlerConfig,
    turn: TurnProgress,
    wanted: pb.SendMessageConfiguration,
    outlet: Outlet,
) -> FrameStream:
    """A message that joins its first run goes on after `last_event_id`, if that is of its task."""
    had, last_event_id = None, outlet.last_event_id
    if last_event_id and turn.state.is_elsewhere:
        with suppress(InvalidParamsError):
            had = Position.named_by(last_event_id, turn.task_id)
            outlet.on_resume()
    async with aclosing(_whole_response(config, turn)) as stream:
        async for whole in stream:
            if whole.is_reply and had is not None and whole.ids() == [last_event_id]:
                return
            some = whole if had is None or whole.is_reply else whole.after(had)
            if some.frames and some.opens_with_task and wanted.HasField("history_length"):
                task, *rest = some.frames
                task = await to_event(some.owner, task) if isinstance(task, dict) else task
                some = some._replace(
                    frames=[apply_history_length(cast(pb.Task, task), wanted), *rest]
                )
            if some.frames:
                yield some


async def _whole_response(config: HandlerConfig, turn: TurnProgress) -> FrameStream:
    is_empty = True
    async with aclosing(_frames(config, turn)) as stream:
        async for some in stream:
            is_empty = False
            yield some
    if turn.outcome and turn.outcome.reply:
        yield Frames.of(turn.key, turn.outcome.version, turn.outcome.reply)
    elif is_empty and turn.state.is_elsewhere:
        # The first run changed nothing. Its caller was at most sent the task again.
        version = turn.outcome.version if turn.outcome else None
        if found := await _task_at(config, turn, version):
            yield Frames.of(turn.key, found.head.version, found.task)


async def single_response(
    config: HandlerConfig, turn: TurnProgress, *, immediately: bool
) -> pb.Task | pb.Message:
    """The task as of the status that the caller waited for, or as the executor left it."""
    answered_at = None
    async with aclosing(_frames(config, turn)) as stream:
        async for some in stream:
            # The request may be in line behind another, whose statuses are no answer to it.
            is_ours = turn.started_at is not None and some.version > turn.started_at
            is_ours |= immediately and some.opens_with_task
            if some.state is not None and is_ours and (immediately or some.state in INTERRUPTED):
                answered_at = some.version
                break
    if turn.outcome and turn.outcome.reply:
        return turn.outcome.reply
    found = await _task_at(config, turn, answered_at)
    if found is None:
        raise TaskNotFoundError
    return found.task


async def _task_at(
    config: HandlerConfig, turn: TurnProgress, version: int | None
) -> Folded[pb.Task] | None:
    return await read_for_caller(
        config,
        lambda: read_visible(config.view, *turn.key, version=version, priority=Priority.WRITE),
    )


async def _frames(config: HandlerConfig, turn: TurnProgress) -> FrameStream:
    """Each version's frames, and then whatever the executor raised."""
    is_answered, version = not turn.arrived_at, turn.arrived_at
    with following_elsewhere(config, turn):
        async with aclosing(_with_resent_task(config, turn)) as stream:
            async for some, request in stream:
                version, state = some.version, some.state
                may_overtake = request not in (None, turn.request) and not is_answered
                if may_overtake and state in TERMINAL and state != TaskState.CANCELED:
                    await turn.settled()
                    raise _overtaken(turn.task_id, state)
                is_answered |= request == turn.request
                yield some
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
) -> AsyncGenerator[tuple[Frames, str | None], None]:
    """A follow-up's stream opens with the Task if the executor sends it again, as in the SDK.

    With each version's frames comes the request that they answer, if they end its turn.
    """
    after, follow = turn.arrived_at, partial(frames_for_caller, config, *turn.key)
    if after:
        is_untouched = True
        async with aclosing(follow(after, until=turn.resent_or_over)) as versions:
            async for version in versions:
                if is_untouched and turn.resent_at is not None and version.number > turn.resent_at:
                    break
                if await _is_past(turn, version):
                    return
                after, some = version.number, Frames.stored(turn.key, version)
                if not _pauses_another(turn, some, version.request):
                    is_untouched = False
                    yield some, version.request
        if is_untouched and turn.resent_at is not None:
            after = turn.resent_at
            if found := await _task_at(config, turn, after):
                yield Frames.of(turn.key, after, found.task), None
    async with aclosing(follow(after, until=turn.over, look_first=not turn.is_first)) as versions:
        async for version in versions:
            if await _is_past(turn, version):
                return
            some = Frames.stored(turn.key, version)
            if not _pauses_another(turn, some, version.request):
                yield some, version.request


def _pauses_another(turn: TurnProgress, some: Frames, request: str | None) -> bool:
    """Such a status ends another request's stream, and would end this one's too soon."""
    return request not in (None, turn.request) and some.state in INTERRUPTED


async def _is_past(turn: TurnProgress, version: Version) -> bool:
    """A page of the log may go on beyond the turn's outcome."""
    if turn.state.withholds_frames:
        await turn.until(lambda state: not state.withholds_frames)
    return turn.outcome is not None and version.number > turn.outcome.version
