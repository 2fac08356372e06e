"""The options that narrow `tasks`, `contexts`, `search` and `stats`."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Annotated, cast

import typer

from eventstore.cli import options
from eventstore.model.periods import check_ranges
from eventstore.projections.empty_list import ReadList, explain_empty_list
from eventstore.projections.filters import Filters
from eventstore.store import EventStore, open_log


def _filters(
    context_id: Annotated[
        str | None, typer.Option("--context", help="Only in this context.")
    ] = None,
    subject: Annotated[str | None, typer.Option(help="Only on this subject's behalf.")] = None,
    agent: options.AgentFilter = None,
    state: options.StateFilter = None,
    created_after: Annotated[datetime | None, options.time(help="Begun then or later.")] = None,
    created_before: Annotated[datetime | None, options.time(help="Begun before then.")] = None,
    active_after: Annotated[datetime | None, options.time(help="Still going then.")] = None,
    active_before: Annotated[datetime | None, options.time(help="Going before then.")] = None,
    ended_after: Annotated[datetime | None, options.time(help="Ended then or later.")] = None,
    ended_before: Annotated[datetime | None, options.time(help="Ended before then.")] = None,
    idle: Annotated[
        timedelta | None, options.duration(help="With no progress for this long: 40m.")
    ] = None,
    include_waiting: options.IncludeWaiting = False,
    orphaned: options.Orphaned = False,
    failing_webhook: Annotated[
        bool, typer.Option("--failing-webhook", help="With a webhook whose last delivery failed.")
    ] = False,
    canceled_by: Annotated[
        str | None, typer.Option(help="A canceler's name, or a kind such as reaper.")
    ] = None,
    reason: Annotated[
        str | None, typer.Option(help="Canceled for a reason that has this text, in any case.")
    ] = None,
    group: Annotated[
        str | None, typer.Option(help="Those of a row of `cancellations`, by its GROUP.")
    ] = None,
    mixed: Annotated[
        bool, typer.Option("--mixed", help="With both canceled and completed branches.")
    ] = False,
    reruns: options.Reruns = "include",
    dates: options.DatedBy = "recorded",
) -> Filters:
    given = locals() | {"state": ",".join(dict.fromkeys(state)) if state else None}
    with options.as_usage_error():
        check_ranges(given, flag)
    return cast(Filters, given)


def flag(name: str) -> str:
    return "--" + name.removesuffix("_id").replace("_", "-")


async def why_empty(
    store: EventStore,
    read: ReadList,
    owner: str | None,
    filters: Filters,
    label: Callable[[str], str] = flag,
) -> str:
    return await explain_empty_list((await open_log(store)).db, read, owner, filters, label)


with_filters = options.shared("filters", _filters)
