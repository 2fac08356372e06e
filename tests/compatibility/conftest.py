import json
import shutil

import psycopg
import pytest

from eventstore import EventStore
from tests.support.citus import CitusServer
from tests.support.release import FIXTURE_FOLDER, FIXTURES, Release


@pytest.fixture(scope="session", params=FIXTURES, ids=lambda folder: folder.name)
def fixture(request):
    return request.param


@pytest.fixture(scope="session")
def kept(fixture):
    return json.loads((fixture / "kept.json").read_text())


@pytest.fixture(scope="session")
def release(fixture, tmp_path_factory):
    return Release((fixture / "commit").read_text().strip(), tmp_path_factory.mktemp("release"))


@pytest.fixture
def old_url(fixture, empty_url, tmp_path):
    """A database as that release left it, with a copy of any archive."""
    copy = shutil.copytree(fixture, tmp_path / "fixture")
    dump = (fixture / "dump.sql").read_bytes().replace(FIXTURE_FOLDER.encode(), bytes(copy))
    with psycopg.connect(empty_url, autocommit=True) as connection:
        connection.execute("SET citus.enable_ddl_propagation = off")
        connection.execute(dump)
    return empty_url


@pytest.fixture
async def upgraded(server, old_url):
    await EventStore(old_url).migrate()
    if isinstance(server, CitusServer):
        await EventStore(old_url).distribute()
    async with EventStore(old_url) as store:
        yield store
