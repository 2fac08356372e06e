from datetime import timedelta

import pytest

from eventstore import Actor, EventStore
from eventstore.errors import InvalidInputError, TaskFinishedError
from tests.support.frames import chunk, message, record, status, task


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


async def test_a_filter_by_actor_has_the_limits_of_a_name_and_says_so(store):
    longest = "n" * 255
    await store.append(task())
    await store.cancel("t", actor=Actor("client", longest))
    for shown in (longest, f"{longest} (client)"):
        assert len((await store.tasks(canceled_by=shown)).items) == 1
    for wrong in (f"{longest}n", f"{longest}n (client)", "a" + " " * 2000, "a\0", "\ud800", 7):
        with pytest.raises(InvalidInputError, match=r"^The actor "):
            await store.tasks(canceled_by=wrong)
        with pytest.raises(InvalidInputError, match=r"^The actor "):
            await store.acts(by=wrong)


@pytest.mark.parametrize("dates", ["recorded", "source"])
@pytest.mark.parametrize("actor", [Actor("agent"), Actor("import")])
async def test_what_is_said_or_done_about_a_context_afterwards_is_no_activity(store, actor, dates):
    await record(store, task(), status("completed"), actor=actor)
    [ended] = (await store.tasks()).items
    await store.note("Looked into it", task_id="t")
    await store.note("And this", context_id="c")
    with pytest.raises(TaskFinishedError):
        await store.append(chunk("late"))
    await store.redact(task_id="t", reason="asked")
    since = {"active_after": ended.ended_at + timedelta(microseconds=1), "dates": dates}
    assert (await store.contexts(**since)).items == (await store.tasks(**since)).items == []
    [context] = (await store.contexts(active_after=ended.ended_at, dates=dates)).items
    assert context.active_at == ended.ended_at

    await store.append({"message": message("One more thing", contextId="c")})
    assert len((await store.contexts(**since)).items) == 1
