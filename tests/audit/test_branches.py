import pytest

from eventstore import Actor
from eventstore.errors import TaskFinishedError
from tests.support.frames import chunk, message, record, status, task


async def branches(store, context_id="c"):
    return {b["taskId"]: b for b in (await store.branches(context_id)).to_json()["branches"]}


async def refinements(store):
    await record(store, task("a"), status("completed", "a"))
    await record(store, task("b1", ask="shorter", references=["a"]), chunk("half", "b1"))
    await record(store, task("b2", references=["a"]), chunk("all", "b2"), status("completed", "b2"))


async def test_a_canceled_branch_says_who_why_and_what_took_over(store):
    await refinements(store)
    await store.cancel("b1", reason="reworded", actor=Actor("client", "orchestrator"))
    found = await branches(store)
    b1 = found["b1"]
    assert list(found) == ["a", "b1", "b2"]
    assert (b1["state"], b1["references"]) == ("TASK_STATE_CANCELED", ["a"])
    assert b1["asked"]["parts"] == [{"text": "shorter"}]
    assert (
        b1["cancellation"].items()
        >= {
            "actor": "orchestrator",
            "actorKind": "client",
            "reason": "reworded",
            "at": b1["endedAt"],
        }.items()
    )
    assert b1["supersededBy"] == {"taskId": "b2", "inferred": True}
    assert b1["continuedBy"] is None
    assert b1["task"] == (await store.task("b1")).task.to_json()
    assert found["a"]["continuedBy"] == {"taskId": "b2", "inferred": False}
    assert found["a"]["referencedBy"] == ["b1", "b2"]
    assert found["b2"]["cancellation"] is found["b2"]["supersededBy"] is None


async def test_a_declared_successor_beats_an_inferred_one(store):
    await refinements(store)
    await store.cancel("b1", superseded_by="elsewhere")
    assert (await branches(store))["b1"]["supersededBy"] == {
        "taskId": "elsewhere",
        "inferred": False,
    }


async def test_a_reaped_or_living_sibling_is_not_superseded(store):
    await refinements(store)
    assert (await branches(store))["b1"]["supersededBy"] is None
    await store.cancel("b1", actor=Actor("reaper"))
    assert (await branches(store))["b1"]["supersededBy"] is None


async def test_the_next_task_after_a_cancel_continues_it(store):
    await record(store, task("hung"), task("parallel"))
    await store.cancel("hung")
    assert (await branches(store))["hung"]["continuedBy"] is None
    await record(store, task("retry"), task("later"))
    hung = (await branches(store))["hung"]
    assert hung["continuedBy"] == {"taskId": "retry", "inferred": True}
    assert hung["supersededBy"] is None
    await store.append(task("explicit", references=["hung"]))
    assert (await branches(store))["hung"]["continuedBy"] == {
        "taskId": "explicit",
        "inferred": False,
    }


async def test_unfinished_artifacts_are_marked_partial(store):
    await record(
        store, task(), chunk("one ", artifact="cut"), chunk("two", artifact="cut", append=True)
    )
    await record(store, chunk("whole", artifact="done", lastChunk=True), status("canceled"))
    await record(store, task("u"), chunk("unflagged", "u"), status("completed", "u"))
    found = await branches(store)
    summaries = found["t"]["artifacts"] + found["u"]["artifacts"]
    assert [(a["text"], a["partial"]) for a in summaries] == [
        ("one two", True),
        ("whole", False),
        ("unflagged", False),
    ]


async def test_odd_references_are_kept_and_marked(store):
    await store.append(task("far", "other"))
    await store.append(task("theirs"), owner="someone else")
    await store.append(task("a", references=["a", "b", "far", "theirs"]))
    await record(
        store, task("b", references=["a"]), status("canceled", "a"), status("canceled", "b")
    )
    found = await branches(store)
    assert [
        (r["taskId"], r["found"], r["contextId"]) for r in found["a"]["resolvedReferences"]
    ] == [
        ("a", "self", "c"),
        ("b", "here", "c"),
        ("far", "other-context", "other"),
        ("theirs", "unknown", None),
    ]
    assert found["b"]["continuedBy"] is None


async def test_the_audit_keeps_messages_that_a_snapshot_dropped(store):
    said = [message(text) for text in ("one", "same", "same", "four")]
    await record(store, task(history=said[:3]), task(history=said[2:]), task(history=[]))
    branch = (await branches(store))["t"]
    assert branch["task"]["history"] == []
    assert branch["messages"] == said


async def test_a_status_message_is_listed_once_and_can_be_the_reason(store):
    await record(
        store, task(), status("working", says="busy"), status("canceled", says="no budget")
    )
    branch = (await branches(store))["t"]
    assert [m["parts"][0]["text"] for m in branch["messages"]] == ["do it", "busy", "no budget"]
    assert branch["cancellation"]["reason"] == "no budget"


async def test_refused_writes_hiding_and_loose_messages_show(store):
    await record(store, task(), status("canceled"), {"message": message("hi", contextId="c")})
    with pytest.raises(TaskFinishedError):
        await store.append(status("completed"))
    await store.hide("t")
    context = await store.branches("c")
    [branch] = context.branches
    assert [w.attempted_state for w in branch.refused_writes] == ["TASK_STATE_COMPLETED"]
    assert branch.hidden
    assert [loose.message.parts[0].text for loose in context.messages] == ["hi"]


async def test_an_event_type_from_a_later_release_is_passed_over(store, sql):
    await store.append(task())
    before = await branches(store)
    sql.execute("CREATE TEMP TABLE later AS SELECT * FROM eventstore.events")
    sql.execute(
        "UPDATE later SET sequence = 2, version = NULL, state = NULL, type = 'task.starred'"
    )
    sql.execute("INSERT INTO eventstore.events SELECT * FROM later")
    assert await branches(store) == before
    assert (await store.append(status("working"))).version == 2
