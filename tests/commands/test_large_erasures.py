"""A large erasure can be taken up again, and holds up no other owner."""

import asyncio
import json

import psycopg
import pytest

from eventstore.postgres.database import Database
from eventstore.postgres.schema import SCHEMA_VERSION
from tests.support.customers import finished, payloads_left
from tests.support.frames import eventually
from tests.support.large_histories import write_chat, write_tasks
from tests.support.postgres import value
from tests.support.watching import blocked_queries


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
        row = (
            "SELECT 1 FROM eventstore.payloads WHERE task_id = 'alice 10' AND owner = %s FOR UPDATE"
        )
        slow.execute(row, [value(sql, "SELECT eventstore.owner_named('')")])
        erasing = asyncio.create_task(store.redact(subject="alice", reason="why"))
        await eventually(lambda: blocked_queries(sql))
        await finished(replica, "t", "alice", "news", owner="other")
        assert len((await replica.search("news", owner="other")).items) == 1
    assert (await erasing).tasks == 20


async def test_another_owner_writes_while_a_name_is_being_erased(store, url, sql):
    digest = value(sql, "SELECT eventstore.enter_name('acme', '')")
    with psycopg.connect(url) as erasing:
        lock = "SELECT eventstore.take_lock(%s, eventstore.owner_lock('acme'), false, true)"
        erasing.execute(lock, [digest])
        drafts = [
            {"schema": SCHEMA_VERSION, "owner": owner, "context_id": "c", "agent": "", "format": 1}
            | {"type": "note", "actor_kind": "operator", "body": "{}", "idempotency_key": "k"}
            for owner in ("acme", "other")
        ]
        answers = value(sql, "SELECT eventstore.append(%s, false)::json", json.dumps(drafts))
    assert [answer[0] for answer in answers] == ["busy", "stored"]
