"""Usage that an agent reports itself."""

import asyncio
from contextlib import suppress
from decimal import Decimal

from eventstore.a2a.handler import executing
from eventstore.a2a.usage import prices
from eventstore.errors import InvalidInputError, TaskHiddenError
from eventstore.model.events import EventType
from eventstore.model.executions import ExecutionLostError
from eventstore.model.limits import check_id, check_range
from eventstore.model.usage import MAX_TOKENS, token_counts

_MAX_DOLLARS = 10**9


async def record_usage(
    *,
    model: str | None = None,
    input_tokens: int = 0,
    output_tokens: int = 0,
    provider: str | None = None,
    cache_read_tokens: int = 0,
    cache_write_tokens: int = 0,
    cost: float | Decimal | None = None,
) -> None:
    """Record a model call on the task that is being run, also if that has just been canceled.

    Args:
        input_tokens: Cached ones included.
        output_tokens: Those of thinking included.
        provider: Such as "openai" or "aws". Without it, the model's name decides the price.
        cost: In US dollars, in place of the model's list price.
    """
    named = {"model": model, "provider": provider}
    usage = {key: check_id(key, name) for key, name in named.items() if name is not None}
    read, written = _checked("input", input_tokens), _checked("output", output_tokens)
    cached = _checked("cache_read", cache_read_tokens), _checked("cache_write", cache_write_tokens)
    if sum(cached) > read:
        raise InvalidInputError(
            f"input_tokens must include the {sum(cached):,} cached tokens, and is only {read:,}."
        )
    counts = token_counts(read, written, *cached)
    own = {} if cost is None else {"cost": _dollars(cost)}
    parent = executing.get(None)
    if parent is None or (parent.is_over and not parent.was_stopped):
        raise InvalidInputError(
            "The usage has no task to be recorded on. Call record_usage from an executor of "
            "`create_app` or EventSourcedRequestHandler, before `execute` returns."
        )

    async def record() -> None:
        whole = {**usage, **counts, **own}
        if model and not own:
            await asyncio.wrap_future(prices.loading())
            whole = prices.priced(whole)
        with suppress(TaskHiddenError, ExecutionLostError):
            await parent.record(EventType.USAGE_RECORDED, {}, {"usage": whole})

    # A step's thread may have a loop of its own.
    recording = asyncio.run_coroutine_threadsafe(record(), parent.loop)
    # The tokens are spent, even if the executor is stopped now.
    await asyncio.shield(asyncio.wrap_future(recording))


def _checked(kind: str, tokens: int) -> int:
    if isinstance(tokens, bool):
        raise InvalidInputError(f"The {kind}_tokens must be a whole number, not {tokens}.")
    return check_range(f"{kind}_tokens", tokens, 0, MAX_TOKENS)


def _dollars(cost: float | Decimal) -> float:
    if isinstance(cost, int | float | Decimal) and not isinstance(cost, bool):
        with suppress(ArithmeticError):
            if 0 <= cost <= _MAX_DOLLARS:
                return float(cost)
    raise InvalidInputError(
        f"The cost must be a number of US dollars from 0 to {_MAX_DOLLARS:,}, not {cost!r}."
    )
