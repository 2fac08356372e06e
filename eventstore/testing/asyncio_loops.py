"""An open store for each loop that pytest-asyncio can run a test in. `event_store` picks one."""

from collections.abc import AsyncIterator
from typing import Literal

import pytest_asyncio

from eventstore.store import EventStore


def _store_in(loop_scope: Literal["function", "class", "module", "package", "session"]) -> object:
    @pytest_asyncio.fixture(loop_scope=loop_scope)
    async def opened(eventstore_url: str) -> AsyncIterator[EventStore]:
        async with EventStore(eventstore_url) as store:
            yield store

    return opened


_event_store_in_function_loop = _store_in("function")
_event_store_in_class_loop = _store_in("class")
_event_store_in_module_loop = _store_in("module")
_event_store_in_package_loop = _store_in("package")
_event_store_in_session_loop = _store_in("session")
