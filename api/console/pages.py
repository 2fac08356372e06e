"""The pages."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Annotated

from fastapi import Query, Request, Response

from eventstore.capacity.offload import in_thread
from eventstore.errors import InvalidInputError, NotFoundError, TaskNotFoundError
from eventstore.model.document import to_text
from eventstore.model.formatting import event_summary
from eventstore.model.limits import check_id

from ..dependencies import CurrentService, Cursor, Owner
from . import graph
from .authorization import console_router
from .content import first_message_text
from .event_rows import rows_of
from .filters import FormFilters, Owners
from .rendering import long_page, page

router = console_router()
IdParameter = Annotated[str, Query(alias="id")]
Number = Annotated[int | None, Query(ge=1, lt=2**62)]

_CONTEXTS = 30
_HUNG = 8
_BRANCHES = 24
_ROWS = 100


@router.get("/")
async def contexts(
    request: Request,
    service: CurrentService,
    owner: Owners,
    filters: FormFilters,
    cursor: Cursor = None,
) -> Response:
    store, idle = service.audits, service.settings.idle_after
    found = await store.contexts(owner=owner, limit=_CONTEXTS, cursor=cursor, **filters)
    asked = [await first_message_text(store, c) for c in found.items]
    return page(
        request,
        "contexts",
        found=found,
        rows=list(zip(found.items, asked, strict=True)),
        is_narrowed=any(value for name, value in filters.items() if name != "dates")
        or bool(request.query_params.get("owner") or cursor),
        hung=await store.tasks(owner=owner, idle=idle, limit=_HUNG),
        orphaned=await store.tasks(owner=owner, orphaned=True, limit=_HUNG),
        idle=idle,
        now=datetime.now(UTC),
    )


@router.get("/hung")
async def hung(
    request: Request,
    service: CurrentService,
    owner: Owners,
    cursor: Cursor = None,
    orphaned: bool = False,
) -> Response:
    idle = service.settings.idle_after
    found = await service.audits.tasks(
        owner=owner, idle=None if orphaned else idle, orphaned=orphaned, limit=_ROWS, cursor=cursor
    )
    return page(request, "hung", hung=found, orphaned=orphaned, idle=idle, now=datetime.now(UTC))


@router.get("/search")
async def search(
    request: Request, service: CurrentService, owner: Owners, q: str = "", cursor: Cursor = None
) -> Response:
    found, refusal, by_id = None, None, []
    with suppress(InvalidInputError):
        name, owners_of = check_id("id", q.strip()), service.audits.owners_of
        by_id += [("task", of) for of in await owners_of(task_id=name, owner=owner)]
        by_id += [("context", of) for of in await owners_of(context_id=name, owner=owner)]
    try:
        found = await service.search(q, owner, _CONTEXTS, cursor)
    except InvalidInputError as error:
        refusal = str(error)
    return page(request, "search", q=q, found=found, refusal=refusal, by_id=by_id)


@router.get("/context")
async def context(
    request: Request,
    context_id: IdParameter,
    service: CurrentService,
    owner: Owner,
    at: Number = None,
    start: Number = None,
    task: str | None = None,
    report: bool = False,
) -> Response:
    """`start` is the number of the first branch shown. It follows `task`, or the event's task."""
    then = await service.audits.time_travel(
        context_id=context_id, sequence=at, owner=owner, keep_events=True
    )
    begun = {branch.task_id: branch for branch in then.context.branches}
    later = (e.task_id for e in then.events if e.version == 1 and e.task_id)
    order = list(dict.fromkeys([*begun, *later]))
    numbers = {task_id: number for number, task_id in enumerate(order, start=1)}
    size = len(order) if report else _BRANCHES
    focus = start or numbers.get(task or (at and then.event.task_id) or "", 1)
    first = (max(min(focus, len(order)), 1) - 1) // (size or 1) * size
    rows = order[first : first + size]
    shown = [begun[task_id] for task_id in rows if task_id in begun]
    return await long_page(
        request,
        "context",
        then=then,
        at=at,
        owner=owner,
        context_id=context_id,
        shown=shown,
        numbers=numbers,
        first=first,
        size=size,
        report=report,
        begun=begun,
        graph=await in_thread(lambda: graph.draw(shown, rows, then.events, then.event)),
        can_sign=service.settings.key_file is not None,
        now=datetime.now(UTC),
    )


@router.get("/task")
async def task(
    request: Request,
    task_id: IdParameter,
    service: CurrentService,
    owner: Owner,
    kind: Annotated[str, Query(alias="type")] = "",
    q: str = "",
    first: Number = None,
    last: Number = None,
    start: Number = None,
) -> Response:
    """`first` and `last` unfold the events between two sequence numbers."""
    now = await service.audits.time_travel(task_id=task_id, owner=owner, keep_events=True)
    if not now.context.branches:
        raise TaskNotFoundError(task_id, owner)
    events = (
        event
        for event in now.events
        if kind in ("", event.type)
        and (first or 0) <= event.sequence <= (last or event.sequence)
        and (not q or q.casefold() in f"{event_summary(event)} {to_text(event.payload)}".casefold())
    )
    rows = await in_thread(lambda: list(rows_of(events, folded=not (first or q))))
    skipped = min((start or 1) - 1, max(len(rows) - 1, 0))
    return await long_page(
        request,
        "task",
        branch=now.context.branches[0],
        delegations=now.context.delegations,
        context_id=now.context.context_id,
        owner=owner,
        latest=now.event,
        total=len(now.events),
        kinds=sorted({event.type for event in now.events}),
        rows=rows[skipped : skipped + _ROWS],
        row_count=len(rows),
        first=skipped,
        size=_ROWS,
    )


@router.get("/event")
async def event(
    request: Request,
    context: str,
    sequence: Annotated[int, Query(ge=1, lt=2**62)],
    service: CurrentService,
    owner: Owner,
) -> Response:
    found = await service.audits.event_page(
        context_id=context, owner=owner, limit=1, cursor=str(sequence - 1), with_files=False
    )
    if not found.items:
        raise NotFoundError(f"Context {context!r} has no event {sequence} for owner {owner!r}.")
    return await long_page(request, "event", event=found.items[0], owner=owner, context_id=context)


@router.get("/compare")
async def compare(
    request: Request, left: str, right: str, service: CurrentService, owner: Owner
) -> Response:
    found = await service.audits.compare(left, right, owner=owner)
    return await long_page(request, "compare", found=found, owner=owner, timedelta=timedelta)


@router.get("/cancellations")
async def cancellations(
    request: Request, service: CurrentService, owner: Owners, filters: FormFilters
) -> Response:
    found = await service.audits.cancellations(
        owner=owner,
        agent=filters.get("agent"),
        after=filters.get("active_after"),
        before=filters.get("active_before"),
        dates=filters.get("dates") or "source",
    )
    return page(request, "cancellations", found=found, timedelta=timedelta)


@router.get("/administration")
async def administration(
    request: Request, service: CurrentService, owner: Owners, cursor: Cursor = None
) -> Response:
    store = service.audits
    return await long_page(
        request,
        "administration",
        holds=await store.holds(owner=owner),
        rules=await store.retention_rules(owner=owner),
        acts=await store.acts(owner=owner, limit=_CONTEXTS, cursor=cursor),
        can_sign=service.settings.key_file is not None,
    )
