from contextlib import AsyncExitStack

import pytest

from tests.support.proxying import Stage


@pytest.fixture
async def stage(url):
    async with AsyncExitStack() as stack:
        yield Stage(url, stack)
