import json

import pytest

from eventstore.errors import InvalidInputError
from tests.importing.captures import asks, bring, lines, planned, rpc, warned
from tests.support.frames import chunk, events_of, status, task, texts_of

MISSED = "nested frame that an earlier import went past"
KEYS = ["message", "msg", "result", "error", "request", "task", "tasks", "status", "params", "data"]


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("encode", [dict, json.dumps, lambda frame: [frame]])
def test_a_frame_is_found_under_a_key_that_a2a_has_too(key, encode):
    report, steps = planned([{"time": 1, key: encode(rpc(chunk("x")))}, {key: encode(task("u"))}])
    assert ([step.task_id for step in steps], report.warnings) == (["t", "u"], [])


def test_a_record_that_is_labelled_like_a_frame_gives_the_frame_in_it():
    _, [step] = planned([{"kind": "status-update", "payload": status("working")}])
    assert step.frame == status("working")


def test_other_systems_tasks_and_a_models_chat_are_not_traffic():
    others = [
        {"task": {"name": "send_mail"}},
        {"id": 7, "status": {"state": "RUNNING"}},
        {"messages": [{"role": "user", "parts": [{"text": "hi"}]}]},
        {"sessionId": "s", "message": {"role": "user", "content": [{"text": "hi"}]}},
        {"id": "m", "sessionId": "s", "role": "assistant", "parts": [{"text": "hi"}]},
        {"jsonrpc": "2.0", "id": 1, "result": {"content": [{"type": "text", "text": "hi"}]}},
        {"error": {"code": 429}},
    ]
    report, steps = planned([*({"extra": one} for one in others), *others[2:5], task()])
    assert (len(steps), report.warnings) == (1, [])


def test_an_invalid_nested_frame_is_an_error_that_names_its_key():
    with pytest.raises(InvalidInputError, match=r"line 1 \(a\[0\].b\): Unknown task state"):
        planned([{"a": [{"b": status("sleeping")}]}])


STREAM = [rpc(status("working")), rpc(chunk("a")), *[rpc(chunk("b", append=True))] * 2]


def test_keys_are_those_of_the_first_release():
    _, steps = planned([asks("go"), *STREAM])
    assert steps[-1].key == "20895f9d5d4200cbd4737c3f67f9ec5ee6062d904f0e922e3a2ebc5ba285c7bb"


@pytest.mark.parametrize("nested_first", [True, False])
async def test_a_log_with_each_frame_both_bare_and_nested_stores_it_once(store, nested_first):
    await bring(store, [asks("go"), *STREAM])
    twice = [[{"body": frame}, frame][:: 1 if nested_first else -1] for frame in STREAM]
    assert (await bring(store, lines([asks("go")]) + "".join(map(lines, twice)))).events == 0
    assert await texts_of(store) == ["a", "b", "b"]


async def test_nested_frames_are_not_added_to_a_task_that_was_imported_without_them(store):
    answers = [*STREAM, rpc(status("completed"))]
    await bring(store, answers)
    before = await events_of(store)
    report = await bring(store, [{"sent": asks("go")}, *answers])
    assert await events_of(store) == before
    assert list(warned(report)) == [MISSED]


@pytest.mark.parametrize(
    "record",
    [
        {"skills": ["weather"]},
        {"jsonrpc": "2.0", "id": 1, "result": {}},
        {"jsonrpc": "2.0", "id": 1, "error": {"code": -32603}},
        {"jsonrpc": "2.0", "id": 1, "method": "GetTask", "params": {"id": "t"}},
    ],
)
def test_a_frame_is_found_beside_the_keys_of_a_card_or_of_json_rpc(record):
    _, [step] = planned([{**record, "response": status("working")}])
    assert step.frame == status("working")


async def test_nested_frames_are_not_put_behind_later_ones_that_are_here(store):
    await bring(store, [STREAM[0], *STREAM[2:]])
    longer = [STREAM[0], {"body": STREAM[1]}, *STREAM[2:], {"body": chunk("c", append=True)}]
    report = await bring(store, longer)
    assert await texts_of(store) == ["b", "b", "c"]
    assert warned(report) == {MISSED: ["line 2 (body)"]}
