import asyncio

import pytest

from eventstore.errors import DatabaseUnavailableError
from eventstore.log import group_read
from eventstore.store import open_log
from tests.support.frames import chunk, record, task


async def test_reads_that_begin_together_each_get_their_own_task(store, monkeypatch):
    monkeypatch.setattr(group_read, "_MOST_TASKS", 3)
    for number in range(5):
        await record(store, task(f"t{number}"), *[chunk("word", f"t{number}")] * number)
    await record(store, task("t4"), owner="other")
    read = (await open_log(store)).group_read.read_task
    asked = [("", f"t{n}") for n in (0, 1, 2, 3, 4, 4, 9)] + [("other", "t4"), ("other", "t0")]

    found = await asyncio.gather(*(read(*key, after=0) for key in asked))

    assert [head and len(head.payloads) for head in found] == [1, 2, 3, 4, 5, 5, None, 1, None]
    assert found[4].payloads is not found[5].payloads


async def test_a_reader_that_leaves_does_not_take_the_query_from_the_others(store):
    await record(store, task("t"))
    read = (await open_log(store)).group_read.read_task
    leaving, staying = (asyncio.create_task(read("", "t", after=None)) for _ in range(2))
    await asyncio.sleep(0)
    leaving.cancel()
    assert (await staying).version == 1


async def test_a_query_that_fails_fails_each_of_its_readers(store):
    read = (await open_log(store)).group_read.read_task
    await store.close()
    for reading in [asyncio.create_task(read("", name, after=None)) for name in "ab"]:
        with pytest.raises(DatabaseUnavailableError):
            await reading
