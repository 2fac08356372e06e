"""The fixtures, as a user's own pytest run loads them."""

import os
import re
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from eventstore import Actor
from eventstore.errors import DatabaseError, DatabaseUnavailableError, InvalidInputError
from eventstore.postgres.binaries import installations
from eventstore.testing import servers
from eventstore.testing.databases import ThrowawayDatabases, as_url
from tests.support.frames import chunk, record, status, task
from tests.support.postgres import private_postgres

ROOT = Path(__file__).parents[2]

MY_AGENT = """
import asyncio

from a2a.server.tasks import TaskUpdater
from a2a.types import a2a_pb2 as pb

from tests.support.scripted import ScriptedAgent, card


class Agent(ScriptedAgent):
    hangs = False

    async def execute(self, context, queue):
        ids = {"id": context.task_id, "context_id": context.context_id}
        await queue.enqueue_event(pb.Task(**ids, status={"state": "TASK_STATE_WORKING"}))
        if self.hangs:
            await asyncio.Event().wait()
        await TaskUpdater(queue, context.task_id, context.context_id).complete()


def card_at(url):
    return card(("JSONRPC", url))
"""

RUNNERS = """
import os

import psycopg
import pytest

from eventstore import EventStore

LEFT_OPEN = []


async def use(store):
    task = {"id": "t", "contextId": "c", "status": {"state": "TASK_STATE_WORKING"}}
    assert (await store.append({"task": task}, expected_version=0)).version == 1


@pytest.mark.asyncio(loop_scope="session")
async def test_in_a_wider_loop(event_store):
    await use(event_store)


@pytest.mark.anyio
async def test_with_anyio(event_store):
    await use(event_store)


@pytest.mark.anyio
@pytest.mark.asyncio
async def test_with_both(event_store):
    pass


def test_not_async(event_store):
    pass


def test_that_fails_with_a_connection_open(eventstore_url):
    LEFT_OPEN.append(psycopg.connect(eventstore_url))
    LEFT_OPEN[0].execute("SELECT FROM eventstore.events")
    raise RuntimeError("on purpose")


def test_the_environment(eventstore_url):
    assert os.environ["EVENTSTORE_DATABASE_URL"] == eventstore_url
    assert "EVENTSTORE_FILES_URL" not in os.environ
"""


@pytest.fixture
def project(tmp_path):
    """A user's project with the files that docs/how-to/testing.md shows."""
    page = (ROOT / "docs/how-to/testing.md").read_text()
    for name, source in re.findall(r"```python\n# (\w+\.py)(?:.*?)\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(source)
    (tmp_path / "pytest.ini").write_text("[pytest]\n")
    return tmp_path


def run_pytest(project, *arguments, plugins=("asyncio", "anyio"), **environment):
    """With each test's outcome, by name."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("EVENTSTORE_", "PYTEST_"))}
    # The other plugins that are installed here take seconds to import.
    kept |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-rA", *(f"-p{name}" for name in plugins), *arguments],
        cwd=project,
        env=kept | environment,
        capture_output=True,
        text=True,
    )
    found = re.findall(r"^(PASSED|FAILED|ERROR) \S+::(\S+)", done.stdout, re.MULTILINE)
    done.outcomes = {name: outcome for outcome, name in found}
    return done


def databases(admin):
    return {name for (name,) in admin.execute("SELECT datname FROM pg_database")}


async def test_the_pages_incident_fails_while_the_agent_hangs_and_passes_once_it_is_mended(
    project, server, store, key
):
    await record(store, task(), status("working"), chunk("partial"))
    await store.cancel("t", actor=Actor("reaper"))
    await store.export("c", key_file=key.file, output=project / "incident.json")
    (project / "my_agent.py").write_text(MY_AGENT)
    page = (project / "test_incident.py").read_text()
    hanging = page.replace("limit=30", "limit=1").replace("hung_completes", "still_hangs")
    (project / "test_hanging.py").write_text(
        f"{hanging}\n\n@pytest.fixture(autouse=True)\ndef hang(monkeypatch):\n"
        "    monkeypatch.setattr('my_agent.Agent.hangs', True)\n"
    )
    done = run_pytest(project, "--asyncio-mode=auto", EVENTSTORE_TEST_DATABASE_URL=server.admin_url)
    assert done.outcomes == {
        "test_the_task_that_still_hangs": "FAILED",
        "test_the_task_that_hung_completes": "PASSED",
        "test_a_cancel_is_recorded": "PASSED",
    }, done.stdout
    assert "completed is expected, but it still hangs" in done.stdout


@pytest.mark.skipif(not any(installations()), reason="needs Postgres programs")
def test_on_an_older_private_postgres_each_runner_works_and_nothing_stays(project):
    (project / "test_runners.py").write_text(RUNNERS)
    (project / "test_killed.py").write_text(
        "import os\n\ndef test_killed(eventstore_url):\n    os.kill(os.getpid(), 9)\n"
    )
    with private_postgres() as postgres:
        postgres.start()
        with psycopg.connect(postgres.url("postgres", "postgres"), autocommit=True) as admin:
            admin.execute("ALTER ROLE eventstore NOCREATEDB")
            # From here on, any attempt to enter the real store is an error.
            admin.execute("ALTER DATABASE eventstore ALLOW_CONNECTIONS false")
            before = databases(admin)
            environment = {
                "EVENTSTORE_HOME": str(postgres.home),
                "EVENTSTORE_DATABASE_URL": postgres.url(),
                "EVENTSTORE_FILES_URL": "s3://real/files",
            }
            killed = run_pytest(project, "test_killed.py", plugins=(), **environment)
            assert (killed.returncode, len(databases(admin) - before)) == (-signal.SIGKILL, 2)
            done = run_pytest(project, "test_store.py", "test_runners.py", **environment)
            assert databases(admin) == before
        assert "not currently accepting" not in (postgres.home / "postgres/server.log").read_text()
    assert done.outcomes == {
        "test_a_cancel_is_recorded": "PASSED",
        "test_in_a_wider_loop": "PASSED",
        "test_with_anyio[asyncio]": "PASSED",
        "test_with_both[asyncio]": "ERROR",
        "test_not_async": "ERROR",
        "test_that_fails_with_a_connection_open": "FAILED",
        "test_the_environment": "PASSED",
    }, done.stdout
    assert "event_store needs an async test" in done.stdout
    assert "Both pytest-asyncio and anyio" in done.stdout


def test_a_run_leaves_the_databases_of_one_that_is_going_on(server, url):
    with closing(ThrowawayDatabases(server.admin_url)):
        assert {server.name, conninfo_to_dict(url)["dbname"]} <= databases(server.admin)


def test_a_user_without_createdb_is_told_what_to_run(server, url):
    if not server.is_superuser:
        pytest.skip("needs the right to create roles")
    with pytest.raises(DatabaseError, match=f'ALTER ROLE "{server.name}" CREATEDB'):
        ThrowawayDatabases(url)


def test_the_real_stores_database_is_refused_as_the_test_server(url, monkeypatch):
    monkeypatch.setenv("EVENTSTORE_DATABASE_URL", url)
    monkeypatch.setenv("EVENTSTORE_TEST_DATABASE_URL", as_url(make_conninfo(url, user="other")))
    with pytest.raises(InvalidInputError, match="both name"), servers.find_server():
        pass


@pytest.mark.parametrize("variable", ["EVENTSTORE_DATABASE_URL", "EVENTSTORE_TEST_DATABASE_URL"])
def test_a_malformed_url_is_named_by_its_variable(variable, monkeypatch):
    monkeypatch.setenv(variable, "my database")
    with pytest.raises(InvalidInputError, match=f"^{variable}: .*malformed"), servers.find_server():
        pass


def test_with_no_server_at_all_the_error_names_the_three_ways(monkeypatch):
    monkeypatch.delenv("EVENTSTORE_TEST_DATABASE_URL", raising=False)
    monkeypatch.setattr(servers, "installations", list)
    monkeypatch.setitem(sys.modules, "testcontainers.community.postgres", None)
    ways = r"EVENTSTORE_TEST_DATABASE_URL.*install Postgres.*Docker"
    with pytest.raises(DatabaseUnavailableError, match=ways), servers.find_server():
        pass


def test_a_url_keeps_all_that_the_connection_string_says():
    given = {"user": "a b", "password": "p@/%:", "host": "/tmp/a b", "port": "1", "dbname": "d"}
    assert conninfo_to_dict(as_url(make_conninfo(**given))) == given
