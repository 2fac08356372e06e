"""A message that is sent again."""

import asyncio
import copy
import json

import pytest
from a2a.types import a2a_pb2 as pb
from hypothesis import given, settings
from hypothesis import strategies as st

from eventstore import EventStore
from tests.support.apps import runs, visitor
from tests.support.calls import NEW, follow_up, on_record, recorded, seen_by_client, send, start
from tests.support.frames import eventually, texts_of
from tests.support.postgres import value
from tests.support.scripted import ScriptedAgent, request
from tests.support.sdk import caller


@pytest.fixture
def agent():
    return ScriptedAgent()


@pytest.fixture
def pair(replica, make, agent):
    return make(agent=agent), make(agent=agent, on=replica)


def again(handler, mode, params, *context):
    return asyncio.create_task(seen_by_client(handler, mode, copy.deepcopy(params), *context))


@pytest.mark.parametrize("mode", ["stream", "blocking"])
@pytest.mark.parametrize("is_follow_up", [False, True])
@pytest.mark.parametrize(
    "script",
    [
        "task, working, chunk 1, wait go, chunk 2, completed",
        "task, wait go, input-required which?",
        "task, wait go, working",
        "wait go, reply hello",
    ],
)
async def test_a_retry_gets_the_first_runs_answer_while_it_runs_and_afterwards(
    pair, agent, store, mode, is_follow_up, script
):
    steps = script.split(", ")
    params = request(*steps, **NEW)
    if is_follow_up:
        await start(pair[0], "task", "input-required").closed()
        params = request(*(step for step in steps if step != "task"), task_id="t")
    first = again(pair[0], mode, params)
    await eventually(lambda: runs(agent) == 1 + is_follow_up)
    retries = [again(handler, mode, params) for handler in pair]
    await on_record(store, "request.retried", times=2)
    agent.gates["go"].set()
    answer = await first
    assert "Error" not in answer[-1]
    assert await asyncio.gather(*retries) == [answer, answer]
    assert [await again(handler, mode, params) for handler in pair] == [answer, answer]
    assert runs(agent) == 1 + is_follow_up
    original = (await recorded(store, "request.received"))[-1].more["request"]
    assert [e.more["request"] for e in await recorded(store, "request.retried")] == [original] * 4


async def test_a_late_retry_gets_its_own_turn_and_not_the_later_ones(pair):
    params = request("task", "input-required first?", **NEW)
    answer = await again(pair[0], "stream", params)
    await again(pair[0], "stream", request("working", "completed", task_id="t"))
    assert await again(pair[1], "stream", params) == answer == ["task submitted", "input-required"]
    assert await again(pair[1], "blocking", params) == ["task input-required"]


async def test_a_retry_of_a_follow_up_that_changed_nothing_gets_the_task(pair):
    await start(pair[0], "task", "input-required").closed()
    params = request("task", task_id="t")
    for handler in pair:
        assert await again(handler, "stream", params) == ["task input-required"]


async def test_a_retry_of_a_run_that_raised_gets_the_failed_task(pair, agent):
    params = request("task", "raise boom")
    assert await again(pair[0], "blocking", params) == ["RuntimeError"]
    assert await again(pair[1], "blocking", params) == ["task failed"]
    assert runs(agent) == 1


async def test_of_many_that_reach_two_replicas_at_once_one_runs(pair, agent, store):
    for number in range(1, 21):
        params = request("task", "completed")
        streams = [send(handler, params) for handler in pair * 3]
        for stream in streams:
            assert await stream.closed() == ["task submitted", "completed"]
        assert len({stream.frames[0].id for stream in streams}) == 1
        assert runs(agent) == number
    assert len((await store.contexts()).items) == 20


async def test_with_no_window_or_after_it_it_runs_again(make, agent):
    params = request("reply hi")
    for handler in (make(agent=agent, retry_window=window) for window in (None, 0.05)):
        for _ in range(2):
            await again(handler, "blocking", params)
            await asyncio.sleep(0.1)
    assert runs(agent) == 4


async def test_another_agent_runs_the_same_message(make, pair, agent, url):
    params = request("task", "completed")
    async with EventStore(url, agent="other") as other:
        for handler in (pair[0], make(agent=agent, retry_window=600, on=other)):
            assert await again(handler, "blocking", params) == ["task completed"]
    assert runs(agent) == 2


async def test_each_owner_id_and_content_runs_once(make, replica, agent):
    loop = asyncio.get_running_loop()
    pair = make(agent=agent, retry_window=600), make(agent=agent, retry_window=600, on=replica)

    async def check(sends):
        before, scope = runs(agent), request().message.message_id

        def deliver(owner, message_id, text, where):
            params = request(f"reply {text}")
            params.message.message_id = scope + message_id
            return again(pair[where], "blocking", params, caller(owner))

        answers = await asyncio.gather(*(deliver(*one) for one in sends))
        assert answers == [[f"reply {text}"] for _, _, text, _ in sends]
        assert runs(agent) - before == len({one[:3] for one in sends})

    two = st.sampled_from

    @settings(max_examples=30)
    @given(st.lists(st.tuples(two("ab"), two("12"), two(["x", "\0😀"]), two([0, 1])), max_size=10))
    def holds(sends):
        asyncio.run_coroutine_threadsafe(check(sends), loop).result()

    await asyncio.to_thread(holds)


async def test_the_order_of_metadata_keys_makes_no_other_message(pair, agent):
    keys = {f"key{n}": n for n in range(20)}
    params = request("reply hi", metadata=keys)
    shuffled = request("reply hi", metadata=dict(reversed(keys.items())))
    shuffled.message.message_id = params.message.message_id
    for one in (params, shuffled):
        assert await again(pair[0], "blocking", one) == ["reply hi"]
    assert runs(agent) == 1


async def test_a_redaction_takes_the_digest_with_it(pair, store, sql):
    params = request("task", "completed", **NEW)
    await again(pair[0], "blocking", params)
    await again(pair[1], "blocking", params)
    assert json.dumps((await on_record(store, "request.retried")).payload) == "{}"
    assert value(sql, "SELECT count(*) FROM eventstore.request_digests") == 1
    await store.redact(task_id="t", reason="asked")
    assert value(sql, "SELECT count(*) FROM eventstore.request_digests") == 0


@pytest.mark.parametrize(
    ("orphans", "answer"),
    [("resume", "task completed"), ("fail", "task failed"), ("leave", "InternalError")],
)
async def test_a_retry_follows_a_run_whose_replica_died(distant, make, proxy, orphans, answer):
    params = request("task", "working", "hang-once", "completed", **NEW)
    await send(make(on=distant, retry_window=600, lease=1), params).until("working")
    proxy.go_down()
    assert await again(make(retry_window=600, orphans=orphans), "blocking", params) == [answer]


async def test_a_queued_follow_up_that_only_resends_its_task_gets_it_as_the_turn_before_left_it(
    make, store, agent
):
    handler = make(agent=agent, retry_window=60)
    await start(handler, "task", "working", "wait go", "input-required").until("working")
    params = request("task", task_id="t")
    queued = send(handler, params)
    await on_record(store, "request.received", times=2)
    agent.gates["go"].set()
    assert await queued.closed() == await send(handler, params).closed() == ["task input-required"]


@pytest.mark.parametrize("mode", ["stream", "blocking"])
async def test_a_retry_of_a_lost_follow_up_says_so_also_after_another_message(make, store, mode):
    old, new = (make(orphans="leave") for _ in range(2))
    await start(old, "task", "input-required").closed()
    params = request("hang", task_id="t")
    lost = send(old, params)
    await on_record(store, "request.received", times=2)
    await old.aclose()
    await asyncio.gather(lost.reading, return_exceptions=True)
    await follow_up(new, "chunk later", "input-required").closed()
    assert await seen_by_client(new, mode, params) == ["InternalError"]


ID = "0b9f4c1e-6a52-4d7c-9e31-5f08a2c7d413"


@pytest.mark.parametrize(
    ("message_id", "times"),
    [(ID, 1), (ID.replace("-", "").upper(), 1), ("1", 2), (f"msg-{ID}", 2), (ID[:-1], 2)],
)
async def test_by_default_only_a_uuid_makes_a_retry(serve, message_id, times):
    served, params = await serve(), request("task", "completed")
    params.message.message_id = message_id
    for _ in range(2):
        assert (await visitor(served.url).send(params).closed())[-1] == "completed"
    assert runs(served.agent) == times


@pytest.mark.parametrize(
    "difference",
    [
        {"metadata": {"amount": 2}},
        {"configuration": {"accepted_output_modes": ["image/png"]}},
        {"configuration": {"return_immediately": False, "history_length": 0}},
    ],
)
async def test_the_whole_request_is_compared(pair, agent, difference):
    params = request("reply hi")
    for one in (params, pb.SendMessageRequest(message=params.message, **difference)):
        assert await again(pair[0], "stream", one) == ["reply hi"]
    assert runs(agent) == 2


@pytest.mark.parametrize("mode", ["stream", "blocking", "immediately"])
@pytest.mark.parametrize("is_follow_up", [False, True])
async def test_a_retry_of_a_hidden_tasks_message_is_not_found(pair, store, mode, is_follow_up):
    params = request("task", "chunk secret", "input-required", **NEW)
    if is_follow_up:
        await start(pair[0], "task", "input-required").closed()
        params = request("chunk secret", "input-required", task_id="t")
    await again(pair[0], mode, params)
    await eventually(lambda: texts_of(store))
    await store.hide("t")
    assert await again(pair[1], mode, params) == ["TaskNotFoundError"]


async def test_a_request_that_was_stored_unbeknown_to_its_replica_is_no_first_run(
    make, distant, proxy, store, agent
):
    handler, params = make(agent=agent, on=distant, lease=0.5), request("task", "completed")
    await again(handler, "blocking", request("reply warm"))
    proxy.lose_answer_to, proxy.stays_down = b"request.received", True
    assert await again(handler, "blocking", params) == ["InternalError"]
    proxy.lose_answer_to, proxy.is_down = None, False
    await eventually(lambda: store.count_tasks(state="failed"))
    assert await again(handler, "blocking", params) == ["task completed"]
    assert runs(agent) == 2
