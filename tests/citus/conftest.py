"""These tests always take a cluster. With `--citus`, all others do too."""

import pytest

from tests.support.citus import citus_server


@pytest.fixture(scope="session")
def server():
    with citus_server(is_durable=False) as running:
        yield running
