"""What lists of tasks and of contexts can be narrowed by."""

import re
import unicodedata
from datetime import datetime, timedelta
from typing import Any, Literal, TypedDict, get_args

from eventstore.errors import InvalidInputError
from eventstore.model.lifecycle import INTERRUPTED, TERMINAL, parse_states
from eventstore.model.limits import check_age, check_name, check_not_blank, check_reason
from eventstore.model.times import Dates, check_dates, in_utc

Reruns = Literal["include", "exclude", "only"]

GROUPINGS = ("reason", "actor", "kind", "cause")

_ACCENTS = "[\u0300-\u036f]"
# Unicode does not take these apart.
_STROKED, _UNSTROKED = "łŁøØđĐħĦ\u0131", "llooddhhi"
# A name, with its kind and its database roles.
_LONGEST_ACTOR_TEXT = 2000
_FLAGS = ("include_waiting", "orphaned", "mixed", "failing_webhook")
_OF_TASKS = (
    "subject",
    "agent",
    "seen_by",
    "state",
    "idle",
    "canceled_by",
    "reason",
    "group",
    "ended_after",
    "ended_before",
    "orphaned",
    "failing_webhook",
)


class Filters(TypedDict, total=False):
    """A context matches if one of its tasks does, but it has its own creation and activity."""

    context_id: str | None
    subject: str | None
    agent: str | None
    seen_by: str | None
    """What this agent's server may show: its own tasks and unclaimed ones, unless hidden."""
    state: str | None
    """One, or any of several: `"canceled,failed"`."""
    created_after: datetime | None
    created_before: datetime | None
    active_after: datetime | None
    """With `active_before`: some of the time from its first to its last progress is in between."""
    active_before: datetime | None
    ended_after: datetime | None
    ended_before: datetime | None
    idle: timedelta | None
    """Those that `reap` would cancel."""
    include_waiting: bool
    orphaned: bool
    """Those whose execution was lost, and that no replica is working on."""
    canceled_by: str | None
    """A canceler's name, a kind of actor, or both as a list shows them: `"op (token)"`."""
    reason: str | None
    """Some of the text of a cancel's reason, in any case, with or without accents."""
    group: str | None
    """The `group` of a row of the cancellation report."""
    failing_webhook: bool
    reruns: Reruns | None
    """What to do with the tasks that `rerun` made. The default is "include"."""
    mixed: bool
    """In a context that has both canceled and completed branches."""
    dates: Dates | None
    """What imported history is filtered, sorted and shown by. The default is "recorded"."""


def narrowing(filters: Filters) -> dict[str, Any]:
    """Those that leave something out."""
    return {
        name: value
        for name, value in filters.items()
        if value is not None and value is not False
        if name not in ("dates", "include_waiting") and (name, value) != ("reruns", "include")
    }


def filter_parameters(owner: str | None, filters: Filters) -> dict[str, Any]:
    if unknown := filters.keys() - Filters.__optional_keys__:
        raise TypeError(f"There is no filter named {min(unknown)!r}.")
    given: dict[str, Any] = {**dict.fromkeys(Filters.__optional_keys__), **filters, "owner": owner}
    for name, value in given.items():
        if name in _FLAGS:
            given[name] = bool(value)
        elif value is None or name in ("reason", "canceled_by"):
            continue
        elif name == "idle":
            check_age("idle time", value)
        elif name.endswith(("_after", "_before")):
            given[name] = in_utc(value)
        else:
            check_name(name.replace("_", " "), value)
    if given["reruns"] not in (None, *get_args(Reruns)):
        raise InvalidInputError(
            f"Reruns are {', '.join(get_args(Reruns))}: not {given['reruns']!r}."
        )
    states = [] if given["state"] is None else parse_states(given["state"])
    return given | {
        **_reason_parameters(given["reason"]),
        **actor_parameters(given["canceled_by"]),
        "groupings": _grouping_of(given["group"]),
        "state": [state.value for state in states] or None,
        "may_have_ended": not TERMINAL.isdisjoint(states),
        "reruns": {"exclude": False, "only": True}.get(given["reruns"]),
        "by_source": check_dates(given["dates"] or "recorded") == "source",
        "owner_digest": None,
        "by_headers": any(
            not name.startswith(("created_", "active_")) for name in narrowing(filters)
        ),
        "by_tasks": not narrowing(filters).keys().isdisjoint(_OF_TASKS),
        "waiting_states": [state.value for state in INTERRUPTED],
    }


def actor_parameters(shown: str | None) -> dict[str, Any]:
    """A name as it is, or else `formatting.actor_text` read back."""
    found: dict[str, Any] = dict.fromkeys(("actor_kind", "actor_name", "actor_roles"))
    if shown is None:
        return found | {"actor": None}
    text = " ".join(check_name("actor", shown, _LONGEST_ACTOR_TEXT).split())
    if roles := re.fullmatch(r"(.*?)(, | \()database role (.+)\)", text):
        text, found["actor_roles"] = roles[1] + ")" * (roles[2] == ", "), roles[3].split(", ")
    if imported := re.fullmatch(r"unknown(?: \(imported\))?(?:, by (.+))?", text, re.IGNORECASE):
        found |= {"actor_kind": "import", "actor_name": imported[1]}
    elif named := re.fullmatch(r"(.+?) ?\((\w+)\)", text):
        found |= {"actor_kind": named[2].lower(), "actor_name": named[1]}
    else:
        found["actor_kind"] = text.lower()
    check_name("actor", found["actor_name"] or text)
    return found | {"actor": shown}


def _reason_parameters(reason: str | None) -> dict[str, str | None]:
    """The text in small letters without accents, and the table that does the same to a reason."""
    if reason is None:
        return dict.fromkeys(("reason", "spellings", "lowered", "accents"))
    # A list shows a long reason cut short.
    typed = check_reason(check_not_blank("reason", reason).strip().removesuffix("…") or reason)
    typed = re.sub(_ACCENTS, "", unicodedata.normalize("NFD", typed)) or typed
    typed = re.sub("[ \t\r\n]+", " ", typed).translate(str.maketrans(_STROKED, _UNSTROKED))
    capitals, _ = both_cases(typed)
    _, small = both_cases(capitals)
    # Greek has a second small sigma, for the end of a word.
    spellings, lowered = f"{typed}{capitals}ς{_STROKED}", f"{small}{small}\u03c3{_UNSTROKED}"
    table = dict(zip(spellings, lowered, strict=True))
    return {
        "reason": small,
        "spellings": "".join(table),
        "lowered": "".join(table.values()),
        "accents": _ACCENTS,
    }


def both_cases(text: str) -> tuple[str, str]:
    """Letter for letter, so a letter such as ß, whose capital is two, stays as it is."""
    upper, lower = (
        "".join(other if len(other := change(c)) == 1 else c for c in text)
        for change in (str.upper, str.lower)
    )
    return upper, lower


def _grouping_of(group: str | None) -> list[str]:
    if group is None:
        return []
    if found := re.fullmatch(f"({'|'.join(GROUPINGS)}):[0-9a-f]{{16}}", group):
        return [found[1]]
    raise InvalidInputError(f"The group {group[:40]!r} is not one that the report gave.")
