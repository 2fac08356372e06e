"""The search index that a release built, across an upgrade."""

import json

import pytest

from eventstore import EventStore
from tests.support.frames import status, task
from tests.support.release import FIXTURES

WRITE = """
import asyncio, json, sys
from eventstore import EventStore

async def main():
    async with EventStore(sys.argv[1]) as store:
        for frame in json.load(sys.stdin):
            await store.append(frame)
        print(*(hit.task_id for hit in (await store.search("visit")).items))

asyncio.run(main())
"""


@pytest.mark.parametrize("fixture", FIXTURES, indirect=True)
async def test_an_upgrade_indexes_again(release, old_url):
    def write_and_search(name):
        frame = task(name, name, ask="visit Łódź 서울에서", metadata={"ticket": "OPS4711"})
        frames = [frame, *(status("working", name, says=token) for token in ("Rose", "mary"))]
        return release.python("-c", WRITE, old_url, stdin=json.dumps(frames)).split()

    async def found(text, **options):
        return [hit.task_id for hit in (await store.search(text, **options)).items]

    assert write_and_search("before") == ["before"]
    store = EventStore(old_url)
    await store.migrate()
    async with store:
        meanwhile = await store.search("visit", update_index=False)
        assert [hit.task_id for hit in meanwhile.items] == ["before"]
        assert meanwhile.unindexed > 0
        assert await found("lodz 서울 rosemary") == ["before"]

        await store.append(task("ours", ask="visit Łódź 서울에서", metadata={"k": "OPS4711"}))
        await store.update_search_index()
        assert await found("lodz 서울 ops4711", metadata=True) == ["ours", "before"]
        assert (await store.rebuild(check=True)).drifted == 0
