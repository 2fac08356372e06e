import pytest
from a2a.server.cluster import ConcurrentTaskModificationError
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.types import a2a_pb2 as pb
from hypothesis import given, settings
from hypothesis import strategies as st

from eventstore.a2a import SnapshotTaskStore
from tests.support import strategies
from tests.support.frames import chunk, events_of, record, task, texts_of, types_of
from tests.support.scripted import ChosenIds, ScriptedAgent, Stream, card, request
from tests.support.sdk import ANYONE, copy_of, proto


@pytest.fixture
def tasks(store):
    return SnapshotTaskStore(store)


@settings(max_examples=40)
@given(st.lists(strategies.tasks, min_size=1, max_size=4))
async def test_get_gives_the_last_snapshot(tasks, snapshots):
    for snapshot in snapshots:
        saved = proto({"task": {"id": "t", **snapshot}})
        await tasks.save(saved, ANYONE)
        assert await tasks.get("t", ANYONE) == saved


async def test_the_sdks_handler_writes_deltas_through_it(tasks, store):
    handler = DefaultRequestHandler(
        ScriptedAgent(), tasks, card(), request_context_builder=ChosenIds()
    )
    params = request("task", "working", "chunks 50", "completed", metadata={"id": "t"})
    await Stream(handler.on_message_send_stream(params, ANYONE)).closed()
    await handler.aclose()
    events = await events_of(store)
    assert [e.type[5:] for e in events] == ["created", "status", *["artifact"] * 50, "status"]
    assert max(event.payload_size for event in events[1:]) < 250
    assert (await tasks.list(pb.ListTasksRequest(), ANYONE)).total_size == 1
    await tasks.delete("t", ANYONE)
    assert await tasks.get("t", ANYONE) is None


async def test_a_stale_snapshot_cannot_undo_a_cancel(tasks, store):
    await tasks.save(proto(task(name="working")), ANYONE)
    await store.cancel("t")
    for name in ("working", "completed"):
        with pytest.raises(ConcurrentTaskModificationError):
            await tasks.save(proto(task(name=name)), ANYONE)
    assert (await tasks.get("t", ANYONE)).status.state == pb.TASK_STATE_CANCELED
    assert (await types_of(store))[2:] == ["write.refused"] * 2


async def test_a_cancel_in_a_stale_snapshot_erases_nothing(tasks, store):
    await record(store, task(), chunk("one"))
    stale = await tasks.get("t", ANYONE)
    await store.append(chunk("two", append=True))
    await tasks.save(copy_of(stale, pb.TASK_STATE_CANCELED), ANYONE)
    assert await texts_of(store) == ["one", "two"]


async def test_saving_the_finished_task_again_is_no_error_and_no_event(tasks, store):
    for _ in range(2):
        await tasks.save(proto(task(name="completed")), ANYONE)
    assert await types_of(store) == ["task.created"]
