"""Each token's limits in this process: its rate, and its open streams."""

import asyncio
from bisect import bisect_left
from collections.abc import AsyncGenerator, Awaitable, Collection, Hashable, Iterator
from contextlib import aclosing, contextmanager, suppress
from math import ceil
from typing import TypeVar

from aiolimiter import AsyncLimiter
from cachetools import LRUCache

from eventstore.access.rates import Rate
from eventstore.access.rules import Person, Token
from eventstore.capacity.stream_quota import StreamQuota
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


T = TypeVar("T")

_GRACE_SECONDS = 1


class Stream:
    def __init__(self, token: Token) -> None:
        self.person = token if isinstance(token, Person) else None
        # A person may have the name of a token.
        self.token_name = None if self.person else token.name
        self._has_ended = False
        self._waiting: asyncio.Timeout | None = None
        self._running: asyncio.Timeout | None = None

    def end(self) -> None:
        if self._has_ended:
            return
        self._has_ended = True
        if self._waiting is not None:
            self._waiting.reschedule(0)
        if self._running is not None:
            self._running.reschedule(asyncio.get_running_loop().time() + _GRACE_SECONDS)

    async def run(self, sending: Awaitable[None]) -> None:
        """Once the stream has ended, a client that has stopped reading is not waited for."""
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(None) as self._running:
                    await sending
        finally:
            self._running = None

    async def until_ended(self, items: AsyncGenerator[T, None]) -> AsyncGenerator[T, None]:
        async with aclosing(items):
            while not self._has_ended:
                try:
                    async with asyncio.timeout(None) as self._waiting:
                        item = await anext(items)
                except (TimeoutError, StopAsyncIteration):
                    return
                finally:
                    self._waiting = None
                yield item
                # A long catch-up must not keep the loop to itself.
                await asyncio.sleep(0)


class Streams:
    def __init__(self, most: int) -> None:
        self._quota = StreamQuota(most)
        self._open: set[Stream] = set()
        self._is_closing = False

    def __len__(self) -> int:
        return len(self._open)

    @contextmanager
    def open(self, token: Token, owner: Hashable) -> Iterator[Stream]:
        with self._quota.place(owner):
            stream = Stream(token)
            if self._is_closing:
                stream.end()
            self._open.add(stream)
            try:
                yield stream
            finally:
                self._open.discard(stream)

    def token_names(self) -> set[str]:
        return {stream.token_name for stream in self._open if stream.token_name}

    def sessions(self) -> set[bytes]:
        return {s.person.session for s in self._open if s.person and s.person.session}

    def end(self, token_names: Collection[str]) -> None:
        for stream in self._open:
            if stream.token_name in token_names:
                stream.end()

    def end_sessions(self, sessions: Collection[bytes]) -> None:
        for stream in self._open:
            if stream.person and stream.person.session in sessions:
                stream.end()

    def end_expired(self) -> None:
        """A store token's expiry goes by the database's clock, as its revocation does."""
        for stream in self._open:
            if stream.person and stream.person.has_expired:
                stream.end()

    def end_all(self) -> None:
        self._is_closing = True
        for stream in self._open:
            stream.end()
