"""The pages that list things: contexts, tasks, hits, cancellations, stats, notes and acts."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from fastapi import Request, Response

from eventstore.errors import InvalidInputError
from eventstore.model.times import Dates, format_duration
from eventstore.types import Filters, Page

from ..dependencies import Caller, CurrentService, Cursor, service_of
from ..service import Service
from ..v1 import queries
from . import report, stats
from .authorization import console_router
from .filters import Form, ListForm
from .id_search import ById, by_id
from .rendering import link, long_page, page
from .task_rows import task_rows

router = console_router()
Values = dict[str, Any]

_ITEMS = 30
_TASKS = 50
_WARNINGS = 5
_OTHER_DATES: dict[Dates, tuple[Dates, str]] = {
    "recorded": ("source", "Their own times"),
    "source": ("recorded", "Their import"),
}
_OF_THE_REPORT = "owner", "agent", "since", "until", "reruns", "dates", "all"


@router.get("/")
async def contexts(
    request: Request, service: CurrentService, form: Form, cursor: Cursor = None
) -> Response:
    store = service.audits

    async def read() -> Values:
        found = await store.contexts(owner=form.owner, limit=_ITEMS, cursor=cursor, **form.filters)
        return {
            "found": found,
            "why_empty": "" if found.items else await _why_empty(request, store.contexts, form),
        }

    # Whoever has filtered, or turned the page, is looking for the results.
    warnings = [] if form.typed or cursor else await _warnings(service, form.owner)
    return await _list_page(request, "contexts", form, read, warnings=warnings)


@router.get("/tasks")
async def tasks(
    request: Request, service: CurrentService, form: Form, cursor: Cursor = None
) -> Response:
    store = service.audits

    async def read() -> Values:
        owner, filters = form.owner, form.filters
        found = await store.tasks(
            owner=owner, limit=_TASKS, cursor=cursor, order=form.order, **filters
        )
        return {
            "found": found,
            "rows": task_rows(found.items),
            "count": await store.count_tasks(owner=owner, **filters),
            "why_empty": "" if found.items else await _why_empty(request, store.tasks, form),
        }

    return await _list_page(request, "tasks", form, read)


@router.get("/hung")
async def hung(
    request: Request, service: CurrentService, form: Form, cursor: Cursor = None
) -> Response:
    """Its links lead to `tasks`. A cursor here is from a release that listed the newest first."""
    if not form.is_on("orphaned"):
        form = form.with_defaults(idle=format_duration(service.settings.idle_after))
    order = "newest" if cursor else "longest-idle"
    return await tasks(request, service, form.with_defaults(order=order), cursor)


@router.get("/search")
async def search(
    request: Request,
    service: CurrentService,
    token: Caller,
    form: Form,
    q: str = "",
    cursor: Cursor = None,
) -> Response:
    hits = partial(service.search, q, metadata=form.is_on("metadata"))

    async def read() -> Values:
        filters, found, problem = form.filters, None, None
        try:
            found = await hits(owner=form.owner, limit=_ITEMS, cursor=cursor, **filters)
        except InvalidInputError as error:
            # What has no words may still be an id.
            problem = str(error)
        is_empty = found is not None and not found.items
        return {
            "found": found,
            "by_id": ById() if cursor else await by_id(service, q, form.owner, token.owner),
            "why_empty": await _why_empty(request, hits, form) if is_empty else problem,
        }

    return await _list_page(request, "search", form, read, q=q)


@router.get("/cancellations")
async def cancellations(request: Request, service: CurrentService, form: Form) -> Response:
    store, form = (
        service.audits,
        form.only(*_OF_THE_REPORT).with_defaults(dates="source", when="ended"),
    )

    async def read() -> Values:
        (after, before), agent = form.period, form.typed.get("agent")
        found = await store.cancellations(
            owner=form.owner,
            agent=agent,
            after=after,
            before=before,
            dates=form.dates,
            reruns=form.reruns,
        )
        canceled = partial(store.tasks, state="canceled")
        asked = Filters(agent=agent, ended_after=after, ended_before=before, reruns=form.reruns)
        asked["dates"] = form.dates
        return {
            "found": found,
            "chart": report.chart(form, found),
            "added_up": report.added_up,
            "evidence": partial(report.evidence_link, form),
            "why_empty": "" if found.by_day else await _why_empty(request, canceled, form, asked),
        }

    return await _list_page(request, "cancellations", form, read)


@router.get("/stats")
async def stats_page(request: Request, service: CurrentService, form: Form) -> Response:
    store, form = service.audits, stats.with_defaults(form)

    async def read() -> Values:
        add_up = partial(store.stats, owner=form.owner, **form.filters)
        found = await add_up(by=stats.grouping(form))
        daily = found if found.by == ["day"] else await add_up(by="day")
        return {
            "found": found,
            "charts": stats.charts(form, daily),
            "tasks_link": partial(stats.tasks_link, form),
            "why_empty": "" if found.items else await _why_empty(request, store.tasks, form),
        }

    return await _list_page(request, "stats", form, read)


@router.get("/stats.csv")
async def stats_csv(service: CurrentService, form: Form) -> Response:
    form = stats.with_defaults(form)
    return await queries.stats(service, form.owner, form.filters, True, stats.grouping(form))


@router.get("/notes")
async def notes(
    request: Request, service: CurrentService, form: Form, cursor: Cursor = None
) -> Response:
    async def read() -> Values:
        return {"found": await service.lookups.latest_notes(form.owner, _ITEMS, cursor)}

    return await _list_page(request, "notes", form.only("owner"), read)


@router.get("/administration")
async def administration(
    request: Request, service: CurrentService, form: Form, cursor: Cursor = None
) -> Response:
    store, form = service.audits, form.only("owner", "topic", "by", "since", "until")

    async def read() -> Values:
        (after, before), get = form.period, form.typed.get
        asked: Values = {"topic": get("topic"), "by": get("by"), "after": after, "before": before}
        return {"acts": await store.acts(owner=form.owner, limit=_ITEMS, cursor=cursor, **asked)}

    return await _list_page(
        request,
        "administration",
        form,
        read,
        holds=await service.live.holds(owner=form.owner),
        rules=await store.retention_rules(owner=form.owner),
        can_sign=service.settings.key_file is not None,
    )


async def _list_page(
    request: Request, name: str, form: ListForm, read: Callable[[], Awaitable[Values]], **more: Any
) -> Response:
    """What was mistyped is refused under the form, which keeps it."""
    more |= {"form": form, "typed": form.typed, **await _choices(request, form.owner)}
    try:
        values = await read() | {"period": form.period, "applied": form.applied}
    except InvalidInputError as error:
        return page(request, name, 400, refusal=str(error), **more)
    return await long_page(request, name, refusal=None, **values, **more)


async def _choices(request: Request, owner: str | None) -> Values:
    lookups = service_of(request).lookups
    owners = await lookups.owner_choices() if request.state.token.owner is None else []
    return {"choices": {"owner": owners, "agent": await lookups.agent_choices(owner)}}


async def _why_empty(
    request: Request,
    read: Callable[..., Awaitable[Page[Any]]],
    form: ListForm,
    filters: Filters | None = None,
) -> str:
    lookups = service_of(request).lookups
    sealed = request.state.token.owner is not None
    filters = filters or form.filters
    why = await lookups.explain_empty_list(read, form.owner, filters, form.label, sealed=sealed)
    if any(form.period):
        dates, choice = _OTHER_DATES[form.dates]
        if (await read(owner=form.owner, limit=1, **(filters | {"dates": dates}))).items:
            why += f" There are matches with “Date imports by” set to “{choice}”."
    return why


async def _warnings(service: Service, owner: str | None) -> list[Values]:
    """The tasks that someone should look at, a few of each kind."""
    store, idle = service.audits, service.settings.idle_after
    kinds: dict[str, tuple[Filters, str]] = {
        "orphaned": ({"orphaned": True}, link("hung", orphaned=1)),
        "hung": ({"idle": idle}, link("hung")),
        "webhooks": ({"failing_webhook": True}, link("tasks", failingWebhook=1)),
    }
    warnings = []
    for kind, (filters, more) in kinds.items():
        found = await store.tasks(owner=owner, limit=_WARNINGS, order="longest-idle", **filters)
        if rows := task_rows(found.items):
            count = await store.count_tasks(owner=owner, **filters)
            warnings.append(
                {"kind": kind, "rows": rows, "count": count, "more": more, "idle": idle}
            )
    return warnings
