"""What lists of tasks and of contexts can be narrowed by."""

from datetime import datetime, timedelta
from typing import Any, TypedDict

from eventstore.model.lifecycle import INTERRUPTED, parse_state
from eventstore.model.limits import check_age, check_name
from eventstore.model.times import Dates, check_dates, in_utc


class Filters(TypedDict, total=False):
    """A context matches if one of its tasks does, but for the times, which are its own."""

    context_id: str | None
    subject: str | None
    agent: str | None
    state: str | None
    created_after: datetime | None
    created_before: datetime | None
    active_after: datetime | None
    """With `active_before`: some of the time from its first to its last progress is in between."""
    active_before: datetime | None
    idle: timedelta | None
    """Those that `reap` would cancel."""
    include_waiting: bool
    orphaned: bool
    """Those whose execution was lost, and that no replica is working on."""
    canceled_by: str | None
    """A canceler's name, or a kind of actor."""
    mixed: bool
    """In a context that has both canceled and completed branches."""
    dates: Dates | None
    """What imported history is filtered, sorted and shown by. The default is "recorded"."""


def filter_parameters(owner: str | None, filters: Filters) -> dict[str, Any]:
    if unknown := filters.keys() - Filters.__optional_keys__:
        raise TypeError(f"There is no filter named {min(unknown)!r}.")
    given: dict[str, Any] = {**dict.fromkeys(Filters.__optional_keys__), **filters, "owner": owner}
    for name, value in given.items():
        if value is None or name in ("include_waiting", "orphaned", "mixed"):
            continue
        if name == "idle":
            check_age("idle time", value)
        elif name.endswith(("_after", "_before")):
            given[name] = in_utc(value)
        else:
            check_name(name.replace("_", " "), value)
    if given["state"] is not None:
        given["state"] = parse_state(given["state"]).value
    of_tasks = ("subject", "agent", "state", "idle", "canceled_by")
    return given | {
        "include_waiting": bool(given["include_waiting"]),
        "by_source": check_dates(given["dates"] or "recorded") == "source",
        "mixed": bool(given["mixed"]),
        "orphaned": bool(given["orphaned"]),
        "by_tasks": bool(given["orphaned"]) or any(given[name] is not None for name in of_tasks),
        "waiting_states": [state.value for state in INTERRUPTED],
    }
