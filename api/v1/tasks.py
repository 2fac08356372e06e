"""Reading tasks."""

from functools import partial
from typing import Annotated
from urllib.parse import quote

from fastapi import Query, Response

from eventstore.access.rules import Action
from eventstore.model.events import Record
from eventstore.types import DelegationTree, Event, Order, Page, Task, TaskHeader, TaskPage

from ..dependencies import (
    AtTime,
    CurrentService,
    Id,
    Owner,
    Owners,
    Paged,
    PagedEvents,
    QueryFilters,
)
from ..responses import OR_CSV, as_json, as_list
from .authorization import authorized_router, needs

router = authorized_router("Tasks")
_READ_OWN = needs(Action.READ, for_subjects=True)


class TaskCount(Record):
    tasks: int


@router.get("/tasks", response_model=TaskPage, responses=OR_CSV, openapi_extra=_READ_OWN)
async def list_tasks(
    service: CurrentService,
    owner: Owners,
    filters: QueryFilters,
    paging: Paged,
    order: Order = "newest",
) -> Response:
    """Task headers, with who canceled each and why."""
    read = partial(service.audits.tasks, owner=owner, order=order, **filters)
    return await as_list(service, "tasks", TaskHeader, read, paging)


@router.get(
    "/reports/task-count",
    response_model=TaskCount,
    openapi_extra=needs(Action.READ, is_query=True, for_subjects=True),
)
async def count_tasks(service: CurrentService, owner: Owners, filters: QueryFilters) -> Response:
    """How many tasks the list has, on all its pages."""
    count = await service.audits.count_tasks(owner=owner, **filters)
    return await as_json(service, TaskCount(tasks=count))


@router.get("/tasks/{task_id}", response_model=Task, openapi_extra=_READ_OWN)
async def get_task(
    task_id: Id,
    service: CurrentService,
    owner: Owner,
    version: Annotated[int | None, Query(ge=1, description="As it was at this version.")] = None,
    at: AtTime = None,
) -> Response:
    """A plain A2A 1.0 Task. Its version is the ETag.

    `Task-Agent` is its agent's name, percent-encoded, and `Task-Hidden` is true or false.
    """
    # Whoever is about to write must not be given what a standby had a moment ago.
    store = service.writes if version is None and at is None else service.audits
    found = await store.task(task_id, owner=owner, version=version, at=at)
    response = await as_json(service, found.task, found.version)
    response.headers["Task-Agent"] = quote(found.agent, safe="")
    response.headers["Task-Hidden"] = "true" if found.hidden else "false"
    return response


@router.get(
    "/tasks/{task_id}/events", response_model=Page[Event], responses=OR_CSV, openapi_extra=_READ_OWN
)
async def list_task_events(
    task_id: Id, service: CurrentService, owner: Owner, paging: PagedEvents
) -> Response:
    """A task's events, with the unversioned ones, such as refused writes and notes."""
    read = partial(service.audits.event_page, task_id=task_id, owner=owner)
    return await as_list(service, f"{task_id}.events", Event, read, paging)


@router.get("/tasks/{task_id}/tree", response_model=DelegationTree, openapi_extra=_READ_OWN)
async def get_delegation_tree(
    task_id: Id, service: CurrentService, owner: Owner, at: AtTime = None
) -> Response:
    """A task and all that works for it, each with its outcome."""
    return await as_json(
        service, await service.audits.delegation_tree(task_id=task_id, owner=owner, at=at)
    )
