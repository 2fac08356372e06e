"""The store's Prometheus metrics, as `eventstore serve` and A2A servers both expose them."""

from collections.abc import Callable, Iterator
from datetime import timedelta

import prometheus_client as prometheus
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from eventstore.errors import DatabaseError
from eventstore.model.lifecycle import state_label
from eventstore.store import EventStore
from eventstore.store.monitoring import Endings, count_endings

MEDIA_TYPE = "text/plain; version=0.0.4"

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_BACKLOG = {
    "unsealed_events": "Committed events that wait for their position",
    "sealer_lag_seconds": "How long the first of them has waited",
    "idle_tasks": "Tasks that have made no progress for EVENTSTORE_IDLE_AFTER",
    "unindexed_events": "Sealed events that search cannot see yet",
    "orphaned_tasks": "Open tasks whose execution was lost",
    "failing_webhooks": "Webhooks whose last delivery failed, and that are still retried",
    "given_up_webhooks": "Webhooks that are no longer retried",
}


class _FastPathErrors(Collector):
    def __init__(self, count: Callable[[], int]) -> None:
        self._count = count

    def collect(self) -> Iterator[CounterMetricFamily]:
        yield CounterMetricFamily(
            "eventstore_fast_path_errors",
            "Batches of appends that failed, and were retried one context at a time",
            self._count(),
        )


class _EndedTasks(Collector):
    def __init__(self, endings: list[Endings]) -> None:
        self._endings = endings

    def collect(self) -> Iterator[Metric]:
        names = "agent", "state"
        ended = CounterMetricFamily(
            "eventstore_tasks_ended", "Tasks that have ended, in the whole database", labels=names
        )
        took = HistogramMetricFamily(
            "eventstore_task_seconds", "From their first event to their ending", labels=names
        )
        for agent, state, seconds, bounds, tasks in self._endings:
            labels = agent, state_label(state)
            ended.add_metric(labels, tasks[-1])
            took.add_metric(
                labels, list(zip(map(floatToGoString, bounds), tasks, strict=True)), seconds
            )
        yield from (ended, took)


class StoreMetrics:
    def __init__(self, fast_path_errors: Callable[[], int]) -> None:
        self._registry = registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=registry)
        self.append_seconds = prometheus.Histogram(
            "eventstore_append_seconds",
            "This process's writes",
            buckets=_BUCKETS,
            registry=registry,
        )
        self._is_up = self.gauge("database_up", "Whether the database answered this scrape")
        self._backlog = {name: self.gauge(name, about) for name, about in _BACKLOG.items()}
        registry.register(_FastPathErrors(fast_path_errors))

    def gauge(self, name: str, about: str) -> prometheus.Gauge:
        return prometheus.Gauge(f"eventstore_{name}", about, registry=self._registry)

    def counter(self, name: str, about: str, *labels: str) -> prometheus.Counter:
        return prometheus.Counter(f"eventstore_{name}", about, labels, registry=self._registry)

    async def scrape(self, store: EventStore, idle: timedelta) -> bytes:
        try:
            backlog, endings = await store.backlog(idle), await count_endings(store)
        except DatabaseError:
            # A counter that went to zero would count again when it came back.
            backlog, endings = None, []
        self._is_up.set(backlog is not None)
        for name, gauge in self._backlog.items():
            gauge.set(getattr(backlog, name) if backlog else float("nan"))
        return b"".join(map(prometheus.generate_latest, (self._registry, _EndedTasks(endings))))
