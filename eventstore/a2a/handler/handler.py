"""The protocol's methods."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from typing import Any, Literal

from a2a.plugins import PluginManager, ServerRequest
from a2a.server.agent_execution import (
    AgentExecutor,
    RequestContextBuilder,
    SimpleRequestContextBuilder,
)
from a2a.server.agent_execution.plugin_agent_executor import PluginAgentExecutor
from a2a.server.context import ServerCallContext
from a2a.server.events import Event
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.request_handlers.request_handler import (
    check_required_extensions,
    validate,
    validate_request_params,
)
from a2a.server.tasks import PushNotificationConfigStore, PushNotificationSender
from a2a.types import a2a_pb2 as pb
from opentelemetry.trace import use_span
from starlette.requests import Request
from starlette.responses import Response

from eventstore.a2a.agent_view import AgentView, Authorize
from eventstore.a2a.authorization import AuthorizedPushConfigs
from eventstore.a2a.callers import Resolver, ResumeCredentials, user_id
from eventstore.a2a.excerpts import get_task, listed_as_json
from eventstore.a2a.handler.admission import Admission
from eventstore.a2a.handler.cancel import cancel_for_client
from eventstore.a2a.handler.config import HandlerConfig, HandlerMetrics, RetryWindow
from eventstore.a2a.handler.lifespan import closing_on_exit
from eventstore.a2a.handler.outlet import FrameStream, Outlet, let_out
from eventstore.a2a.handler.plugin_hooks import hooked_call
from eventstore.a2a.handler.readiness import not_ready, readiness_of
from eventstore.a2a.handler.replica import Replica
from eventstore.a2a.handler.responses import Answer
from eventstore.a2a.handler.subscription import subscription
from eventstore.a2a.handler.turn_memory import CallMemory, TurnMemory
from eventstore.a2a.handler.unattended import Unattended
from eventstore.a2a.origins import caller_origin
from eventstore.a2a.payloads import card_identity
from eventstore.a2a.protocol_errors import as_protocol_errors
from eventstore.a2a.sdk_internals import keep_content_out_of_route_logs
from eventstore.a2a.task_store import EventSourcedEventStream, EventSourcedTaskStore
from eventstore.a2a.tracing import request_span
from eventstore.a2a.webhooks.addresses import is_the_sdks
from eventstore.a2a.webhooks.configs import WebhookConfigs
from eventstore.a2a.webhooks.dispatcher import Dispatcher
from eventstore.a2a.webhooks.options import Webhooks
from eventstore.capacity.garbage import freeze_what_is_loaded
from eventstore.capacity.stream_quota import StreamQuota
from eventstore.errors import InvalidInputError
from eventstore.metrics import MEDIA_TYPE
from eventstore.model.executions import OrphanPolicy
from eventstore.model.limits import MAX_STREAMS, TURN_BYTES, check_range, check_seconds
from eventstore.settings import Settings
from eventstore.store import EventStore

DRAIN_SECONDS = 25
FLUSH_SECONDS = 0.125

_NO_LIMIT = 2**31
_START_SECONDS = 1

_needs_streaming = validate(
    lambda handler: handler.agent_card.capabilities.streaming, "This agent does not stream."
)


class EventSourcedRequestHandler(DefaultRequestHandler):
    """A drop-in for the SDK's `DefaultRequestHandler`, with which a cancel is clean on any replica.

    It takes the SDK's options, with `store` in place of `task_store` and `event_stream`, and:

    Args:
        owner_resolver: Says whose tasks a caller may see. The default is the user's id.
        subject_resolver: Says who the caller is within that owner. The default is the user's id.
        authorize: Given a caller, an action and a task of their owner, says whether they may.
        cancel_grace: For how many seconds the executor's `cancel()` may run before `execute()` is
            stopped regardless.
        orphans: What this handler does with a task whose execution was lost: "fail" it, "resume"
            it, or "leave" it, with the loss on record.
        resume_credentials: Given the caller of a request that is resumed, gives its headers.
        lease: Seconds without a heartbeat until this replica counts as dead.
        retry_window: Seconds in which a message that is sent again joins its first run. "auto" is
            600 for a message whose id is a UUID, and none for any other.
        cancel_on_disconnect: Seconds that a streaming client may stay away before its task is
            canceled.
        time_limit: Seconds that one turn may run before its task is canceled.
        flush_interval: Seconds that a token may wait for the next ones, to be stored with them.
            With None, each event is a commit of its own, and `enqueue_event` waits for it.
        max_streams: How many streams may be open. Some more are kept for owners who have few.
        turn_memory: The bytes of messages and tasks that one owner's running turns may hold.
        webhooks: Push notifications from the log, in place of `push_config_store` and
            `push_sender`. They are the default if the card offers push notifications.
    """

    def __init__(
        self,
        agent_executor: AgentExecutor,
        store: EventStore,
        agent_card: pb.AgentCard,
        *,
        owner_resolver: Resolver = user_id,
        subject_resolver: Resolver = user_id,
        authorize: Authorize | None = None,
        cancel_grace: float = 1,
        orphans: Literal["leave", "fail", "resume"] = "fail",
        resume_credentials: ResumeCredentials | None = None,
        lease: float = 15,
        retry_window: RetryWindow = "auto",
        cancel_on_disconnect: float | None = None,
        time_limit: float | None = None,
        flush_interval: float | None = FLUSH_SECONDS,
        max_streams: int | None = MAX_STREAMS,
        turn_memory: int = TURN_BYTES,
        webhooks: Webhooks | None = None,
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
        keep_content_out_of_route_logs()
        card_name = card_identity(agent_card)["name"]
        view = AgentView(store, owner_resolver, subject_resolver, card_name, authorize)
        configs = None
        if agent_card.capabilities.push_notifications and not (push_config_store or push_sender):
            webhooks = webhooks or Webhooks(store)
        if webhooks is not None:
            if push_config_store or push_sender or webhooks._store is not store:
                raise InvalidInputError(
                    "Make Webhooks with the handler's own store, and give it in place of "
                    "push_config_store and push_sender."
                )
            push_config_store = configs = WebhookConfigs(webhooks, view, push_url_validator)
            if is_the_sdks(push_url_validator):
                push_url_validator = None
        # The SDK's own methods serve ListTasks, push configuration and the extended card.
        super().__init__(
            agent_executor,
            EventSourcedTaskStore._of(view),
            agent_card,
            queue_manager=queue_manager,
            push_config_store=(
                AuthorizedPushConfigs(view, push_config_store)
                if push_config_store and authorize
                else push_config_store
            ),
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
        dispatcher = None
        if webhooks is not None and configs is not None:
            dispatcher = Dispatcher(webhooks, configs, self.plugins, lease)
        self.__config = config = HandlerConfig(
            view=view,
            executor=agent_executor,
            plugins=self.plugins,
            push_sender=push_sender,
            dispatcher=dispatcher,
            metrics=HandlerMetrics(store),
            cancel_grace=cancel_grace,
            parked_timeout=interrupted_task_timeout,
            orphans=OrphanPolicy(orphans),
            resume_credentials=resume_credentials,
            lease=lease,
            retry_window=retry_window,
            cancel_on_disconnect=cancel_on_disconnect,
            time_limit=time_limit,
            flush_interval=flush_interval,
            memory=TurnMemory(check_range("turn_memory", turn_memory, 2**20, 2**62)),
        )
        self.__replica = Replica(
            config,
            Admission(
                config,
                agent_card,
                request_context_builder or SimpleRequestContextBuilder(),
                validate_input_modes,
                push_config_store,
                push_url_validator,
            ),
        )
        self.__view = view
        self._unattended = Unattended(config, self.__replica.active.remote_children)
        most = _NO_LIMIT if max_streams is None else max_streams
        self.__streams = StreamQuota(check_range("max_streams", most, 1, _NO_LIMIT))
        # A store that is not open yet may be meant for another event loop than this one, which
        # then ends soon. Without a loop, the lifespan or the first call starts the handler.
        with suppress(RuntimeError):
            loop = asyncio.get_running_loop()
            if view.log.opened:
                self.__replica.start()
            else:
                loop.call_later(_START_SECONDS, self.__replica.start)

    @asynccontextmanager
    async def lifespan(
        self, app: object = None, *, drain: float = DRAIN_SECONDS
    ) -> AsyncIterator[None]:
        """For Starlette and FastAPI. It drains when the server is to stop.

        The server starts even if the database is not up yet, and the handler waits for it.
        """
        check_seconds("drain", drain, 0)
        if self.__config.closing.is_set():
            raise InvalidInputError(
                "This handler is closed. Make one for each start of the app. If the server starts "
                'it for each request, turn that off, as with Mangum(app, lifespan="off").'
            )
        freeze_what_is_loaded()
        self.__replica.start()
        try:
            async with closing_on_exit(self.aclose, drain):
                yield
        finally:
            # uvicorn raises the signal again afterwards, so no `finally` of the program's runs.
            if log := self.__config.log.opened:
                await log.flush()

    async def aclose(self, drain: float = 0) -> None:
        """Refuse new work, give running turns `drain` seconds, and then give up the rest.

        Their executions go on record as lost, and `orphans` says what becomes of their tasks.
        """
        await self.__replica.shutdown.close(check_seconds("drain", drain, 0))
        if self.__config.dispatcher is not None:
            await self.__config.dispatcher.notifier.aclose()
        await super().aclose()

    async def readiness(self, request: Request) -> Response:
        """An endpoint for a load balancer: 200 if the handler can take a message, and else 503."""
        if self.__config.closing.is_set():
            return not_ready("The server is shutting down.")
        self.__replica.start()
        return await readiness_of(self.__view.store)

    async def metrics(self, request: Request) -> Response:
        """An endpoint for Prometheus: the whole store's figures, for an address of their own."""
        text = await self.__config.metrics.scrape(self.__view.store, Settings().idle_after)
        return Response(text, media_type=MEDIA_TYPE)

    async def on_get_task(
        self, params: pb.GetTaskRequest, context: ServerCallContext
    ) -> pb.Task | None:
        self.__replica.start()
        call = ServerRequest("get_task", params, context, self.agent_card)
        task: pb.Task = await hooked_call(self.plugins, call, lambda: self.__get(params, context))
        self.__replica.audience.visited((self.__view.owner_of(context), params.id))
        return task

    async def on_list_tasks(
        self, params: pb.ListTasksRequest, context: ServerCallContext
    ) -> pb.ListTasksResponse:
        self.__replica.start()
        outlet = Outlet.taken_from(context)
        if outlet.take_answer is None:
            listed: pb.ListTasksResponse = await super().on_list_tasks(params, context)
            return listed
        await outlet.answer(listed_as_json(self.__view, params, context))
        return pb.ListTasksResponse()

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
        async with aclosing(let_out(self.plugins, call, self.__stream)) as events:
            async for event in events:
                yield event

    async def on_subscribe_to_task(
        self, params: pb.SubscribeToTaskRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event, None]:
        call = ServerRequest("subscribe", params, context, self.agent_card)
        async with aclosing(let_out(self.plugins, call, self.__subscribe)) as events:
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
    async def __get(self, params: pb.GetTaskRequest, context: ServerCallContext) -> Any:
        outlet = Outlet.taken_from(context)
        return await outlet.answer(get_task(self.__view, params, context, outlet.form))

    @validate_request_params
    @check_required_extensions
    async def __send(self, params: pb.SendMessageRequest, context: ServerCallContext) -> Any:
        outlet, caller = Outlet.taken_from(context), self.__view.caller(context)
        with (
            request_span("SendMessage", context) as span,
            use_span(span),
            as_protocol_errors(),
            CallMemory(self.__config.memory.calls, caller.owner, outlet.body_memory) as call,
        ):
            turn = await self.__replica.begin(caller, params, call, outlet)
            outlet.on_record()
            with self.__replica.audience.following((turn.owner, turn.task_id)) as follower:
                follower.cuts_short(turn)
                answer = Answer(self.__config, turn, params.configuration, outlet, follower.cut)
                return await outlet.answer(answer.single(), is_frame=True)

    @validate_request_params
    @_needs_streaming
    @check_required_extensions
    async def __stream(
        self, params: pb.SendMessageRequest, context: ServerCallContext, outlet: Outlet
    ) -> FrameStream:
        caller = self.__view.caller(context)
        with (
            request_span("SendStreamingMessage", context) as span,
            as_protocol_errors(),
            self.__streams.place(caller.owner),
            CallMemory(self.__config.memory.calls, caller.owner, outlet.body_memory) as call,
        ):
            with use_span(span):
                turn = await self.__replica.begin(caller, params, call, outlet)
                outlet.on_record()
                client = caller_origin(self.__view, caller, turn.subject)
            audience = self.__replica.audience
            with audience.streaming(client, turn.task_id, turn.context_id) as follower:
                follower.cuts_short(turn)
                answer = Answer(self.__config, turn, params.configuration, outlet, follower.cut)
                async with aclosing(answer.streamed()) as stream:
                    async for some in stream:
                        # A follow-up's stream may open with the task as it had been waiting.
                        if not (turn.arrived_at and some.opens_with_task):
                            follower.was_sent(some)
                        yield some
                        call.began_streaming()

    @validate_request_params
    @_needs_streaming
    @check_required_extensions
    async def __subscribe(
        self, params: pb.SubscribeToTaskRequest, context: ServerCallContext, outlet: Outlet
    ) -> FrameStream:
        caller = self.__view.caller(context)
        with (
            request_span("SubscribeToTask", context),
            as_protocol_errors(),
            self.__streams.place(caller.owner),
            CallMemory(self.__config.memory.calls, caller.owner, outlet.body_memory) as call,
        ):
            # One that has reconnected keeps its body until the next frame.
            call.hold(0)
            stream = subscription(self.__replica, caller, params.id, outlet)
            async with aclosing(stream):
                async for some in stream:
                    yield some

    @validate_request_params
    @check_required_extensions
    async def __cancel(self, params: pb.CancelTaskRequest, context: ServerCallContext) -> Any:
        with request_span("CancelTask", context) as span, use_span(span), as_protocol_errors():
            outlet, caller = Outlet.taken_from(context), self.__view.caller(context)
            metadata = await outlet.metadata_as_sent(params.metadata)
            task = await cancel_for_client(self.__replica, caller, params.id, metadata)
        if self.__config.relays:
            outlet.put_into(context)
            return await self.__get(pb.GetTaskRequest(id=task.id), context)
        return task
