import pytest

from tests.support.cluster import node


@pytest.fixture
def rounds(request):
    return 10 if request.config.getoption("--long") else 1


@pytest.fixture
def primary():
    with node() as made:
        yield made
