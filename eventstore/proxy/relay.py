"""The proxy's executor."""

import asyncio

from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.types import a2a_pb2 as pb

from eventstore.a2a.handler import Reconnecting, executing
from eventstore.a2a.payloads import card_identity
from eventstore.a2a.remote_task import Ask
from eventstore.model.append_request import TaskKey
from eventstore.proxy.callers import Callers
from eventstore.proxy.relayed_turn import RelayedTurn
from eventstore.proxy.upstream import Upstream
from eventstore.proxy.upstream_tasks import asking
from eventstore.store import EventStore

LISTEN_SECONDS: float = 10
"""For how long after a cancel the upstream's answer is still read, to be recorded as refused."""


class Relay(AgentExecutor, Reconnecting):
    """The handler sends the upstream its CancelTask, as it does for any remote child."""

    def __init__(self, store: EventStore, upstream: Upstream, callers: Callers) -> None:
        self._store = store
        self._upstream = upstream
        self._callers = callers
        self._running: dict[TaskKey, tuple[RelayedTurn, asyncio.Task[None]]] = {}

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        parent = executing.get()
        turn = RelayedTurn(self._store, self._upstream, self._callers, parent, context, event_queue)
        relaying = asyncio.create_task(turn.run())
        self._running[parent.key] = turn, relaying
        try:
            await asyncio.wait([relaying])
        except asyncio.CancelledError:
            if not turn.is_canceled:
                relaying.cancel()
            raise
        finally:
            del self._running[parent.key]
        if not relaying.cancelled():
            relaying.result()
        if not turn.is_canceled:
            await self._record_if_unanswered(turn)

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        key = context.call_context.user.user_name, context.task_id or ""
        if key not in self._running:
            return
        turn, relaying = self._running[key]
        turn.is_canceled = True
        try:
            await asyncio.wait([relaying], timeout=LISTEN_SECONDS)
        finally:
            if not relaying.cancel() and not relaying.cancelled():
                relaying.exception()
        await self._record_if_unanswered(turn)

    def reconnect(self, parent: TaskKey) -> Ask:
        return asking(self._store, self._upstream, self._callers, parent, None)

    def make_way(self, key: TaskKey) -> None:
        """A follow-up has come. A turn that only listens, while its task waits, is over."""
        if key in self._running:
            turn, relaying = self._running[key]
            if turn.mirror.state == pb.TASK_STATE_AUTH_REQUIRED:
                relaying.cancel()

    async def _record_if_unanswered(self, turn: RelayedTurn) -> None:
        mirror, parent = turn.mirror, turn.parent
        if turn.may_have_begun and mirror.link is None and not mirror.has_replied:
            await parent.unanswered(card_identity(self._upstream.card)["name"])
