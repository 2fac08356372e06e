import itertools

import pytest
from a2a.server.cluster import ConcurrentTaskModificationError, TaskVersion
from a2a.server.context import ServerCallContext
from a2a.server.tasks import TaskManager
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InvalidAgentResponseError, InvalidParamsError
from a2a.utils.proto_utils import to_stream_response
from google.protobuf.json_format import MessageToDict, ParseDict
from hypothesis import given, settings
from hypothesis import strategies as st

from eventstore import Actor, EventStore
from eventstore.a2a import EventSourcedTaskStore
from eventstore.a2a.to_json import frame_json
from eventstore.a2a.to_proto import frame_proto
from eventstore.errors import InvalidInputError
from tests.support import strategies
from tests.support.frames import chunk, events_of, message, status, task, texts_of, types_of
from tests.support.postgres import value
from tests.support.repeats import repeats
from tests.support.sdk import ANYONE, Named, copy_of, play, proto, save

frames = st.one_of(
    st.tuples(st.just("artifactUpdate"), strategies.artifact_updates),
    st.tuples(st.just("statusUpdate"), strategies.status_updates()),
    st.tuples(st.just("message"), strategies.messages),
    st.tuples(st.just("task"), strategies.tasks),
)
steps = frames | st.tuples(
    st.sampled_from(["edit in place", "change replica"]), strategies.metadata
)
endings = st.tuples(st.just("statusUpdate"), strategies.status_updates(strategies.ENDED))
numbers = itertools.count()


def event_of(kind, body, task_id):
    return proto({kind: {**body, "id" if kind == "task" else "taskId": task_id}})


@pytest.fixture
def tasks(store):
    return EventSourcedTaskStore(store)


@given(frames)
def test_conversions_agree_with_protobufs_own(frame):
    event = event_of(*frame, "t")
    assert frame_json(event) == MessageToDict(to_stream_response(event))
    assert frame_proto(frame_json(event)) == event
    assert (
        frame_proto({frame[0]: {**frame[1], "id": "t", "taskId": "t", "contextId": "c"}}) == event
    )


@settings(max_examples=repeats(120))
@given(st.lists(steps, min_size=3, max_size=10), st.lists(endings, max_size=1))
async def test_get_equals_the_sdks_own_task_and_rebuilt_projections_equal_live_ones(
    store, replica, sql, steps, ending
):
    task_id = f"t{next(numbers)}"
    writers = itertools.cycle([EventSourcedTaskStore(store), EventSourcedTaskStore(replica)])
    reader = EventSourcedTaskStore(replica)
    manager = TaskManager(next(writers), ANYONE, task_id, "c", proto({"message": message("hi")}))
    await manager.ensure_task_id(task_id, "c")
    was_edited = False
    for kind, body in steps + ending:
        if kind == "change replica":
            manager = TaskManager(next(writers), ANYONE, task_id, "c", None)
            await manager.get_task()
            continue
        if kind == "edit in place":
            (await manager.get_task()).metadata.update(body)
            was_edited = True
            continue
        event = event_of(kind, body, task_id)
        if kind == "message":
            event = manager.update_with_message(event, await manager.get_task())
        try:
            await manager.process(event)
        except InvalidAgentResponseError:
            continue
        stored = await reader.get(task_id, ANYONE)
        assert stored.task == await manager.get_task()
        assert stored.version == manager.current_version

    if not was_edited:
        # A patch beside a frame would mean that the store's fold is not the SDK's.
        assert all({"frame", "patch"} - e.payload.keys() for e in await events_of(store, task_id))
    both = "SELECT (t, c)::text FROM eventstore.tasks t JOIN eventstore.contexts c USING (owner)"
    both += " WHERE task_id = %s"
    live = value(sql, both, task_id)
    sql.execute("DELETE FROM eventstore.tasks; DELETE FROM eventstore.contexts")
    await store.rebuild()
    assert value(sql, both, task_id) == live


async def test_a_chunk_stores_its_own_size_whatever_the_tasks(tasks, store):
    await play(tasks, task(), chunk("x"), *[chunk("word " * 12, append=True)] * 300)
    assert len({event.payload_size for event in (await events_of(store))[2:]}) == 1


async def test_a_follow_up_is_stored_as_a_message(tasks, store):
    manager = await play(tasks, task(), status("input-required", says="which?"))
    answer = proto({"message": message("that one")})
    await manager.process(manager.update_with_message(answer, await manager.get_task()))
    assert (await events_of(store))[-1].payload == {"frame": frame_json(answer)}


async def test_a_late_completion_shows_as_a_refused_write(tasks, store):
    worker = await play(tasks, task(), status("working"))
    await store.cancel("t")
    with pytest.raises(ConcurrentTaskModificationError):
        await worker.process(proto(status("completed")))
    [refused] = (await store.branches("c")).branches[0].refused_writes
    assert refused.attempted_state == "TASK_STATE_COMPLETED"


@pytest.mark.parametrize("is_stale", [False, True])
async def test_the_sdks_remote_cancel_neither_doubles_nor_loses_a_message(tasks, store, is_stale):
    worker = await play(tasks, task(), status("working", says="old", at="2026-01-01T00:00:00Z"))
    read = await tasks.get("t", ANYONE)
    if is_stale:
        await worker.process(proto(status("working", says="new", at="2026-01-02T00:00:00Z")))
        await worker.process(proto(chunk("since")))
    canceled = copy_of(read.task, pb.TASK_STATE_CANCELED)
    event = pb.TaskStatusUpdateEvent(task_id="t", context_id="c", status=canceled.status)
    await save(tasks, canceled, read.version, event=event)

    [branch] = (await store.branches("c")).branches
    said = [m.parts[0].text for m in branch.messages]
    assert branch.cancellation.reason is None
    if is_stale:
        assert said == [m.parts[0].text for m in branch.task.history] == ["do it", "old", "new"]
        assert branch.task.status.timestamp > "2026-01-02T00:00:01"
        assert await texts_of(store) == ["since"]
    else:
        assert said == ["do it", "old"]
        assert (await tasks.get("t", ANYONE)).task == canceled


async def test_the_caller_is_on_record(store):
    tasks = EventSourcedTaskStore(store, owner_resolver=lambda context: context.tenant)
    context = ServerCallContext(user=Named("user-7"), tenant="acme")
    cancel = status("canceled", metadata={"reason": "enough", "supersededBy": "u"})
    await play(tasks, task(), cancel, context=context)
    created, canceled = await events_of(store, owner="acme")
    assert (created.actor, created.subject) == (Actor("agent"), "user-7")
    assert created.more["tenant"] == "acme"
    assert canceled.actor == Actor("client", "user-7")
    assert (canceled.payload["reason"], canceled.links) == ("enough", {"supersededBy": "u"})


async def test_a_server_sees_only_its_own_agents_tasks(url, tasks):
    async with EventStore(url, agent="other") as other:
        theirs = EventSourcedTaskStore(other)
        await save(theirs, proto(task()))
        await tasks.delete("t", ANYONE)
        assert await tasks.get("t", ANYONE) is None
        assert (await tasks.list(pb.ListTasksRequest(), ANYONE)).total_size == 0
        with pytest.raises(ConcurrentTaskModificationError):
            await save(tasks, proto(task(name="canceled")), TaskVersion(1))
        assert await types_of(other) == ["task.created"]


async def test_unknown_fields_and_big_integers_outlive_the_sdks_writes(tasks, store):
    await store.append(task(future="kept", metadata={"big": 9007199254740993}))
    stored = await tasks.get("t", ANYONE)
    stored.task.metadata["added"] = 1
    await save(tasks, stored.task, stored.version)
    found = (await store.task("t")).task.to_json()
    assert (found["future"], found["metadata"]) == ("kept", {"big": 9007199254740993, "added": 1})


async def test_what_cannot_be_stored_gets_a_clear_error(tasks, store):
    version = await save(tasks, proto(task()))
    not_a_number, odd_state = proto(task()), proto(task())
    not_a_number.metadata["x"] = float("nan")
    odd_state.status.state = 99
    for bad, event, cause in [
        (not_a_number, None, "NaN"),
        (odd_state, None, "99 is not a task state"),
        (proto(task()), proto(chunk("x", append=True)), "no artifact 'a'"),
    ]:
        with pytest.raises(InvalidInputError, match=cause):
            await save(tasks, bad, version, event=event)
    with pytest.raises(InvalidInputError, match="not a version"):
        await save(tasks, proto(task()), TaskVersion("etag"))
    with pytest.raises(InvalidParamsError, match="NUL"):
        await tasks.get("a\0b", ANYONE)
    assert await types_of(store) == ["task.created"]


async def test_a_task_with_nothing_but_an_id_reads_back_in_a_context_of_its_own(tasks):
    bare = ParseDict({"id": "t"}, pb.Task())
    await save(tasks, bare)
    bare.context_id = "t"
    assert (await tasks.get("t", ANYONE)).task == bare
    assert list((await tasks.list(pb.ListTasksRequest(), ANYONE)).tasks) == [bare]
