"""For load balancers and monitoring."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from eventstore.access.rules import Action
from eventstore.capacity.temporary_files import check_temporary_space
from eventstore.errors import ConflictError, ForbiddenError
from eventstore.metrics import MEDIA_TYPE, StoreMetrics

from .dependencies import CurrentService, authenticate
from .service import Service

router = APIRouter(tags=["Operation"], generate_unique_id_function=lambda route: route.name)


class Metrics:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._metrics = metrics = StoreMetrics(lambda: service.writes.fast_path_errors)
        self._conflicts = metrics.counter("conflicts", "Writes that were refused", "code")
        for code in {kind.code for kind in ConflictError.__subclasses__()}:
            self._conflicts.labels(code)
        metrics.gauge("subscribers", "Open streams").set_function(lambda: len(service.streams))

    @contextmanager
    def appending(self) -> Iterator[None]:
        try:
            with self._metrics.append_seconds.time():
                yield
        except ConflictError as error:
            self._conflicts.labels(error.code).inc()
            raise

    async def endpoint(self, request: Request) -> Response:
        text = await self._metrics.scrape(self._service.live, self._service.settings.idle_after)
        return Response(text, media_type=MEDIA_TYPE)


@router.get("/healthz")
async def health() -> dict[str, str]:
    """Answers while the process runs."""
    return {"status": "ok"}


@router.get("/readyz")
async def readiness(service: CurrentService) -> dict[str, str]:
    """Answers 200 while the primary database does, and temporary files can be written."""
    await service.writes.ping()
    check_temporary_space()
    return {"status": "ok"}


@router.get(
    "/metrics", response_class=PlainTextResponse, openapi_extra={"security": [{"token": []}]}
)
async def metrics(request: Request) -> Response:
    """For Prometheus. They tell of every owner, so they need a token that is for all."""
    if (await authenticate(request, Action.READ)).owner is not None:
        raise ForbiddenError("The metrics are of all owners, and this token is one owner's.")
    response: Response = await request.app.state.metrics.endpoint(request)
    return response
