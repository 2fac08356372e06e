"""Upgrades that are held up, interrupted or run at once."""

import asyncio
import re
import shutil
from functools import partial

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from eventstore import EventStore, errors
from eventstore.postgres import migration_session
from tests.support.cli import Cli
from tests.support.cluster import node
from tests.support.frames import eventually
from tests.support.load import under_load
from tests.support.postgres import value
from tests.support.release import FIXTURES, ROOT

BUILDING = (
    "SELECT pid FROM pg_stat_activity WHERE datname = current_database() "
    "AND wait_event = 'virtualxid' AND query LIKE '%INDEX CONCURRENTLY%'"
)
BACKFILL = '''
from alembic import op
from eventstore.postgres.revisions import lock_store

revision, down_revision, is_online = "next", "HEAD", True

def upgrade():
    with op.get_context().autocommit_block():
        while op.get_bind().exec_driver_sql("""
            UPDATE eventstore.counted SET times = times + 1 WHERE id IN (
                SELECT id FROM eventstore.counted WHERE times = 0 ORDER BY id LIMIT 100
            )
        """).rowcount:
            pass
'''


def load_first_release(url):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("SET citus.enable_ddl_propagation = off")
        connection.execute((FIXTURES[0] / "dump.sql").read_bytes())


@pytest.fixture
def old(empty_url):
    load_first_release(empty_url)
    with psycopg.connect(empty_url, autocommit=True) as connection:
        yield connection


def hold_a_snapshot(connection):
    connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
    connection.execute("SELECT 1")


async def is_upgraded(url):
    async with EventStore(url) as store:
        return (await store.verify()).ok


async def test_an_index_whose_build_failed_is_built_again(old, empty_url):
    with psycopg.connect(empty_url) as report:
        hold_a_snapshot(report)
        migrating = asyncio.create_task(EventStore(empty_url).migrate())
        [pid] = await eventually(lambda: old.execute(BUILDING).fetchone())
        old.execute("SELECT pg_terminate_backend(%s::integer)", [pid])
        with pytest.raises(errors.DatabaseUnavailableError):
            await migrating
    invalid = "SELECT count(*) FROM pg_index WHERE NOT indisvalid"
    assert value(old, invalid) == 1
    assert await EventStore(empty_url).migrate()
    assert value(old, invalid) == 0
    assert await is_upgraded(empty_url)


async def test_upgrades_at_once_take_turns_whatever_the_databases_settings(old, empty_url):
    for setting in (
        "default_transaction_isolation = serializable",
        "statement_timeout = '1s'",
        "lock_timeout = '1s'",
        "idle_in_transaction_session_timeout = '1s'",
        "idle_session_timeout = '1s'",
    ):
        old.execute(f"ALTER DATABASE {old.info.dbname} SET {setting}")
    with old.transaction():
        old.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        runs = asyncio.gather(*(EventStore(empty_url).migrate() for _ in range(3)))
        await asyncio.sleep(2.5)
    assert sorted(await runs) == [False, False, True]
    old.execute(f"ALTER DATABASE {old.info.dbname} RESET ALL")
    assert await is_upgraded(empty_url)


async def test_a_lock_that_never_comes_is_named_and_given_up(old, empty_url, monkeypatch, caplog):
    monkeypatch.setattr(migration_session, "_REPORT_SECONDS", 0.05)
    monkeypatch.setattr(migration_session, "_GIVE_UP_SECONDS", 2)
    with old.transaction():
        old.execute("LOCK eventstore.payloads IN ACCESS SHARE MODE")
        with pytest.raises(errors.DatabaseUnavailableError, match="did not get its lock"):
            await EventStore(empty_url).migrate()
    assert str(old.info.backend_pid) in caplog.text
    assert await EventStore(empty_url).migrate()
    assert await is_upgraded(empty_url)


async def test_an_upgrade_works_through_a_pooler():
    with node() as primary, primary.bouncer() as pooled:
        with primary.admin() as admin:
            admin.execute("DROP SCHEMA eventstore CASCADE")
        load_first_release(primary.url())
        assert await EventStore(pooled).migrate()
        assert await is_upgraded(pooled)


async def test_a_backfill_commits_each_batch_and_goes_on_after_the_last(url, sql, tmp_path):
    """In a revision of the test's own, written as `migrations/README.md` says."""
    shutil.copytree(ROOT / "migrations", tmp_path / "migrations")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    head = value(sql, "SELECT version_num FROM eventstore.alembic_version")
    (tmp_path / "migrations/versions/next.py").write_text(BACKFILL.replace("HEAD", head))
    sql.execute(
        "CREATE TABLE eventstore.counted AS SELECT generate_series(1, 1000) AS id, 0 AS times;"
        "CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS "
        "'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END';"
        "CREATE TRIGGER stall BEFORE UPDATE ON eventstore.counted FOR EACH ROW "
        "WHEN (OLD.id = 550) EXECUTE FUNCTION stall()"
    )
    done = "SELECT count(*) FROM eventstore.counted WHERE times = 1"
    upgrade = partial(Cli(url, "alembic").start, "upgrade", "head", cwd=tmp_path)
    async with under_load(url, writers=1) as load:
        sql.execute("SELECT pg_advisory_lock(7)")
        migrating = upgrade()
        await eventually(lambda: value(sql, done) == 500)
        await load.goes_on()
        migrating.kill()
        migrating.wait()
        sql.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted AND objid = 7"
        )
        sql.execute("SELECT pg_advisory_unlock(7)")
        assert await asyncio.to_thread(upgrade().wait) == 0
    assert value(sql, done) == 1000
    assert value(sql, "SELECT version_num FROM eventstore.alembic_version") == "next"


def test_the_slow_steps_come_first_and_only_they_build_indexes_on_filled_tables():
    revisions = [file.read_text() for file in sorted(ROOT.glob("migrations/versions/*.py"))[1:]]
    is_online = ["is_online = True" in text for text in revisions]
    is_slow = ["build_index" in text or "autocommit_block" in text for text in revisions]
    assert is_online == sorted(is_online, reverse=True) == is_slow
    for text in revisions:
        for table in re.findall(r"CREATE (?:UNIQUE )?INDEX[^;]*?ON (\S+)", text):
            assert f"CREATE TABLE IF NOT EXISTS {table} " in text


@pytest.mark.parametrize("start", [None, *FIXTURES], ids=lambda f: f.name if f else "empty")
async def test_alembics_own_commands_work_from_the_projects_root(empty_url, start):
    def alembic(*arguments, status=0):
        return Cli(empty_url, program="alembic")(*arguments, status=status)

    if start:
        with psycopg.connect(empty_url, autocommit=True) as connection:
            connection.execute("SET citus.enable_ddl_propagation = off")
            connection.execute((start / "dump.sql").read_bytes())
    else:
        assert "Upgrade it to `head`" in alembic("upgrade", "0003", status=255).stderr
    assert alembic("current").stdout.split() == ["0001"] * bool(start)
    history = alembic("history").stdout.splitlines()
    assert len(history) == len(list(ROOT.glob("migrations/versions/*.py")))
    alembic("upgrade", "head")
    assert alembic("current").stdout.strip() in history[0]
    assert "cannot be downgraded" in alembic("downgrade", "-1", status=255).stderr
    assert await is_upgraded(empty_url)
    assert not await EventStore(empty_url).migrate()


async def test_an_upgrade_keeps_the_views_that_an_auditor_has_built(old, empty_url):
    old.execute(
        "CREATE VIEW ended AS SELECT task_id FROM eventstore.audit_tasks "
        "WHERE eventstore.is_terminal(state)"
    )
    before = value(old, "SELECT count(*) FROM ended")
    assert await EventStore(empty_url).migrate()
    assert value(old, "SELECT count(*) FROM ended") == before > 0


async def test_an_administrators_upgrade_leaves_everything_to_the_owner(server, old):
    if not server.is_superuser:
        pytest.skip("needs a superuser")
    assert await EventStore(make_conninfo(server.admin_url, dbname=old.info.dbname)).migrate()
    owners = old.execute(
        "SELECT proowner::regrole::text FROM pg_proc "
        "WHERE pronamespace = 'eventstore'::regnamespace "
        "UNION SELECT relowner::regrole::text FROM pg_class "
        "WHERE relnamespace = 'eventstore'::regnamespace"
    )
    assert owners.fetchall() == [(old.info.user,)]
