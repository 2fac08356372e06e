"""The store, for servers built on the official A2A SDK."""

from eventstore.a2a.body_limits import BodyLimits
from eventstore.a2a.delegation import Delegation
from eventstore.a2a.event_stream import EventSourcedEventStream
from eventstore.a2a.handler.handler import EventSourcedRequestHandler
from eventstore.a2a.snapshot_store import SnapshotTaskStore
from eventstore.a2a.task_store import EventSourcedTaskStore
from eventstore.a2a.webhooks.options import Webhooks

__all__ = [
    "BodyLimits",
    "Delegation",
    "EventSourcedEventStream",
    "EventSourcedRequestHandler",
    "EventSourcedTaskStore",
    "SnapshotTaskStore",
    "Webhooks",
]
