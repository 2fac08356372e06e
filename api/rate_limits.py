"""Holding each token to its rate, in this process."""

from bisect import bisect_left
from math import ceil

from aiolimiter import AsyncLimiter
from cachetools import LRUCache

from eventstore.access.rates import Rate
from eventstore.access.rules import Token
from eventstore.errors import RateLimitedError

_TOKENS = 10_000


class RateLimits:
    def __init__(self, most_tokens: int = _TOKENS) -> None:
        self._limiters: LRUCache[tuple[str, Rate], AsyncLimiter] = LRUCache(most_tokens)

    async def count(self, token: Token) -> None:
        """It never waits. A request that is refused does not count."""
        if (rate := token.rate) is None:
            return
        limiter = self._limiters.get((token.name, rate))
        if limiter is None:
            limiter = self._limiters[token.name, rate] = AsyncLimiter(rate.requests, rate.seconds)
        if not limiter.has_capacity():
            raise RateLimitedError(token.name, str(rate), _seconds_until_room(limiter))
        await limiter.acquire()


def _seconds_until_room(limiter: AsyncLimiter) -> int:
    """The limiter keeps its level to itself, so it is asked what each wait would make room for."""
    interval = limiter.time_period / limiter.max_rate
    waits = range(ceil(interval))
    return max(1, bisect_left(waits, True, key=lambda s: limiter.has_capacity(1 - s / interval)))
