import pytest

from tests.support.citus import server_for
from tests.support.cluster import node


@pytest.fixture(scope="session")
def server(pytestconfig):
    with server_for(pytestconfig)(is_durable=True) as running:
        yield running


@pytest.fixture
def rounds(request):
    return 10 if request.config.getoption("--long") else 1


@pytest.fixture
def primary():
    with node() as made:
        yield made
