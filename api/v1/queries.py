"""Questions across tasks."""

from functools import partial
from typing import Annotated

from fastapi import Query, Response

from eventstore.access.rules import Action
from eventstore.access.serving import report_csv, stats_csv
from eventstore.model.periods import check_order
from eventstore.types import CancellationReport, Comparison, Hit, SearchPage, Stats

from ..dependencies import (
    AtTime,
    CurrentService,
    DatedBy,
    Owner,
    Owners,
    Paged,
    QueryFilters,
    Time,
    WantsCsv,
    WithReruns,
)
from ..responses import OR_CSV, as_download, as_json, as_list
from ..spool import Spool
from .authorization import authorized_router, needs

router = authorized_router("Queries")
_AUDIT = needs(Action.AUDIT, is_query=True)


@router.get("/compare", response_model=Comparison, openapi_extra=_AUDIT)
async def compare_tasks(
    left: str, right: str, service: CurrentService, owner: Owner, at: AtTime = None
) -> Response:
    """Two tasks: what each was asked, how it ended, and how their answers and artifacts differ."""
    return await as_json(service, await service.audits.compare(left, right, owner=owner, at=at))


@router.get("/search", response_model=SearchPage, responses=OR_CSV, openapi_extra=_AUDIT)
async def search(
    q: Annotated[str, Query(description='Words, "a phrase", or a prefix*.')],
    service: CurrentService,
    owner: Owners,
    filters: QueryFilters,
    paging: Paged,
    metadata: Annotated[bool, Query(description="Look in metadata too.")] = False,
) -> Response:
    """The tasks whose messages and artifacts have all the words, newest first."""
    read = partial(service.search, q, owner=owner, metadata=metadata, **filters)
    return await as_list(service, "search", Hit, read, paging)


@router.get(
    "/reports/cancellations",
    response_model=CancellationReport,
    responses=OR_CSV,
    openapi_extra=_AUDIT,
)
async def report_cancellations(
    service: CurrentService,
    owner: Owners,
    as_csv: WantsCsv,
    agent: str | None = None,
    after: Time | None = None,
    before: Time | None = None,
    dates: DatedBy = "source",
    reruns: WithReruns = "include",
) -> Response:
    """Canceled tasks by reason, actor and day, with their time, output, tokens and cost."""
    check_order(after, before, ("after", "before"))
    report = await service.audits.cancellations(
        owner=owner, agent=agent, after=after, before=before, dates=dates, reruns=reruns
    )
    if as_csv:
        spool = await Spool.of_text(service.work, report_csv(report))
        return await as_download(service, "cancellations.csv", "text/csv", spool, made_of=report)
    return await as_json(service, report)


@router.get("/stats", response_model=Stats, responses=OR_CSV, openapi_extra=_AUDIT)
async def stats(
    service: CurrentService,
    owner: Owners,
    filters: QueryFilters,
    as_csv: WantsCsv,
    by: Annotated[
        str, Query(description="Any of `agent,version,state,owner,model,day`, or none.")
    ] = "",
) -> Response:
    """Counts, failure and cancel rates, times, tokens and cost of the tasks that the list has."""
    found = await service.audits.stats(by=by, owner=owner, **filters)
    if as_csv:
        spool = await Spool.of_text(service.work, stats_csv(found))
        return await as_download(service, "stats.csv", "text/csv", spool, made_of=found)
    return await as_json(service, found)
