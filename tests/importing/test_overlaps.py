"""A poll or a cancel that is made while a stream is open."""

import json
from datetime import UTC, datetime

import pytest

from tests.importing.captures import asks, bring, cassette, exchange, har, rpc
from tests.support.frames import chunk, status, task, texts_of, types_of


def at(second):
    return datetime(2026, 1, 1, 0, 0, second, tzinfo=UTC).isoformat().replace("+00:00", "Z")


def snapshot(name, *texts, second=None):
    found = task(name=name, artifacts=[{"artifactId": "a", "parts": [{"text": t} for t in texts]}])
    found["task"]["status"] |= {"timestamp": at(second)} if second else {}
    return found


def stream(*ending, is_timed=False):
    frames = [task(), status("working", at=is_timed and at(1)), chunk("a"), chunk("b", append=True)]
    frames += [status(name, at=is_timed and at(9)) for name in ending]
    return exchange(asks("do it"), list(map(rpc, frames)))


def call(method, answer):
    return exchange(
        {"jsonrpc": "2.0", "id": 2, "method": method, "params": {"id": "t"}}, rpc(answer, 2)
    )


def timed(*entries):
    found = json.loads(har([one for one, _, _ in entries]))
    for entry, (_, start, end) in zip(found["log"]["entries"], entries, strict=True):
        entry |= {"startedDateTime": at(start), "time": (end - start) * 1000}
    return json.dumps(found)


async def check(store, content, state):
    for _ in range(2):
        assert (await bring(store, content)).warnings == []
        assert (await store.task("t")).task.status.state == f"TASK_STATE_{state.upper()}"
        assert await texts_of(store) == ["a", "b"]
        assert "write.refused" not in await types_of(store)


@pytest.mark.parametrize("order", [1, -1], ids=["as they began", "as they ended"])
@pytest.mark.parametrize(
    ("ending", "method", "answer", "state"),
    [
        (["completed"], "GetTask", snapshot("working", "a"), "completed"),
        (["input-required"], "GetTask", snapshot("working", "a", "b"), "input_required"),
        (["completed"], "GetTask", snapshot("working", "an earlier draft"), "completed"),
        (["canceled"], "CancelTask", snapshot("canceled", "a"), "canceled"),
        ([], "CancelTask", snapshot("canceled", "a"), "canceled"),
    ],
)
async def test_a_har_file_is_read_in_the_order_of_time(store, order, ending, method, answer, state):
    entries = [(stream(*ending), 0, 10), (call(method, answer), 4, 5)]
    await check(store, timed(*entries[::order]), state)


@pytest.mark.parametrize("is_timed", [False, True])
async def test_without_the_exchanges_times_a_snapshot_shows_its_age_itself(store, is_timed):
    older = snapshot("working", "a", "b", second=1) if is_timed else snapshot("working", "a")
    exchanges = [stream("completed", is_timed=is_timed), call("GetTask", older)]
    await check(store, json.dumps(cassette(exchanges)), "completed")


async def test_a_poll_after_the_stream_was_cut_off_moves_the_task_on(store):
    entries = (stream(), 0, 3), (call("GetTask", snapshot("completed", "new")), 4, 5)
    await bring(store, timed(*entries))
    assert await texts_of(store) == ["new"]


@pytest.mark.parametrize(
    ("ending", "during", "answer", "state"),
    [
        (["input-required"], (1, 11), task(name="working"), "input_required"),
        (["completed"], (9, 11), snapshot("working", "a", "b"), "completed"),
        (["completed"], (4, 5), snapshot("working", "ab, as a longer draft"), "completed"),
        ([], (8, 9), snapshot("input-required", "a", "b"), "input_required"),
    ],
)
async def test_a_poll_that_overlaps_a_streams_end(store, ending, during, answer, state):
    await check(store, timed((stream(*ending), 0, 10), (call("GetTask", answer), *during)), state)


@pytest.mark.parametrize(("ending", "until"), [(["completed"], 10), (["completed"], 11), ([], 20)])
async def test_a_subscription_during_a_stream_doubles_nothing(store, ending, until):
    frames = [snapshot("working", "a"), chunk("b", append=True), status("completed")]
    subscription = subscribing(*frames)
    await check(store, timed((stream(*ending), 0, 10), (subscription, 4, until)), "completed")


@pytest.mark.parametrize("state", ["working", "input-required", "completed"])
async def test_a_later_snapshot_may_have_a_shorter_answer(store, state):
    await bring(store, [snapshot("working", "Total: 100"), snapshot(state, "Total: 10")])
    assert await texts_of(store) == ["Total: 10"]


@pytest.mark.parametrize("is_har", [False, True])
async def test_so_may_the_ending_after_a_stream(store, is_har):
    entries = (stream(), 0, 3), (call("GetTask", snapshot("completed", "a")), 4, 5)
    await bring(store, timed(*entries) if is_har else json.dumps(cassette([e[0] for e in entries])))
    assert await texts_of(store) == ["a"]


def subscribing(*frames):
    asked = {"jsonrpc": "2.0", "id": 2, "method": "SubscribeToTask", "params": {"id": "t"}}
    return exchange(asked, [rpc(frame, 2) for frame in frames])


@pytest.mark.parametrize("until", [10, 20])
async def test_overlapping_streams_keep_each_of_equal_tokens_once(store, until):
    frames = [status("working", says="Pay"), chunk("1")]
    frames += [chunk(token, append=True) for token in ("0", "0", "", "0")]
    frames += [status("working", says=token) for token in "1007"] + [status("completed")]
    first = exchange(asks("do it"), list(map(rpc, [task(), *frames[:9]])))
    later = subscribing(snapshot("working", "1", "0"), *frames[3:])
    await bring(store, timed((first, 0, 10), (later, 4, until)))
    [branch] = (await store.branches("c")).branches
    assert branch.artifacts[0].text == "1000"
    assert [one.parts[0].text for one in branch.messages[1:]] == ["Pay", *"1007"]


@pytest.mark.parametrize("during", [(19, 23), (12, 30)])
async def test_a_read_that_began_before_a_follow_up_comes_after_it(store, during):
    first = exchange(asks("do it"), list(map(rpc, [task(), chunk("a"), status("input-required")])))
    rest = [status("working"), chunk("b", append=True), status("completed")]
    follow_up = exchange(asks("more", 3, taskId="t"), [rpc(frame, 3) for frame in rest])
    read = call("GetTask", snapshot("working", "a", "b"))
    read = subscribing(snapshot("input-required", "a"), *rest) if during[1] == 30 else read
    await check(store, timed((first, 0, 10), (follow_up, 20, 30), (read, *during)), "completed")
