"""Pytest fixtures with a throwaway store. Load them with `pytest_plugins = ["eventstore.testing"]`.

PYTEST_DONT_REWRITE, or pytest warns whoever has imported this before it loads its plugins.
"""

from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, closing

import pytest

from eventstore.errors import EventStoreError
from eventstore.store import EventStore
from eventstore.testing.databases import ThrowawayDatabases, as_url
from eventstore.testing.servers import find_server

__all__ = ["event_store", "eventstore_url"]

_LEAD_TO_A_REAL_STORE = (
    "EVENTSTORE_AUDIT_DATABASE_URL",
    "EVENTSTORE_FILES_URL",
    "EVENTSTORE_LISTEN_URL",
)


@pytest.fixture(scope="session")
def _eventstore_databases() -> Iterator[ThrowawayDatabases]:
    with ExitStack() as stack:
        try:
            server = stack.enter_context(find_server())
            databases = stack.enter_context(closing(ThrowawayDatabases(server)))
            databases.prepare_template()
        except EventStoreError as error:
            # Without a traceback, whose arguments would show the password.
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        yield databases


@pytest.fixture
def eventstore_url(
    _eventstore_databases: ThrowawayDatabases, monkeypatch: pytest.MonkeyPatch
) -> Iterator[str]:
    """The URL of a new, migrated database, which is dropped after the test.

    It is also EVENTSTORE_DATABASE_URL, so that the code under test cannot find a real store there.
    """
    with _eventstore_databases.database() as conninfo:
        monkeypatch.setenv("EVENTSTORE_DATABASE_URL", url := as_url(conninfo))
        for name in _LEAD_TO_A_REAL_STORE:
            monkeypatch.delenv(name, raising=False)
        yield url


@pytest.fixture
def event_store(request: pytest.FixtureRequest, eventstore_url: str) -> EventStore:
    """An open `EventStore` on `eventstore_url`, for a test that pytest-asyncio or anyio runs."""
    # A store belongs to one event loop, so it must be opened by whatever runs this test.
    marker = request.node.get_closest_marker("asyncio")
    if marker and request.config.pluginmanager.has_plugin("asyncio"):
        if "anyio_backend" in request.fixturenames:
            pytest.fail(
                "Both pytest-asyncio and anyio would run this test, each in a loop of its own. "
                "Take off its anyio mark, or use asyncio_mode = strict and only that mark.",
                pytrace=False,
            )
        default = request.config.getini("asyncio_default_test_loop_scope")
        runner = f"in_{marker.kwargs.get('loop_scope') or default}_loop"
    elif "anyio_backend" in request.fixturenames:
        backend = request.getfixturevalue("anyio_backend")
        if (backend if isinstance(backend, str) else backend[0]) != "asyncio":
            pytest.skip("The store runs only on asyncio.")
        runner = "in_anyio"
    else:
        pytest.fail(
            "event_store needs an async test that is marked `pytest.mark.asyncio` (from "
            "pytest-asyncio) or `pytest.mark.anyio`. Any other test can use eventstore_url.",
            pytrace=False,
        )
    store: EventStore = request.getfixturevalue(f"_event_store_{runner}")
    return store


@pytest.fixture
async def _event_store_in_anyio(eventstore_url: str) -> AsyncIterator[EventStore]:
    async with EventStore(eventstore_url) as store:
        yield store


def pytest_configure(config: pytest.Config) -> None:
    if config.pluginmanager.has_plugin("asyncio"):
        config.pluginmanager.import_plugin("eventstore.testing.asyncio_loops")
