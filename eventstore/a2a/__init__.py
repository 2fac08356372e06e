"""The store, for servers built on the official A2A SDK."""

from eventstore.a2a.app import create_app
from eventstore.a2a.body_limits import BodyLimits
from eventstore.a2a.callers import Caller, user_id, user_of
from eventstore.a2a.delegation import Delegation
from eventstore.a2a.handler import CurrentStep, EventSourcedRequestHandler
from eventstore.a2a.snapshot_store import SnapshotTaskStore
from eventstore.a2a.steps import current_step, step
from eventstore.a2a.task_store import EventSourcedEventStream, EventSourcedTaskStore
from eventstore.a2a.usage.recording import record_usage
from eventstore.a2a.usage.spans import SpanRecorder
from eventstore.a2a.webhooks.options import Webhooks
from eventstore.projections.server_lists import TaskInfo

__all__ = [
    "BodyLimits",
    "Caller",
    "CurrentStep",
    "Delegation",
    "EventSourcedEventStream",
    "EventSourcedRequestHandler",
    "EventSourcedTaskStore",
    "SnapshotTaskStore",
    "SpanRecorder",
    "TaskInfo",
    "Webhooks",
    "create_app",
    "current_step",
    "record_usage",
    "step",
    "user_id",
    "user_of",
]
