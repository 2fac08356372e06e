from datetime import timedelta

import pytest

from eventstore import Actor, EventStore
from tests.support.frames import chunk, record, status, task


async def test_each_filter_narrows_both_lists(store, url):
    await record(store, task("done", "mixed"), status("completed", "done"), subject="user-7")
    await record(store, task("dropped", "mixed"), task("long", "slow"))
    await store.cancel("dropped", actor=Actor("client", "orchestrator"))
    async with EventStore(url, agent="other") as other:
        await other.append(task("waiting", "new", "input-required"))
    await store.append(chunk("progress", "long"))
    await store.append(task("theirs", "mixed"), owner="acme", subject="user-7")
    late = (await store.tasks()).items[0].created_at
    cases = [
        ({"subject": "user-7"}, "done", "mixed"),
        ({"agent": "other"}, "waiting", "new"),
        ({"state": "cancelled"}, "dropped", "mixed"),
        ({"canceled_by": "orchestrator"}, "dropped", "mixed"),
        ({"canceled_by": "client"}, "dropped", "mixed"),
        ({"canceled_by": "agent"}, "", ""),
        ({"mixed": True}, "dropped done", "mixed"),
        ({"idle": timedelta(0)}, "long", "slow"),
        ({"idle": timedelta(0), "include_waiting": True}, "waiting long", "new slow"),
        ({"created_after": late}, "waiting", "new"),
        ({"created_before": late}, "long dropped done", "slow mixed"),
        ({"active_after": late}, "waiting long", "new slow"),
        ({"active_after": late, "active_before": late}, "long", "slow"),
        ({"subject": "user-7", "state": "canceled"}, "", ""),
    ]
    for filters, tasks, contexts in cases:
        assert [t.task_id for t in (await store.tasks(**filters)).items] == tasks.split(), filters
        listed = (await store.contexts(**filters)).items
        assert [c.context_id for c in listed] == contexts.split(), filters
    assert len((await store.tasks(owner=None, subject="user-7")).items) == 2
    with pytest.raises(TypeError, match="'stat'"):
        await store.tasks(stat="canceled")
