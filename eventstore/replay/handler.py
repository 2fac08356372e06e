"""The protocol's methods, answered from a recording."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any, NoReturn

from a2a.server.context import ServerCallContext
from a2a.server.events import Event
from a2a.server.request_handlers import RequestHandler
from a2a.types import a2a_pb2 as pb
from a2a.utils import errors
from a2a.utils.task import apply_history_length

from eventstore.a2a.to_proto import frame_proto, message_proto, task_proto
from eventstore.model.lifecycle import INTERRUPTED
from eventstore.replay.conversation import Conversation, RecordedTurn
from eventstore.replay.playback import Playback


class ReplayHandler(RequestHandler):
    def __init__(self, conversation: Conversation, speed: float | None) -> None:
        self._conversation = conversation
        self._speed = speed
        self._playing: dict[str, Playback] = {}
        self._unplayed: list[RecordedTurn] = []

    async def on_message_send_stream(
        self, params: pb.SendMessageRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event, None]:
        async with aclosing(self._answer(*self._turn_for(params.message))) as answer:
            async for event in answer:
                if isinstance(event, pb.Task):
                    event = apply_history_length(event, params.configuration)
                yield event

    async def on_message_send(
        self, params: pb.SendMessageRequest, context: ServerCallContext
    ) -> pb.Task | pb.Message:
        turn, playback = self._turn_for(params.message)
        async with aclosing(self._answer(turn, playback)) as answer:
            async for event in answer:
                if isinstance(event, pb.Message):
                    return event
                if params.configuration.return_immediately or (
                    isinstance(event, pb.TaskStatusUpdateEvent)
                    and pb.TaskState.Name(event.status.state) in INTERRUPTED
                ):
                    break
        if playback is None or not playback.played:
            raise errors.InternalError("The recording has no answer to this message.")
        return apply_history_length(task_proto(playback.task), params.configuration)

    async def on_get_task(self, params: pb.GetTaskRequest, context: ServerCallContext) -> pb.Task:
        return apply_history_length(task_proto(self._playback(params.id).look()), params)

    async def on_list_tasks(
        self, params: pb.ListTasksRequest, context: ServerCallContext
    ) -> pb.ListTasksResponse:
        begun = [task_proto(p.task) for p in reversed(self._playing.values()) if p.played]
        tasks = [
            apply_history_length(task, params)
            for task in begun
            if params.context_id in ("", task.context_id)
            and params.status in (0, task.status.state)
        ]
        return pb.ListTasksResponse(tasks=tasks, total_size=len(tasks), page_size=len(tasks))

    async def on_cancel_task(
        self, params: pb.CancelTaskRequest, context: ServerCallContext
    ) -> pb.Task:
        # The recorded cancel may have been played already. Live, this very call is what made it.
        playback = self._playback(params.id)
        if not playback.ends_canceled:
            raise errors.TaskNotCancelableError(f"The recording has no cancel of {params.id!r}.")
        if playback.was_canceled_here:
            raise errors.TaskNotCancelableError(f"Task {params.id!r} has ended as canceled.")
        playback.cancel()
        return task_proto(playback.task)

    async def on_subscribe_to_task(
        self, params: pb.SubscribeToTaskRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event, None]:
        playback = self._playback(params.id)
        if playback.has_ended:
            raise errors.UnsupportedOperationError(f"Task {params.id!r} has ended.")
        changes = playback.changes(playback.played, len(playback.part.changes))
        yield task_proto(playback.task)
        playback.let_it_end()
        async for change in changes:
            for frame in change.frames:
                yield frame_proto(frame)

    async def _no_pushes(self, params: Any, context: ServerCallContext) -> NoReturn:
        raise errors.PushNotificationNotSupportedError

    on_create_task_push_notification_config = _no_pushes
    on_get_task_push_notification_config = _no_pushes
    on_list_task_push_notification_configs = _no_pushes
    on_delete_task_push_notification_config = _no_pushes

    async def on_get_extended_agent_card(self, params: Any, context: ServerCallContext) -> NoReturn:
        raise errors.ExtendedAgentCardNotConfiguredError

    def _playback(self, task_id: str) -> Playback:
        if task_id not in self._playing or not self._playing[task_id].played:
            raise errors.TaskNotFoundError(f"The replay has not come to a task {task_id!r}.")
        return self._playing[task_id]

    def _turn_for(self, message: pb.Message) -> tuple[RecordedTurn, Playback | None]:
        if message.task_id:
            playback = self._playback(message.task_id)
            if (turn := playback.next_turn()) is None:
                raise errors.UnsupportedOperationError(
                    f"The recording has no more messages to task {message.task_id!r}."
                )
            playback.begin(turn)
            return turn, playback
        # Once all is played, it begins again, so that a client can be run as often as it takes.
        self._unplayed = self._unplayed or [t for t in self._conversation.turns if t.is_opening]
        alike = (
            turn
            for turn in self._unplayed
            if turn.request and message_proto(turn.request["message"]).parts == message.parts
        )
        self._unplayed.remove(turn := next(alike, self._unplayed[0]))
        if turn.part is None:
            return turn, None
        playback = self._playing[turn.part.task_id] = Playback(turn.part, self._speed)
        # One snapshot may hold several of the user's turns. It answers the first.
        while (later := playback.next_turn()) and (
            later is turn or later.sequence == turn.sequence
        ):
            playback.begin(turn := later)
        return turn, playback

    async def _answer(
        self, turn: RecordedTurn, playback: Playback | None
    ) -> AsyncGenerator[Event, None]:
        if playback is not None:
            start, end = turn.first_change, playback.part.pause_in(turn)
            if turn.is_relayed:
                # The Task that opened the proxy's stream had the changes so far in it.
                changes = playback.part.changes
                opening = (n for n in range(start, end) if changes[n].follows_resent_task)
                async for _ in playback.changes(start, start := next(opening, start)):
                    pass
            before = playback.task
            async for change in playback.changes(start, end):
                if change.follows_resent_task and before:
                    yield task_proto(before)
                for frame in () if change.event.more.get("sentAsError") else change.frames:
                    yield frame_proto(frame)
        if turn.reply is not None:
            yield message_proto(turn.reply)
        elif turn.error is not None:
            raise errors.InternalError(turn.error)
        elif turn.was_dropped:
            raise errors.UnsupportedOperationError("The task ended before this message's turn.")
