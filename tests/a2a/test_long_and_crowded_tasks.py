"""Neither a task's length nor the number of its subscribers multiplies what a replica reads."""

import asyncio

import pytest
from a2a.types import a2a_pb2 as pb

from tests.support.calls import leave, seen_by_client, subscribe
from tests.support.frames import chunk, eventually, record, status, task
from tests.support.scripted import request
from tests.support.sdk import ANYONE


@pytest.mark.parametrize("mode", ["blocking", "stream"])
async def test_a_turn_of_a_long_task_does_not_read_the_earlier_ones(make, store, traffic, mode):
    turns = [status("input-required", says=f"question {n}") for n in range(40)]
    await store.append_all([task(ask="opening"), *turns])
    handler = make()
    await seen_by_client(handler, mode, request("task", "input-required", task_id="t"))
    traffic.forget()

    seen = await seen_by_client(handler, mode, request("task", "input-required", task_id="t"))

    assert seen[-1].endswith("input-required")
    assert traffic.times_read("opening") == 0
    assert len((await handler.on_get_task(pb.GetTaskRequest(id="t"), ANYONE)).history) == 43


async def test_subscribers_on_another_replica_share_each_read(make, store, replica, traffic):
    await record(store, task(), chunk("first"))
    handler = make(on=replica)
    streams = [subscribe(handler) for _ in range(40)]
    await eventually(lambda: all(stream.frames for stream in streams))
    for number in range(5):
        await store.append(chunk(f"word{number}", append=True))
        await eventually(lambda n=number: all(len(s.frames) == n + 2 for s in streams))
        await leave(streams.pop(0))
    await store.cancel("t")
    await asyncio.gather(*(stream.reading for stream in streams))

    for stream in streams:
        texts = [frame.artifact.parts[0].text for frame in stream.frames[1:-1]]
        assert texts == [f"word{number}" for number in range(5)]
        assert stream.frames[-1].status.state == pb.TASK_STATE_CANCELED
    # A wake that overtakes a read may cause a second.
    assert 1 <= traffic.times_read("word4") <= 2
