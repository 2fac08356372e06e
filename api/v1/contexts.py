"""Reading contexts."""

from functools import partial
from typing import Annotated

from fastapi import Path, Response

from eventstore.access.rules import Action
from eventstore.model.events import Event
from eventstore.types import ContextBranches, ContextHeader, Files, Page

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
from ..read_log import Read
from ..responses import OR_CSV, as_download, as_json, as_list
from ..spool import Spool
from .authorization import authorized_router, needs

router = authorized_router("Contexts")
_READ_OWN = needs(Action.READ, for_subjects=True)


@router.get(
    "/contexts", response_model=Page[ContextHeader], responses=OR_CSV, openapi_extra=_READ_OWN
)
async def list_contexts(
    service: CurrentService, owner: Owners, filters: QueryFilters, paging: Paged
) -> Response:
    """Contexts, newest first. One matches if a task of it does; the times are its own."""
    read = partial(service.audits.contexts, owner=owner, **filters)
    return await as_list(service, "contexts", ContextHeader, read, paging)


@router.get(
    "/contexts/{context_id}/branches", response_model=ContextBranches, openapi_extra=_READ_OWN
)
async def get_branches(
    context_id: Id, service: CurrentService, owner: Owner, at: AtTime = None
) -> Response:
    """A context's tasks in order of creation, with how each ended and what took over."""
    return await as_json(service, await service.audits.branches(context_id, owner=owner, at=at))


@router.get(
    "/contexts/{context_id}/events",
    response_model=Page[Event],
    responses=OR_CSV,
    openapi_extra=_READ_OWN,
)
async def list_context_events(
    context_id: Id, service: CurrentService, owner: Owner, paging: PagedEvents
) -> Response:
    """All that happened in a context, as one timeline."""
    read = partial(service.audits.event_page, context_id=context_id, owner=owner)
    return await as_list(service, f"{context_id}.events", Event, read, paging)


@router.get("/contexts/{context_id}/files", response_model=Files, openapi_extra=_READ_OWN)
async def list_files(context_id: Id, service: CurrentService, owner: Owner) -> Response:
    """The file parts whose bytes are in the record."""
    files = await service.audits.files(context_id, owner=owner)
    service.sending(Read(owner, context_id))
    return await as_json(service, files)


@router.get(
    "/contexts/{context_id}/files/{sha256}",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {}}}},
    openapi_extra=_READ_OWN,
)
async def download_file(
    context_id: Id, sha256: Annotated[str, Path()], service: CurrentService, owner: Owner
) -> Response:
    """A file's bytes, always as a download."""
    file, pieces = await service.lookups.open_file(context_id, sha256, owner)
    name, spool = file.filename or file.sha256, await Spool.of_bytes(pieces)
    return await as_download(
        service, name, "application/octet-stream", spool, made_of=Read(owner, context_id)
    )
