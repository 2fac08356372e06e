"""Questions across tasks."""

from typing import Annotated

from fastapi import Query, Response

from eventstore.access.rules import Action
from eventstore.audit.search import Hit
from eventstore.audit.sheets import report_sheet
from eventstore.types import CancellationReport, Comparison, SearchPage

from ..answers import OR_CSV, as_download, as_json, as_list
from ..given import Cursor, Limit, Owner, Owners, Running, Time, WantsCsv
from .guard import guarded, needs

router = guarded("Queries")
_AUDIT = needs(Action.AUDIT)


@router.get("/compare", response_model=Comparison, openapi_extra=_AUDIT)
async def compare_tasks(left: str, right: str, service: Running, owner: Owner) -> Response:
    """Two tasks: what each was asked, how it ended, and how their artifacts differ."""
    return as_json(await service.audits.compare(left, right, owner=owner))


@router.get("/search", response_model=SearchPage, responses=OR_CSV, openapi_extra=_AUDIT)
async def search(
    q: Annotated[str, Query(description='Words, "a phrase", or a prefix*.')],
    service: Running,
    owner: Owners,
    as_csv: WantsCsv,
    limit: Limit = 50,
    cursor: Cursor = None,
) -> Response:
    """The tasks whose messages and artifacts have all the words, newest first."""
    return await as_list(
        "search", Hit, lambda n, at: service.search(q, owner, n, at), limit, cursor, as_csv=as_csv
    )


@router.get(
    "/reports/cancellations",
    response_model=CancellationReport,
    responses=OR_CSV,
    openapi_extra=_AUDIT,
)
async def report_cancellations(
    service: Running,
    owner: Owners,
    as_csv: WantsCsv,
    agent: str | None = None,
    after: Time | None = None,
    before: Time | None = None,
) -> Response:
    """Canceled tasks by reason, actor and day, with the time and output that they took."""
    report = await service.audits.cancellations(
        owner=owner, agent=agent, after=after, before=before
    )
    if as_csv:
        return await as_download("cancellations.csv", "text/csv", report_sheet(report))
    return as_json(report)
