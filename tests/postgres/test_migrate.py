"""Upgrades that are held up, interrupted or run at once."""

import asyncio
import shutil

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from eventstore import EventStore, errors
from eventstore.postgres import migrate, migration_steps
from eventstore.postgres.migration_steps import SCHEMA_VERSION, steps_of
from tests.support.cluster import node
from tests.support.frames import eventually
from tests.support.load import under_load
from tests.support.postgres import value
from tests.support.release import FIXTURES

BUILDING = (
    "SELECT pid FROM pg_stat_activity WHERE datname = current_database() "
    "AND wait_event = 'virtualxid' AND query LIKE '%INDEX CONCURRENTLY%'"
)
BACKFILL = """
WITH batch AS (
    UPDATE eventstore.counted SET times = times + 1 WHERE id IN (
        SELECT id FROM eventstore.counted WHERE id > coalesce(%(after)s::integer, 0)
        ORDER BY id LIMIT 100
    ) RETURNING id
)
SELECT max(id) FROM batch
"""


def load_first_release(url):
    with psycopg.connect(url, autocommit=True) as connection:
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
        old.execute("SELECT pg_terminate_backend(%s)", [pid])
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
    monkeypatch.setattr(migrate, "_REPORT_SECONDS", 0.05)
    monkeypatch.setattr(migrate, "_GIVE_UP_SECONDS", 2)
    with old.transaction():
        old.execute("LOCK eventstore.payloads IN ACCESS SHARE MODE")
        with pytest.raises(
            errors.DatabaseUnavailableError, match=r"swap_payloads.*did not get its lock"
        ):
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


@pytest.fixture
def next_migration(url, tmp_path, monkeypatch):
    """Of the test's own, on a table of its own."""
    shutil.copytree(str(migration_steps.FOLDER), tmp_path / "sql")
    folder = tmp_path / "sql" / f"{SCHEMA_VERSION + 1:04}"
    folder.mkdir()
    (folder / "01_column.sql").write_text(
        "CREATE TABLE IF NOT EXISTS eventstore.counted (id integer PRIMARY KEY);\n"
        "ALTER TABLE eventstore.counted ADD times integer NOT NULL DEFAULT 0;"
    )
    (folder / "02_fill.backfill.sql").write_text(BACKFILL)
    monkeypatch.setattr(migration_steps, "FOLDER", tmp_path / "sql")
    monkeypatch.setattr(migrate, "SCHEMA_VERSION", SCHEMA_VERSION + 1)


async def test_a_backfill_commits_each_batch_and_goes_on_after_the_last(url, sql, next_migration):
    sql.execute("CREATE TABLE eventstore.counted AS SELECT generate_series(1, 1000) AS id")
    sql.execute(
        "CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS "
        "'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END';"
        "CREATE TRIGGER stall BEFORE UPDATE ON eventstore.counted FOR EACH ROW "
        "WHEN (OLD.id = 550) EXECUTE FUNCTION stall()"
    )
    done = "SELECT count(*) FROM eventstore.counted c WHERE to_jsonb(c) ->> 'times' = '1'"

    async def is_halfway():
        return await asyncio.to_thread(value, sql, done) == 500

    async with under_load(url, writers=1) as load:
        sql.execute("SELECT pg_advisory_lock(7)")
        migrating = asyncio.create_task(EventStore(url).migrate())
        await eventually(is_halfway)
        await load.goes_on()
        migrating.cancel()
        await asyncio.wait([migrating])
        sql.execute("SELECT pg_advisory_unlock(7)")
        assert await EventStore(url).migrate()
    assert value(sql, done) == 1000
    assert value(sql, "SELECT schema_version FROM eventstore.log") == SCHEMA_VERSION + 1


def test_after_the_first_migration_only_index_steps_build_indexes():
    for version in range(2, SCHEMA_VERSION + 1):
        for step in steps_of(version):
            assert step.sql.count("INDEX CONCURRENTLY") == step.is_index, step.name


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
