"""The proxy's executor."""

import asyncio
import time
from typing import cast

from a2a.server.agent_execution import RequestContext
from a2a.server.events import EventQueue

from eventstore.a2a.handler import ExecutorQueue, Parent, Relaying, executing
from eventstore.a2a.payloads import card_identity
from eventstore.a2a.remote_task import Ask
from eventstore.model.append_request import TaskKey
from eventstore.proxy.follower import Follower
from eventstore.proxy.relayed_turn import RelayedTurn
from eventstore.proxy.upstream import Upstream
from eventstore.proxy.upstream_tasks import UpstreamTasks

LISTEN_SECONDS: float = 10
"""For how long after a cancel the upstream's answer is still read, to be recorded as refused."""


class Relay(Relaying):
    """The handler sends the upstream its CancelTask, as it does for any remote child."""

    def __init__(self, upstream: Upstream, tasks: UpstreamTasks, follower: Follower) -> None:
        self._upstream = upstream
        self._tasks = tasks
        self._follower = follower
        self._running: dict[TaskKey, tuple[RelayedTurn, asyncio.Task[None]]] = {}
        self._listening: set[asyncio.Task[None]] = set()
        """Streams whose turn has given way. Some agents stop working if their stream is closed."""

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        parent, queue = executing.get(), cast(ExecutorQueue, event_queue)
        turn = RelayedTurn(self._upstream, self._tasks, self._follower, parent, context, queue)
        relaying = asyncio.create_task(turn.run())
        self._running[parent.key] = turn, relaying
        try:
            await asyncio.wait([relaying, turn.has_given_way], return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            if not turn.is_canceled:
                relaying.cancel()
            raise
        finally:
            del self._running[parent.key]
        if not relaying.done():
            self._listening.add(relaying)
            relaying.add_done_callback(self._has_listened)
            return
        if not turn.is_canceled:
            await self._record_if_unanswered(turn, parent)
        if not relaying.cancelled():
            relaying.result()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        parent = executing.get()
        if parent.key not in self._running:
            return
        turn, relaying = self._running[parent.key]
        turn.is_canceled = True
        turn.mirror.note_cancel()
        try:
            deadline = time.monotonic() + LISTEN_SECONDS
            await turn.find_task(LISTEN_SECONDS / 2)
            await asyncio.wait([relaying], timeout=deadline - time.monotonic())
            await turn.find_task(LISTEN_SECONDS / 2)
        finally:
            if not relaying.cancel() and not relaying.cancelled():
                relaying.exception()
        await asyncio.wait([relaying])
        await self._record_if_unanswered(turn, parent)

    async def refresh(self, key: TaskKey, seconds: float) -> bool:
        """False unless a turn here waits for a blocking answer, and so is the one to look."""
        waiting = self._running[key][0].waiting if key in self._running else None
        if waiting is not None:
            await asyncio.wait([waiting.ask_for_look()], timeout=seconds)
        return waiting is not None

    def reconnect(self, parent: TaskKey) -> Ask:
        return self._tasks.asking(parent)

    def stop_listening(self) -> None:
        for listening in self._listening:
            listening.cancel()

    def _has_listened(self, listening: asyncio.Task[None]) -> None:
        self._listening.discard(listening)
        if not listening.cancelled():
            listening.exception()

    async def _record_if_unanswered(self, turn: RelayedTurn, parent: Parent) -> None:
        if turn.is_unanswered:
            await parent.unanswered(card_identity(self._upstream.card)["name"])
