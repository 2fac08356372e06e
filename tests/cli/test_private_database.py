"""A command whose EVENTSTORE_DATABASE_URL was lost must not report that all is well."""

import subprocess

import pytest

from eventstore.postgres.binaries import installations
from tests.support import apps
from tests.support.apps import visitor
from tests.support.cli import Cli
from tests.support.forks import Forked
from tests.support.postgres import private_postgres

pytestmark = pytest.mark.skipif(not any(installations()), reason="needs Postgres programs")

BRING_NO_DATA = [
    "verify",
    "reap --idle 1h",
    "tasks",
    "search words",
    "feed",
    "rebuild --check",
    "retention apply",
    "redact --older-than 1d --reason old --yes",
    "hold list",
    "webhooks retry",
    "token revoke name",
    "cancel t",
]


@pytest.fixture
def postgres():
    with private_postgres() as postgres:
        yield postgres


@pytest.fixture
def cli(postgres):
    return Cli(EVENTSTORE_HOME=str(postgres.home))


def test_what_only_reads_checks_or_cleans_up_makes_no_database(cli, postgres):
    for command in BRING_NO_DATA:
        done = cli(*command.split(), status=1)
        assert (done.stdout, "EVENTSTORE_DATABASE_URL is not set" in done.stderr) == ("", True)
    assert not postgres.exists()
    # As the test fixtures leave it: a server, and no store.
    postgres.start()
    assert "There is no database" in cli("verify", status=1).stderr


@pytest.mark.parametrize("first", ["migrate", "token create --role writer"])
def test_whatever_uses_it_says_so_once(cli, first):
    for command in (first, "verify", "redact --older-than 1d --reason old", "tasks --json"):
        done = cli(*command.split())
        assert done.stderr.count("Using the private database in") == 1
        assert "private" not in done.stdout


@pytest.mark.parametrize("empty", ["", " \n"])
def test_an_empty_variable_is_an_error(postgres, empty):
    cli = Cli(empty, EVENTSTORE_HOME=str(postgres.home))
    for command in ("migrate", "verify", "serve --port 0", "demo"):
        assert "EVENTSTORE_DATABASE_URL is empty" in cli(*command.split(), status=1).stderr
    assert not postgres.exists()


async def test_an_app_on_loopback_uses_it_and_says_so(cli):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with Forked(apps.main, "scripted", env=cli.environment, **pipes) as server:
        try:
            task_id = await visitor(server.stdout.readline().strip(), "ann").begin()
        finally:
            server.terminate()
        assert "Using the private database in" in server.stderr.read()
    assert [task["taskId"] for task in cli.json("tasks")["items"]] == [task_id]
