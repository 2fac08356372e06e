import pytest

from tests.support.api import api_server
from tests.support.browser import browser_page, sign_in


@pytest.fixture
async def api(url, key):
    async with api_server(url, key_file=key.file, idle_after="0.001s") as running:
        yield running


@pytest.fixture
async def visitor(api):
    """A page that is not signed in."""
    async with browser_page(api.url) as page:
        yield page


@pytest.fixture
async def page(api, visitor):
    await sign_in(visitor, await api.token(name="on-call"))
    return visitor
