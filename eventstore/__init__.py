"""An append-only, event-sourced store for A2A tasks, on Postgres.

The public API is this module, `eventstore.a2a`, `eventstore.errors` and `eventstore.types`.
"""

from eventstore.model.events import Actor
from eventstore.store import EventStore

__all__ = ["Actor", "EventStore"]
