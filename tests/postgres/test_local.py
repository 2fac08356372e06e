import os
import signal
import stat
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from eventstore import EventStore
from eventstore.errors import DatabaseUnavailableError
from eventstore.postgres import local
from eventstore.postgres.binaries import installations
from tests.support.cli import Cli
from tests.support.frames import task
from tests.support.postgres import private_postgres, value

pytestmark = pytest.mark.skipif(not any(installations()), reason="needs Postgres programs")


@pytest.fixture
def postgres():
    with private_postgres() as postgres:
        yield postgres


def test_commands_that_start_at_once_share_one_private_server(postgres):
    cli = Cli(EVENTSTORE_HOME=str(postgres.home))
    runs = [cli.start("token", "create", "--role", "writer") for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert cli("token", "list").stdout.count("writer-") == 3
    url = cli("local", "url").stdout.strip()
    assert stat.S_IMODE(Path(conninfo_to_dict(url)["host"]).stat().st_mode) == 0o700
    with psycopg.connect(url) as sql:
        assert value(sql, "SHOW listen_addresses") == ""
        assert value(sql, "SHOW fsync") == "on"
        assert value(sql, "SHOW is_superuser") == "off"
        assert value(sql, "SELECT rolcreatedb FROM pg_roles WHERE rolname = current_user")
    assert "eventstore_auditor" in cli("roles").stdout
    assert "Stopped" in cli("local", "stop").stdout
    assert "not running" in cli("local", "stop").stdout


async def test_data_outlives_a_kill(postgres):
    store = EventStore(postgres.start())
    await store.migrate()
    async with store:
        await store.append(task())
    pid = int((postgres.home / "postgres/data/postmaster.pid").read_text().split()[0])
    os.kill(pid, signal.SIGKILL)
    async with EventStore(postgres.start()) as store:
        assert (await store.task("t")).version == 1


def test_a_socket_folder_that_others_can_enter_is_refused_and_left_alone(postgres):
    folder = Path(conninfo_to_dict(postgres.url())["host"])
    folder.mkdir()
    folder.chmod(0o777)
    with pytest.raises(DatabaseUnavailableError, match="mode 0700"):
        postgres.start()
    assert stat.S_IMODE(folder.stat().st_mode) == 0o777


def test_a_closed_home_is_never_opened_up(tmp_path):
    tmp_path.chmod(0o700)
    postgres = local.LocalPostgres(tmp_path / "home")
    assert postgres.home.is_relative_to(tmp_path.resolve()) == (os.geteuid() != 0)
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o700


def test_without_programs_the_error_says_how_to_install_them(postgres, monkeypatch):
    monkeypatch.setattr(local, "installations", list)
    with pytest.raises(DatabaseUnavailableError, match=r"install it: .* install .*postgresql"):
        postgres.start()
