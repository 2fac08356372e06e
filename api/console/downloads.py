"""What pages fetch or link to. These are the API's own answers, for the holder of a cookie."""

from typing import Annotated

from fastapi import Query, Request, Response

from eventstore.errors import NotFoundError

from ..dependencies import Caller, CurrentService, Owner
from ..event_stream import EventStream
from ..responses import as_bundle, as_history, as_json
from ..v1 import contexts, queries
from .authorization import console_router
from .filters import FormFilters, Owners
from .rendering import page

router = console_router(timed=False)
IdParameter = Annotated[str, Query(alias="id")]


@router.get("/verification")
async def verification(
    request: Request, context_id: IdParameter, service: CurrentService, owner: Owner
) -> Response:
    found = await service.live.verify_context(
        context_id, owner=owner, key_file=service.settings.key_file
    )
    return page(request, "verification", found=found)


@router.get("/bundle")
async def bundle(
    context_id: IdParameter, service: CurrentService, token: Caller, owner: Owner
) -> Response:
    return await as_bundle(service, token, owner, context_id)


@router.get("/history")
async def history(
    service: CurrentService, token: Caller, owner: Owners, subject: str = ""
) -> Response:
    """With both fields left empty, it is the empty owner's."""
    return await as_history(service, token, owner if subject else owner or "", subject or None)


@router.get("/contexts.csv")
async def contexts_csv(service: CurrentService, owner: Owners, filters: FormFilters) -> Response:
    return await contexts.list_contexts(service, owner, filters, as_csv=True)


@router.get("/events.csv")
async def events_csv(context_id: IdParameter, service: CurrentService, owner: Owner) -> Response:
    return await contexts.list_context_events(context_id, service, owner, as_csv=True)


@router.get("/cancellations.csv")
async def cancellations_csv(
    service: CurrentService, owner: Owners, filters: FormFilters
) -> Response:
    after, before = filters.get("active_after"), filters.get("active_before")
    agent, dates = filters.get("agent"), filters.get("dates") or "source"
    return await queries.report_cancellations(service, owner, True, agent, after, before, dates)


@router.get("/file")
async def file(context: str, sha256: str, service: CurrentService, owner: Owner) -> Response:
    return await contexts.download_file(context, sha256, service, owner)


@router.get("/task.json")
async def task_json(task_id: IdParameter, service: CurrentService, owner: Owner) -> Response:
    return await as_json(service, (await service.audits.task(task_id, owner=owner)).task)


@router.get("/news")
async def news(
    task_id: IdParameter, after: str, service: CurrentService, request: Request, owner: Owner
) -> Response:
    """It only says that the task has a new event. The page then loads itself again."""
    events = await service.live.follow_task(task_id, owner=owner, cursor=after)
    if events.has_ended:
        return Response(status_code=204)
    return EventStream(request, aiter(events), lambda event: event.sequence, lambda _: {})


@router.get("/{_}")
async def no_such_page(_: str) -> Response:
    raise NotFoundError("The console has no such page.")
