"""Agents that share a database, and were given no name."""

import asyncio
from datetime import timedelta

import httpx
import pytest
from a2a.server.cluster import TaskVersion
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import TaskNotFoundError

from eventstore import EventStore, errors
from eventstore.a2a import EventSourcedEventStream, EventSourcedTaskStore, SnapshotTaskStore
from eventstore.a2a.webhooks.claims import Claim, due_webhooks
from eventstore.store import open_log
from tests.compatibility.served import WEBHOOK_URL, webhooks
from tests.importing.captures import bring
from tests.support.apps import finds_nothing, named_card, runs, visitor
from tests.support.calls import follow_up, leave, on_record, start, subscribe
from tests.support.frames import chunk, eventually, status, task, texts_of
from tests.support.postgres import value
from tests.support.scripted import ChosenIds, ScriptedAgent, request
from tests.support.sdk import ANYONE


@pytest.fixture(params=["snapshots", "versions"])
async def on_task_store(request, store):
    """The SDK's handler, on a task store that was given no name."""
    stores = {"task_store": SnapshotTaskStore(store)}
    if request.param == "versions":
        stream = EventSourcedEventStream(store)
        stores = {"task_store": EventSourcedTaskStore(store), "event_stream": stream}
    handler = DefaultRequestHandler(
        ScriptedAgent(), agent_card=named_card("any"), request_context_builder=ChosenIds(), **stores
    )
    yield handler
    await handler.aclose()


async def listed(handler):
    page = await handler.on_list_tasks(pb.ListTasksRequest(), ANYONE)
    return page.total_size, [one.id for one in page.tasks]


async def test_an_agent_neither_sees_nor_continues_anothers_task(serve, store):
    planner, billing = await serve("planner"), await serve("billing")
    task_id = await visitor(planner.url).begin()
    await finds_nothing(visitor(billing.url), task_id)
    assert await EventSourcedTaskStore(store).get(task_id, ANYONE) is None
    assert runs(billing.agent) == 0
    assert [header.agent for header in (await store.tasks()).items] == ["planner"]


async def test_one_message_to_two_agents_is_no_retry(serve):
    served, params = [await serve("planner"), await serve("billing")], request("task", "completed")
    for one in served:
        await visitor(one.url).send(params).closed()
    assert [runs(one.agent) for one in served] == [1, 1]


async def test_an_agent_does_not_resume_anothers_request(make, store):
    """The two even share one `EventStore`."""
    billing, options = ScriptedAgent(), {"orphans": "resume", "lease": 0.2}
    make(agent=billing, agent_card=named_card("billing"), **options)
    planner = make(agent_card=named_card("planner"), **options)
    await start(planner, "task", "hang-once", "completed").until("task")
    await planner.aclose()
    await on_record(store, "execution.lost")
    await asyncio.sleep(0.5)
    make(agent_card=named_card("planner"), **options)
    assert (await on_record(store, "completed")).agent == "planner"
    assert runs(billing) == 0


async def test_a_program_without_a_name_still_writes_to_a_servers_task(make, store, url):
    handler = make()
    await start(handler, "task", "working").closed()
    stream = await subscribe(handler).until("task")
    await store.append(chunk("from an outside worker"))
    await store.append(status("input-required"))
    assert await listed(handler) == (1, ["t"])
    assert await listed(make(agent_card=named_card("billing"))) == (0, [])
    async with EventStore(url, agent="billing") as other:
        with pytest.raises(errors.InvalidInputError, match="another agent"):
            await other.append(chunk("no"))
    await follow_up(handler, "completed").closed()
    assert (await stream.closed())[1:] == [
        "chunk from an outside worker",
        "input-required",
        "completed",
    ]
    assert (await store.verify()).ok


async def test_an_import_without_a_name_goes_on_with_a_servers_task(make, store):
    await start(make(), "task", "working").closed()
    await bring(store, [chunk("captured"), status("completed")])
    assert await texts_of(store) == ["captured"]
    assert [header.agent for header in (await store.tasks()).items] == ["scripted"]


async def test_a_task_that_names_no_agent_goes_to_the_first_that_takes_a_request(make, store):
    await store.append(task(name="input-required"))
    planner, billing = (make(agent_card=named_card(name)) for name in ("planner", "billing"))
    assert await listed(planner) == await listed(billing) == (1, ["t"])
    await follow_up(billing, "input-required again").closed()
    assert (await listed(planner), await listed(billing)) == ((0, []), (1, ["t"]))
    with pytest.raises(TaskNotFoundError):
        await follow_up(planner, "completed").closed()
    assert (await store.rebuild(check=True)).drifted == 0


async def test_a_renamed_card_says_how_to_keep_its_tasks(make, url, caplog):
    await start(make(agent_card=named_card("old")), "task", "input-required").closed()
    assert not caplog.text
    renamed, advice = make(agent_card=named_card("new")), "EventStore(url, agent='old')"
    await eventually(lambda: advice in caplog.text)
    caplog.clear()
    with pytest.raises(TaskNotFoundError):
        await renamed.on_get_task(pb.GetTaskRequest(id="t"), ANYONE)
    assert advice in caplog.text
    async with EventStore(url, agent="old") as store:
        kept = make(agent_card=named_card("new"), on=store)
        assert await follow_up(kept, "completed").closed() == ["completed"]
        await kept.aclose()


async def test_an_agent_neither_sees_nor_continues_a_task_stores_task(on_task_store, serve, store):
    billing = await serve("billing")
    await start(on_task_store, "task", "input-required").until("input-required")
    await finds_nothing(visitor(billing.url), "t")
    await store.append(chunk("from an outside worker"))
    await finds_nothing(visitor(billing.url), "t")
    assert runs(billing.agent) == 0

    assert await listed(on_task_store) == (1, ["t"])
    assert (await follow_up(on_task_store, "completed").closed())[-1] == "completed"
    assert [header.agent for header in (await store.tasks()).items] == ["(unnamed)"]
    assert (await store.verify()).ok


async def test_a_task_store_claims_a_task_that_it_goes_on_with(on_task_store, serve, store):
    billing = visitor((await serve("billing")).url)
    await store.append(task(name="input-required"))
    assert await billing.listed() == {"t"}
    await follow_up(on_task_store, "input-required again").closed()
    await finds_nothing(billing, "t")
    await store.append(chunk("from an outside worker"))
    await finds_nothing(billing, "t")
    assert await listed(on_task_store) == (1, ["t"])
    assert (await store.rebuild(check=True)).drifted == 0


async def test_a_task_store_neither_writes_to_nor_follows_a_claimed_task(make, store):
    await store.append(task(name="input-required"))
    tasks, stream = SnapshotTaskStore(store), EventSourcedEventStream(store)
    stale = await tasks.get("t", ANYONE)
    await follow_up(make(), "input-required again").closed()
    await store.append(chunk("from an outside worker"))
    stale.status.state = pb.TASK_STATE_COMPLETED
    with pytest.raises(errors.InvalidInputError, match="another agent"):
        await tasks.save(stale, ANYONE)
    assert [event async for event in stream.subscribe("t", after=TaskVersion(0))] == []


async def test_a_card_without_a_name_keeps_its_tasks_to_itself(make):
    await start(nameless := make(agent_card=named_card("")), "task", "input-required").closed()
    assert (await listed(nameless), await listed(make())) == ((1, ["t"]), (0, []))


async def test_a_handler_takes_the_place_of_a_task_store_by_its_name(
    on_task_store, make, store, url, caplog
):
    await store.append(task("earlier", name="input-required"))
    await start(on_task_store, "task", "input-required").until("input-required")
    other = make()
    await eventually(lambda: "EventStore(url, agent='(unnamed)')" in caplog.text)
    async with EventStore(url, agent="(unnamed)") as kept:
        handler = make(on=kept)
        assert (await listed(handler))[0] == 2
        for name in ("t", "earlier"):
            assert await follow_up(handler, "completed", name=name).closed() == ["completed"]
        await handler.aclose()
    assert await listed(other) == (0, [])
    assert (await store.rebuild(check=True)).drifted == 0


async def test_a_claim_ends_other_agents_streams_and_webhooks(make, store, sql):
    calls = {"planner": [], "billing": []}
    planner, billing = (
        make(
            agent_card=named_card(name),
            lease=0.3,
            webhooks=webhooks(store, lambda c, own=own: own.append(c) or httpx.Response(200)),
        )
        for name, own in calls.items()
    )
    await store.append(task(name="input-required"))
    stream = await subscribe(billing).until("task")
    for handler, name in ((billing, "one"), (billing, "two"), (planner, "two")):
        config = pb.TaskPushNotificationConfig(task_id="t", id=name, url=WEBHOOK_URL)
        await handler.on_create_task_push_notification_config(config, ANYONE)
    asked = pb.ListTaskPushNotificationConfigsRequest(task_id="t")
    known = await planner.on_list_task_push_notification_configs(asked, ANYONE)
    assert [config.id for config in known.configs] == ["two"]

    await follow_up(planner, "chunk secret", "completed").closed()
    assert await stream.closed() == ["task input-required"]
    await eventually(lambda: not value(sql, "SELECT count(*) FROM eventstore.webhooks"))
    assert (len(calls["planner"]), calls["billing"]) == (2, [])


async def test_a_webhook_that_another_agent_has_set_since_is_not_taken(store, sql):
    def set_as(agent):
        webhook = '{"id": "w", "site": "s", "endpoint": 1, "settings": ""}'
        sql.execute("SELECT eventstore.set_webhook('', 't', %s, %s)", [agent, webhook])

    async def due(agent):
        await store.append(chunk("owed"))
        [webhook] = await due_webhooks(db, agent, [agent])
        return Claim(db, webhook, 60)

    db = (await open_log(store)).db
    await store.append(task())
    set_as("billing")
    queued = await due("billing")
    set_as("planner")
    assert await queued.take() is None
    assert (await (await due("planner")).take())[:2] == ((2, 0, 0), 3)


async def test_a_client_that_left_one_agent_cancels_nothing_that_another_claimed(make, store, sql):
    billing = make(agent_card=named_card("billing"), lease=0.3, cancel_on_disconnect=3600)
    await store.append(task(name="working"))
    await leave(await subscribe(billing).until("task"))
    await on_record(store, "client.disconnected")
    tasks = SnapshotTaskStore(store)
    claimed = await tasks.get("t", ANYONE)
    claimed.metadata["mine"] = True
    await tasks.save(claimed, ANYONE)
    sql.execute("UPDATE eventstore.absences SET allowed = '0'")
    await eventually(lambda: not value(sql, "SELECT count(*) FROM eventstore.absences"))
    assert await tasks.get("t", ANYONE) == claimed


async def test_events_under_the_empty_name_count_as_their_tasks_agents(make, store):
    handler = make()
    await store.append(task(name="input-required"))
    await follow_up(handler, "chunk served", "input-required again").closed()
    await start(handler, "task", "input-required", name="u").closed()
    for name in "tu":
        await store.append(status("completed", name))
    await store.note("A remark", context_id="c")

    assert [one.agent for one in (await store.branches("c")).branches] == ["scripted"] * 2
    whole = await store.recording(context_id="c")
    assert list(whole.only(agent="scripted").events) == [e for e in whole.events if e.task_id]
    await store.set_retention(owner=None, redact_after=timedelta(days=365))
    await store.set_retention(owner=None, agent="scripted", redact_after=timedelta(0))
    assert (await store.apply_retention(owner=None)).redacted.tasks == 2
    left = [event async for event in store.context_events("c")]
    assert {event.type for event in left if event.payload is not None} == {"redaction"}
