"""Waiting for the answer to a follow-up that blocks, and recording the agent's work meanwhile."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

from eventstore.a2a.remote_task import pauses
from eventstore.proxy.upstream_errors import SilenceError


class BlockingWait:
    def __init__(self, look: Callable[[], Awaitable[bool]], timeout: float, first: float) -> None:
        """`look` says whether the agent has made progress. It is `first` called after so long."""
        self._look = look
        self._timeout = timeout
        self._first = first
        self._wanted, self._looked = _future(), _future()

    def ask_for_look(self) -> asyncio.Future[None]:
        if not self._wanted.done():
            self._wanted.set_result(None)
        return self._looked

    async def until(self, answer: asyncio.Future[Any]) -> None:
        waits, deadline = pauses(1, first=self._first), time.monotonic() + self._timeout
        try:
            while (left := deadline - time.monotonic()) > 0:
                pause, either = min(next(waits), left), [answer, self._wanted]
                await asyncio.wait(either, timeout=pause, return_when=asyncio.FIRST_COMPLETED)
                if not answer.done() and await self._look_now():
                    deadline = time.monotonic() + self._timeout
                if answer.done():
                    return
        finally:
            self._looked.cancel()
        raise SilenceError(self._timeout)

    async def _look_now(self) -> bool:
        looked, self._wanted, self._looked = self._looked, _future(), _future()
        try:
            return await self._look()
        finally:
            looked.set_result(None)


def _future() -> asyncio.Future[None]:
    return asyncio.get_running_loop().create_future()
