"""The handler, with the few things that it must leave to the upstream."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from typing import Any

from a2a.server.context import ServerCallContext
from a2a.server.events import Event
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InternalError, InvalidParamsError, UnsupportedOperationError

from eventstore.a2a import EventSourcedRequestHandler
from eventstore.a2a.handler import DRAIN_SECONDS
from eventstore.errors import InvalidInputError
from eventstore.importing.shapes import fields
from eventstore.model.document import Document
from eventstore.model.limits import check_id
from eventstore.proxy.calls import CALL, Call
from eventstore.proxy.card import read_card, served_card
from eventstore.proxy.dialects import CARD, LIST
from eventstore.proxy.follower import Follower
from eventstore.proxy.relay import Relay
from eventstore.proxy.upstream import Upstream
from eventstore.proxy.upstream_errors import UpstreamError
from eventstore.proxy.upstream_tasks import UpstreamTasks
from eventstore.store import EventStore

# For how long a call waits for the agent's own task. Then the record as it stands will do.
_REFRESH_SECONDS, _CANCEL_REFRESH_SECONDS = 2, 0.5


class ProxyHandler(EventSourcedRequestHandler):
    def __init__(
        self, store: EventStore, upstream: Upstream, tasks: UpstreamTasks, url: str, **options: Any
    ) -> None:
        self._follower = Follower(store, tasks, upstream.timeout)
        self._relay = Relay(upstream, tasks, self._follower)
        super().__init__(
            self._relay,
            store,
            served_card(upstream.card, url),
            owner_resolver=self._owner_of,
            # A cancel is answered here at once. The relay outlives `execute` to hear the rest.
            cancel_grace=0,
            orphans="resume",
            **options,
        )
        self._lease = options["lease"]
        self._upstream = upstream
        self._url = url

    @asynccontextmanager
    async def lifespan(
        self, app: object = None, *, drain: float = DRAIN_SECONDS
    ) -> AsyncIterator[None]:
        async with super().lifespan(app, drain=drain):
            self._follower.start(self._unattended, self._lease)
            yield

    async def aclose(self, drain: float = 0) -> None:
        # Callers may wait for it during the drain.
        await super().aclose(drain)
        self._relay.stop_listening()
        await self._follower.aclose()

    def _owner_of(self, context: ServerCallContext) -> str:
        """The upstream was asked about this caller only for the tenant that its card names."""
        if context.tenant not in ("", self._upstream.tenant):
            raise InvalidParamsError(
                f"This proxy does not serve the tenant {context.tenant!r}. Name none."
            )
        call: Call = context.state[CALL]
        return call.caller.owner

    async def on_message_send(
        self, params: pb.SendMessageRequest, context: ServerCallContext
    ) -> pb.Task | pb.Message:
        await self._before_message(params, context, is_stream=False)
        return await super().on_message_send(params, context)

    async def on_message_send_stream(
        self, params: pb.SendMessageRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event, None]:
        await self._before_message(params, context, is_stream=True)
        async with aclosing(super().on_message_send_stream(params, context)) as events:
            async for event in events:
                yield event

    async def on_subscribe_to_task(
        self, params: pb.SubscribeToTaskRequest, context: ServerCallContext
    ) -> AsyncGenerator[Event, None]:
        context.state[CALL].is_stream = True
        await self._refresh(params.id, context)
        async with aclosing(super().on_subscribe_to_task(params, context)) as events:
            async for event in events:
                yield event

    async def on_get_task(
        self, params: pb.GetTaskRequest, context: ServerCallContext
    ) -> pb.Task | None:
        await self._refresh(params.id, context)
        return await super().on_get_task(params, context)

    async def on_cancel_task(
        self, params: pb.CancelTaskRequest, context: ServerCallContext
    ) -> pb.Task:
        """What the agent has done so far is kept, and a task that it has ended is not canceled."""
        await self._refresh(params.id, context, _CANCEL_REFRESH_SECONDS)
        return await super().on_cancel_task(params, context)

    async def on_list_tasks(
        self, params: pb.ListTasksRequest, context: ServerCallContext
    ) -> pb.ListTasksResponse:
        # All callers without credentials are one owner. Where the upstream lists nothing for them,
        # a task's id is the only thing that keeps it from the others.
        if not self._owner_of(context):
            page = await self._list_for_anyone()
            if not (page.get("tasks") or await self._has_no_tasks(context)):
                raise UnsupportedOperationError(
                    "This agent does not list tasks for callers without credentials."
                )
        return await super().on_list_tasks(params, context)

    async def on_get_extended_agent_card(
        self, params: pb.GetExtendedAgentCardRequest, context: ServerCallContext
    ) -> pb.AgentCard:
        if not self.agent_card.capabilities.extended_agent_card:
            raise UnsupportedOperationError("This agent has no extended card.")
        credentials = context.state[CALL].caller.credentials
        try:
            card = await self._upstream.ask(CARD, {}, credentials, lambda sent, _: read_card(sent))
        except UpstreamError as error:
            raise (error.kind or InternalError)(str(error)) from None
        return served_card(card, self._url)

    async def _before_message(
        self, params: pb.SendMessageRequest, context: ServerCallContext, *, is_stream: bool
    ) -> None:
        call: Call = context.state[CALL]
        call.is_stream, call.names_context = is_stream, bool(params.message.context_id)
        with suppress(InvalidInputError):
            key = self._owner_of(context), check_id("task id", params.message.task_id)
            await self._follower.prepare_for_message(key, call.caller, _REFRESH_SECONDS)

    async def _refresh(
        self, task_id: str, context: ServerCallContext, seconds: float = _REFRESH_SECONDS
    ) -> None:
        with suppress(InvalidInputError):
            key = self._owner_of(context), check_id("task id", task_id)
            if not await self._relay.refresh(key, seconds):
                await self._follower.refresh(key, context.state[CALL].caller, seconds)

    async def _list_for_anyone(self) -> Document:
        with suppress(UpstreamError):
            params = {"pageSize": 1, "historyLength": 0}
            return await self._upstream.ask(LIST, params, {}, lambda page, _: fields(page))
        return {}

    async def _has_no_tasks(self, context: ServerCallContext) -> bool:
        one = pb.ListTasksRequest(page_size=1, history_length=0)
        return not (await self.task_store.list(one, context)).total_size
