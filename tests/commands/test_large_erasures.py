"""A large erasure costs its size, and holds up no other owner."""

import asyncio
import json

import psycopg
import pytest

from eventstore import EventStore
from eventstore.postgres.database import Database
from eventstore.postgres.schema import SCHEMA_VERSION
from tests.support.customers import copy_for, finished, names_child, payloads_left, said
from tests.support.frames import eventually, task
from tests.support.postgres import value
from tests.support.watching import blocked_queries

ROWS_READ = """
    SELECT sum(pg_stat_get_tuples_returned(oid))::bigint FROM pg_class
    WHERE relnamespace = 'eventstore'::regnamespace AND relname ~ '^(events|payloads)'
"""
SESSIONS = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"


async def write_chat(store, exchanges, subject="alice"):
    for number in range(exchanges):
        await store.append(said(f"ALICE {number}", context_id=subject), subject=subject)
        await store.append_all([said("ALICE reply", "agent", subject)] * 2)


async def write_tasks(store, tasks, subject="alice"):
    frames = [task(f"{subject} {n}", subject, "completed", ask="ALICE") for n in range(tasks)]
    await store.append_all(frames, subject=subject)


async def write_children(store, children, subject="alice"):
    await finished(store, subject, subject, "ALICE", subject=subject)
    names = [f"{subject} {n}" for n in range(children // 2)]
    await store.append_all([copy_for(n, subject, "ALICE", subject) for n in names], owner="gateway")
    await asyncio.gather(*(names_child(store, subject, subject, owner="", taskId=n) for n in names))


@pytest.mark.parametrize("write", [write_chat, write_tasks, write_children])
async def test_four_times_as_much_takes_about_four_times_as_many_reads(url, sql, write):
    async def rows_read():
        # A session reports its counts as it ends.
        await eventually(lambda: value(sql, SESSIONS + " AND backend_type ~ 'client'") == 1)
        return value(sql, ROWS_READ)

    async with EventStore(url) as store:
        # A hold that keeps nothing here has every redaction checked against it.
        await finished(store, "held", "held", "kept", subject="held")
        await store.add_hold(subject="held", reason="Case 1")
    reads = {}
    for subject, size in (("small", 100), ("large", 400)):
        async with EventStore(url) as store:
            await write(store, size, subject)
        before = await rows_read()
        async with EventStore(url) as store:
            await store.redact(subject=subject, reason="why")
            await store.update_search_index()
        reads[subject] = await rows_read() - before
    assert "ALICE" not in payloads_left(sql)
    assert reads["small"] < reads["large"] < 5 * reads["small"]
    links = sql.execute("SELECT links::text FROM eventstore.events WHERE type = 'redaction'")
    assert max(len(json.loads(link)["redacts"].get("only", ())) for (link,) in links) <= 50


async def test_a_chat_whose_erasure_was_interrupted_goes_whole_the_next_time(
    store, sql, monkeypatch
):
    await write_chat(store, 60)
    monkeypatch.setattr("eventstore.commands.redact._REMOVALS_AT_ONCE", 1)
    monkeypatch.setattr("eventstore.commands.redaction_plan._MOST_LISTED", 3)
    write, batches = Database.write, []

    async def failing(db, query, parameters=None):
        batches.extend([query] * (b"eventstore.redact(" in query))
        if len(batches) == 2:
            batches.append(None)
            raise InterruptedError
        return await write(db, query, parameters)

    monkeypatch.setattr(Database, "write", failing)
    with pytest.raises(InterruptedError):
        await store.redact(subject="alice", reason="why")
    assert payloads_left(sql).count('"text":"ALICE reply"') == 117
    await store.redact(subject="alice", reason="why")
    assert "ALICE" not in payloads_left(sql)
    assert (await store.verify()).ok


async def test_another_owner_writes_and_searches_while_an_erasure_is_stuck(
    store, replica, url, sql
):
    await write_tasks(store, 20)
    await store.update_search_index()
    with psycopg.connect(url) as slow:
        slow.execute("SELECT FROM eventstore.payloads WHERE task_id = 'alice 10' FOR UPDATE")
        erasing = asyncio.create_task(store.redact(subject="alice", reason="why"))
        await eventually(lambda: blocked_queries(sql))
        await finished(replica, "t", "alice", "news", owner="other")
        assert len((await replica.search("news", owner="other")).items) == 1
    assert (await erasing).tasks == 20


async def test_another_owner_writes_while_a_name_is_being_erased(store, url, sql):
    with psycopg.connect(url) as erasing:
        erasing.execute("SELECT pg_advisory_xact_lock(eventstore.owner_lock('acme'))")
        drafts = [
            {"schema": SCHEMA_VERSION, "owner": owner, "context_id": "c", "agent": "", "format": 1}
            | {"type": "note", "actor_kind": "operator", "body": "{}", "idempotency_key": "k"}
            for owner in ("acme", "other")
        ]
        answers = value(sql, "SELECT eventstore.append(%s, false)::json", json.dumps(drafts))
    assert [answer[0] for answer in answers] == ["busy", "stored"]
