"""One suite for this store and the SDK's own. Each intended difference is named at the end."""

import asyncio
from contextlib import aclosing
from types import SimpleNamespace

import pytest
import sqlalchemy
from a2a.server.cluster import (
    ConcurrentTaskModificationError,
    DatabaseTaskEventStream,
    TaskVersion,
    VersionedDatabaseTaskStore,
)
from a2a.server.owner_resolver import resolve_user_scope
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InvalidParamsError

from eventstore.a2a import EventSourcedEventStream, EventSourcedTaskStore
from tests.support.frames import chunk, message, status, task
from tests.support.sdk import ANYONE, caller, copy_of, play, proto, save, sdk_engine


@pytest.fixture(params=["ours", "sdk"])
async def under_test(request, store, url):
    if request.param == "ours":
        tasks, stream = EventSourcedTaskStore(store), EventSourcedEventStream(store)
        yield SimpleNamespace(tasks=tasks, stream=stream, is_ours=True)
        return
    async with sdk_engine(url) as engine:
        tasks = VersionedDatabaseTaskStore(engine)
        await tasks.initialize()
        stream = DatabaseTaskEventStream(
            engine, poll_interval_s=0.02, owner_resolver=resolve_user_scope
        )
        yield SimpleNamespace(tasks=tasks, stream=stream, is_ours=False)


@pytest.fixture
def tasks(under_test):
    return under_test.tasks


async def succeeds(call, error):
    try:
        await call
    except error:
        return False
    return True


async def listed(tasks, context=ANYONE, **params):
    page = await tasks.list(pb.ListTasksRequest(**params), context)
    return [found.id for found in page.tasks], page


async def save_at(tasks, name, second, state="working", context_id="c"):
    frame = task(name, context_id, state)
    if second is not None:
        frame["task"]["status"]["timestamp"] = f"2026-01-01T00:00:{second:02}Z"
    return await save(tasks, proto(frame))


async def test_get_gives_what_was_saved(tasks):
    assert await tasks.get("t", ANYONE) is None
    manager = await play(
        tasks,
        task(metadata={"a": [1, None]}),
        status("working", says="hm", metadata={"b": True}),
        chunk("one"),
        chunk("two", append=True),
        status("completed"),
    )
    stored = await tasks.get("t", ANYONE)
    assert stored.task == await manager.get_task()
    assert stored.version == manager.current_version == TaskVersion(5)


async def test_get_gives_a_copy(tasks):
    saved = proto(task())
    await save(tasks, saved)
    saved.history.pop()
    (await tasks.get("t", ANYONE)).task.history.pop()
    assert (await tasks.get("t", ANYONE)).task == proto(task())


async def test_what_a_task_has_beyond_its_event_is_kept(tasks):
    manager = await play(tasks, task(), chunk("one"))
    (await manager.get_task()).metadata["set"] = "in place"
    await manager.process(proto(chunk("two", append=True)))
    assert (await tasks.get("t", ANYONE)).task == await manager.get_task()


async def test_a_shorter_history_is_what_get_gives(tasks):
    version = await save(tasks, proto(task(history=[message("one"), message("two")])))
    await save(tasks, proto(task(history=[message("two")])), version)
    assert (await tasks.get("t", ANYONE)).task == proto(task(history=[message("two")]))


async def test_a_stale_or_second_first_write_conflicts(tasks):
    first = await save(tasks, proto(task()))
    second = await save(tasks, proto(task(name="working")), first)
    assert second.is_after(first)
    for version in (first, TaskVersion.MISSING, TaskVersion(9)):
        with pytest.raises(ConcurrentTaskModificationError):
            await save(tasks, proto(task(name="failed")), version)
    with pytest.raises(ConcurrentTaskModificationError):
        await save(tasks, proto(task("absent")), first)


async def test_one_of_many_writers_from_one_version_wins(tasks):
    first = await save(tasks, proto(task()))
    saves = (save(tasks, proto(task(ask=str(n))), first) for n in range(8))
    won = await asyncio.gather(*(succeeds(s, ConcurrentTaskModificationError) for s in saves))
    assert won.count(True) == 1
    assert (await tasks.get("t", ANYONE)).task == proto(task(ask=str(won.index(True))))


@pytest.mark.parametrize("version", [TaskVersion(1), TaskVersion.MISSING])
async def test_a_cancel_needs_no_current_version(tasks, version):
    await play(tasks, task(), status("working"))
    assert await save(tasks, proto(task(name="canceled")), version) == TaskVersion(3)
    assert (await tasks.get("t", ANYONE)).task.status.state == pb.TASK_STATE_CANCELED


@pytest.mark.parametrize("ending", ["completed", "canceled"])
async def test_a_cancel_of_a_finished_or_absent_task_conflicts(tasks, ending):
    await play(tasks, task(), status(ending))
    for name in ("t", "absent"):
        for version in map(TaskVersion, (0, 1, 2)):
            with pytest.raises(ConcurrentTaskModificationError):
                await save(tasks, proto(task(name, name="canceled")), version)


async def test_a_worker_cannot_complete_its_old_copy_after_a_cancel(tasks):
    worker = await play(tasks, task(), status("working"))
    stored = await tasks.get("t", ANYONE)
    await save(tasks, copy_of(stored.task, pb.TASK_STATE_CANCELED), stored.version)
    with pytest.raises(ConcurrentTaskModificationError):
        await worker.process(proto(status("completed")))
    assert (await tasks.get("t", ANYONE)).task.status.state == pb.TASK_STATE_CANCELED


async def test_another_owner_sees_and_deletes_nothing(tasks):
    await save(tasks, proto(task()), context=caller("a"))
    await tasks.delete("t", caller("b"))
    assert await tasks.get("t", caller("b")) is None
    assert (await listed(tasks, caller("b")))[0] == []
    assert (await listed(tasks, caller("a")))[0] == ["t"]


async def test_a_deleted_task_is_gone(tasks):
    version = await save(tasks, proto(task()))
    for name in ("t", "t", "absent"):
        await tasks.delete(name, ANYONE)
    assert await tasks.get("t", ANYONE) is None
    assert (await listed(tasks))[1].total_size == 0
    with pytest.raises(ConcurrentTaskModificationError):
        await save(tasks, proto(task(name="working")), version)


async def test_list_orders_by_status_time_and_pages(tasks):
    for name, second in [("a", 2), ("b", 9), ("c", None), ("d", 2), ("e", None), ("f", 5)]:
        await save_at(tasks, name, second)
    for size in (1, 2, 4, 6):
        seen, token = [], None
        while token != "":
            names, page = await listed(tasks, page_size=size, page_token=token)
            assert (page.total_size, page.page_size) == (6, size)
            seen, token = seen + names, page.next_page_token
        assert seen == list("bfdaec")
    assert (await listed(tasks))[1].page_size == 50


async def test_list_filters(tasks):
    await save_at(tasks, "a", 1)
    await save_at(tasks, "b", 2, "completed")
    await save_at(tasks, "c", 3, context_id="other")
    await save_at(tasks, "d", None)
    since = {"seconds": 1767225602}
    for filters, expected in [
        ({"context_id": "c"}, "bad"),
        ({"status": pb.TASK_STATE_WORKING}, "cad"),
        ({"status_timestamp_after": since}, "cb"),
        ({"status_timestamp_after": since, "context_id": "c"}, "b"),
        ({"context_id": "none"}, ""),
    ]:
        names, page = await listed(tasks, **filters)
        assert (names, page.total_size) == (list(expected), len(expected))


async def test_a_page_token_outlives_its_task(tasks):
    for second, name in enumerate("abcd"):
        await save_at(tasks, name, second)
    token = (await listed(tasks, page_size=2))[1].next_page_token
    await play(tasks, status("completed", "c", at="2026-02-01T00:00:00Z"), task_id="c")
    assert (await listed(tasks, page_token=token))[0] == ["b", "a"]
    await tasks.delete("c", ANYONE)
    assert (await listed(tasks, page_token=token))[0] == ["b", "a"]
    with pytest.raises(InvalidParamsError):
        await listed(tasks, page_token="garbled")


async def test_a_subscriber_gets_what_came_after_its_version_once(under_test):
    frames = [chunk("between read and subscribe"), chunk("live", append=True), status("completed")]
    manager = await play(under_test.tasks, task(), frames[0])
    async with aclosing(
        under_test.stream.subscribe("t", after=TaskVersion(1), context=ANYONE)
    ) as subscription:
        seen = [await anext(subscription)]
        for frame in frames[1:]:
            waiting = asyncio.ensure_future(anext(subscription))
            await manager.process(proto(frame))
            seen.append(await waiting)
    assert [(s.event, s.version) for s in seen] == [
        (proto(frame), TaskVersion(version)) for version, frame in enumerate(frames, start=2)
    ]


async def test_difference_only_the_sdk_reopens_a_finished_task(under_test, tasks):
    manager = await play(tasks, task(), status("completed"))
    reopening = manager.process(proto(status("working")))
    assert await succeeds(reopening, ConcurrentTaskModificationError) != under_test.is_ours


async def test_difference_a_stale_cancel_keeps_artifacts_only_here(under_test, tasks):
    await play(tasks, task(), chunk("stored since"))
    await save(tasks, proto(task(name="canceled")), TaskVersion(1))
    assert bool((await tasks.get("t", ANYONE)).task.artifacts) == under_test.is_ours


async def test_difference_long_ids_work_only_here(under_test, tasks):
    saving = save(tasks, proto(task("x" * 37)))
    assert await succeeds(saving, sqlalchemy.exc.DBAPIError) == under_test.is_ours


async def test_difference_two_owners_can_use_one_id_only_here(under_test, tasks):
    await save(tasks, proto(task()), context=caller("a"))
    saving = save(tasks, proto(task()), context=caller("b"))
    assert await succeeds(saving, ConcurrentTaskModificationError) == under_test.is_ours


async def test_difference_an_unchanged_snapshot_makes_no_version_here(under_test, tasks):
    version = await save(tasks, proto(task()))
    assert (await save(tasks, proto(task()), version) == version) == under_test.is_ours


async def test_difference_a_deleted_id_is_free_again_only_in_the_sdk(under_test, tasks):
    await save(tasks, proto(task()))
    await tasks.delete("t", ANYONE)
    again = save(tasks, proto(task()))
    assert await succeeds(again, ConcurrentTaskModificationError) != under_test.is_ours


async def test_difference_a_task_changes_context_only_in_the_sdk(under_test, tasks):
    moving = save(tasks, proto(task(context_id="other")), await save(tasks, proto(task())))
    assert await succeeds(moving, ValueError) != under_test.is_ours


async def test_difference_a_snapshot_reaches_subscribers_as_updates_here(under_test, tasks):
    finished = proto(task(name="completed"))
    await save(tasks, finished, await save(tasks, proto(task())), event=finished)
    async with aclosing(under_test.stream.subscribe("t", after=TaskVersion(1))) as subscription:
        event = (await anext(subscription)).event
    assert event == (proto(status("completed")) if under_test.is_ours else finished)
