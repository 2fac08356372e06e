import pytest

from tests.support.cli import Cli


@pytest.fixture
def cli(url):
    return Cli(url)
