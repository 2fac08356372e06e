"""The form above a list. A field that was left empty is no filter.

A link that means the empty owner, or the empty context id, names those fields in `empty`.
"""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Annotated, cast

from fastapi import Depends, Query, Request

from eventstore.errors import InvalidInputError
from eventstore.model.periods import check_order, parse_period
from eventstore.model.times import Dates, check_dates, parse_duration
from eventstore.types import Filters, Order, Reruns

from ..dependencies import Caller

IdParameter = Annotated[str, Query(alias="id")]

# Each filter's field, and that field's label.
_FIELDS = {
    "owner": ("owner", "Owner"),
    "agent": ("agent", "Agent"),
    "subject": ("subject", "Subject"),
    "context_id": ("context", "Context"),
    "state": ("outcome", "Outcome"),
    "canceled_by": ("canceledBy", "Canceled by"),
    "reason": ("reason", "Reason"),
    "after": ("since", "From"),
    "before": ("until", "Through"),
    "idle": ("idle", "Silent for"),
    "reruns": ("reruns", "Reruns"),
}
_SWITCHES = {
    "orphaned": "“Orphaned”",
    "failing_webhook": "“With a failing webhook”",
    "mixed": "“Both canceled and completed”",
    "group": "“One row of the report”",
}


@dataclass(frozen=True)
class ListForm:
    typed: dict[str, str]
    owner: str | None

    def with_defaults(self, **defaults: str) -> "ListForm":
        return ListForm(defaults | self.typed, self.owner)

    def only(self, *fields: str) -> "ListForm":
        """For a page that takes no other filters, and so must not claim to."""
        return ListForm({k: v for k, v in self.typed.items() if k in fields}, self.owner)

    def is_on(self, field: str) -> bool:
        return self.typed.get(field, "0").lower() not in ("0", "false", "off", "no")

    @cached_property
    def period(self) -> tuple[datetime | None, datetime | None]:
        """It takes in the whole of its last day or month."""
        since, until = (
            parse_period(self.typed[field]) if field in self.typed else None
            for field in ("since", "until")
        )
        if since and until and since.start >= until.end:
            check_order(since.start, until.start, ("From", "Through"))
        return (since.start if since else None), (until.end if until else None)

    def period_within(self, day: str | None) -> dict[str, datetime | str | None]:
        """For a link. It has instants, since `7d` would mean other tasks when it is followed."""
        after, before = self.period
        if not day:
            return {"since": after, "until": before}
        whole = parse_period(day)
        return {
            "since": after if after and after > whole.start else day,
            "until": before if before and before < whole.end else day,
        }

    @property
    def dates(self) -> Dates:
        return check_dates(self.typed.get("dates", "recorded"))

    @property
    def order(self) -> Order:
        return cast(Order, self.typed.get("order", "newest"))

    @property
    def reruns(self) -> Reruns:
        return cast(Reruns, self.typed.get("reruns", "include"))

    @property
    def filters(self) -> Filters:
        get = self.typed.get
        filters = Filters(
            agent=get("agent"),
            subject=get("subject"),
            context_id=get("context"),
            state=None if get("outcome") == "mixed" else get("outcome"),
            mixed=get("outcome") == "mixed" or self.is_on("mixed"),
            canceled_by=get("canceledBy"),
            reason=get("reason"),
            group=get("group"),
            idle=parse_duration(self.typed["idle"]) if "idle" in self.typed else None,
            include_waiting=self.is_on("waiting"),
            orphaned=self.is_on("orphaned"),
            failing_webhook=self.is_on("failingWebhook"),
            reruns=self.reruns,
            dates=self.dates,
        )
        match get("when", "active"):
            case "active":
                filters["active_after"], filters["active_before"] = self.period
            case "began":
                filters["created_after"], filters["created_before"] = self.period
            case "ended":
                filters["ended_after"], filters["ended_before"] = self.period
            case other:
                raise InvalidInputError(f"Time is active, began or ended, not {other[:40]!r}.")
        return filters

    @property
    def applied(self) -> list[str]:
        """The filters in force, other than those on time."""
        chosen = {"owner": self.typed.get("owner"), **self.filters}
        chosen["reruns"] = self.reruns != "include"
        names = (name for name in (*_FIELDS, *_SWITCHES) if chosen.get(name) not in (None, False))
        return list(map(self.label, names))

    def label(self, name: str) -> str:
        """A filter, as the form shows it."""
        if name in _SWITCHES:
            return _SWITCHES[name]
        field, label = _FIELDS.get(name) or _FIELDS[name.rpartition("_")[2]]
        return f"{label} “{self.typed[field][:80]}”"


async def _owners(token: Caller, owner: str = "") -> str | None:
    return token.owners(owner or None)


Owners = Annotated[str | None, Depends(_owners)]


async def _form(request: Request, token: Caller, empty: str = "") -> ListForm:
    given = request.query_params.items()
    typed = {k: v for k, v in given if v.strip() and k.isalpha() and k != "cursor"}
    typed = {field: "" for field in ("owner", "context") if field in empty.split(",")} | typed
    return ListForm(typed, token.owners(typed.get("owner")))


Form = Annotated[ListForm, Depends(_form)]
