"""What the parts of one handler share."""

from dataclasses import dataclass

from a2a.plugins import PluginManager
from a2a.server.agent_execution import AgentExecutor
from a2a.server.tasks import PushNotificationSender

from eventstore.store import EventStore


@dataclass(frozen=True)
class HandlerConfig:
    store: EventStore
    executor: AgentExecutor
    plugins: PluginManager
    push_sender: PushNotificationSender | None
    cancel_grace: float
    parked_timeout: float | None
