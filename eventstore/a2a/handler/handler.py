"""The protocol's methods."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import Any

from a2a.plugins import PluginManager, ServerRequest
from a2a.server.agent_execution import (
    AgentExecutor,
    RequestContextBuilder,
    SimpleRequestContextBuilder,
)
from a2a.server.agent_execution.plugin_agent_executor import PluginAgentExecutor
from a2a.server.context import ServerCallContext
from a2a.server.events import Event
from a2a.server.owner_resolver import OwnerResolver, resolve_user_scope
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.request_handlers.request_handler import (
    check_required_extensions,
    validate,
    validate_request_params,
)
from a2a.server.tasks import PushNotificationConfigStore, PushNotificationSender
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import (
    InternalError,
    TaskNotCancelableError,
    TaskNotFoundError,
    UnsupportedOperationError,
)
from a2a.utils.task import apply_history_length

from eventstore.a2a.event_stream import EventSourcedEventStream
from eventstore.a2a.handler.active_task import ActiveTask
from eventstore.a2a.handler.admission import Admission
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.observers import TaskHooks, status_update
from eventstore.a2a.handler.plugin_hooks import hooked_call, hooked_stream
from eventstore.a2a.handler.progress import TurnProgress
from eventstore.a2a.handler.recorder import Recorder
from eventstore.a2a.handler.responses import single_response, streamed_response
from eventstore.a2a.origins import agent_origin, caller_origin
from eventstore.a2a.protocol_errors import as_protocol_errors
from eventstore.a2a.task_store import EventSourcedTaskStore
from eventstore.a2a.to_json import struct_json
from eventstore.a2a.to_proto import frame_proto, task_proto
from eventstore.a2a.visibility import visible_task, visible_tasks
from eventstore.commands.cancel import cancel_task
from eventstore.errors import TaskFinishedError
from eventstore.log.read import read_request
from eventstore.log.subscribe import follow_frames
from eventstore.model.drafts import Cause
from eventstore.model.lifecycle import TERMINAL
from eventstore.store import EventStore, open_log

_needs_streaming = validate(
    lambda handler: handler.agent_card.capabilities.streaming, "This agent does not stream."
)


class EventSourcedRequestHandler(DefaultRequestHandler):
    """A drop-in for the SDK's `DefaultRequestHandler`, with which a cancel is clean on any replica.

    It takes the SDK's options, with `store` in place of `task_store` and `event_stream`, and:

    Args:
        owner_resolver: Says whose tasks a caller may see.
        cancel_grace: For how many seconds the executor's `cancel()` may run before `execute()` is
            stopped regardless.
    """

    def __init__(
        self,
        agent_executor: AgentExecutor,
        store: EventStore,
        agent_card: pb.AgentCard,
        *,
        owner_resolver: OwnerResolver = resolve_user_scope,
        cancel_grace: float = 1,
        queue_manager: Any = None,
        push_config_store: PushNotificationConfigStore | None = None,
        push_sender: PushNotificationSender | None = None,
        request_context_builder: RequestContextBuilder | None = None,
        extended_agent_card: pb.AgentCard | None = None,
        extended_card_modifier: Callable[[pb.AgentCard, ServerCallContext], Awaitable[pb.AgentCard]]
        | None = None,
        push_url_validator: Callable[[str], Awaitable[bool]] | None = None,
        validate_input_modes: bool = False,
        interrupted_task_timeout: float | None = None,
        plugins: PluginManager | None = None,
        validate_required_extensions: bool = False,
    ) -> None:
        # The SDK's own methods serve GetTask, ListTasks, push configuration and the extended card.
        super().__init__(
            agent_executor,
            EventSourcedTaskStore(store, owner_resolver=owner_resolver),
            agent_card,
            queue_manager=queue_manager,
            push_config_store=push_config_store,
            extended_agent_card=extended_agent_card,
            extended_card_modifier=extended_card_modifier,
            push_url_validator=push_url_validator,
            event_stream=EventSourcedEventStream(store, owner_resolver=owner_resolver),
            interrupted_task_timeout=interrupted_task_timeout,
            plugins=plugins,
            validate_required_extensions=validate_required_extensions,
        )
        if self.plugins.has_execution_hooks:
            agent_executor = PluginAgentExecutor(agent_executor, self.plugins)
        self.__config = HandlerConfig(
            store, agent_executor, self.plugins, push_sender, cancel_grace, interrupted_task_timeout
        )
        self.__admission = Admission(
            store,
            request_context_builder or SimpleRequestContextBuilder(),
            agent_card if validate_input_modes else None,
            push_config_store,
            push_url_validator,
        )
        self.__owner_of = owner_resolver
        # By owner too: two owners' tasks may have one id.
        self.__active: dict[tuple[str, str], ActiveTask] = {}
        self.__subscriptions: set[asyncio.Future[int]] = set()
        self.__is_closed = False

    async def aclose(self) -> None:
        """Stop the executors and end the streams. The tasks stay as they are in the store."""
        self.__is_closed = True
        for subscription in self.__subscriptions:
            if not subscription.done():
                subscription.set_result(0)
        if stopping := [task for active in self.__active.values() for task in active.abandon()]:
            await asyncio.wait(stopping, timeout=5)
        await super().aclose()

    async def on_message_send(
        self, params: pb.SendMessageRequest, context: ServerCallContext
    ) -> pb.Task | pb.Message:
        call = ServerRequest("send_message", params, context, self.agent_card)
        answer: pb.Task | pb.Message = await hooked_call(
            self.plugins, call, lambda: self.__send(params, context)
        )
        return answer

    async def on_message_send_stream(
        self, params: pb.SendMessageRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event, None]:
        call = ServerRequest("send_message_streaming", params, context, self.agent_card)
        events = hooked_stream(self.plugins, call, self.__stream(params, context))
        async with aclosing(events):
            async for event in events:
                yield event

    async def on_subscribe_to_task(
        self, params: pb.SubscribeToTaskRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event, None]:
        call = ServerRequest("subscribe", params, context, self.agent_card)
        events = hooked_stream(self.plugins, call, self.__subscribe(params, context))
        async with aclosing(events):
            async for event in events:
                yield event

    async def on_cancel_task(
        self, params: pb.CancelTaskRequest, context: ServerCallContext
    ) -> pb.Task:
        call = ServerRequest("cancel_task", params, context, self.agent_card)
        task: pb.Task = await hooked_call(
            self.plugins, call, lambda: self.__cancel(params, context)
        )
        return task

    @validate_request_params
    @check_required_extensions
    async def __send(
        self, params: pb.SendMessageRequest, context: ServerCallContext
    ) -> pb.Task | pb.Message:
        with as_protocol_errors():
            turn, version = await self.__begin(params, context)
            immediately = params.configuration.return_immediately
            answer = await single_response(
                self.__config.store, turn, version, immediately=immediately
            )
        if isinstance(answer, pb.Task):
            return apply_history_length(answer, params.configuration)
        return answer

    @validate_request_params
    @_needs_streaming
    @check_required_extensions
    async def __stream(
        self, params: pb.SendMessageRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event, None]:
        with as_protocol_errors():
            turn, version = await self.__begin(params, context)
            async with aclosing(streamed_response(self.__config.store, turn, version)) as events:
                async for event in events:
                    if isinstance(event, pb.Task):
                        event = apply_history_length(event, params.configuration)
                    yield event

    async def __begin(
        self, params: pb.SendMessageRequest, context: ServerCallContext
    ) -> tuple[TurnProgress, int]:
        owner = self.__owner_of(context)
        request, payload, version = await self.__admission.admit(owner, params, context)
        origin = agent_origin(self.__config.store, owner, context)
        self.__refuse_if_closed()
        key = owner, request.task_id or ""
        if key not in self.__active or not self.__active[key].takes_turns:
            recorder = Recorder(self.__config, *key, request.context_id or "")
            self.__active[key] = ActiveTask(self.__config, recorder, self.__release)
        return self.__active[key].begin(origin, request, payload).progress, version

    def __release(self, active: ActiveTask) -> None:
        key = active.recorder.owner, active.recorder.task_id
        if self.__active.get(key) is active:
            del self.__active[key]

    @validate_request_params
    @_needs_streaming
    @check_required_extensions
    async def __subscribe(
        self, params: pb.SubscribeToTaskRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event, None]:
        store, owner = self.__config.store, self.__owner_of(context)
        found = await visible_task(store, owner, params.id)
        if found is None:
            raise TaskNotFoundError
        if found.state in TERMINAL:
            raise UnsupportedOperationError(f"Task {params.id!r} has ended as {found.state}.")
        self.__refuse_if_closed()
        shutdown: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self.__subscriptions.add(shutdown)
        try:
            yield task_proto(found.task())
            log, after = (await open_log(store)), found.version
            del found
            frames = follow_frames(log, owner, params.id, after, agent=store.agent, until=shutdown)
            with as_protocol_errors():
                async with aclosing(frames):
                    async for _, frame in frames:
                        yield frame_proto(frame)
        finally:
            self.__subscriptions.discard(shutdown)

    @validate_request_params
    @check_required_extensions
    async def __cancel(self, params: pb.CancelTaskRequest, context: ServerCallContext) -> pb.Task:
        store, owner = self.__config.store, self.__owner_of(context)
        with as_protocol_errors():
            log = await open_log(store)
            if head := await visible_task(store, owner, params.id, after=None):
                if head.state in TERMINAL:
                    raise TaskNotCancelableError(f"Task {params.id!r} has ended as {head.state}.")
            elif not (request := await read_request(log.reader, owner, params.id)) or (
                request.agent != store.agent
            ):
                raise TaskNotFoundError
            metadata = struct_json(params.metadata)
            cause = replace(Cause.declared_in(metadata), metadata=metadata)
            active = self.__active.get((owner, params.id))
            # Committed first. Whatever the executor then does, the task is canceled.
            try:
                origin = caller_origin(store, owner, context)
                outcome = await cancel_task(log, origin, params.id, cause)
            except TaskFinishedError as error:
                raise TaskNotCancelableError(str(error)) from error
            found = await visible_tasks(store, owner, [params.id])
        if not found:
            raise TaskNotFoundError
        [task] = found
        if outcome.verdict != "unchanged":
            hooks = TaskHooks(self.__config, owner, task.id)
            await hooks.changed(status_update(task), outcome.version, context)
        if active is not None:
            # As with the SDK, a cancel on the task's own replica answers once the executor knows.
            with suppress(TimeoutError):
                await asyncio.wait_for(active.settled.wait(), self.__config.cancel_grace + 1)
        return task

    def __refuse_if_closed(self) -> None:
        if self.__is_closed:
            raise InternalError("The server is shutting down.")
