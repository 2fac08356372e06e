import gc
import os
import secrets
from contextlib import AsyncExitStack
from types import SimpleNamespace

import psycopg
import pytest
from hypothesis import HealthCheck, settings
from psycopg.conninfo import make_conninfo

from eventstore import EventStore, generate_key
from tests.support import repeats
from tests.support.citus import is_on_citus, server_for, why_not_on_citus
from tests.support.cli import Cli
from tests.support.company import Company, running_provider
from tests.support.history import write_history
from tests.support.postgres import ROLES
from tests.support.programs import s3_server
from tests.support.proxy import Proxy
from tests.support.proxying import Stage
from tests.support.receiver import Receiver
from tests.support.traffic import Traffic

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="more inputs and faults, longer outages")
    parser.addoption("--citus", action="store_true", help="distribute each test's store over Citus")


def pytest_configure(config):
    repeats.is_long = config.getoption("--long")
    gc.set_threshold(20_000)


def pytest_collection_modifyitems(config, items):
    for item in items if is_on_citus(config) else ():
        if reason := why_not_on_citus(item.nodeid):
            item.add_marker(pytest.mark.skip(reason=f"Not on Citus: {reason}"))


def pytest_collection_finish():
    """Every test module is loaded by now, and each full collection would walk them all again."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") and "Citus" not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def server(pytestconfig):
    with server_for(pytestconfig)(is_durable=False) as running:
        yield running


@pytest.fixture
def empty_url(server):
    with server.database(migrated=False) as url:
        yield url


@pytest.fixture
def url(server):
    with server.emptied_database() as url:
        yield url


@pytest.fixture
async def store(url):
    async with EventStore(url) as store:
        yield store


@pytest.fixture
async def replica(url):
    """A second store on the same database. It never polls in time, so it relies on NOTIFY."""
    async with EventStore(url, poll_interval=3600) as store:
        yield store


@pytest.fixture
def sql(server, url):
    with server.connection_class.connect(url, autocommit=True) as connection:
        # On Citus, so that a test can switch the guards off.
        connection.execute("SET citus.enable_unsafe_triggers = on")
        yield connection


@pytest.fixture
def traffic(monkeypatch):
    return Traffic(monkeypatch)


@pytest.fixture
async def proxy(url):
    async with Proxy(url) as proxy:
        yield proxy


@pytest.fixture
async def receiver():
    async with Receiver().serving() as running:
        yield running


@pytest.fixture(scope="session")
def running_s3(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3")) as running:
        yield running


@pytest.fixture(scope="session")
def provider_url(tmp_path_factory):
    with running_provider(tmp_path_factory.mktemp("issuer")) as url:
        yield url


@pytest.fixture
def company(provider_url, monkeypatch):
    return Company(provider_url, monkeypatch)


@pytest.fixture
def key(tmp_path):
    file = tmp_path / "signing.key"
    return SimpleNamespace(file=file, public=generate_key(file, name="example.com/log"))


@pytest.fixture
async def history(store):
    return await write_history(store)


@pytest.fixture
async def stage(url):
    async with AsyncExitStack() as stack:
        yield Stage(url, stack)


@pytest.fixture
def users(server, url, sql):
    """A URL for each role, as a user who has nothing else."""
    if not server.is_superuser:
        pytest.skip("needs the right to create roles")
    prefix = f"test_{secrets.token_hex(4)}"
    admin = make_conninfo(server.admin_url, dbname=sql.info.dbname)
    assert "permission denied" in Cli(url)("roles", "--prefix", prefix, status=1).stderr
    # As after a restore with --no-acl, which `roles` has to mend.
    sql.execute("GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA eventstore TO PUBLIC")
    Cli(admin)("roles", "--prefix", prefix)
    for role in ROLES:
        server.on_every_node(f"CREATE USER {prefix}_a_{role} PASSWORD 'x' IN ROLE {prefix}_{role}")
    server.on_every_node(f"CREATE USER {prefix}_a_stranger PASSWORD 'x'")
    yield {
        r: make_conninfo(url, user=f"{prefix}_a_{r}", password="x") for r in (*ROLES, "stranger")
    }
    names = ", ".join(
        [f"{prefix}_a_stranger", *(f"{prefix}_{a}{r}" for a in ("a_", "") for r in ROLES)]
    )
    with psycopg.connect(admin, autocommit=True) as connection:
        connection.execute(f"DROP OWNED BY {names}")
    server.on_every_node(f"DROP ROLE {names}")
