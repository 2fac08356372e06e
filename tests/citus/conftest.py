"""These tests always take a cluster. With `--citus`, all others do too."""

import pytest

from tests.support.citus import an_owner_on_each, citus_server


@pytest.fixture(scope="session")
def server():
    with citus_server(is_durable=False) as running:
        yield running


@pytest.fixture
def owners(server, sql):
    return an_owner_on_each(server, sql)
