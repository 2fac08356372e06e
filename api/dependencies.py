"""What routes are given: the service, the caller, and parameters that several share."""

import re
from datetime import datetime
from typing import Annotated, Any, Literal, cast
from urllib.parse import unquote

from fastapi import Depends, Header, Path, Query, Request
from pydantic import AfterValidator, BeforeValidator
from pydantic.alias_generators import to_camel

from eventstore.access.rules import Action, Token
from eventstore.errors import InvalidInputError
from eventstore.model.limits import MAX_ID_LENGTH, MAX_PAGE_SIZE
from eventstore.model.periods import check_ranges, parse_time
from eventstore.model.times import Dates, parse_duration
from eventstore.types import Filters, Reruns

from .responses import Paging
from .service import Service


def service_of(request: Request) -> Service:
    """The request's own, once it has been admitted."""
    service: Service = getattr(request.state, "service", request.app.state.service)
    return service


async def _service(request: Request) -> Service:
    return service_of(request)


async def _token(request: Request) -> Token:
    token: Token = request.state.token
    return token


async def authenticate(request: Request, action: Action) -> Token:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    token = await service_of(request).bearer_of(
        secret.strip() if scheme.lower() == "bearer" else "", action
    )
    request.state.token = token
    return token


CurrentService = Annotated[Service, Depends(_service)]
Caller = Annotated[Token, Depends(_token)]


async def _one_owner(
    token: Caller,
    owner: Annotated[
        str | None, Query(description="The default is the token's owner, or else the empty name.")
    ] = None,
) -> str:
    return token.one_owner(owner)


async def _owners(
    token: Caller,
    owner: Annotated[
        str | None, Query(description="The default is all that the token may see.")
    ] = None,
) -> str | None:
    return token.owners(owner)


Owner = Annotated[str, Depends(_one_owner)]
Owners = Annotated[str | None, Depends(_owners)]


# A plus that was not percent-encoded arrives as a space. Without a year before it, it is the year.
_LOST_PLUS = re.compile(r"^(.{0,40}\d{4}.{0,40}:\d\d(?:\.\d+)?) +(\d\d:?\d\d)$")


def _time(given: object) -> datetime:
    return parse_time(_LOST_PLUS.sub(r"\1+\2", str(given).strip()))


Time = Annotated[datetime, BeforeValidator(_time)]
Id = Annotated[
    str,
    Path(description=f"Percent-encoded. It has up to {MAX_ID_LENGTH} characters."),
    AfterValidator(lambda segment: unquote(segment, errors="strict")),
]
Limit = Annotated[int, Query(ge=1, le=MAX_PAGE_SIZE)]
DatedBy = Annotated[Dates, Query(description="What imported history is dated by.")]
WithReruns = Annotated[Reruns, Query(description="What to do with the tasks that `rerun` made.")]
Cursor = Annotated[str | None, Query(description="The last page's `nextCursor`.")]


async def _wants_csv(
    request: Request,
    form: Annotated[
        Literal["json", "csv"] | None, Query(alias="format", description="CSV has every page.")
    ] = None,
) -> bool:
    return form == "csv" if form else request.headers.get("accept", "").startswith("text/csv")


WantsCsv = Annotated[bool, Depends(_wants_csv)]


def _paging(usual: int) -> Any:
    async def paging(as_csv: WantsCsv, limit: Limit = usual, cursor: Cursor = None) -> Paging:
        return Paging(as_csv, limit, cursor)

    return Depends(paging)


Paged = Annotated[Paging, _paging(50)]
PagedEvents = Annotated[Paging, _paging(200)]
AtTime = Annotated[Time | None, Query(description="As it was at this time.")]


async def _filters(
    context_id: Annotated[str | None, Query(alias="contextId")] = None,
    subject: str | None = None,
    agent: str | None = None,
    seen_by: Annotated[
        str | None, Query(alias="seenBy", description="What this agent's server may show.")
    ] = None,
    state: Annotated[str | None, Query(examples=["canceled,failed", "TASK_STATE_WORKING"])] = None,
    created_after: Annotated[Time | None, Query(alias="createdAfter")] = None,
    created_before: Annotated[Time | None, Query(alias="createdBefore")] = None,
    active_after: Annotated[Time | None, Query(alias="activeAfter")] = None,
    active_before: Annotated[Time | None, Query(alias="activeBefore")] = None,
    ended_after: Annotated[Time | None, Query(alias="endedAfter")] = None,
    ended_before: Annotated[Time | None, Query(alias="endedBefore")] = None,
    idle: Annotated[
        str | None, Query(description="No progress for this long.", examples=["40m"])
    ] = None,
    include_waiting: Annotated[
        bool, Query(alias="includeWaiting", description="Waiting for a person is idle too.")
    ] = False,
    canceled_by: Annotated[
        str | None, Query(alias="canceledBy", description="A name, or a kind of actor.")
    ] = None,
    orphaned: Annotated[bool, Query(description="Those whose execution was lost.")] = False,
    mixed: Annotated[
        bool, Query(description="The context has both canceled and completed branches.")
    ] = False,
    reason: Annotated[
        str | None, Query(description="Some of the text of a cancel's reason, in any case.")
    ] = None,
    group: Annotated[
        str | None, Query(description="The `group` of a row of the cancellation report.")
    ] = None,
    failing_webhook: Annotated[bool, Query(alias="failingWebhook")] = False,
    reruns: WithReruns = "include",
    dates: DatedBy = "recorded",
) -> Filters:
    given = locals() | {"idle": None if idle is None else parse_duration(idle)}
    check_ranges(given, to_camel)
    return cast(Filters, given)


QueryFilters = Annotated[Filters, Depends(_filters)]


def _only_once(request: Request, header: str) -> None:
    if len(set(request.headers.getlist(header))) > 1:
        raise InvalidInputError(f"The header {header} can be given only once.")


def refuse_repeated_parameters(request: Request) -> None:
    """FastAPI would keep the last value, and silently drop the others."""
    for name in request.query_params.keys() - {"type"}:
        if len(request.query_params.getlist(name)) > 1:
            raise InvalidInputError(f"The parameter {name[:60]!r} can be given only once.")


async def _expected_version(
    request: Request,
    if_match: Annotated[
        str | None, Header(description='The task\'s ETag. "0" is a task that does not exist yet.')
    ] = None,
) -> int | None:
    _only_once(request, "If-Match")
    if if_match is None or if_match == "*":
        return None
    # A proxy that compresses makes an ETag weak.
    if found := re.fullmatch(r'(?:W/)?("?)([0-9]{1,9})\1', if_match):
        return int(found[2])
    raise InvalidInputError('If-Match takes one ETag of the task, such as "3".')


async def _idempotency_key(
    request: Request,
    idempotency_key: Annotated[
        str | None, Header(description="A retry with the same key gets the first result.")
    ] = None,
) -> str | None:
    _only_once(request, "Idempotency-Key")
    return idempotency_key


ExpectedVersion = Annotated[int | None, Depends(_expected_version)]
IdempotencyKey = Annotated[str | None, Depends(_idempotency_key)]
