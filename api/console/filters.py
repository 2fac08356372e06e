"""The filters of a form, where a field that was left empty is no filter."""

from datetime import UTC, date, datetime, time
from typing import Annotated

from fastapi import Depends, Query

from eventstore.errors import InvalidInputError
from eventstore.model.times import Dates
from eventstore.types import Filters

from ..dependencies import Caller


async def _owners(token: Caller, owner: str = "") -> str | None:
    return token.owners(owner or None)


async def _chosen(
    agent: str = "",
    subject: str = "",
    outcome: str = "",
    canceled_by: Annotated[str, Query(alias="canceledBy")] = "",
    since: str = "",
    until: str = "",
    dates: Dates | None = None,
) -> Filters:
    return Filters(
        agent=agent or None,
        subject=subject or None,
        state=None if outcome in ("", "mixed") else outcome,
        mixed=outcome == "mixed",
        canceled_by=canceled_by or None,
        active_after=_on_day(since, time.min),
        active_before=_on_day(until, time.max),
        dates=dates,
    )


def _on_day(day: str, clock: time) -> datetime | None:
    try:
        return datetime.combine(date.fromisoformat(day), clock, UTC) if day else None
    except ValueError:
        raise InvalidInputError(f"{day[:40]!r} is not a day like 2026-01-31.") from None


Owners = Annotated[str | None, Depends(_owners)]
FormFilters = Annotated[Filters, Depends(_chosen)]
