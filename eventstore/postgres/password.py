"""A password that changes, such as a token that expires. A user's function gives it."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

import psycopg

from eventstore.errors import InvalidInputError
from eventstore.model.limits import is_postgres_text

T = TypeVar("T")
PasswordFunction = Callable[[], str | Awaitable[str]]

_SECONDS = 10
_BLOCKED_LOOP_SECONDS = 1


class NoPasswordError(psycopg.OperationalError):
    """It counts as a connection that failed, so it is tried again as one is."""


class Password:
    def __init__(self, function: PasswordFunction) -> None:
        if not callable(function):
            raise InvalidInputError(
                "password must be a function that gives the password. One that never changes "
                "goes in the URL."
            )
        self._function = function
        self._loop: asyncio.AbstractEventLoop | None = None
        self._latest: str | None = None

    def keep_to_this_loop(self) -> None:
        """An async function may use clients of the store's loop, whichever thread connects."""
        self._loop = asyncio.get_running_loop()

    async def current(self) -> str:
        here = asyncio.get_running_loop()
        home = self._loop if self._loop and self._loop.is_running() else here
        if home is here:
            return await self._ask()
        # The heartbeat must go on while an executor blocks the store's loop.
        answering = _run_on(home, asyncio.sleep(0))
        await asyncio.wait([answering], timeout=_BLOCKED_LOOP_SECONDS)
        if self._latest is not None and not answering.done():
            return self._latest
        return await _run_on(home, self._ask())

    async def _ask(self) -> str:
        try:
            async with asyncio.timeout(_SECONDS) as limit:
                # In a thread, since it may wait for the network.
                given = await asyncio.to_thread(self._function)
                password = await given if inspect.isawaitable(given) else given
        except Exception as error:
            why = f"took over {_SECONDS} s" if limit.expired() else f"raised {error!r}"
            raise NoPasswordError(f"the password function {why}") from error
        if not isinstance(password, str):
            raise NoPasswordError(f"the password function gave {type(password).__name__}, not str")
        if not is_postgres_text(password):
            raise NoPasswordError("the password function gave a NUL or a lone surrogate")
        self._latest = password
        return password


def _run_on(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> asyncio.Future[T]:
    return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))
