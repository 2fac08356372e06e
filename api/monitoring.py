"""For load balancers and monitoring. These need no token, and tell nothing of any owner."""

from collections.abc import Iterator
from contextlib import contextmanager

import prometheus_client as prometheus
from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector

from eventstore.errors import ConflictError, DatabaseError

from .dependencies import CurrentService
from .service import Service

router = APIRouter(tags=["Operation"])

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_BACKLOG = {
    "unsealed_events": "Committed events that wait for their position",
    "sealer_lag_seconds": "How long the first of them has waited",
    "idle_tasks": "Tasks that have made no progress for EVENTSTORE_IDLE_AFTER",
    "unindexed_events": "Sealed events that search cannot see yet",
}


class _FastPathErrors(Collector):
    def __init__(self, service: Service) -> None:
        self._service = service

    def collect(self) -> Iterator[CounterMetricFamily]:
        yield CounterMetricFamily(
            "eventstore_fast_path_errors",
            "Batches of appends that failed, and were retried the slow way",
            self._service.writes.fast_path_errors,
        )


class Metrics:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._registry = registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=registry)
        self._latency = prometheus.Histogram(
            "eventstore_append_seconds", "Writes over HTTP", buckets=_BUCKETS, registry=registry
        )
        self._conflicts = prometheus.Counter(
            "eventstore_conflicts", "Writes that were refused", ["code"], registry=registry
        )
        for code in {kind.code for kind in ConflictError.__subclasses__()}:
            self._conflicts.labels(code)
        self._gauge("subscribers", "Open streams").set_function(lambda: len(service.streams))
        self._is_up = self._gauge("database_up", "Whether the database answered this scrape")
        self._backlog = {name: self._gauge(name, about) for name, about in _BACKLOG.items()}
        registry.register(_FastPathErrors(service))

    @contextmanager
    def appending(self) -> Iterator[None]:
        try:
            with self._latency.time():
                yield
        except ConflictError as error:
            self._conflicts.labels(error.code).inc()
            raise

    async def scrape(self) -> bytes:
        try:
            backlog = await self._service.live.backlog(self._service.settings.idle_after)
        except DatabaseError:
            backlog = None
        self._is_up.set(backlog is not None)
        for name, gauge in self._backlog.items():
            gauge.set(getattr(backlog, name) if backlog else float("nan"))
        return prometheus.generate_latest(self._registry)

    def _gauge(self, name: str, about: str) -> prometheus.Gauge:
        return prometheus.Gauge(f"eventstore_{name}", about, registry=self._registry)


@router.get("/healthz")
async def health() -> dict[str, str]:
    """Answers while the process runs."""
    return {"status": "ok"}


@router.get("/readyz")
async def readiness(service: CurrentService) -> dict[str, str]:
    """Answers 200 while the primary database does."""
    await service.writes.ping()
    return {"status": "ok"}


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(request: Request) -> Response:
    """For Prometheus."""
    text = await request.app.state.metrics.scrape()
    return Response(text, media_type="text/plain; version=0.0.4")
