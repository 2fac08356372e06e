"""The caches' stated bounds are bounds on memory, whatever shape the content has."""

import asyncio
import gc
import json

import pytest

from eventstore import EventStore
from eventstore.a2a import EventSourcedTaskStore, task_store
from eventstore.log import task_cache
from tests.support.frames import chunk, record, status, task, texts_of
from tests.support.sdk import play
from tests.support.watching import allocations, resident_kilobytes

BOUND = 2 * 2**20
SHAPES = {
    "rows": [{"id": 1000 + n, "name": f"row {n}"} for n in range(800)],
    "empty objects": [{} for _ in range(3000)],
    "emoji in text": "x" * 25_000 + "😀",
}


@pytest.fixture
async def small(url, monkeypatch):
    for module in (task_cache, task_store):
        monkeypatch.setattr(module, "CACHE_BYTES", BOUND)
        monkeypatch.setattr(module, "LARGEST_ENTRY", BOUND // 2)
    monkeypatch.setattr(task_cache, "_LARGEST_MEASURED", BOUND // 3)
    async with EventStore(url) as store:
        yield store


def with_data(name, data):
    artifact = {"artifactId": "a", "parts": [{"data": {"value": data}}]}
    return json.loads(json.dumps(task(name, name, artifacts=[artifact])))


@pytest.mark.parametrize("shape", SHAPES)
async def test_open_tasks_take_no_more_memory_than_the_cache_is_said_to(small, shape):
    await record(small, with_data("first", SHAPES[shape]), status("working", "first"))
    with allocations() as memory:
        for name in map(str, range(24 if shape == "emoji in text" else 10)):
            await record(small, with_data(name, SHAPES[shape]), status("working", name))
        gc.collect()
    assert BOUND / 3 < memory.kept < BOUND * 1.15


async def test_the_task_store_counts_what_protobuf_takes(small):
    tasks = EventSourcedTaskStore(small)
    for name in map(str, range(12)):
        await play(tasks, with_data(name, SHAPES["rows"]), task_id=name, context_id=name)
    # Python does not see protobuf's memory, so many copies are held against the process's own.
    folded, before = next(iter(tasks._folds.values())), resident_kilobytes()
    copies = [type(folded).of(folded.task, 0) for _ in range(300)]
    assert (resident_kilobytes() - before) * 1024 < len(copies) * folded.size
    assert 1 < len(tasks._folds) < 12


async def test_a_task_that_is_too_large_for_the_cache_is_still_not_read_for_each_chunk(
    small, traffic
):
    await record(small, task(), chunk("needle " + "x" * BOUND))
    traffic.forget()
    await record(small, *(chunk(text, append=True) for text in "abc"), status("working"))
    assert traffic.times_read("needle") == 0
    snapshot = (await small.task("t")).task.to_json()
    assert not (await small.put_task(snapshot)).stored
    assert (await texts_of(small))[1:] == list("abc")


async def test_small_writes_load_one_owners_large_tasks_one_at_a_time(store, small, monkeypatch):
    names = list("abcdef")
    for name in names:
        await store.append(with_data(name, SHAPES["rows"] * 4))
    loading, most, parse, take_in = set(), [], task_cache.parse_task, task_cache.CachedTask.take_in

    async def parsing(reader, owner, row, after):
        loading.add(row[0])
        most.append(len(loading))
        return await parse(reader, owner, row, after)

    async def taking_in(cached, work, head, **options):
        await take_in(cached, work, head, **options)
        loading.remove(head.task_id)

    monkeypatch.setattr(task_cache, "parse_task", parsing)
    monkeypatch.setattr(task_cache.CachedTask, "take_in", taking_in)
    written = await asyncio.gather(*(small.append(status("working", name)) for name in names))
    assert ([one.version for one in written], most) == ([2] * 6, [1] * 6)
