"""An append-only, event-sourced store for A2A tasks, on Postgres.

The public API is this module, `eventstore.a2a`, `eventstore.replay`, `eventstore.errors`,
`eventstore.types` and the pytest plugin `eventstore.testing`.
"""

from eventstore.ledger.keys import generate_key
from eventstore.ledger.verify_bundle import verify_bundle
from eventstore.ledger.verify_history import verify_history
from eventstore.ledger.watch import watch
from eventstore.model.events import Actor
from eventstore.store import EventStore

__all__ = ["Actor", "EventStore", "generate_key", "verify_bundle", "verify_history", "watch"]
