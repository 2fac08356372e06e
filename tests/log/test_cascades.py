import asyncio
import json
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventstore import EventStore
from eventstore.errors import TaskFinishedError
from eventstore.log import cascades
from eventstore.store import open_log
from tests.support.cli import Cli
from tests.support.frames import (
    child,
    chunk,
    ending_of,
    record,
    states_of,
    status,
    task,
    texts_of,
    types_of,
)
from tests.support.postgres import lock_context


@pytest.fixture
def store(replica):
    """It never polls in time, so what these tests see was set off by a commit."""
    return replica


async def settled(store):
    await (await open_log(store)).cascades.settle()


ENDINGS = {
    "cancel": lambda store: store.cancel("t", reason="personal"),
    "reaper": lambda store: store.reap(timedelta(0), agent="boss"),
    "canceled status": lambda store: store.append(status("canceled"), agent="boss"),
    "failed status": lambda store: store.append(status("failed"), agent="boss"),
    "failed snapshot": lambda store: store.put_task(task(name="failed")["task"], agent="boss"),
    "batch": lambda store: store.append_all([chunk("x"), status("failed")], agent="boss"),
}


@pytest.mark.parametrize("route", ENDINGS)
async def test_children_follow_at_any_depth_and_each_names_its_cause(store, route):
    await store.append(task(name="working"), agent="boss")
    await record(store, child("a", "t"), child("b", "a"), chunk("half", "b"), agent="worker")
    await store.append(child("c", "b", "c", "input-required"))
    await ENDINGS[route](store)
    a, b, c = [await ending_of(store, name) for name in "abc"]
    assert a.links["causedBy"] == {"taskId": "t", "contextId": "c"}
    assert b.links["causedBy"] == {"taskId": "a", "contextId": "of-a", "rootTaskId": "t"}
    assert c.links["causedBy"] == {"taskId": "b", "contextId": "of-b", "rootTaskId": "t"}
    assert (a.agent, a.actor.kind, a.more["cancelCode"]) == ("worker", "reaper", "cascade")
    assert a.payload["reason"].endswith(
        "failed." if "fail" in route or route == "batch" else "canceled."
    )
    assert await states_of(store, *"abc") == ["canceled"] * 3
    assert await texts_of(store, "b") == ["half"]


async def test_what_a_cascade_leaves_alone(store):
    await record(
        store, task(), child("plain", "t", cascade=False), child("text", "t", cascade="yes")
    )
    await record(store, child("done", "t", name="completed"), child("below", "done"))
    await record(store, task("fine"), child("kept", "fine"), status("completed", "fine"))
    await store.append(child("theirs", "t"), owner="other")
    await store.append(child("hidden", "t"))
    await store.hide("hidden")
    await store.cancel("t")
    await settled(store)
    assert await states_of(store, "plain", "text", "below", "kept", "hidden") == ["working"] * 5
    assert await states_of(store, "theirs", owner="other") == ["working"]
    assert await types_of(store, "done") == ["task.created"]


async def test_a_child_that_arrives_afterwards_is_canceled_with_its_own(store):
    await record(store, task(), status("failed"), child("early", "late"), child("late", "t"))
    assert (await ending_of(store, "early")).links["causedBy"]["rootTaskId"] == "t"


async def test_links_in_a_loop_end(store):
    await record(store, child("a", "c"), child("b", "a"), child("c", "b"), child("me", "me"))
    await store.cancel("b")
    await store.cancel("me", cascade=True)
    await settled(store)
    assert await states_of(store, *"abc", "me") == ["canceled"] * 4
    assert [node.task_id for node in (await store.delegation_tree(task_id="b")).nodes] == [*"bca"]


async def test_a_forced_cascade_takes_plain_links_and_goes_on_below_ended_tasks(store):
    await record(store, task(), child("a", "t", cascade=False), child("b", "a", cascade=False))
    await record(store, child("done", "a", name="completed"), child("below", "done", cascade=False))
    await store.cancel("t", cascade=True)
    assert await states_of(store, "a", "b", "done", "below") == [
        *["canceled"] * 2,
        "completed",
        "canceled",
    ]
    assert (await ending_of(store, "below")).links["causedBy"]["taskId"] == "a"
    await store.append(child("late", "b", cascade=False))
    await ending_of(store, "late")


async def test_a_cascade_can_be_forced_after_the_cancel_but_not_from_a_completed_task(store):
    await record(store, task(), child("a", "t", cascade=False), child("b", "a", cascade=False))
    await store.cancel("t")
    assert not (await store.cancel("t", cascade=True)).stored
    assert await states_of(store, "a", "b") == ["canceled"] * 2
    await record(store, task("u", name="completed"), child("v", "u"))
    with pytest.raises(TaskFinishedError):
        await store.cancel("u", cascade=True)
    assert await states_of(store, "v") == ["working"]


async def test_the_parents_cancel_waits_for_no_child(store, sql):
    await record(store, task(), child("locked", "t"), child("free", "t"), child("deep", "free"))
    with sql.transaction():
        lock_context(sql, "of-locked")
        await store.cancel("t")
        await ending_of(store, "deep")
        assert await states_of(store, "locked") == ["working"]
    await ending_of(store, "locked")


async def test_a_store_that_is_closed_at_once_finishes_its_cascade_page_by_page(
    url, store, monkeypatch
):
    monkeypatch.setattr(cascades, "_PAGE", 3)
    names = [f"n{n}" for n in range(10)]
    await record(store, task(), *(child(name, "t") for name in names), child("deep", "n9"))
    async with EventStore(url) as brief:
        await brief.cancel("t")
    assert await states_of(store, *names, "deep") == ["canceled"] * 11


async def test_any_writer_finishes_a_cascade_that_its_canceler_left(url, store, monkeypatch):
    await record(store, task(), child("a", "t"), child("b", "a"))
    monkeypatch.setattr((await open_log(store)).cascades, "notice", lambda draft: None)
    await store.cancel("t")
    assert await states_of(store, "a") == ["working"]
    async with EventStore(url, poll_interval=0.05) as survivor:
        await survivor.append(task("unrelated"))
        await ending_of(store, "b")


async def test_an_import_keeps_the_endings_that_it_has(store, url, tmp_path):
    await record(store, task(), status("canceled"))
    frames = [child("a", "t"), status("completed", "a", contextId="of-a"), child("b", "t")]
    (file := tmp_path / "capture.jsonl").write_text("\n".join(map(json.dumps, frames)))
    Cli(url)("import", file)
    assert await states_of(store, "a", "b") == ["completed", "working"]


async def test_a_cancel_ends_exactly_what_the_dry_run_said(store):
    loop, examples = asyncio.get_running_loop(), iter(range(10**6))

    async def check(links, forced):
        owner, names = f"owner {next(examples)}", [str(n) for n in range(len(links))]
        for name, (parent, cascade, is_done) in zip(names, links, strict=True):
            state = "completed" if is_done and name != "0" else "working"
            frame = child(name, str(parent % len(links)), name=state, cascade=cascade)
            await store.append(frame, owner=owner)
        tree = await store.delegation_tree(task_id="0", owner=owner)
        await store.cancel("0", owner=owner, cascade=forced)
        await settled(store)
        states = await states_of(store, *names, owner=owner)
        canceled = {name for name, state in zip(names, states, strict=True) if state == "canceled"}
        assert canceled == set(tree.canceled_with_root(forced=forced))

    link = st.tuples(st.integers(0, 7), st.booleans(), st.sampled_from([False, False, True]))

    @settings(max_examples=40)
    @given(st.lists(link, min_size=1, max_size=8), st.booleans())
    def run(links, forced):
        asyncio.run_coroutine_threadsafe(check(links, forced), loop).result()

    await asyncio.to_thread(run)
