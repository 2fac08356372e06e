import asyncio
import itertools
import re
from contextlib import aclosing

import psycopg
import pytest

from eventstore import EventStore, errors
from eventstore.ledger.sql import SQL as LEDGER
from eventstore.log.append_codec import encode, json_array
from eventstore.log.read_tasks import read_task
from eventstore.model import drafts
from eventstore.model.events import Actor, Origin
from eventstore.postgres.homes import EVERY_NODE
from eventstore.store import open_log
from tests.support.citus import on_insert, shard_of
from tests.support.citus_nodes import down, own, setting
from tests.support.frames import (
    chunk,
    eventually,
    message,
    record,
    status,
    task,
    texts_of,
)
from tests.support.postgres import value
from tests.support.release import ROOT
from tests.support.watching import blocked_queries

UUID = "3f2c1a9e-5b7d-4e08-9c31-6a4d8e2f7b10"


async def test_an_owner_gets_a_shard_alone_as_the_docs_say(server, store, sql):
    names = ["acme", *(f"owner-{number}" for number in range(12))]
    for owner in names:
        await record(store, task(), chunk(owner), owner=owner)
    [isolate] = re.findall(r"SELECT isolate_[^;]*", (ROOT / "docs/how-to/citus.md").read_text())
    with server.on(server.members[0], sql.info.dbname) as admin:
        shard = value(admin, isolate)
    assert [owner for owner in names if shard_of(sql, owner) == shard] == ["acme"]
    for owner in names:
        await store.append(chunk("after", append=True), owner=owner)
        assert await texts_of(store, owner=owner) == [owner, "after"]
    assert (await store.verify()).ok


async def test_a_closed_store_looks_for_no_owner(url, owners):
    async with EventStore(url) as store:
        reader = (await open_log(store)).reader
    with pytest.raises(errors.DatabaseUnavailableError, match="closed"):
        await read_task(reader, owners[0], "t")


async def test_a_write_is_for_every_node_exactly_if_it_enters_a_name(store, sql, owners):
    homes, count = (await open_log(store)).db.pools.homes, "SELECT count(*) FROM eventstore.names"
    names = ["", "one", *owners]
    for number, (owner, kind, actor, subject) in enumerate(
        itertools.product([*owners, "new"], ["client", "agent"], names, [None, *names[1:]])
    ):
        origin = Origin(owner, "", Actor(kind, actor), subject)
        node, before = await homes.node_for(homes.needs_of([origin])), value(sql, count)
        await store.append(task(f"t{number}"), owner=owner, actor=origin.actor, subject=subject)
        assert (node == EVERY_NODE) == (value(sql, count) > before), origin


async def test_a_bad_name_fails_no_other_callers_read(store, replica, owners):
    await store.append(task(), owner=owners[0])
    homes = (await open_log(replica)).db.pools.homes
    await asyncio.gather(*(homes.find([name]) for name in ("new", "\0", "\ud800", owners[0])))
    assert homes.node_of(owners[0]) is not None


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE eventstore.events SET agent = 'x'",
        "DELETE FROM eventstore.events",
        "DELETE FROM eventstore.payloads",
        "DELETE FROM eventstore.ledger",
        "UPDATE eventstore.names SET name = name || 'x'",
        "TRUNCATE eventstore.payloads",
        "INSERT INTO eventstore.events SELECT sequence + 9, recorded_at, status_at, "
        "source_at, version + 1, "
        "payload_size, format, owner, context_id, task_id, agent, type, state, actor_kind, actor, "
        "database_role, subject, files, links, more, payload_digest, hash FROM "
        "eventstore.events WHERE version = 2",
    ],
)
async def test_the_guards_refuse_on_every_node_and_in_every_shard(
    server, store, sql, owners, change
):
    for owner in owners:
        await record(store, task(), status("canceled"), owner=owner)
    assert (await store.verify()).ok
    for member, owner in zip(server.members, [None, *owners], strict=True):
        with server.on(member, sql.info.dbname) as node:
            with pytest.raises(psycopg.Error, match=r"append-only|has ended"):
                node.execute(change)
            if owner is None:
                continue
            table = change.split("eventstore.")[1].split()[0]
            shard = value(
                node,
                "SELECT get_shard_id_for_distribution_column(%s::regclass, "
                "eventstore.owner_named(%s))",
                f"eventstore.{table}",
                owner,
            )
            # Citus itself refuses to empty a shard, and puts no trigger for that on it.
            node.execute(f"SET citus.enable_manual_changes_to_shards = {'TRUNCATE' not in change}")
            with pytest.raises(psycopg.Error, match=r"append-only|has ended|is a shard"):
                node.execute(change.replace(f"eventstore.{table}", f"eventstore.{table}_{shard}"))


async def test_the_first_ending_wins_by_whichever_way_it_reaches_the_node(store, replica, owners):
    """A batch runs on the worker, and `append_all` on the coordinator."""
    for number, owner in enumerate(owners * 10):
        await store.append(task(name := f"t{number}", name="working"), owner=owner)
        ends = await asyncio.gather(
            store.append(status("completed", name), owner=owner),
            replica.append_all([status("failed", name)], owner=owner),
            return_exceptions=True,
        )
        assert sum(isinstance(end, errors.TaskFinishedError) for end in ends) == 1, ends
    assert (await store.verify()).ok


async def test_an_erased_owners_task_does_not_come_back_on_another_node(store):
    await record(store, task(UUID, name="completed"), owner="leaver")
    await store.redact(owner="leaver", whole_owner=True, reason="asked")
    with pytest.raises(errors.EventStoreError, match=r"erased|redacted"):
        await store.append(task(UUID, name="completed"), owner="leaver")


async def test_no_position_is_read_before_every_node_has_committed_it(
    server, url, owners, key, tmp_path
):
    coordinator, _, late = server.members
    own(late)
    with (
        setting(server, coordinator, "citus.recover_2pc_interval", -1),
        psycopg.connect(url, autocommit=True) as sealer,
        server.on(coordinator, sealer.info.dbname) as admin,
    ):
        async with EventStore(url) as store:
            await record(store, task("old"), status("completed", "old"), owner=owners[0])
            assert (await store.verify()).events == 2
            # So that the writer leaves the sealing to this test.
            admin.execute("SELECT pg_advisory_lock(hashtextextended('eventstore sealer', 0))")
            for number in range(6):
                await store.append(task(f"t{number}", f"c{number}"), owner=owners[1 - number % 2])
            (await open_log(store)).sealer._running.cancel()
            (await open_log(store)).sealer._running = None
        admin.execute("SELECT pg_advisory_unlock_all()")

        # The seal is prepared on both workers, and then waits in the coordinator's commit.
        admin.execute("ALTER SYSTEM SET synchronous_standby_names = 'absent'")
        admin.execute("SELECT pg_reload_conf()")
        await eventually(lambda: value(sealer, "SHOW synchronous_standby_names"))
        await asyncio.sleep(0.2)
        sealing = asyncio.create_task(
            asyncio.to_thread(value, sealer, "SELECT eventstore.seal(99, true)")
        )
        await eventually(
            lambda: value(
                admin, "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
            )
        )
        with down(server, late):
            admin.execute("ALTER SYSTEM RESET synchronous_standby_names")
            admin.execute("SELECT pg_reload_conf()")
            assert await sealing == 6
        assert sorted(p for (p,) in admin.execute("SELECT position FROM eventstore.ledger")) == [
            0,
            1,
            3,
            5,
            7,
        ]

        # As for a role that cannot seal, and so does not wait for that.
        async with EventStore(f"{url} options='-c default_transaction_read_only=on'") as auditor:
            assert len([item async for item in auditor.feed(owner=None, follow=False)]) == 2
            verified = await auditor.verify()
            assert (verified.problem, verified.events) == (None, 8)
            assert not (await auditor.activity(owner=None)).tasks
            await auditor.export(
                "c", owner=owners[0], key_file=key.file, output=tmp_path / "bundle", unrecorded=True
            )
            async with EventStore(url) as store, aclosing(store.feed(owner=None)) as feed:
                await store.append(task("last"), owner=owners[0])
                recovering = asyncio.create_task(
                    asyncio.to_thread(
                        admin.execute, "SELECT pg_sleep(0.5), recover_prepared_transactions()"
                    )
                )
                fed = [(await anext(feed)).event.task_id for _ in range(9)]
                await recovering
            assert fed == ["old", "old", *(f"t{number}" for number in range(6)), "last"]
            assert (await auditor.verify()).ok


async def test_a_lock_that_the_coordinator_takes_is_held_on_the_owners_node(
    store, url, sql, owners
):
    """By one statement, outside any transaction block, as a redaction takes it."""
    await store.append(task(), owner=owners[0])
    slow = (
        "SELECT eventstore.lock_context(eventstore.owner_named(%s), 'c', true), "
        "pg_advisory_xact_lock(7)"
    )
    sql.execute("SELECT pg_advisory_lock(7)")
    async with await psycopg.AsyncConnection.connect(url, autocommit=True) as other:
        holding = asyncio.create_task(other.execute(slow, [owners[0]]))
        await eventually(lambda: blocked_queries(sql) == 1)
        appending = asyncio.create_task(store.append(chunk("later"), owner=owners[0]))
        await eventually(lambda: appending.done() or blocked_queries(sql) == 2)
        assert not appending.done()
        sql.execute("SELECT pg_advisory_unlock(7)")
        await asyncio.gather(holding, appending)


async def test_a_commit_that_the_worker_did_not_confirm_is_not_acknowledged(
    server, store, sql, owners
):
    await store.append(task(), owner=owners[0])
    dying = (
        "IF nextval('public.tries') = 1 THEN "
        "PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(5); END IF"
    )
    with on_insert(server, sql, owners[0], dying, "DEFERRED") as worker:
        await store.append_all([chunk("once")], owner=owners[0])
        assert value(worker, "SELECT last_value FROM tries") == 2
    assert await texts_of(store, owner=owners[0]) == ["once"]


async def test_a_workers_connection_keeps_no_more_plans_as_it_appends(server, store, sql, owners):
    size = "SELECT sum(total_bytes) FROM pg_backend_memory_contexts WHERE name = 'CachedPlan'"
    await store.append(note := {"message": message("hi", contextId="c")}, owner=owners[0])
    origin = Origin(owners[0], "", Actor("agent"))
    draft = drafts.context_message(origin, note["message"])
    with server.on(server.members[1], sql.info.dbname) as worker:
        sizes = []
        for _ in range(2):
            for _ in range(30):
                batch = json_array([encode(draft, "{}")])
                assert "stored" in value(worker, "SELECT eventstore.append(%s, false)", batch)
            sizes.append(value(worker, size))
    assert sizes[1] == sizes[0]


async def test_each_shard_reads_for_itself_what_verify_compares(store, sql):
    """What the coordinator read for it could be from before an archiver's move."""
    plan = sql.execute(b"EXPLAIN (VERBOSE) " + LEDGER["strays"].distributed).fetchall()
    [first] = [line for (line,) in plan if "Query:" in line and "neither in the ledger" in line]
    assert "eventstore.segments_" in first
    assert "read_intermediate_result" not in first
