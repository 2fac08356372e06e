import asyncio
import json
from datetime import timedelta

import psycopg
import pytest

from eventstore import EventStore
from eventstore.errors import TaskFinishedError
from eventstore.postgres.schema import SCHEMA_VERSION
from tests.support.cli import Cli
from tests.support.frames import chunk, events_of, eventually, record, status, task, types_of
from tests.support.postgres import lock_context
from tests.support.watching import blocked_queries

HOUR = timedelta(hours=1)


def age(sql, task_id, *, events=True):
    """Make a task two hours older. It breaks hashes, which the reaper does not look at."""
    earlier = "- interval '2 hours' WHERE task_id = %s"
    sql.execute(f"UPDATE eventstore.tasks SET active_at = active_at {earlier}", [task_id])
    if events:
        sql.execute("ALTER TABLE eventstore.events DISABLE TRIGGER append_only")
        sql.execute(f"UPDATE eventstore.events SET recorded_at = recorded_at {earlier}", [task_id])


def ids(headers):
    return sorted(header.task_id for header in headers)


@pytest.fixture
async def aged(store, sql):
    for name in ("submitted", "working", "input-required", "auth-required", "completed"):
        await store.append(task(name, name=name), owner=name)
        age(sql, name)
    await store.append(task("fresh"))
    return store


async def test_only_hung_tasks_are_canceled_with_the_reason(aged):
    listed = (await aged.tasks(owner=None, idle=HOUR)).items
    assert ids(await aged.reap(HOUR, dry_run=True)) == ids(listed) == ["submitted", "working"]
    assert ids(await aged.reap(HOUR)) == ["submitted", "working"]
    assert await aged.reap(HOUR) == []
    event = (await events_of(aged, "working", owner="working"))[-1]
    assert (event.actor.kind, event.more["cancelCode"]) == ("reaper", "idle")
    assert event.payload["reason"] == "No progress for 1h."


async def test_waiting_tasks_are_canceled_when_asked_for(aged):
    assert ids(await aged.reap(HOUR, include_waiting=True, owner="auth-required")) == [
        "auth-required"
    ]


async def test_a_reaper_can_keep_to_one_agent(aged, url, sql):
    async with EventStore(url, agent="other") as other:
        await other.append(task("theirs"))
    age(sql, "theirs")
    assert ids(await aged.reap(HOUR, agent="other")) == ["theirs"]


async def test_a_task_that_progresses_while_the_reaper_waits_for_its_lock_survives(
    store, replica, url, sql
):
    await record(store, task(), chunk("old"))
    age(sql, "t")
    draft = {"owner": "", "context_id": "c", "task_id": "t", "agent": "", "type": "task.status"}
    draft |= {"schema": SCHEMA_VERSION}
    draft |= {"format": 1, "state": "TASK_STATE_WORKING", "actor_kind": "agent"}
    draft |= {"body": json.dumps({"frame": status("working")}), "idempotency_key": "k"}
    with psycopg.connect(url, autocommit=True) as watching, sql.transaction():
        lock_context(sql, "c")
        reaping = asyncio.create_task(replica.reap(HOUR))
        await eventually(lambda: blocked_queries(watching))
        sql.execute("SELECT eventstore.append(%s, true)", [json.dumps([draft])])
    assert await reaping == []
    assert (await store.task("t")).task.status.state == "TASK_STATE_WORKING"


async def test_a_damaged_projection_cannot_get_a_task_reaped(store, sql):
    await record(store, task("busy"), task("waiting", name="input-required"))
    age(sql, "busy", events=False)
    age(sql, "waiting")
    sql.execute("UPDATE eventstore.tasks SET state = 'TASK_STATE_WORKING'")
    assert ids(await store.reap(HOUR, dry_run=True)) == ["busy", "waiting"]
    assert await store.reap(HOUR) == []


async def test_a_refusal_is_not_progress(store):
    await record(store, task(), status("failed"))
    [before] = (await store.tasks()).items
    with pytest.raises(TaskFinishedError):
        await store.append(chunk("late"))
    assert (await store.tasks()).items[0].active_at == before.active_at


async def test_reapers_at_once_cancel_each_task_once(store, replica):
    names = [f"t{n}" for n in range(250)]
    await asyncio.gather(*(store.append(task(name, name)) for name in names))
    one, two = await asyncio.gather(store.reap(timedelta(0)), replica.reap(timedelta(0)))
    assert ids(one + two) == sorted(names)
    assert await types_of(store, "t7") == ["task.created", "task.status"]


async def test_the_commands_list_and_keep_reaping(aged, url):
    cli = Cli(url)
    assert len(cli.json("tasks", "--idle", "40m", "--include-waiting")["items"]) == 4
    assert "Would cancel 2 idle tasks" in cli("reap", "--idle", "40m", "--dry-run").stdout
    assert "not a duration" in cli("reap", "--idle", "40", status=2).stderr
    with cli.running("reap", "--idle", "0s", "--every", "0.1s", "--json") as reaper:
        assert len(json.loads(reaper.stdout.readline())["items"]) == 3
        await aged.append(task("later"))
        assert json.loads(reaper.stdout.readline())["items"][0]["taskId"] == "later"
