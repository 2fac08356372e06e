import asyncio
import socket
import subprocess

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from eventstore import EventStore, errors
from tests.support.cli import Cli
from tests.support.frames import task
from tests.support.postgres import value


async def enter(url):
    async with EventStore(url) as store:
        return await store.append(task())


async def test_a_missing_schema_says_to_migrate(empty_url):
    with pytest.raises(errors.SchemaMissingError, match="eventstore migrate"):
        await enter(empty_url)
    assert [await EventStore(empty_url).migrate() for _ in range(2)] == [True, False]
    assert (await enter(empty_url)).version == 1


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ("UPDATE eventstore.log SET schema_version = 0", "eventstore migrate"),
        ("UPDATE eventstore.alembic_version SET version_num = '0012'", "eventstore migrate"),
        ("UPDATE eventstore.log SET schema_version = 9", "Upgrade a2a-eventstore"),
        ("ALTER TABLE eventstore.log DROP schema_version", "damaged"),
    ],
)
async def test_an_incompatible_schema_says_what_to_do(url, sql, change, advice):
    sql.execute(change)
    with pytest.raises(errors.SchemaIncompatibleError, match=advice):
        await enter(url)


async def test_a_server_that_is_left_running_through_an_upgrade_writes_nothing(url, sql, store):
    await store.append(task())
    sql.execute("UPDATE eventstore.log SET schema_version = schema_version + 1")
    for attempt in (
        lambda: store.append(task("u")),
        lambda: store.append_all([task("u")]),
        lambda: store.cancel("t"),
        store.migrate,
    ):
        with pytest.raises(errors.SchemaIncompatibleError, match="newer release"):
            await attempt()
    assert value(sql, "SELECT count(*) FROM eventstore.events") == 1


@pytest.mark.parametrize("prepare", [False, True])
async def test_a_revision_that_is_not_known_is_of_a_newer_release(url, sql, prepare):
    sql.execute("UPDATE eventstore.alembic_version SET version_num = '9999'")
    assert (await enter(url)).version == 1
    with pytest.raises(errors.SchemaIncompatibleError, match="newer release"):
        await EventStore(url).migrate(prepare=prepare)


def test_migrations_at_once_are_safe(empty_url):
    runs = [Cli(empty_url).start("migrate", stdout=subprocess.PIPE) for _ in range(4)]
    assert [run.wait() for run in runs] == [0] * 4
    said = sorted(run.stdout.read().strip() for run in runs)
    assert said == ["Migrated.", *["The schema is up to date."] * 3]


async def test_the_store_shares_a_database_with_an_application(empty_url):
    with psycopg.connect(empty_url, autocommit=True) as sql:
        sql.execute("CREATE TABLE alembic_version AS SELECT 'theirs' AS version_num")
        sql.execute("CREATE TABLE tasks (id int); CREATE TABLE events (id int)")
        await EventStore(empty_url).migrate()
        await enter(empty_url)
        assert value(sql, "SELECT version_num FROM alembic_version") == "theirs"
        assert value(sql, "SELECT count(*) FROM tasks") == 0


async def test_a_failed_migration_leaves_nothing(empty_url):
    with psycopg.connect(empty_url, autocommit=True) as sql:
        sql.execute("CREATE SCHEMA eventstore; CREATE TABLE eventstore.contexts (id int)")
        with pytest.raises(errors.DatabaseError, match='"contexts" already exists'):
            await EventStore(empty_url).migrate()
        assert value(sql, "SELECT count(*) FROM pg_tables WHERE schemaname = 'eventstore'") == 1


async def test_a_database_that_is_not_utf8_is_refused(server):
    options = "ENCODING SQL_ASCII LOCALE 'C'"
    with (
        server.database(migrated=False, options=options) as url,
        pytest.raises(errors.SchemaIncompatibleError, match="UTF8"),
    ):
        await EventStore(url).migrate()


async def test_an_unreachable_database_is_named_without_its_password(url):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
        store = EventStore(f"postgresql+asyncpg://me:hunter2@127.0.0.1:{port}/books")
        failures = await asyncio.gather(store.task("t"), store.migrate(), return_exceptions=True)
    for failure in failures:
        assert isinstance(failure, errors.DatabaseUnavailableError)
        assert f"database 'books' at 127.0.0.1:{port}" in str(failure)
        assert "hunter2" not in str(failure)
    with pytest.raises(errors.DatabaseUnavailableError, match="does not exist"):
        await enter(make_conninfo(url, dbname="no_such_database"))


@pytest.mark.parametrize("bad", ["", "sqlite:///x.db", "postgresql://u:hunter2@h/d?nonsense=1"])
def test_a_malformed_url_is_refused(bad):
    with pytest.raises(errors.InvalidInputError, match="URL") as refusal:
        EventStore(bad)
    assert "hunter2" not in str(refusal.value)
