"""The handler, with the few things that it must leave to the upstream."""

from typing import Any

from a2a.server.agent_execution import RequestContext, SimpleRequestContextBuilder
from a2a.server.context import ServerCallContext
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InternalError, InvalidParamsError, UnsupportedOperationError

from eventstore.a2a import EventSourcedRequestHandler
from eventstore.proxy.callers import Callers
from eventstore.proxy.card import served_card
from eventstore.proxy.relay import Relay
from eventstore.proxy.relayed_turn import NEW_CONTEXT
from eventstore.proxy.upstream import Upstream, UpstreamError
from eventstore.store import EventStore


class ProxyHandler(EventSourcedRequestHandler):
    def __init__(
        self, store: EventStore, upstream: Upstream, callers: Callers, url: str, **options: Any
    ) -> None:
        relay = Relay(store, upstream, callers)
        super().__init__(
            relay,
            store,
            served_card(upstream.card, url),
            owner_resolver=self._owner_of,
            request_context_builder=_Requests(relay),
            # A cancel is answered here at once. The relay outlives `execute` to hear the rest.
            cancel_grace=0,
            orphans="resume",
            **options,
        )
        self._upstream = upstream
        self._url = url

    def _owner_of(self, context: ServerCallContext) -> str:
        """The upstream was asked about this caller only for the tenant that its card names."""
        if context.tenant not in ("", self._upstream.card.supported_interfaces[0].tenant):
            raise InvalidParamsError(
                f"This proxy does not serve the tenant {context.tenant!r}. Name none."
            )
        return context.user.user_name

    async def on_list_tasks(
        self, params: pb.ListTasksRequest, context: ServerCallContext
    ) -> pb.ListTasksResponse:
        listed: pb.ListTasksResponse = await super().on_list_tasks(params, context)
        # All callers without credentials are one owner. Where the upstream lists nothing for them,
        # a task's id is the only thing that keeps it from the others.
        is_anonymous = not context.user.user_name
        if is_anonymous and listed.total_size and not await self._upstream.lists_tasks({}):
            raise UnsupportedOperationError(
                "This agent does not list tasks for callers without credentials."
            )
        return listed

    async def on_get_extended_agent_card(
        self, params: pb.GetExtendedAgentCardRequest, context: ServerCallContext
    ) -> pb.AgentCard:
        if not self.agent_card.capabilities.extended_agent_card:
            raise UnsupportedOperationError("This agent has no extended card.")
        try:
            card = await self._upstream.extended_card(context.state["credentials"])
        except UpstreamError as error:
            raise error.answer or InternalError(str(error)) from None
        return served_card(card, self._url)


class _Requests(SimpleRequestContextBuilder):
    def __init__(self, relay: Relay) -> None:
        super().__init__()
        self._relay = relay

    async def build(
        self,
        context: ServerCallContext,
        params: pb.SendMessageRequest | None = None,
        task_id: str | None = None,
        context_id: str | None = None,
        task: pb.Task | None = None,
    ) -> RequestContext:
        context.state[NEW_CONTEXT] = context_id is None
        if task_id is not None:
            self._relay.make_way((context.user.user_name, task_id))
        return await super().build(context, params, task_id, context_id, task)
