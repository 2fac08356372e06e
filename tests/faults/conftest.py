import pytest

from tests.support.cluster import node
from tests.support.postgres import postgres_server


@pytest.fixture(scope="session")
def server():
    with postgres_server(is_durable=True) as running:
        yield running


@pytest.fixture
def rounds(request):
    return 10 if request.config.getoption("--long") else 1


@pytest.fixture
def primary():
    with node() as made:
        yield made
