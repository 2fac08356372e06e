import pytest

from tests.support.customers import write_delegations


@pytest.fixture
async def delegated(store):
    return await write_delegations(store)
