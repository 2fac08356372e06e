"""What a handler counts, beside the store's own metrics."""

from eventstore.metrics import StoreMetrics
from eventstore.store import EventStore


class HandlerMetrics(StoreMetrics):
    def __init__(self, store: EventStore) -> None:
        super().__init__(lambda: store.fast_path_errors)
        self.turns = self.gauge("running_turns", "Requests that are queued or executing here")
        self.streams = self.gauge("subscribers", "Callers and streams that follow a task here")
        self.lost = self.counter("executions_lost", "Losses that this handler recorded")
        self.resumed = self.counter("executions_resumed", "Requests that this handler ran again")
        self.retries = self.counter("requests_retried", "Messages that joined an earlier run")
