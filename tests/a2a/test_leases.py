"""Executions that are lost, and those that only look it."""

import asyncio
from datetime import timedelta

import pytest

from eventstore import EventStore
from eventstore.errors import InvalidInputError
from tests.support.calls import (
    NEW,
    follow_up,
    kinds_of,
    on_record,
    recorded,
    seen_by_client,
    start,
    subscribe,
)
from tests.support.cli import Cli
from tests.support.frames import eventually, status, texts_of
from tests.support.postgres import value
from tests.support.scripted import ScriptedAgent, request
from tests.support.sdk import caller

LEASES = "SELECT count(*) FROM eventstore.leases"


@pytest.fixture
async def doomed(distant, make):
    """A handler that `proxy.go_down()` cuts off."""
    return make(on=distant, lease=1)


async def orphans(store):
    return [header.task_id for header in (await store.tasks(orphaned=True)).items]


async def test_a_loss_is_recorded_and_the_task_can_be_left(doomed, make, proxy, store):
    survivor = make(orphans="leave", lease=1)
    await start(doomed, "task", "working", "chunk partial", "hang").until("chunk")
    proxy.go_down()
    lost = await on_record(store, "execution.lost")
    assert (lost.more["replica"], lost.more["cause"]) == ("distant", "expired")
    assert lost.more["request"] == (await on_record(store, "request.received")).more["request"]
    assert (await store.task("t")).task.status.state == "TASK_STATE_WORKING"
    assert await orphans(store) == ["t"]

    await follow_up(survivor, "working", "input-required").closed()
    assert await orphans(store) == []


async def test_a_survivor_fails_an_orphan_and_every_stream_gets_that_ending(
    doomed, make, proxy, store
):
    survivors = [make(orphans="fail") for _ in range(2)]
    sender = await start(doomed, "task", "working", "chunk partial", "hang").until("chunk")
    subscribers = [await subscribe(handler).until("task") for handler in survivors]
    proxy.go_down()
    for subscriber in subscribers:
        assert await subscriber.closed() == ["task working", "failed"]
        assert "execution was lost" in subscriber.frames[-1].status.message.parts[0].text
    assert await texts_of(store) == ["partial"]
    assert (await kinds_of(store))[-2:] == ["execution.lost", "failed"]
    proxy.is_down = False
    assert (await sender.closed())[-1] == "failed"


async def test_requests_in_line_on_a_replica_that_comes_back_get_the_ending(
    doomed, make, proxy, store
):
    make(orphans="fail")
    await start(doomed, "task", "working", "hang").until("working")
    in_line = [
        asyncio.create_task(seen_by_client(doomed, mode, request("completed", task_id="t")))
        for mode in ("send", "stream")
    ]

    async def all_have_arrived():
        return len(await recorded(store, "request.received")) == 3

    await eventually(all_have_arrived)
    proxy.go_down()
    await on_record(store, "failed")
    proxy.is_down = False
    assert await asyncio.gather(*in_line) == [["task failed"], ["failed"]]


async def test_a_request_that_was_lost_before_it_made_a_task_fails_as_one(
    doomed, make, proxy, store
):
    make(orphans="fail")
    start(doomed, "hang")
    await on_record(store, "request.received")
    proxy.go_down()
    await on_record(store, "execution.lost")
    failed = await eventually(lambda: recorded(store, "task.created"))
    assert failed[0].state == "TASK_STATE_FAILED"
    assert (await store.task("t")).task.history[0].parts[0].text == '["hang"]'


async def test_one_survivor_resumes_an_orphan_and_subscribers_carry_on(doomed, make, proxy, store):
    given = []

    class Curious(ScriptedAgent):
        async def execute(self, context, event_queue):
            given.append(context)
            await super().execute(context, event_queue)

    survivors = [make(agent=Curious(), orphans="resume") for _ in range(2)]
    ann = caller("ann")
    ann.tenant, ann.state["headers"] = "north", {"authorization": "secret"}
    steps = "task", "working", "chunk x", "hang-once", "completed"
    sender = await start(doomed, *steps, context=ann, accepted_output_modes=["a/b"]).until("chunk")
    subscriber = await subscribe(survivors[0], context=ann).until("task")
    proxy.go_down()
    assert await subscriber.closed() == ["task working", "working", "chunk x", "completed"]

    [context] = given
    assert [part.text for part in context.current_task.artifacts[0].parts] == ["x"]
    assert context.configuration.accepted_output_modes == ["a/b"]
    assert (context.call_context.user.user_name, context.tenant) == ("ann", "north")
    assert context.call_context.state == {
        "headers": {},
        "eventstore": {"owner": "ann", "attempt": 2},
    }
    assert len((await store.task("t", owner="ann")).task.history) == 1
    assert len(await recorded(store, "execution.resumed", owner="ann")) == 1
    proxy.is_down = False
    assert (await sender.closed())[-3:] == ["working", "chunk x", "completed"]


async def test_a_resumed_follow_up_has_its_message_in_the_history_once(doomed, make, proxy, store):
    make(orphans="resume")
    for name, first in (("early", "hang-once"), ("late", "working")):
        await start(doomed, "task", "input-required", name=name).closed()
        follow_up(doomed, first, "hang-once", "completed", name=name)
    await on_record(store, "request.received", "early", times=2)
    await on_record(store, "working", "late")
    proxy.go_down()
    for name in ("early", "late"):
        await on_record(store, "completed", name)
        assert len((await store.task(name)).task.history) == 2


async def test_a_request_is_resumed_three_times_and_then_fails(make, store):
    handler = make(orphans="resume")
    await start(handler, "task", "working", "hang").until("working")
    for resumes in (1, 2, 3, 4):
        await on_record(store, "working", times=resumes)
        await handler.aclose()
        handler = make(orphans="resume", lease=1)
    await on_record(store, "failed")
    assert "resumed 3 times" in (await store.task("t")).task.status.message.parts[0].text
    assert len(await recorded(store, "execution.resumed")) == 3


async def test_a_replica_that_comes_back_cannot_write_on_and_stops_its_executors(
    distant, make, proxy, store
):
    old, new = ScriptedAgent(), ScriptedAgent()
    doomed = make(on=distant, agent=old, lease=1)
    make(agent=new, orphans="resume")
    await start(doomed, "task", "working", "wait go", "completed old").until("working")
    await start(doomed, "task", "working", "hang", name="quiet").until("working")
    proxy.go_down()
    old.gates["go"].set()
    for name in ("t", "quiet"):
        await on_record(store, "execution.resumed", name)
    proxy.is_down = False
    await on_record(store, "write.refused")
    await eventually(lambda: old.happened["/quiet"] == ["started", "stopped"])
    assert (await store.task("t")).task.status.state == "TASK_STATE_WORKING"
    new.gates["go"].set()
    assert (await on_record(store, "completed")).more["attempt"] == 2


async def test_another_agents_handler_takes_no_orphan(doomed, make, proxy, store, url):
    async with EventStore(url, agent="other") as other:
        stranger = make(on=other, orphans="fail", lease=1)
        make(orphans="leave", lease=1)
        await start(doomed, "task", "working", "hang").until("working")
        proxy.go_down()
        await on_record(store, "execution.lost")
        await asyncio.sleep(0.6)
        assert await orphans(store) == ["t"]
        await stranger.aclose()


async def test_only_a_request_that_is_queued_or_executing_has_a_lease(make, sql, store):
    agent = ScriptedAgent()
    handler = make(agent=agent)
    for steps in (["task", "working"], ["task"], ["reply hi"], [], ["raise x"], ["task completed"]):
        await seen_by_client(handler, "stream", request(*steps))
        await eventually(lambda: value(sql, LEASES) == 0)

    await start(handler, "task", "auth-required", "wait go", "working", "hang").until("auth")
    assert value(sql, LEASES) == 0
    agent.gates["go"].set()
    await on_record(store, "working")
    assert value(sql, LEASES) == 1
    follow_up(handler, "completed")
    await on_record(store, "request.received", times=2)
    assert value(sql, LEASES) == 2
    await store.append(status("rejected"))
    assert value(sql, LEASES) == 0


async def test_a_lease_is_taken_in_the_commit_of_its_request_and_adds_no_event(make, sql, store):
    agent = ScriptedAgent()
    stream = await start(make(agent=agent), "task", "wait go", "completed").until("task")
    received = "SELECT xmin::text FROM eventstore.events WHERE type = 'request.received'"
    assert value(sql, "SELECT xmin::text FROM eventstore.leases") == value(sql, received)
    agent.gates["go"].set()
    await stream.closed()
    assert await kinds_of(store) == ["request.received", "task.created", "completed"]


async def test_orphans_are_listed_counted_and_reaped_with_no_handler_running(
    doomed, proxy, store, url, sql
):
    await start(doomed, "task", "working", "chunk partial", "hang").until("chunk")
    await start(doomed, "task", "input-required", name="waiting").closed()
    start(doomed, "hang", name="unborn")
    await on_record(store, "request.received", "unborn")
    assert await orphans(store) == await store.reap(orphaned=True) == []
    proxy.go_down()
    await eventually(lambda: value(sql, "SELECT count(*) FROM eventstore.orphans") == 2)
    assert (await store.backlog(timedelta(hours=1))).orphaned_tasks == 2

    def run(*arguments):
        return asyncio.to_thread(Cli(url), *arguments)

    listed = (await run("tasks", "--orphaned")).stdout
    assert ("unborn" in listed, "waiting" in listed) == (True, False)
    await run("reap", "--orphaned", "--dry-run")
    assert await recorded(store, "execution.lost") == []
    await run("reap", "--orphaned")
    assert (await kinds_of(store))[-2:] == ["execution.lost", "canceled"]
    cancel = await on_record(store, "canceled")
    assert cancel.more["cancelCode"] == "orphaned"
    assert cancel.payload["reason"] == "Its execution was lost on replica distant."
    assert (await store.task("unborn")).task.status.state == "TASK_STATE_CANCELED"
    assert (await orphans(store), await texts_of(store)) == ([], ["partial"])


async def test_idle_lists_and_the_dry_run_say_whose_replica_lives(doomed, make, proxy, store, url):
    handler = make(orphans="leave")
    await start(handler, "task", "working", "hang", name="quiet").until("working")
    await start(handler, "task", "working", name="outside").closed()
    await start(doomed, "task", "working", "hang", name="dead").until("working")
    proxy.go_down()
    await eventually(lambda: orphans(store))
    expected = {"quiet": (store.replica, True), "dead": ("distant", False), "outside": (None, None)}
    idle = (await store.tasks(idle=timedelta(0))).items
    for headers in (idle, await store.reap(timedelta(0), dry_run=True)):
        assert {h.task_id: (h.replica, h.replica_alive) for h in headers} == expected
    for command in (["tasks"], ["reap", "--dry-run"]):
        said = (await asyncio.to_thread(Cli(url, COLUMNS="200"), *command, "--idle=0.001s")).stdout
        rows = {name: line for line in said.splitlines() for name in expected if name in line}
        assert ("alive" in rows["quiet"], "lost" in rows["dead"]) == (True, True), said


async def test_an_outage_orphans_nobody_and_the_endings_that_were_owed_are_written(
    distant, make, proxy, store, sql
):
    agent = ScriptedAgent()
    handlers = [make(on=distant, agent=agent, orphans="fail", lease=2) for _ in range(2)]
    scripts = {
        "done": ["wait go", "completed"],
        "asks": ["wait go", "input-required"],
        "raises": ["wait go", "raise boom"],
        "emits": ["wait go", "chunk x", "hang"],
        "quiet": ["wait later", "completed"],
    }
    for number, (name, steps) in enumerate(scripts.items()):
        await start(handlers[number % 2], "task", *steps, name=name).until("task")
    proxy.go_down()
    agent.gates["go"].set()
    await asyncio.sleep(3)
    proxy.is_down = False
    await on_record(store, "completed", "done")
    await on_record(store, "input-required", "asks")
    await on_record(store, "failed", "raises")
    await on_record(store, "failed", "emits")
    await asyncio.sleep(2.5)
    agent.gates["later"].set()
    await on_record(store, "completed", "quiet")
    assert value(sql, "SELECT count(*) FROM eventstore.events WHERE type = 'execution.lost'") == 0


async def test_a_request_that_was_stored_though_its_caller_got_an_error_is_not_left_open(
    distant, make, proxy, store
):
    handler = make(on=distant, orphans="fail", lease=1)
    await start(handler, "reply warm", name="first").closed()
    proxy.lose_answer_to = b"request.received"
    proxy.stays_down = True
    assert await seen_by_client(handler, "blocking", request("hang", **NEW)) == ["InternalError"]
    proxy.is_down = proxy.stays_down = False
    assert (await on_record(store, "execution.lost")).more["cause"] == "abandoned"
    await on_record(store, "task.created")
    assert (await store.task("t")).task.status.state == "TASK_STATE_FAILED"


@pytest.mark.parametrize(
    "option",
    [
        {"orphans": "retry"},
        {"lease": 0},
        {"lease": "15"},
        {"lease": float("nan")},
        {"retry_window": -1},
        {"cancel_on_disconnect": True},
        {"time_limit": float("inf")},
    ],
    ids=str,
)
async def test_a_bad_option_is_refused_by_name(make, option):
    with pytest.raises(InvalidInputError, match=next(iter(option))):
        make(**option)


async def test_an_executor_that_is_interrupted_after_its_ending_is_on_record(make, store):
    assert (await start(make(), "task", "completed", "cancel-itself").closed())[-1] == "completed"
    assert "was interrupted" in str((await on_record(store, "execution.failed")).payload)


async def test_work_that_goes_on_after_execute_has_returned_has_no_lease_to_lose(make, store, sql):
    workers = []

    class Delegating(ScriptedAgent):
        async def execute(self, context, event_queue):
            workers.append(asyncio.create_task(super().execute(context, event_queue)))
            await on_record(store, "task.created", context.task_id)
            await asyncio.sleep(int(context.task_id) / 1000)

    agent = Delegating()
    handler = make(agent=agent, orphans="fail", lease=1)
    steps = "task", *["auth-required", "working"] * 10, "wait go", "completed"
    names = [str(n) for n in range(0, 60, 3)]
    await asyncio.gather(*(start(handler, *steps, name=name).closed() for name in names))
    for name in names:
        await on_record(store, "working", name, times=10)
    await eventually(lambda: value(sql, LEASES) == 0)
    agent.gates["go"].set()
    await asyncio.gather(*workers)
    assert {(await kinds_of(store, name))[-1] for name in names} == {"completed"}
