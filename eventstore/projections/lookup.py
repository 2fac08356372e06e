"""The ids and names that someone may have meant, and those that they can choose from."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Literal, NamedTuple

from eventstore.errors import InvalidInputError, NotFoundError
from eventstore.model.limits import check_id
from eventstore.postgres.database import Database
from eventstore.projections.filters import both_cases
from eventstore.projections.sql import SQL

Kind = Literal["task", "context", "name"]

_NEAR_MATCHES = 5
_SHORTEST_PREFIX = 4
_MOST_READ = 2000
_CHOICES = 1000
_AGENTS_OF_OWNERS = 20_000


class NearMatches(NamedTuple):
    typed: str
    """Without the spaces and quotes around it, or the ellipsis of a list that cut it short."""
    found: list[tuple[Kind, str]]
    """The first few that begin with it, in any case."""
    may_be_more: bool = False
    """Whether it gave up among other owners'."""
    has_more: bool = False

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for _, name in self.found))

    @property
    def only_one(self) -> str | None:
        """The one that a read may take for what was typed."""
        if self.typed in self.names:
            return self.typed
        whole = [name for name in self.names if name.strip().lower() == self.typed.lower()]
        is_telling = len(self.typed) >= _SHORTEST_PREFIX and not self.may_be_more
        rivals = whole or (self.names if is_telling else [])
        return rivals[0] if len(rivals) == 1 else None

    @property
    def question(self) -> str:
        return did_you_mean(self.names) + " More begin with that." * self.has_more


def did_you_mean(names: Sequence[str]) -> str:
    """To follow a sentence."""
    return f" Did you mean {' or '.join(map(repr, names))}?" if names else ""


async def near_matches(
    db: Database, kinds: Sequence[Kind], text: str, owner: str | None
) -> NearMatches:
    typed = text.strip().strip("\"'`“”\u200b\ufeff").removesuffix("…").removesuffix("...").strip()
    try:
        spellings = [check_id("id", typed), *both_cases(typed)]
    except InvalidInputError:
        return NearMatches(typed, [])
    wanted = {"spellings": spellings, "owner": owner, "limit": _NEAR_MATCHES + 1}
    wanted["most_read"] = _MOST_READ
    by_kind = {kind: await db.rows(SQL["near_matches"], wanted | {"kind": kind}) for kind in kinds}
    return NearMatches(
        typed,
        [(kind, name) for kind, rows in by_kind.items() for name, _ in rows[:_NEAR_MATCHES]],
        may_be_more=any(gave_up for rows in by_kind.values() for _, gave_up in rows),
        has_more=any(rows[_NEAR_MATCHES:] for rows in by_kind.values()),
    )


async def near_what_is_missing(
    db: Database, error: NotFoundError, *, of_any_owner: bool = False
) -> NearMatches:
    missing: dict[Kind, str | None] = {"task": error.task_id, "context": error.context_id}
    kinds = [kind for kind, name in missing.items() if name and error.owner is not None]
    text = error.task_id or error.context_id or ""
    near = await near_matches(db, kinds, text, None if of_any_owner else error.owner)
    # One that is there, but hidden or without a task yet, is no near match of itself.
    return near._replace(found=[], has_more=False) if text in near.names else near


async def near_names(db: Database, field: str, text: str, owner: str | None) -> list[str]:
    """For a filter on a name. Owners and agents are few enough to catch a typing slip in."""
    near = await near_matches(db, ["context" if field == "context_id" else "name"], text, owner)
    if field not in ("owner", "agent"):
        return near.names
    choices = await (list_owners(db) if field == "owner" else list_agents(db, owner))
    return list(dict.fromkeys([*_close_to(near.typed, choices), *near.names]))[:_NEAR_MATCHES]


async def misspelled(db: Database, owner: str | None, agent: str | None) -> list[str]:
    """A sentence for each of the two that is unknown, but close to one that is known."""
    known = {}
    if owner and owner not in (await near_matches(db, ["name"], owner, None)).names:
        known["owner", owner] = await list_owners(db)
    if agent:
        known["agent", agent] = await list_agents(db, None if known else owner)
    return [
        f"No {what} is named {name!r}.{did_you_mean(close)}"
        for (what, name), choices in known.items()
        if name not in choices and (close := _close_to(name.strip(), choices))
    ]


def _close_to(text: str, choices: list[str]) -> list[str]:
    typed, lowered = text.lower(), {name.lower(): name for name in choices}
    begun = [name for name in lowered if name.startswith(typed)]
    return [lowered[name] for name in begun or get_close_matches(typed, lowered)][:_NEAR_MATCHES]


async def list_owners(db: Database) -> list[str]:
    return [name for (name,) in await db.rows(SQL["owners"], [_CHOICES])]


async def list_agents(db: Database, owner: str | None) -> list[str]:
    rows = await db.rows(SQL["agents"], {"owner": owner, "limit": _AGENTS_OF_OWNERS})
    return [name for (name,) in rows[:_CHOICES]]
