"""What pages fetch or link to. These are the API's own answers, for the holder of a cookie."""

from datetime import UTC, datetime
from typing import Any

from fastapi import Request, Response

from eventstore.errors import NotFoundError
from eventstore.types import Page

from ..dependencies import Caller, CurrentService, Owner, Time
from ..responses import Paging, as_bundle, as_history, as_json, as_list
from ..v1 import contexts, queries
from .authorization import console_router
from .filters import Form, IdParameter
from .rendering import page
from .task_rows import TaskRow, task_rows

router = console_router(timed=False)
_EVERY_PAGE = Paging(as_csv=True)


@router.get("/verification")
async def verification(
    request: Request, context_id: IdParameter, service: CurrentService, owner: Owner
) -> Response:
    began = datetime.now(UTC)
    found = await service.live.verify_context(
        context_id, owner=owner, key_file=service.settings.key_file
    )
    return page(request, "verification", found=found, at=began)


@router.get("/bundle")
async def bundle(
    context_id: IdParameter, service: CurrentService, token: Caller, owner: Owner
) -> Response:
    return await as_bundle(service, token, owner, context_id)


@router.get("/history")
async def history(request: Request, service: CurrentService, token: Caller, form: Form) -> Response:
    subject = form.typed.get("subject")
    if form.owner is None and subject is None:
        return page(request, "whose_history")
    return await as_history(service, token, form.owner, subject)


@router.get("/contexts.csv")
async def contexts_csv(service: CurrentService, form: Form) -> Response:
    return await contexts.list_contexts(service, form.owner, form.filters, _EVERY_PAGE)


@router.get("/tasks.csv")
async def tasks_csv(service: CurrentService, form: Form) -> Response:
    async def read(**paging: Any) -> Page[TaskRow]:
        found = await service.audits.tasks(
            owner=form.owner, order=form.order, **paging, **form.filters
        )
        return Page(items=task_rows(found.items), next_cursor=found.next_cursor)

    return await as_list(service, "tasks", TaskRow, read, _EVERY_PAGE)


@router.get("/events.csv")
async def events_csv(context_id: IdParameter, service: CurrentService, owner: Owner) -> Response:
    return await contexts.list_context_events(context_id, service, owner, _EVERY_PAGE)


@router.get("/cancellations.csv")
async def cancellations_csv(service: CurrentService, form: Form) -> Response:
    agent, dates = form.typed.get("agent"), form.with_defaults(dates="source").dates
    return await queries.report_cancellations(
        service, form.owner, True, agent, *form.period, dates, form.reruns
    )


@router.get("/file")
async def file(context: str, sha256: str, service: CurrentService, owner: Owner) -> Response:
    return await contexts.download_file(context, sha256, service, owner)


@router.get("/task.json")
async def task_json(
    task_id: IdParameter, service: CurrentService, owner: Owner, time: Time | None = None
) -> Response:
    return await as_json(service, (await service.audits.task(task_id, owner=owner, at=time)).task)


@router.get("/{_}")
async def no_such_page(_: str) -> Response:
    raise NotFoundError("The console has no such page.")
