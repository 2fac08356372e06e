"""A long task is not read from its start each time, and reads the same all the same."""

import asyncio
import gc
import itertools
import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventstore import errors
from eventstore.a2a import EventSourcedTaskStore
from eventstore.a2a.proto_fold import PROTO
from eventstore.a2a.to_proto import task_proto
from eventstore.log import read_cache, read_folded
from eventstore.log.read_tasks import read_task
from eventstore.model.document import canonical
from eventstore.store import open_log
from tests.support import strategies
from tests.support.frames import chunk, status, task, texts_of
from tests.support.postgres import switch_guards_off
from tests.support.repeats import repeats
from tests.support.sdk import ANYONE


async def write_long(store, word="early", chunks=250, **options):
    frames = [task(), chunk(word), *(chunk(f"{n} ", append=True) for n in range(chunks))]
    await store.append_all(frames, **options)


async def served(store):
    found = await EventSourcedTaskStore(store).get("t", ANYONE)
    return [part.text for artifact in found.task.artifacts for part in artifact.parts]


async def shown(store, **options):
    then = await store.time_travel(context_id="c", keep_events=True, **options)
    [branch] = then.context.branches
    return [part.text for artifact in branch.task.artifacts for part in artifact.parts]


each_way = pytest.mark.parametrize("read", [served, texts_of, shown])


@each_way
async def test_only_what_is_new_is_read(store, replica, traffic, read):
    await write_long(replica)
    first = await asyncio.gather(*(read(store) for _ in range(5)))
    assert traffic.times_read("early") == 1
    await replica.append(chunk("late", append=True))
    assert await read(store) == [*first[0], "late"]
    assert traffic.times_read("early") == 1


@each_way
@pytest.mark.parametrize("is_elsewhere", [True, False])
async def test_a_redaction_is_seen_at_once_and_leaves_nothing(store, replica, read, is_elsewhere):
    await write_long(store)
    await store.cancel("t")
    assert "early" in await read(store)
    entries = (await open_log(store)).reader.cache._entries
    assert entries
    await (replica if is_elsewhere else store).redact(task_id="t", reason="asked")
    assert is_elsewhere or not entries
    assert await read(store) == []
    assert not entries


@each_way
async def test_another_history_of_the_same_length_is_not_taken_for_the_first(
    store, replica, sql, read
):
    """As after a restore from a backup."""
    await write_long(store)
    assert "early" in await read(store)
    await store.update_search_index()
    switch_guards_off(sql)
    tables = ("events", "payloads", "tasks", "contexts", "ledger", "tree")
    sql.execute("TRUNCATE " + ", ".join(f"eventstore.{table}" for table in tables))
    await write_long(replica, "other")
    assert (await read(store))[0] == "other"


async def test_an_erased_owner_is_not_found_and_leaves_nothing(store, replica):
    await write_long(store, owner="acme")
    await store.cancel("t", owner="acme")
    for read in (texts_of, shown):
        assert "early" in await read(store, owner="acme")
        with pytest.raises(errors.NotFoundError):
            await read(store, owner="other")
    await replica.redact(whole_owner=True, owner="acme", reason="asked")
    for read in (texts_of, shown):
        with pytest.raises(errors.NotFoundError):
            await read(store, owner="acme")
    assert not (await open_log(store)).reader.cache._entries


async def test_the_slider_gives_what_a_fresh_read_gives(store):
    await write_long(store)
    for sequence in (None, 200, 2):
        await store.append(status("working", says="more"))
        kept = await store.time_travel(context_id="c", sequence=sequence, keep_events=True)
        assert kept == await store.time_travel(context_id="c", sequence=sequence)
        kept.events.clear()


async def test_a_reader_that_changes_its_task_changes_no_other(store):
    await write_long(store)
    await store.append(status("working", metadata={"list": [1]}))
    for _ in range(3):
        metadata = (await store.task("t")).task.metadata
        stored = await EventSourcedTaskStore(store).get("t", ANYONE)
        assert (metadata, len(stored.task.artifacts)) == ({"list": [1]}, 1)
        metadata["list"].append(2)
        stored.task.ClearField("artifacts")


async def test_content_nested_deeper_than_protobuf_parses_is_read_again_and_again(store):
    nested = "deep"
    for _ in range(90):
        nested = {"in": nested}
    await write_long(store)
    first = await served(store)
    await store.append(status("working", metadata=nested))
    for _ in range(3):
        assert await served(store) == first
        assert (await store.task("t")).task.metadata == nested


async def test_what_nobody_reads_leaves_memory(monkeypatch):
    monkeypatch.setattr(read_cache, "UNUSED_SECONDS", 0.05)
    cache, content = read_cache.ReadCache(), {"content"}
    is_freed = asyncio.Event()
    weakref.finalize(content, is_freed.set)
    cache.put("key", content, 1)
    del content
    gc.collect()
    assert not is_freed.is_set()
    await asyncio.wait_for(is_freed.wait(), 30)


_frames = st.one_of(
    strategies.artifact_updates.map(lambda body: {"artifactUpdate": body}),
    strategies.status_updates().map(lambda body: {"statusUpdate": body}),
    strategies.messages.map(lambda body: {"message": body}),
    strategies.tasks.map(lambda body: {"task": body}),
)


async def test_a_task_folded_onto_a_snapshot_is_the_task_folded_from_its_start(store, monkeypatch):
    monkeypatch.setattr(read_folded, "LONG_TASK", 1)
    reader, numbers = (await open_log(store)).reader, itertools.count()
    loop = asyncio.get_running_loop()

    async def check(steps):
        name = f"t{next(numbers)}"
        await store.append_all([task(name, name), chunk("", name), chunk("", name, artifact="b")])
        for frames, version in steps:
            for [(kind, body)] in map(dict.items, frames):
                ids = {"id" if kind == "task" else "taskId": name, "contextId": name}
                try:
                    await store.append({kind: body | ids})
                except errors.InvalidInputError as error:
                    assert "no artifact" in str(error)  # noqa: PT017
            whole = (await read_task(reader, "", name, version=version)).task()
            as_json, as_proto = [
                (await read_folded.read_folded(reader, "", name, form, version=version)).task
                for form in (read_folded.JSON, PROTO)
            ]
            assert canonical(as_json) == canonical(whole)
            assert as_proto == task_proto(whole)

    @settings(max_examples=repeats(60))
    @given(st.lists(st.tuples(st.lists(_frames, max_size=3), st.none() | st.integers(1, 9))))
    def holds(steps):
        asyncio.run_coroutine_threadsafe(check([([], None), *steps[:6]]), loop).result()

    await asyncio.to_thread(holds)
