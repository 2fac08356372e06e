"""The streams that are open under tokens: how many there may be, and ending them."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Collection, Hashable, Iterator
from contextlib import aclosing, contextmanager, suppress
from typing import TypeVar

from eventstore.access.rules import Token
from eventstore.capacity.stream_quota import StreamQuota

T = TypeVar("T")

_GRACE_SECONDS = 1


class Stream:
    def __init__(self, token_name: str) -> None:
        self.token_name = token_name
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
            stream = Stream(token.name)
            if self._is_closing:
                stream.end()
            self._open.add(stream)
            try:
                yield stream
            finally:
                self._open.discard(stream)

    def token_names(self) -> set[str]:
        return {stream.token_name for stream in self._open}

    def end(self, token_names: Collection[str]) -> None:
        for stream in self._open:
            if stream.token_name in token_names:
                stream.end()

    def end_all(self) -> None:
        self._is_closing = True
        self.end(self.token_names())
