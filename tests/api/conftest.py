import pytest

from tests.support.api import api_server


@pytest.fixture
async def api(url, key):
    async with api_server(url, key_file=key.file) as running:
        yield running


@pytest.fixture
async def http(api):
    return await api.client(name="tester")
