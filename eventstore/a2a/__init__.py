"""The store, for servers built on the official A2A SDK."""

from eventstore.a2a.event_stream import EventSourcedEventStream
from eventstore.a2a.task_store import EventSourcedTaskStore

__all__ = ["EventSourcedEventStream", "EventSourcedTaskStore"]
