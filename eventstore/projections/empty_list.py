"""Which filter emptied a list. It asks for the list again, with fewer of them."""

from collections.abc import Awaitable, Callable
from typing import Any

from eventstore.model.events import Page
from eventstore.postgres.database import Database
from eventstore.projections.filters import Filters, narrowing
from eventstore.projections.lookup import did_you_mean, near_names

ReadList = Callable[..., Awaitable[Page[Any]]]
"""Such as `store.tasks`. It is given `owner`, `limit` and filters."""

_NAMES = ("owner", "agent", "subject", "canceled_by", "context_id")


async def explain_empty_list(
    db: Database,
    read: ReadList,
    owner: str | None,
    filters: Filters,
    label: Callable[[str], str],
    *,
    sealed: bool = False,
) -> str:
    """Nothing if no filter is to blame. A `sealed` caller learns nothing of other owners."""
    chosen = {} if owner is None or sealed else {"owner": owner}
    chosen |= narrowing(filters)
    settings = {name: value for name, value in filters.items() if name not in chosen}

    async def finds(some: dict[str, Any]) -> bool:
        widest = {**settings, "owner": owner if sealed else None}
        return bool((await read(limit=1, **(widest | some))).items)

    async def near(name: str) -> str:
        if name not in _NAMES:
            return ""
        # Only a name that leads somewhere is offered, and so never another owner's.
        within = {} if name == "owner" or owner is None else {"owner": owner}
        names = await near_names(db, name, chosen[name], within.get("owner"))
        return did_you_mean([one for one in names if await finds({**within, name: one})])

    if not chosen or not await finds({}):
        return ""
    if barren := [name for name, value in chosen.items() if not await finds({name: value})]:
        return " ".join([f"Nothing passes {label(name)}.{await near(name)}" for name in barren])
    needless = [
        label(name)
        for name in chosen
        if await finds({other: value for other, value in chosen.items() if other != name})
    ]
    advice = f"without {', or without '.join(needless)}" if needless else "with fewer of them"
    return f"Each filter finds something, but not all together. There are matches {advice}."
