"""What the library offers beyond single appends and the audit. tests/api has the same over HTTP."""

import asyncio
import json

import pytest

from eventstore import errors
from tests.support.frames import chunk, file_chunk, record, status, task, texts_of, types_of


async def test_a_versioned_task_is_json_too(store):
    await store.append(task())
    assert json.loads(json.dumps((await store.task("t")).to_json())) == {**task(), "version": 1}


async def test_a_batch_is_stored_whole_or_not_at_all(store):
    await record(store, task(), chunk("one"))
    orphan = chunk("lost", artifact="never begun", append=True)
    with pytest.raises(errors.InvalidInputError, match=r"frame 3.*no artifact"):
        await store.append_all([chunk("two", append=True), task("u"), orphan])
    with pytest.raises(errors.StaleVersionError, match="at version 2, not 7"):
        await store.append_all([chunk("two", append=True)] * 2, expected_version=7)
    assert await store.owners_of(task_id="u") == []

    batch = [chunk("two", append=True), chunk("three", append=True)]
    for _ in range(2):
        appended = await store.append_all(batch, expected_version=2, idempotency_key="once")
        assert [one.version for one in appended] == [3, 4]
    await store.append(chunk("four", append=True))
    assert await texts_of(store) == ["one", "two", "three", "four"]


async def test_batches_and_single_appends_from_two_replicas_lose_and_double_nothing(store, replica):
    await record(store, task(), chunk("start"))

    async def write(writer, name):
        for n in range(15):
            frames = [chunk(f"{name}{n}{half}", append=True) for half in "ab"]
            await (writer.append_all(frames) if n % 2 else record(writer, *frames))

    await asyncio.gather(write(store, "x"), write(replica, "y"), write(store, "z"))
    texts = await texts_of(store)
    for name in "xyz":
        assert [t for t in texts if t[0] == name] == [
            f"{name}{n}{h}" for n in range(15) for h in "ab"
        ]


async def test_a_second_cancel_is_no_error_and_no_event_by_any_route(store, replica):
    await store.append(task())
    await replica.cancel("t")
    canceled = task(name="canceled")
    answers = [
        await store.append(status("canceled")),
        await store.append(canceled),
        await store.put_task(canceled["task"], must_exist=True),
        await store.cancel("t", expected_version=1),
        *await store.append_all([status("canceled"), canceled]),
    ]
    assert {(answer.version, answer.stored) for answer in answers} == {(2, False)}
    assert await types_of(store) == ["task.created", "task.status"]


async def test_a_chunk_in_a_copy_that_shows_the_cancel_is_recorded_as_refused(store, replica):
    await store.append(task())
    await store.cancel("t")
    copy = (await store.task("t")).task.to_json()
    late = {**copy, "artifacts": [{"artifactId": "a", "parts": [{"text": "late"}]}]}
    assert not (await replica.put_task(late)).stored
    assert (await types_of(store))[-1] == "write.refused"


async def test_a_refused_write_names_the_version_that_it_was_drafted_against(store, replica):
    await record(store, task(), chunk("one"))
    await replica.cancel("t")
    with pytest.raises(errors.TaskFinishedError):
        await store.append(chunk("late"), expected_version=1)
    refused = (await store.event_page(task_id="t")).items[-1]
    assert (refused.type, refused.more["basedOn"]) == ("write.refused", 2)


async def test_a_task_is_followed_to_its_end_and_from_a_cursor(store, replica):
    await store.append(task())
    following = aiter(await replica.follow_task("t"))
    assert (await anext(following)).version == 1
    await record(store, chunk("one"), status("completed"))
    assert [event.version async for event in following] == [2, 3]

    page = await store.event_page(task_id="t", limit=2)
    assert [e.version async for e in await store.follow_task("t", cursor=page.next_cursor)] == [3]
    ended = await store.follow_task("t", cursor="3")
    assert (ended.has_ended, [event async for event in ended]) == (True, [])


async def test_files_are_listed_and_read_within_their_owner(store):
    content = b"x" * 70_000
    await record(store, task(), file_chunk(content), owner="acme")
    [file] = (await store.files("c", owner="acme")).items
    assert await store.read_file("c", file.sha256, owner="acme") == (file, content)
    stored = (await store.event_page(task_id="t", owner="acme", with_files=False)).items[-1]
    assert stored.payload["files"][0]["sha256"] == file.sha256
    with pytest.raises(errors.ContextNotFoundError):
        await store.read_file("c", file.sha256)


async def test_a_batch_for_a_task_that_does_not_exist_is_refused_as_such(store):
    chunks = [chunk("x"), chunk("y", append=True)]
    with pytest.raises(errors.TaskNotFoundError, match="frame 1"):
        await store.append_all(chunks)
    with pytest.raises(errors.StaleVersionError):
        await store.append_all([task(), *chunks], expected_version=4)
    with pytest.raises(errors.TaskNotFoundError, match="frame 2"):
        await store.append_all([task(context_id="z"), chunk("x", contextId="a")])


@pytest.mark.parametrize("in_a_batch", [False, True])
@pytest.mark.parametrize("ending", [[], [status("completed")]])
@pytest.mark.parametrize("made_again", [0, 1, 3])
async def test_a_cached_task_is_forgotten_once_its_owner_was_erased(
    store, replica, in_a_batch, ending, made_again
):
    acme = {"owner": "acme"}
    await record(store, task(), chunk("old"), *ending, **acme)
    if not ending:
        await replica.cancel("t", **acme)
    await replica.redact(whole_owner=True, reason="left", **acme)
    frames = [chunk("new")] if made_again else [task(), chunk("new")]
    for frame in [task(), status("working"), status("working")][:made_again]:
        await replica.append(frame, **acme)
    await (store.append_all(frames, **acme) if in_a_batch else record(store, *frames, **acme))
    assert await texts_of(store, **acme) == ["new"]
    assert (await store.tasks(**acme)).items[0].ended_at is None
