import asyncio
import re
import secrets
import shutil

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from eventstore import EventStore, errors
from eventstore.postgres.shards import OWNED
from tests.support.citus_nodes import setting
from tests.support.cli import Cli
from tests.support.frames import chunk, eventually, record, status, task, texts_of
from tests.support.history import write_history
from tests.support.postgres import migrate_now, value
from tests.support.release import ROOT

OWNERS = [f"owner-{number}" for number in range(12)]
IS_DISTRIBUTED = "SELECT count(*) > 0 FROM pg_dist_partition"
NEXT_RELEASE = """
from alembic import op
from eventstore.postgres.revisions import build_index, lock_store

revision, down_revision = "next", "HEAD"

def upgrade():
    build_index("tasks_by_state", "eventstore.tasks (state)")
    lock_store()
    op.execute("ALTER TABLE eventstore.events ADD COLUMN unused integer")
    op.execute("ALTER TABLE eventstore.events DROP COLUMN unused")
    op.execute("CREATE TABLE eventstore.labels (owner bytea PRIMARY KEY)")
"""


@pytest.fixture
async def plain(empty_url):
    """A store on the coordinator alone."""
    migrate_now(empty_url)
    async with EventStore(empty_url) as store:
        for owner in OWNERS:
            await record(
                store, task(), chunk(f"secret of {owner}"), status("completed"), owner=owner
            )
    with psycopg.connect(empty_url, autocommit=True, application_name="test") as connection:
        yield connection


async def test_what_was_stored_signed_and_followed_before_still_holds(plain, empty_url, key):
    async with EventStore(empty_url) as store:
        await write_history(store)
        checkpoint = await store.checkpoint(key_file=key.file)
        before = [item async for item in store.feed(owner=None, follow=False)]
        listed = await store.tasks(owner=None)
    assert "Distributed, as 4 shards" in Cli(empty_url)("distribute", "--yes").stdout

    async with EventStore(empty_url) as store:
        assert [item async for item in store.feed(owner=None, follow=False)] == before
        assert await store.tasks(owner=None) == listed
        await store.append(task("later"), owner=OWNERS[0])
        assert (await store.verify(checkpoints=[checkpoint], public_key=key.public)).ok
        after = [
            item.event async for item in store.feed(before[-2].cursor, owner=None, follow=False)
        ]
        assert [event.task_id for event in after] == [before[-1].event.task_id, "later"]
        await store.checkpoint(key_file=key.file)
    assert Cli(empty_url).json("distribute")["changed"] is False


async def test_the_workers_get_the_rows_and_the_coordinator_keeps_none(server, plain, empty_url):
    found = await EventStore(empty_url).distribute()
    assert (found.changed, found.shards, len(found.workers)) == (True, 4, 2)
    left = "SELECT sum(pg_relation_size(logicalrelid)) FROM pg_dist_partition"
    assert value(plain, left) == 0
    held = "SELECT count(DISTINCT (nodename, nodeport)) FROM citus_shards WHERE shardid IN ({})"
    shards = (
        "SELECT get_shard_id_for_distribution_column('eventstore.events', digest) FROM "
        "eventstore.owners"
    )
    assert value(plain, held.format(shards)) == 2


async def test_an_open_store_goes_on_once_it_has_distributed_itself(plain, empty_url):
    async with EventStore(empty_url) as store:
        assert not (await store.distribute(dry_run=True)).is_distributed
        assert not value(plain, IS_DISTRIBUTED)
        await store.distribute()
        assert len((await store.tasks(owner=None)).items) == len(OWNERS)


async def test_it_asks_first(plain, empty_url):
    asked = Cli(empty_url)("distribute", stdin="n\n", status=1)
    assert "Nothing was distributed" in asked.stderr
    assert not value(plain, IS_DISTRIBUTED)


async def test_a_run_that_is_killed_changes_nothing_and_can_be_repeated(server, plain, empty_url):
    with server.on(server.members[0], plain.info.dbname) as admin:
        # By then, every table has been copied.
        admin.execute(
            "SET citus.enable_ddl_propagation = off;"
            "CREATE FUNCTION stall() RETURNS event_trigger LANGUAGE plpgsql AS "
            "'BEGIN PERFORM pg_advisory_xact_lock(7); END';"
            "CREATE EVENT TRIGGER stall ON ddl_command_end WHEN TAG IN ('CREATE VIEW') "
            "EXECUTE FUNCTION stall();"
            "SELECT pg_advisory_lock(7)"
        )
        running = Cli(empty_url).start("distribute", "--yes")
        waiting = "SELECT pid FROM pg_locks WHERE NOT granted AND objid = 7"
        [pid] = await eventually(lambda: admin.execute(waiting).fetchone())
        running.kill()
        running.wait()
        admin.execute("SELECT pg_terminate_backend(%s::integer, 10000)", [pid])
        admin.execute("DROP EVENT TRIGGER stall")
    assert not value(plain, IS_DISTRIBUTED)
    async with EventStore(empty_url) as store:
        await store.append(task("between"))
        assert (await store.distribute()).changed
        assert await texts_of(store, owner=OWNERS[3]) == [f"secret of {OWNERS[3]}"]
        assert (await store.verify()).events == 3 * len(OWNERS) + 1


async def test_all_that_is_missing_is_named_and_nothing_changes(server, plain, empty_url):
    plain.execute("SET citus.enable_ddl_propagation = off")
    plain.execute("CREATE VIEW public.my_report AS SELECT * FROM eventstore.audit_tasks")
    plain.close()
    worker = server.members[2]
    with setting(server, worker, "wal_level", "replica"):
        async with EventStore(empty_url) as running:
            await running.ping()
            said = await asyncio.to_thread(Cli(empty_url), "distribute", "--yes", status=1)
    said = " ".join(said.stderr.split())
    assert f"{worker.host}:{worker.port} needs `wal_level = logical`" in said
    assert "view public.my_report" in said
    assert "Stop its servers" in said
    assert server.members[1].host not in said


async def test_a_cluster_without_workers_and_a_database_without_citus(server, plain, empty_url):
    with server.on(server.members[0], plain.info.dbname) as admin:
        admin.execute("SELECT citus_remove_node(nodename, nodeport) FROM pg_dist_node")
        with pytest.raises(errors.DatabaseError, match=r"(?s)coordinator_host.*citus_add_node"):
            await EventStore(empty_url).distribute()
        admin.execute("DROP EXTENSION citus")
    with pytest.raises(errors.DatabaseError, match="CREATE EXTENSION citus"):
        await EventStore(empty_url).distribute()


async def test_roles_keep_what_they_may_do_and_gain_nothing(server, plain, empty_url):
    prefix, admin = (
        f"test_{secrets.token_hex(4)}",
        make_conninfo(server.admin_url, dbname=plain.info.dbname),
    )
    Cli(admin)("roles", "--prefix", prefix)
    with psycopg.connect(admin, autocommit=True) as connection:
        for role in ("writer", "auditor"):
            connection.execute(
                f"CREATE USER {prefix}_a_{role} PASSWORD 'x' IN ROLE {prefix}_{role}"
            )
    await EventStore(empty_url).distribute()
    writer, auditor = (
        EventStore(make_conninfo(empty_url, user=f"{prefix}_a_{role}", password="x"))
        for role in ("writer", "auditor")
    )
    async with writer, auditor:
        await record(writer, task("new"), chunk("text", "new"), owner=OWNERS[0])
        [event, _] = [e async for e in auditor.task_events("new", owner=OWNERS[0])]
        assert event.database_role == f"{prefix}_a_writer"
        assert (await auditor.verify()).ok
        with pytest.raises(errors.DatabaseError, match="permission denied"):
            await auditor.append(task("not theirs"), owner=OWNERS[0])


async def test_a_later_release_migrates_it(url, sql, store, tmp_path):
    await record(store, task(), chunk("before"))
    shutil.copytree(ROOT / "migrations", tmp_path / "migrations")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    head = value(sql, "SELECT version_num FROM eventstore.alembic_version")
    (tmp_path / "migrations/versions/next.py").write_text(NEXT_RELEASE.replace("HEAD", head))
    assert Cli(url)("migrate").stdout == "The schema is up to date.\n"

    upgrading = Cli(url, "alembic").start("upgrade", "head", cwd=tmp_path)
    assert await asyncio.to_thread(upgrading.wait) == 0
    kind = (
        "SELECT citus_table_type FROM citus_tables WHERE table_name = 'eventstore.labels'::regclass"
    )
    assert value(sql, kind) == "distributed"
    await record(store, chunk("after", append=True), status("completed"))
    assert await texts_of(store) == ["before", "after"]
    assert (await store.verify()).ok
    with pytest.raises(psycopg.Error, match="append-only"):
        sql.execute("DELETE FROM eventstore.events")


def test_queries_are_confined_in_every_table_that_is_distributed(sql):
    tables = "SELECT logicalrelid::text FROM pg_dist_partition WHERE partmethod = 'h'"
    views = "SELECT 'eventstore.' || viewname FROM pg_views WHERE schemaname = 'eventstore'"
    confined = {f"eventstore.{name}" for name in re.findall(r"\w{3,}", OWNED.pattern.decode())[1:]}
    assert confined - {name for (name,) in sql.execute(views)} == {
        n for (n,) in sql.execute(tables)
    }
