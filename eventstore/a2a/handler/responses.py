"""What the caller of a request is sent. All of it is read from the log."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import (
    InternalError,
    InvalidParamsError,
    TaskNotFoundError,
    UnsupportedOperationError,
)

from eventstore.a2a.conversions import to_event
from eventstore.a2a.excerpts import with_history_length
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.frames import Frames, Position
from eventstore.a2a.handler.joining import catch_up, following_elsewhere
from eventstore.a2a.handler.outages import frames_for_caller, read_for_caller
from eventstore.a2a.handler.outlet import FrameStream, Outlet
from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.visibility import read_visible
from eventstore.log.read_folded import JSON, Folded
from eventstore.log.subscribe import Version
from eventstore.model.lifecycle import INTERRUPTED, RESTING, TERMINAL, TaskState, state_label
from eventstore.model.limits import MAX_VERSION
from eventstore.model.turns import Result, Standing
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


@dataclass(frozen=True)
class Answer:
    """To one caller of one request."""

    config: HandlerConfig
    turn: TurnProgress
    wanted: pb.SendMessageConfiguration
    outlet: Outlet
    cut: asyncio.Future[int]
    """As the caller's `Follower` has it."""

    async def streamed(self) -> FrameStream:
        """One that joins its first run goes on after `last_event_id`, if that is of its task."""
        had, last_event_id = None, self.outlet.last_event_id
        if last_event_id and self.turn.state.is_elsewhere:
            with suppress(InvalidParamsError):
                had = Position.named_by(last_event_id, self.turn.task_id)
                self.outlet.on_resume()
        async with aclosing(self._whole_stream()) as stream:
            async for whole in stream:
                if whole.is_reply and had is not None and whole.ids() == [last_event_id]:
                    return
                some = whole if had is None or whole.is_reply else whole.after(had)
                if some.frames and some.opens_with_task:
                    some = some._replace(frames=[self._trimmed(some.frames[0]), *some.frames[1:]])
                if some.frames:
                    yield some

    async def single(self) -> Any:
        """The task as of the status that the caller waited for, or as the executor left it."""
        turn, immediately, answered_at = self.turn, self.wanted.return_immediately, None
        async with aclosing(self._frames()) as stream:
            async for some in stream:
                # The request may be in line behind another, whose statuses are no answer to it.
                is_ours = turn.started_at is not None and some.version > turn.started_at
                is_ours |= immediately and some.opens_with_task
                if (
                    some.state is not None
                    and is_ours
                    and (immediately or some.state in INTERRUPTED)
                ):
                    answered_at = some.version
                    break
        is_json = self.outlet.form is JSON
        if turn.outcome and (reply := turn.outcome.reply):
            return reply if is_json else await to_event(turn.owner, reply)
        found = await self._task_at(answered_at)
        if found is None:
            raise TaskNotFoundError
        return self._trimmed({"task": found.task} if is_json else found.task)

    def _trimmed(self, frame: Any) -> Any:
        if isinstance(frame, dict):
            return {"task": with_history_length(frame["task"], self.wanted)}
        return with_history_length(frame, self.wanted)

    async def _whole_stream(self) -> FrameStream:
        turn, is_empty = self.turn, True
        async with aclosing(self._frames()) as stream:
            async for some in stream:
                is_empty = False
                yield some
        if turn.outcome and turn.outcome.reply:
            yield Frames.of(turn.key, turn.outcome.version, turn.outcome.reply)
        elif is_empty and turn.state.is_elsewhere:
            # The first run changed nothing. Its caller was at most sent the task again.
            version = turn.outcome.version if turn.outcome else None
            if found := await self._task_at(version):
                yield Frames.of_task(turn.key, found)

    async def _task_at(self, version: int | None) -> Folded[Any] | None:
        view, form = self.config.view, self.outlet.form
        read = partial(read_visible, version=version, priority=Priority.WRITE, form=form)
        return await read_for_caller(self.config, lambda: read(view, *self.turn.key))

    async def _frames(self) -> FrameStream:
        """Each version's frames, and then whatever the executor raised."""
        config, turn = self.config, self.turn
        is_answered, version, is_working = not turn.arrived_at, turn.arrived_at, False
        with following_elsewhere(config, turn):
            async with aclosing(self._with_resent_task()) as stream:
                async for some, request in stream:
                    version, state = some.version, some.state
                    may_overtake = request not in (None, turn.request) and not is_answered
                    if may_overtake and state in TERMINAL and state != TaskState.CANCELED:
                        await turn.settled()
                        raise _overtaken(turn.task_id, state)
                    is_answered |= request == turn.request
                    is_working = is_working if state is None else state not in INTERRUPTED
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
        is_cut = turn.outcome is not None and turn.outcome.result is Result.CUT_SHORT
        if not is_cut and (
            turn.goes_on or (config.relays and turn.state.is_elsewhere and is_working)
        ):
            after = max(version, turn.outcome.version if turn.outcome else 0)
            later = frames_for_caller(config, *turn.key, after, until=self.cut)
            async with aclosing(later):
                async for one in later:
                    yield (some := Frames.stored(turn.key, one))
                    if some.state in RESTING:
                        return
            is_cut = self.cut.done()
        if is_cut:
            raise shutting_down(turn.task_id) if version else _cut_short(config, turn.task_id)

    async def _with_resent_task(self) -> AsyncGenerator[tuple[Frames, str | None], None]:
        """A follow-up's stream opens with the Task if the executor sends it again, as in the SDK.

        With each version's frames comes the request that they answer, if they end its turn.
        """
        turn, follow = self.turn, partial(frames_for_caller, self.config, *self.turn.key)
        if after := await self._beginning():
            is_untouched = True
            async with aclosing(follow(after, until=turn.resent_or_over)) as versions:
                async for version in versions:
                    if (
                        is_untouched
                        and turn.resent_at is not None
                        and version.number > turn.resent_at
                    ):
                        break
                    if await _is_past(turn, version):
                        return
                    after = version.number
                    if not turn.opens_later and (some := _sent_of(turn, version)):
                        is_untouched = False
                        yield some, version.request
            if is_untouched and (turn.resent_at is not None or turn.opens_later):
                after = turn.resent_at or after
                if found := await self._task_at(after):
                    yield Frames.of_task(turn.key, found), None
        versions = follow(after, until=turn.over, look_first=not turn.is_first)
        async with aclosing(versions):
            async for version in versions:
                if await _is_past(turn, version):
                    return
                if some := _sent_of(turn, version):
                    yield some, version.request

    async def _beginning(self) -> int:
        """The version after which it begins. A relay's caller hears nothing of earlier turns."""
        turn = self.turn
        if not (self.config.relays and turn.arrived_at) or turn.state.is_elsewhere:
            return turn.arrived_at
        await turn.until(lambda now: now.is_executing or now.is_elsewhere or now.result is not None)
        if turn.outcome and turn.state.standing is Standing.STOPPED:
            # It is told at least how the task has ended.
            return max(
                turn.arrived_at, min(turn.started_at or MAX_VERSION, turn.outcome.version - 1)
            )
        return turn.started_at or turn.arrived_at


def _overtaken(task_id: str, state: str) -> UnsupportedOperationError:
    return UnsupportedOperationError(
        f"Another request ended task {task_id!r} as {state_label(state)} before this message was "
        "answered. Start a new task in the same context."
    )


def _sent_of(turn: TurnProgress, version: Version) -> Frames | None:
    some = Frames.stored(turn.key, version)
    if version.request == turn.request:
        # What a relay's check has corrected with the turn's last status, the caller has had.
        return some.after(Position(version.number - 1, len(some.frames) - 1))
    # Another request's pause ends that one's stream, and would end this one's too soon.
    return None if version.request and some.state in INTERRUPTED else some


async def _is_past(turn: TurnProgress, version: Version) -> bool:
    """A page of the log may go on beyond the turn's outcome."""
    if turn.state.withholds_frames:
        await turn.until(lambda state: not state.withholds_frames)
    return turn.outcome is not None and version.number > turn.outcome.version
