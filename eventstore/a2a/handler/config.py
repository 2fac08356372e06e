"""What the parts of one handler share."""

import asyncio
import math
from dataclasses import dataclass, field
from typing import Literal

from a2a.plugins import PluginManager
from a2a.server.agent_execution import AgentExecutor
from a2a.server.tasks import PushNotificationSender
from cachetools import TTLCache

from eventstore.a2a.agent_view import AgentView
from eventstore.a2a.callers import ResumeCredentials
from eventstore.a2a.handler.relaying import Relaying
from eventstore.a2a.handler.turn_memory import TurnMemory
from eventstore.a2a.webhooks.dispatcher import Dispatcher
from eventstore.log.lazy_log import LazyLog
from eventstore.metrics import StoreMetrics
from eventstore.model.executions import Holder, OrphanPolicy
from eventstore.model.limits import check_seconds
from eventstore.store import EventStore


class HandlerMetrics(StoreMetrics):
    def __init__(self, store: EventStore) -> None:
        super().__init__(lambda: store.fast_path_errors)
        self.turns = self.gauge("running_turns", "Requests that are queued or executing here")
        self.streams = self.gauge("subscribers", "Callers and streams that follow a task here")
        self.lost = self.counter("executions_lost", "Losses that this handler recorded")
        self.resumed = self.counter("executions_resumed", "Requests that this handler ran again")
        self.retries = self.counter("requests_retried", "Messages that joined an earlier run")


RetryWindow = float | Literal["auto"] | None

SHORTEST_LEASE = 0.1


@dataclass
class HandlerConfig:
    view: AgentView
    executor: AgentExecutor
    plugins: PluginManager
    push_sender: PushNotificationSender | None
    dispatcher: Dispatcher | None
    metrics: HandlerMetrics
    cancel_grace: float
    parked_timeout: float | None
    orphans: OrphanPolicy
    resume_credentials: ResumeCredentials | None
    lease: float
    retry_window: RetryWindow
    cancel_on_disconnect: float | None
    time_limit: float | None
    flush_interval: float | None
    memory: TurnMemory
    holder: Holder = field(init=False)
    """Set when the heartbeat starts, which is after a server has forked."""
    closing: asyncio.Event = field(default_factory=asyncio.Event)
    hands_over_from: float = math.inf
    """When a drain begins no more steps, so that the resume finds none cut off. Monotonic."""
    unconfirmed: TTLCache[str, bool] = field(default_factory=lambda: TTLCache(10_000, 86400))
    """The requests that were never run, since no answer came to say that they were stored."""

    @property
    def log(self) -> LazyLog:
        return self.view.log

    @property
    def agent(self) -> str:
        return self.view.agent

    @property
    def relays(self) -> bool:
        return isinstance(self.executor, Relaying)

    def __post_init__(self) -> None:
        check_seconds("lease", self.lease, SHORTEST_LEASE)
        if self.retry_window not in (None, "auto"):
            check_seconds("retry_window", self.retry_window, 0.001)
        for name in ("cancel_on_disconnect", "time_limit", "flush_interval"):
            if (seconds := getattr(self, name)) is not None:
                check_seconds(name, seconds, 0.001)
