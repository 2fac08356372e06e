import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from a2a.server.cluster import TaskVersion
from a2a.types import a2a_pb2 as pb
from hypothesis import given, settings
from hypothesis import strategies as st
from psycopg.conninfo import make_conninfo

from eventstore import Actor, EventStore, errors
from eventstore.a2a import EventSourcedTaskStore
from eventstore.log import task_cache
from eventstore.model.document import canonical
from tests.support import strategies
from tests.support.frames import (
    chunk,
    events_of,
    message,
    record,
    status,
    task,
    texts_of,
    types_of,
)
from tests.support.postgres import value
from tests.support.sdk import save


async def test_frames_fold_into_the_task(store):
    appended = await record(
        store,
        task(),
        status("input-required", says="which?", metadata={"step": 1}),
        {"message": message("that", taskId="t")},
        chunk("one"),
        chunk("two", append=True),
        status("completed"),
    )
    found = await store.task("t")
    assert appended.version == found.version == 6
    assert [m.parts[0].text for m in found.task.history] == ["do it", "which?", "that"]
    assert found.task.metadata == {"step": 1}
    assert await texts_of(store) == ["one", "two"]
    assert await types_of(store) == [
        f"task.{kind}"
        for kind in ("created", "status", "message", "artifact", "artifact", "status")
    ]


async def test_an_event_says_who_wrote_it_and_for_whom(store, sql):
    await store.append(task(), owner="acme", actor=Actor("client", "billing"), subject="user-7")
    [event] = await events_of(store, owner="acme")
    assert (event.owner, event.actor, event.subject) == (
        "acme",
        Actor("client", "billing"),
        "user-7",
    )
    assert event.database_role == value(sql, "SELECT current_user::text")


async def test_a_stale_version_is_refused_and_stores_nothing(store, replica):
    await record(store, task(), status("working"))
    await replica.append(chunk("theirs"), expected_version=2)
    for expected in (0, 1, 2, 9):
        with pytest.raises(errors.StaleVersionError, match=f"at version 3, not {expected}"):
            await store.append(chunk("mine"), expected_version=expected)
    with pytest.raises(errors.StaleVersionError):
        await store.append(task(ask="again"), expected_version=0)
    assert len(await events_of(store)) == 3
    assert (await store.append(chunk("mine", append=True), expected_version=3)).version == 4


async def test_turns_on_two_replicas_lose_nothing(store, replica):
    await record(store, task(), chunk("0"))
    for n, writer in enumerate([replica, store, replica, store], start=1):
        await writer.append(chunk(str(n), append=True))
    assert await texts_of(store) == list("01234")


async def test_concurrent_appends_to_one_task_all_land_once(store, replica):
    await record(store, task(), chunk("start"))
    writers = [store, replica] * 20
    results = await asyncio.gather(
        *(writer.append(chunk(str(n), append=True)) for n, writer in enumerate(writers))
    )
    texts = await texts_of(store)
    assert [texts[result.version - 2] for result in results] == [str(n) for n in range(40)]
    assert len(texts) == 41


@pytest.mark.parametrize("ending", ["completed", "canceled", "failed", "rejected"])
async def test_a_finished_task_refuses_a_write_and_records_the_refusal(store, ending):
    await record(store, task(), chunk("kept"), status(ending))
    before = await store.task("t")
    with pytest.raises(errors.TaskFinishedError, match=ending.upper()):
        await store.append(status("working"), expected_version=1)
    with pytest.raises(errors.TaskFinishedError):
        await store.append(chunk("late", append=True))
    assert await store.task("t") == before
    first, second = (await events_of(store))[3:]
    assert (first.type, first.version, first.state) == ("write.refused", None, None)
    assert first.more["attemptedState"] == "TASK_STATE_WORKING"
    assert second.payload["frame"]["artifactUpdate"]["artifact"]["parts"] == [{"text": "late"}]


async def test_refusals_are_bounded_per_task(store):
    await record(store, task(), status("completed"))
    for n in range(105):
        with pytest.raises(errors.TaskFinishedError):
            await store.append(chunk(str(n)))
    assert (await types_of(store)).count("write.refused") == 100


async def test_cancel_keeps_partial_artifacts_and_twice_is_one_event(store):
    await record(store, task(), status("working", says="on it"), chunk("half"))
    first = await store.cancel("t", reason="why\0not")
    again = await store.cancel("t", reason="other"), await store.append(status("canceled"))
    assert (first.version, first.stored) == (4, True)
    assert {(a.version, a.stored) for a in again} == {(4, False)}
    assert await texts_of(store) == ["half"]
    assert (await store.task("t")).task.history[-1].parts[0].text == "on it"
    assert [e.payload.get("reason") for e in await events_of(store)][3:] == ["why\0not"]


async def test_cancel_of_a_completed_task_is_refused(store):
    await record(store, task(), status("completed"))
    with pytest.raises(errors.TaskFinishedError):
        await store.cancel("t")


async def test_a_cancel_in_an_old_snapshot_goes_on_top(store):
    await record(store, task(), chunk("half"))
    await store.append(task(name="canceled"))
    assert await texts_of(store) == ["half"]
    assert (await store.task("t")).task.status.state == "TASK_STATE_CANCELED"


async def test_cancel_and_complete_race_has_one_winner(store, replica):
    for n in range(40):
        await store.append(task(f"t{n}"))
        canceled, completed = await asyncio.gather(
            replica.cancel(f"t{n}"),
            store.append(status("completed", f"t{n}")),
            return_exceptions=True,
        )
        [loser] = [r for r in (canceled, completed) if isinstance(r, errors.TaskFinishedError)]
        ended = "TASK_STATE_COMPLETED" if loser is canceled else "TASK_STATE_CANCELED"
        assert loser.state == (await store.task(f"t{n}")).task.status.state == ended


async def test_a_repeated_key_gets_the_first_result(store, replica):
    await record(store, task(), chunk("one"))
    first = await store.append(chunk("two", append=True), idempotency_key="k", expected_version=2)
    await store.append(status("completed"))
    again = await replica.append(chunk("two", append=True), idempotency_key="k", expected_version=2)
    assert again == first
    assert len(await events_of(store)) == 4


async def test_a_repeated_key_on_a_refused_write_is_refused_again_and_recorded_once(store):
    await record(store, task(), status("completed"))
    for _ in range(2):
        with pytest.raises(errors.TaskFinishedError):
            await store.append(chunk("late"), idempotency_key="k")
    assert (await types_of(store)).count("write.refused") == 1


async def test_the_same_key_with_other_content_is_a_conflict_within_one_owner(store):
    await store.append(task(), idempotency_key="k")
    with pytest.raises(errors.IdempotencyKeyReusedError):
        await store.append(task("other"), idempotency_key="k")
    assert (await store.append(task("other"), idempotency_key="k", owner="b")).version == 1


async def test_append_to_a_missing_artifact_is_refused(store, replica):
    await store.append(task())
    with pytest.raises(errors.InvalidInputError, match="no artifact 'a'"):
        await store.append(chunk("x", append=True))
    assert await types_of(store) == ["task.created"]
    await replica.append(chunk("made elsewhere"))
    assert (await store.append(chunk("x", append=True))).version == 3


async def test_an_update_needs_its_task_in_its_context(store):
    with pytest.raises(errors.TaskNotFoundError):
        await store.append(status("working"))
    await store.append(task())
    for frame in (status("working", contextId="other"), task(context_id="other")):
        with pytest.raises(errors.InvalidInputError, match="not in context 'other'"):
            await store.append(frame)


async def test_one_task_id_created_in_two_contexts_at_once_has_one_home(store, replica):
    for n in range(20):
        results = await asyncio.gather(
            store.append(task(f"t{n}", "a")),
            replica.append(task(f"t{n}", "b")),
            return_exceptions=True,
        )
        assert sorted(type(r).__name__ for r in results) == ["Appended", "InvalidInputError"]


async def test_an_unchanged_snapshot_is_no_event(store):
    await store.append(task())
    appended = await store.append(task())
    assert (appended.version, appended.stored) == (1, False)


async def test_a_message_without_a_task_is_in_the_timeline(store):
    appended = await store.append({"message": message("hello", contextId="c")})
    await store.append(task())
    assert appended.version is None
    assert [e.type async for e in store.context_events("c")] == ["context.message", "task.created"]
    with pytest.raises(errors.InvalidInputError, match="contextId"):
        await store.append({"message": message("nowhere")})


async def test_a_hidden_task_stays_readable_and_cannot_change(store):
    await store.append(task())
    assert [(await store.hide("t")).stored for _ in range(2)] == [True, False]
    with pytest.raises(errors.TaskHiddenError):
        await store.append(status("working"))
    assert await types_of(store) == ["task.created", "task.hidden"]


async def test_owners_are_sealed_off(store):
    await store.append(task(ask="a's"), owner="a")
    await store.append(task(ask="b's"), owner="b")
    await store.cancel("t", owner="a")
    assert (await store.task("t", owner="b")).task.to_json() == task(ask="b's")["task"]
    assert [event.sequence for event in await events_of(store, owner="b")] == [1]
    for call in (store.task("t"), store.cancel("t"), store.hide("t"), store.branches("c")):
        with pytest.raises(errors.NotFoundError):
            await call


async def test_agents_share_a_context_and_not_their_tasks(url):
    async with EventStore(url, agent="one") as one, EventStore(url, agent="two") as two:
        await one.append(task("t1"))
        await two.append(task("t2"))
        with pytest.raises(errors.InvalidInputError, match="another agent"):
            await two.append(status("working", "t1"))
        await two.cancel("t1")
        timeline = [(e.sequence, e.agent) async for e in one.context_events("c")]
    assert timeline == [(1, "one"), (2, "two"), (3, "one")]


@pytest.mark.parametrize("name", ["x" * 39, "😀" * 255, "a/b:c%d e", "任务", "'; DROP TABLE --"])
async def test_awkward_ids_work(store, name):
    await store.append(task(name, name), owner=name, subject=name, actor=Actor("client", name))
    await store.cancel(name, owner=name)
    assert [b.task_id for b in (await store.branches(name, owner=name)).branches] == [name]


async def test_an_owner_that_is_not_text_is_a_clear_error(store):
    for write in (store.append(task(), owner=["a"]), store.append_all([task()], owner=["a"])):
        with pytest.raises(errors.InvalidInputError, match="owner must be text, not list"):
            await write


@pytest.mark.parametrize(
    ("name", "cause"),
    [("x" * 256, "limit is 255"), ("a\0b", "NUL"), ("\ud800", "surrogate|string")],
)
async def test_an_impossible_id_gets_a_clear_error(store, name, cause):
    for call in (
        store.append(task(name)),
        store.append(task(context_id=name)),
        store.append(task(references=[name])),
        store.append(task(), owner=name),
        store.task(name),
        store.branches(name),
        store.tasks(owner=name),
    ):
        with pytest.raises(errors.InvalidInputError, match=cause):
            await call


async def test_what_was_sent_is_what_is_read(store):
    parts = [
        {"text": "nul \0 emoji 😀", "futurePartField": None},
        {"text": ""},
        {},
        {"data": {"big": 9007199254740993, "one": 1, "float": 1.0, "k\0": [None]}},
        {"raw": "_-8", "filename": "f.bin", "mediaType": "application/octet-stream"},
        {"url": "https://example.com/f"},
    ]
    sent = task(artifacts=[{"artifactId": "a", "parts": parts}], generation=10**30)
    sent["task"]["status"]["timestamp"] = "2026-01-01T10:00:00.123456789+02:00"
    await store.append(sent)
    assert canonical((await store.task("t")).task.to_json()) == canonical(sent["task"])


@settings(max_examples=40)
@given(st.uuids(), st.lists(strategies.tasks, min_size=1, max_size=4))
async def test_every_version_reads_back_as_the_snapshot_that_made_it(store, task_id, snapshots):
    task_id = f"{task_id}-{len((await store.tasks(limit=1000)).items)}"
    made = {}
    for snapshot in snapshots:
        snapshot = {"id": task_id, "contextId": "c", **snapshot}
        made[(await store.append({"task": snapshot})).version] = snapshot
    for version, snapshot in made.items():
        found = await store.task(task_id, version=version)
        assert canonical(found.task.to_json()) == canonical(snapshot)


async def test_content_that_cannot_be_stored_is_refused_whole(store):
    with pytest.raises(errors.InvalidInputError, match=r"surrogate|string"):
        await store.append(task(metadata={"x": "\udc00"}))
    with pytest.raises(errors.InvalidInputError, match="limit is 33,554,432"):
        await store.append(task(ask="x" * 2**25))
    assert (await store.contexts()).items == []


async def test_a_task_as_of_a_version_or_a_time(store):
    await record(store, task(), chunk("one"), chunk("two", append=True))
    times = [event.recorded_at for event in await events_of(store)]
    assert await texts_of(store, version=2) == await texts_of(store, at=times[1]) == ["one"]
    assert (await store.task("t", at=times[2] - timedelta(microseconds=1))).version == 2
    with pytest.raises(errors.NotFoundError, match="no version 4; its latest is 3"):
        await store.task("t", version=4)
    with pytest.raises(errors.NotFoundError, match="did not exist"):
        await store.task("t", at=times[0] - timedelta(microseconds=1))
    with pytest.raises(errors.InvalidInputError, match="no time zone"):
        await store.task("t", at=times[0].replace(tzinfo=None))


async def test_time_zones_and_date_styles_change_no_instant(url, store, sql):
    sql.execute(f"ALTER DATABASE {sql.info.dbname} SET timezone = 'Pacific/Chatham'")
    options = "-c timezone=America/St_Johns -c datestyle=German"
    async with EventStore(make_conninfo(url, options=options)) as far:
        await record(far, task(), status("working", at="2026-06-01T12:00:00+05:45"))
        events = await events_of(far)
    assert events == await events_of(store)
    assert events[1].status_at == datetime(2026, 6, 1, 6, 15, tzinfo=UTC)
    assert events[1].to_json()["statusAt"] == "2026-06-01T06:15:00Z"


async def test_a_long_context_is_read_across_pages(store):
    loose = [{"message": message(str(n), contextId="c")} for n in range(1100)]
    await asyncio.gather(*map(store.append, loose))
    await record(store, task(), *(chunk("x" * 3_000_000) for _ in range(3)))
    assert [e.sequence async for e in store.context_events("c")] == list(range(1, 1105))


async def test_late_chunks_do_not_read_the_task_again(store, replica, monkeypatch):
    await record(store, task(), chunk("one"))
    await replica.cancel("t")
    monkeypatch.delattr(task_cache, "task_rows")
    for _ in range(3):
        with pytest.raises(errors.TaskFinishedError):
            await store.append(chunk("late", append=True))
    assert (await types_of(store)).count("write.refused") == 3


async def test_each_task_without_a_context_gets_its_own(store):
    def bare(task_id, name="working"):
        return {"task": {"id": task_id, "status": task(name=name)["task"]["status"]}}

    await store.append(bare("one"))
    await store.append_all([bare("two"), chunk("x", "two")])
    await store.put_task(bare("three")["task"])
    await store.append(bare("one", "completed"))
    tasks, version = EventSourcedTaskStore(store), TaskVersion.MISSING
    for state in (pb.TASK_STATE_WORKING, pb.TASK_STATE_COMPLETED):
        version = await save(tasks, pb.Task(id="four", status={"state": state}), version)
    for name in ("one", "two", "three", "four"):
        assert [branch.task_id for branch in (await store.branches(name)).branches] == [name]
        assert (await store.task(name)).task.context_id == name


async def test_a_new_task_is_stored_without_looking_for_it(replica, traffic):
    assert (await replica.append(task())).version == 1
    assert traffic.times_read("[]") == 0
    with pytest.raises(errors.TaskNotFoundError):
        await replica.append(chunk("for no task", "other"))
    assert traffic.times_read("[]") == 1


@pytest.mark.parametrize("state", ["working", "completed", "canceled"])
@pytest.mark.parametrize("has_news", [False, True])
async def test_a_task_that_was_taken_for_new_fares_as_one_that_was_known(
    store, replica, state, has_news
):
    found = []
    for owner, writer in (("known", store), ("guessed", replica)):
        await record(store, task(), chunk("a"), status(state), owner=owner)
        whole = (await store.task("t", owner=owner)).to_json()["task"]
        whole |= {"metadata": {"late": True}} if has_news else {}
        try:
            answer = (await writer.append({"task": whole}, owner=owner)).version
        except errors.TaskFinishedError as error:
            answer = error.state
        events = (await events_of(store, owner=owner))[3:]
        found.append((answer, [(event.type, event.more, event.payload) for event in events]))
    assert found[0] == found[1]
    assert len(found[0][1]) == (has_news and state != "canceled")
