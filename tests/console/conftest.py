"""These tests share one browser, and so one event loop. The fixtures are opened in that loop."""

from pathlib import Path

import pytest
import pytest_asyncio

from eventstore import EventStore
from tests.support.api import api_server
from tests.support.browser import browser_page, running_browser, sign_in
from tests.support.proxy import Proxy
from tests.support.receiver import Receiver

fixture = pytest_asyncio.fixture(loop_scope="session")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent == Path(__file__).parent and pytest_asyncio.is_async_test(item):
            item.add_marker(pytest.mark.asyncio(loop_scope="session"), append=False)


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    async with running_browser() as running:
        yield running


@fixture
async def store(url):
    async with EventStore(url) as store:
        yield store


@fixture
async def replica(url):
    async with EventStore(url, poll_interval=3600) as store:
        yield store


@fixture
async def proxy(url):
    async with Proxy(url) as proxy:
        yield proxy


@fixture
async def receiver():
    async with Receiver().serving() as running:
        yield running


@fixture
async def api(url, key):
    async with api_server(url, key_file=key.file, idle_after="0.001s") as running:
        yield running


@fixture
async def visitor(browser, api):
    """A page that is not signed in."""
    async with browser_page(browser, api.url) as page:
        yield page


@fixture
async def page(api, visitor):
    await sign_in(visitor, await api.token(name="on-call"))
    return visitor
