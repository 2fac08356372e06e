"""Servers that had no agent name find their tasks after the upgrade, and no other agent's."""

from contextlib import AsyncExitStack
from datetime import timedelta

import httpx
import pytest
from a2a.server.owner_resolver import resolve_user_scope
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import TaskNotFoundError

from eventstore import EventStore
from eventstore.a2a import SnapshotTaskStore
from tests.compatibility import served
from tests.support.calls import follow_up, on_record, recorded
from tests.support.frames import chunk, eventually, texts_of
from tests.support.release import FIXTURES
from tests.support.sdk import ANYONE

of_schema_2 = pytest.mark.parametrize("fixture", FIXTURES[1:2], indirect=True)


@pytest.fixture
async def start(upgraded):
    async with AsyncExitStack() as stack:

        def start(name, on=upgraded, **options):
            options.setdefault("webhooks", served.webhooks(on, lambda _: httpx.Response(200)))
            stack.push_async_callback((handler := served.handler_of(on, name, **options)).aclose)
            return handler

        yield start


async def listed(handler, context=ANYONE):
    page = await handler.on_list_tasks(pb.ListTasksRequest(), context)
    assert page.total_size == len(page.tasks)
    for task in page.tasks:
        assert await handler.on_get_task(pb.GetTaskRequest(id=task.id), context)
    return {task.id for task in page.tasks}


async def test_a_server_finds_its_tasks_and_those_that_name_no_card(start, upgraded):
    handler = start("scripted")
    assert {"talk", "open"} <= await listed(handler)
    assert await follow_up(handler, "completed", name="open").closed() == ["completed"]
    assert (await upgraded.verify()).ok


async def test_a_task_store_finds_the_tasks_that_name_no_card(upgraded):
    tasks = SnapshotTaskStore(upgraded)
    page = await tasks.list(pb.ListTasksRequest(), ANYONE)
    assert "open" in {task.id for task in page.tasks}
    assert page.total_size == len(page.tasks)
    task = await tasks.get("open", ANYONE)
    task.status.state = pb.TASK_STATE_COMPLETED
    await tasks.save(task, ANYONE)
    assert await tasks.get("open", ANYONE) == task
    assert (await upgraded.verify()).ok


@of_schema_2
async def test_each_card_gets_the_tasks_that_it_took(start, upgraded, old_url):
    planner, billing = start("planner"), start("billing")
    planners, billings = await listed(planner), await listed(billing)
    assert planners - billings == {"resumed", "parent", "crashed"}
    assert billings - planners == {"charge"}
    assert {one.task_id for one in (await upgraded.tasks(seen_by="billing")).items} == billings
    assert (await upgraded.task("charge")).agent == "billing"
    with pytest.raises(TaskNotFoundError):
        await follow_up(planner, "completed", name="charge").closed()
    async with EventStore(old_url, agent="billing") as named:
        renamed = start("payments", named)
        assert await listed(renamed) == {"charge"}
        await renamed.aclose()
    assert await follow_up(billing, "completed", name="charge").closed() == ["completed"]
    assert (await upgraded.verify()).ok


@of_schema_2
async def test_what_a_server_left_is_seen_to_by_its_own_card(start, upgraded):
    calls = []
    told = served.webhooks(upgraded, lambda call: calls.append(call) or httpx.Response(200))
    start("billing", orphans="resume", webhooks=told)
    await eventually(lambda: calls)
    assert calls[0].headers["X-A2A-Notification-Token"] == "secret"

    planner = start("planner")
    await on_record(upgraded, "failed", "crashed")
    assert not await recorded(upgraded, "execution.resumed", "crashed")
    ended = await on_record(upgraded, "delegation.ended", "crashed")
    assert ended.more["outcome"] == "unsent"
    await upgraded.cancel("resumed", reason="parked")
    await eventually(lambda: planner.agent_executor.happened["/resumed"] == ["cancel: parked"])


@of_schema_2
async def test_the_changelogs_step_keeps_an_owner_that_was_a_display_name(start):
    assert await listed(start("billing"), served.SIGNED_IN) == set()
    kept = start("billing", owner_resolver=resolve_user_scope, subject_resolver=resolve_user_scope)
    assert await listed(kept, served.SIGNED_IN) == {"signed-in"}


@of_schema_2
async def test_a_task_in_the_empty_context_stays_there(upgraded):
    await upgraded.append(chunk("more", "no-context"))
    await upgraded.append({"task": {**(await upgraded.task("no-context")).to_json()["task"]}})
    assert await texts_of(upgraded, "no-context") == ["more"]
    assert [branch.task_id for branch in (await upgraded.branches("")).branches] == ["no-context"]


@of_schema_2
async def test_a_retention_rule_for_a_card_covers_its_earlier_tasks(upgraded):
    async def fate():
        await upgraded.apply_retention(owner=None)
        [header] = (await upgraded.tasks(context_id="c-parent")).items
        return header.redacted, header.hidden

    at_once = {"redact_after": timedelta(0), "hide_after": timedelta(0)}
    await upgraded.set_retention(owner="", **at_once)
    await upgraded.set_retention(owner="", agent="planner", redact_after=None)
    assert await fate() == (False, False)
    await upgraded.set_retention(owner="", redact_after=None)
    await upgraded.set_retention(owner="", agent="planner", **at_once)
    assert await fate() == (True, True)


WITHOUT_A_CARDS_NAME = """
import asyncio, os, sys
import httpx
from a2a.types import a2a_pb2 as pb
from eventstore import EventStore
from tests.compatibility import served
from tests.support.calls import send
from tests.support.frames import task
from tests.support.sdk import ANYONE

async def main():
    store = EventStore(sys.argv[1])
    handler = served.handler_of(store, "", webhooks=served.webhooks(store, None))
    await store.append(task("appended", name="input-required"))
    config = pb.TaskPushNotificationConfig(task_id="appended", url=served.WEBHOOK_URL)
    await handler.on_create_task_push_notification_config(config, ANYONE)
    await send(handler, served.new("lost", "task", "hang")).until("task")
    os._exit(0)

asyncio.run(main())
"""


@of_schema_2
async def test_what_was_left_on_tasks_that_name_no_card_is_seen_to(release, old_url):
    release.python("-c", WITHOUT_A_CARDS_NAME, old_url)
    await EventStore(old_url).migrate()
    calls = []
    async with EventStore(old_url) as store:
        told = served.webhooks(store, lambda call: calls.append(call) or httpx.Response(200))
        nameless, planner = (
            served.handler_of(store, name, **options)
            for name, options in (("", {}), ("planner", {"webhooks": told}))
        )
        await on_record(store, "failed", "lost")
        await follow_up(planner, "completed", name="appended").closed()
        await eventually(lambda: calls)
        assert b"appended" in calls[0].content
        for handler in (nameless, planner):
            await handler.aclose()
