"""Three agents in three processes, and the middle one dies as the cancel goes through it."""

import asyncio
import signal

import pytest
from a2a.types import a2a_pb2 as pb

from tests.support.calls import on_record
from tests.support.delegating import delegate
from tests.support.deployment import deployment
from tests.support.frames import ending_of, eventually, states_of
from tests.support.postgres import lock_context, summed_over_nodes
from tests.support.scripted import Stream, request


@pytest.fixture
async def tree(url, tmp_path, store):
    async with deployment(url, tmp_path) as servers:
        top, middle, leaf = [await servers.start(n, agent=n) for n in ("top", "middle", "leaf")]
        to_leaf = delegate(leaf.url, "task", "tick", name="leaf")
        # The middle one's death must not be what ends the top.
        to_middle = delegate(
            middle.url, "task", to_leaf, name="middle", streaming=False, wait=False
        )
        params = request("task", to_middle, "hang", metadata={"id": "top"})
        stream = await Stream(top.client.send_message(params)).until("task")
        await on_record(store, "task.artifact", "leaf")
        yield servers, top, middle, stream


@pytest.mark.parametrize("delay", [0, 0.005, 0.02])
async def test_all_end_canceled_and_their_executors_stop(tree, store, delay):
    servers, top, middle, stream = tree
    canceling = asyncio.create_task(top.client.cancel_task(pb.CancelTaskRequest(id="top")))
    await asyncio.sleep(delay)
    middle.signal(signal.SIGKILL)
    await canceling
    assert (await stream.closed())[-1] == "canceled"
    await eventually(lambda: {"top", "leaf"} <= servers.stops().keys())
    assert await middle.exited() == -signal.SIGKILL
    assert await states_of(store, "top", "middle", "leaf") == ["canceled"] * 3
    assert (await ending_of(store, "leaf")).links["causedBy"]["rootTaskId"] == "top"


async def test_the_cascade_finishes_when_the_process_that_began_it_dies(tree, store, sql):
    servers, _, middle, _ = tree
    [leaf] = (await store.tasks(agent="leaf")).items
    waiting = (
        "SELECT count(pg_terminate_backend(pid, 5000)) FROM pg_stat_activity "
        "WHERE wait_event = 'advisory' AND datname = current_database()"
    )
    with sql.transaction():
        lock_context(sql, leaf.context_id)
        request = pb.CancelTaskRequest(id="middle")
        canceling = asyncio.create_task(middle.client.cancel_task(request))
        await ending_of(store, "middle")
        middle.signal(signal.SIGKILL)
        await asyncio.gather(canceling, middle.exited(), return_exceptions=True)
        summed_over_nodes(sql, waiting)
    assert (await ending_of(store, "leaf")).more["replica"] in ("top", "leaf")
    await eventually(lambda: "leaf" in servers.stops())
