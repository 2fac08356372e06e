"""Tasks that wait for a person, and that a handler has dropped from its memory."""

import asyncio

from a2a.server.tasks import BasePushNotificationSender, InMemoryPushNotificationConfigStore
from a2a.types import a2a_pb2 as pb

from eventstore.a2a.handler.active_tasks import MOST_IDLE
from tests.support.calls import follow_up, on_record, start
from tests.support.frames import eventually
from tests.support.postgres import is_distributed, value
from tests.support.scripted import ScriptedAgent
from tests.support.sdk import ANYONE

PARKED = "SELECT count(*) FROM eventstore.parked"
WAITS = "task", "input-required"


async def test_waiting_tasks_hold_a_bounded_number_of_coroutines_and_keep_cancel_and_push(
    receiver, make, store, sql
):
    agent, configs = ScriptedAgent(), InMemoryPushNotificationConfigStore()
    sender = BasePushNotificationSender(receiver.client, configs)
    handler = make(agent=agent, push_config_store=configs, push_sender=sender)
    await start(handler, *WAITS, **receiver.hook()).closed()
    await asyncio.gather(*(start(handler, *WAITS, name=f"t{n}").closed() for n in range(300)))
    await eventually(lambda: value(sql, PARKED) == 301 - MOST_IDLE)
    # A pool has five, and on a cluster there are more pools.
    most = MOST_IDLE + 30 + (5 * 6 if is_distributed(sql) else 0)
    await eventually(lambda: len(asyncio.all_tasks()) < most)

    await store.cancel("t", reason="why")
    assert await receiver.until("canceled") == ["task submitted", "input-required", "canceled"]
    await on_record(store, "execution.stopped")
    assert agent.happened["/t"] == ["started", "cancel: why"]
    assert value(sql, PARKED) == 300 - MOST_IDLE


async def test_cancel_task_answers_once_a_parked_tasks_executor_knows(make, sql):
    agent = ScriptedAgent()
    handler = make(agent=agent, interrupted_task_timeout=0.01)
    await start(handler, *WAITS).closed()
    await eventually(lambda: value(sql, PARKED))
    await handler.on_cancel_task(pb.CancelTaskRequest(id="t"), ANYONE)
    assert agent.happened["/t"] == ["started", "cancel: None"]


async def test_after_a_deploy_one_of_the_new_replicas_calls_cancel(make, store):
    old, new = make(), ScriptedAgent()
    await start(old, *WAITS).closed()
    await old.aclose()
    for _ in range(2):
        make(agent=new, lease=1)
    await store.cancel("t", reason="why")
    await on_record(store, "execution.stopped")
    await asyncio.sleep(0.5)
    assert new.happened["/t"] == ["cancel: why"]


async def test_a_parked_task_that_goes_on_elsewhere_is_canceled_only_there(make, store, sql):
    agents = ScriptedAgent(), ScriptedAgent()
    await start(make(agent=agents[0], interrupted_task_timeout=0.01, lease=1), *WAITS).closed()
    await eventually(lambda: value(sql, PARKED))
    await follow_up(make(agent=agents[1]), "working", "hang").until("working")
    await store.cancel("t", reason="why")
    await on_record(store, "execution.stopped")
    await asyncio.sleep(0.5)
    assert [agent.happened["/t"].count("cancel: why") for agent in agents] == [0, 1]
    assert value(sql, PARKED) == 0
