"""Users' own prices for models. They win over the library's, also for what is already recorded."""

from decimal import Decimal
from typing import Any

from eventstore.audit.sql import SQL
from eventstore.errors import InvalidInputError, NotFoundError
from eventstore.model.events import Record
from eventstore.model.limits import check_name, check_not_blank
from eventstore.store.connection import Connected

_HIGHEST = 10**9


class Price(Record):
    """In US dollars for a million tokens."""

    model: str
    provider: str | None
    """None for any, as with `agent`."""
    agent: str | None
    input: float
    output: float
    cache_read: float | None
    """None where such tokens cost as much as other input, as with `cache_write`."""
    cache_write: float | None


class Pricing(Connected):
    async def set_price(
        self,
        model: str,
        *,
        input: float,  # noqa: A002
        output: float,
        cache_read: float | None = None,
        cache_write: float | None = None,
        provider: str | None = None,
        agent: str | None = None,
    ) -> Price:
        """Price a model, by the name that `stats` shows, in US dollars for a million tokens."""
        wanted = _key(model, provider, agent)
        wanted |= {"input": _amount("input", input), "output": _amount("output", output)}
        for name, amount in (("cache_read", cache_read), ("cache_write", cache_write)):
            wanted[name] = None if amount is None else _amount(name, amount)
        [row] = await (await self._open()).db.write(SQL["set_price"], wanted)
        return _price(row)

    async def prices(self) -> list[Price]:
        """Those that were set with `set_price`."""
        return list(map(_price, await (await self._open()).db.rows(SQL["prices"])))

    async def remove_price(
        self, model: str, *, provider: str | None = None, agent: str | None = None
    ) -> Price:
        """The model's calls go back to the cost that was recorded with them, if any."""
        db = (await self._open()).db
        for row in await db.write(SQL["remove_price"], _key(model, provider, agent)):
            return _price(row)
        raise NotFoundError(
            f"No price is set for {priced_text(model, provider, agent)}. "
            "`eventstore prices list` shows those that are."
        )


def priced_text(model: str, provider: str | None, agent: str | None) -> str:
    of = f" of provider {provider!r}" if provider else ""
    return f"model {model!r}{of}" + (f" in the tasks of agent {agent!r}" if agent else "")


def _key(model: str, provider: str | None, agent: str | None) -> dict[str, Any]:
    names = {"model": model, "provider": provider, "agent": agent}
    # An empty name would be taken for any.
    return {
        what: "" if name is None else check_not_blank(what, check_name(what, name))
        for what, name in names.items()
    }


def _amount(name: str, amount: float) -> Decimal:
    if type(amount) not in (int, float) or not 0 <= amount <= _HIGHEST:
        raise InvalidInputError(
            f"The {name.replace('_', ' ')} price is a number of US dollars for a million tokens, "
            f"from 0 to {_HIGHEST:,}: not {amount!r:.40}."
        )
    return Decimal(str(amount))


def _price(row: tuple[Any, ...]) -> Price:
    fields = dict(zip(Price.model_fields, row, strict=True))
    return Price(**fields | {name: fields[name] or None for name in ("provider", "agent")})
