"""The options that narrow `tasks`, `contexts` and `search`."""

import inspect
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import wraps
from typing import Annotated, Any

import typer

from eventstore.cli import options
from eventstore.projections.empty_list import ReadList, explain_empty_list
from eventstore.projections.filters import Filters
from eventstore.store import EventStore, open_log


def _filters(
    context: Annotated[str | None, typer.Option(help="Only in this context.")] = None,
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
    options.check_range(created_after, created_before, "created-")
    options.check_range(active_after, active_before, "active-")
    options.check_range(ended_after, ended_before, "ended-")
    return Filters(
        context_id=context,
        subject=subject,
        agent=agent,
        state=",".join(dict.fromkeys(state)) if state else None,
        created_after=created_after,
        created_before=created_before,
        active_after=active_after,
        active_before=active_before,
        ended_after=ended_after,
        ended_before=ended_before,
        idle=idle,
        include_waiting=include_waiting,
        orphaned=orphaned,
        failing_webhook=failing_webhook,
        canceled_by=canceled_by,
        reason=reason,
        group=group,
        mixed=mixed,
        reruns=reruns,
        dates=dates,
    )


def with_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command those options in the place of its parameter `filters`."""
    shared, own = (dict(inspect.signature(f).parameters) for f in (_filters, command))
    del own["filters"]

    @wraps(command)
    def filtered(**given: Any) -> None:
        command(filters=_filters(**{name: given.pop(name) for name in shared}), **given)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (own | shared).values()]
    filtered.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return filtered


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
