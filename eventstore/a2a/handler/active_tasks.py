"""The tasks that this replica has in memory.

One that is open and has no turn stays for a while, so that a cancel reaches its executor at once.
After that it is parked in Postgres, and the cancel is picked up after the next heartbeat.
"""

import asyncio
from collections.abc import Iterator

from a2a.server.context import ServerCallContext

from eventstore.a2a.callers import recorded_caller
from eventstore.a2a.handler.active_task import ActiveTask, Sender
from eventstore.a2a.handler.admission import Admitted
from eventstore.a2a.handler.config import HandlerConfig
from eventstore.a2a.handler.outages import through_outages
from eventstore.a2a.handler.recorder import Recorder
from eventstore.a2a.handler.remote_children import RemoteChildren
from eventstore.a2a.handler.turn import Turn
from eventstore.a2a.origins import agent_origin
from eventstore.capacity.background import Background
from eventstore.executions.requests import recorded_request
from eventstore.executions.sql import SQL
from eventstore.model.append_request import TaskKey

MOST_IDLE = 100


class ActiveTasks:
    def __init__(self, config: HandlerConfig) -> None:
        self._config = config
        self._all: set[ActiveTask] = set()
        # By owner too: two owners' tasks may have one id.
        self._by_key: dict[TaskKey, ActiveTask] = {}
        self._idle: dict[ActiveTask, asyncio.TimerHandle | None] = {}
        """The oldest first."""
        self._background = Background()
        self.remote_children = RemoteChildren(config)

    @property
    def is_busy(self) -> bool:
        return any(active.turns or active.has_ended for active in self._all)

    def get(self, key: TaskKey) -> ActiveTask | None:
        return self._by_key.get(key)

    def turns(self) -> Iterator[Turn]:
        return (turn for active in self._all for turn in active.turns)

    def begin(self, admitted: Admitted) -> Turn:
        key = admitted.origin.owner, admitted.opening.task_id or ""
        if key not in self._by_key or not self._by_key[key].takes_turns:
            self._by_key[key] = self._add(key, admitted.opening.context_id)
        self._forget_idle(self._by_key[key])
        return self._by_key[key].begin(admitted)

    async def take_canceled(
        self, only: TaskKey | None = None, canceler: ServerCallContext | None = None
    ) -> list[ActiveTask]:
        """Bring parked tasks that were canceled back into memory, where `cancel()` is called."""
        config = self._config
        log, taken = await config.log.open(), []
        # No two replicas get the same.
        wanted = [config.agent, config.holder.id, *(only or (None, None))]
        for owner, task_id, request in await log.untimed.db.write(SQL["claim_canceled"], wanted):
            if recorded := await recorded_request(log, owner, task_id, request):
                caller = recorded_caller(owner, recorded)
                origin = agent_origin(config.view, caller, recorded.subject)
                taken.append(active := self._add((owner, task_id), recorded.context_id))
                active.adopt(request, Sender(origin, caller.context))
                active.canceler = canceler
        return taken

    async def wind_down(self) -> None:
        """Wait for the executors to stop and the pushes to go, and park what stays open."""
        while self._all:
            for active in list(self._idle):
                self._park(active)
            await asyncio.sleep(0.01)
        await self._background.finish()
        await self.remote_children.finish()

    def abandon(self) -> list[asyncio.Task[object]]:
        for active in list(self._idle):
            self._forget_idle(active)
        stopping = [task for active in self._all for task in active.abandon()]
        return stopping + self._background.abandon() + self.remote_children.background.abandon()

    def _add(self, key: TaskKey, context_id: str) -> ActiveTask:
        recorder = Recorder(self._config, *key, context_id)
        active = ActiveTask(
            self._config, recorder, self.remote_children, self._became_idle, self._released
        )
        self._all.add(active)
        return active

    def _became_idle(self, active: ActiveTask) -> None:
        timeout, loop = self._config.parked_timeout, asyncio.get_running_loop()
        self._idle[active] = loop.call_later(timeout, self._park, active) if timeout else None
        if len(self._idle) > MOST_IDLE:
            self._park(next(iter(self._idle)))

    def _forget_idle(self, active: ActiveTask) -> None:
        if timer := self._idle.pop(active, None):
            timer.cancel()

    def _park(self, active: ActiveTask) -> None:
        self._forget_idle(active)
        if not active.has_ended and not active.recorder.ended_here:
            active.release()
            (owner, task_id), config = active.key, self._config
            row = [owner, active.recorder.context_id, task_id, [*active.requests], config.holder.id]
            self._background.start(
                through_outages(config.log, lambda log: log.untimed.db.write(SQL["park"], row))
            )

    def _released(self, active: ActiveTask) -> None:
        self._forget_idle(active)
        self._all.discard(active)
        if self._by_key.get(active.key) is active:
            del self._by_key[active.key]
        if active.recorder.pushes.is_sending:
            self._background.start(active.recorder.pushes.see_through())
