import json

import pytest

from eventstore.errors import InvalidInputError
from tests.importing.captures import bring, exchange, har, lines, planned, rpc, warned
from tests.support.frames import chunk, events_of, states_of, status, task, texts_of

WHY = {"reason": "wrong city", "supersededBy": "next", "ticket": 7}
REFUSED = {"jsonrpc": "2.0", "id": 9, "error": {"code": -32002, "message": "no"}}
IDLE = "cancel request that canceled no task"


def cancels(task_id="t", metadata=WHY, method="CancelTask"):
    params = {"id": task_id, "metadata": metadata}
    return {"jsonrpc": "2.0", "id": 9, "method": method, "params": params}


def canceled(task_id):
    return task(task_id, name="canceled")


def transcript(task_id, status_line):
    body = json.dumps({"metadata": WHY})
    return f"POST /v1/tasks/{task_id}:cancel HTTP/1.1\n\n{body}\nHTTP/1.1 {status_line}\n"


def record(task_id, code):
    body = json.dumps({"metadata": WHY})
    return {"body": body, "method": "POST", "status": code, "url": f"/tasks/{task_id}:cancel"}


ACCEPTED = {
    "answer": lambda t: lines([cancels(t), rpc(canceled(t), 9)]),
    "0.3": lambda t: lines([cancels(t, method="tasks/cancel"), rpc(canceled(t), 9)]),
    "stream before": lambda t: lines([status("canceled", t), cancels(t)]),
    "stream after": lambda t: lines([cancels(t), status("canceled", t)]),
    "poll": lambda t: lines([cancels(t), rpc(task(t, name="working"), 9), REFUSED, canceled(t)]),
    "second try": lambda t: lines([cancels(t, {"reason": "x"}), REFUSED, cancels(t), canceled(t)]),
    "first wins": lambda t: lines([cancels(t), canceled(t), cancels(t, {"reason": "x"})]),
    "gRPC": lambda t: lines([{"name": f"tasks/{t}", "metadata": WHY}, canceled(t)]),
    "transcript": lambda t: transcript(t, "200 OK") + lines([canceled(t)]),
    "record": lambda t: lines([record(t, 200), canceled(t)]),
    "HAR": lambda t: har([exchange({"metadata": WHY}, canceled(t), f"/acme/tasks/{t}:cancel")]),
}
NOT_ACCEPTED = {
    "error": lambda t: lines([cancels(t), REFUSED]),
    "error behind a frame": lambda t: lines([cancels(t), rpc(status("working", t), 9), REFUSED]),
    "transcript": lambda t: transcript(t, "409 Conflict"),
    "record": lambda t: lines([record(t, 409)]),
    "HAR": lambda t: har([exchange({"metadata": WHY}, "", f"/tasks/{t}:cancel", 409)]),
    "HAR of JSON-RPC": lambda t: har([exchange(cancels(t), {**REFUSED, "id": None})]),
}


async def test_a_cancel_requests_cause_is_on_the_ending_wherever_that_comes(store):
    for number, (name, capture) in enumerate(ACCEPTED.items()):
        t = f"t{number}"
        content = lines([task(t), chunk("so far", t)]) + capture(t)
        first = await bring(store, content)
        ending = (await events_of(store, t))[-1]
        assert (ending.payload["reason"], ending.payload["metadata"]) == ("wrong city", WHY), name
        assert ending.links["supersededBy"] == "next"
        assert await texts_of(store, t) == ["so far"]
        again = await bring(store, content)
        assert (again.events, warned(again)) == (0, warned(first)), name
    branch = (await store.branches("c")).branches[0]
    assert (branch.cancellation.reason, branch.superseded_by.task_id) == ("wrong city", "next")


async def test_a_task_that_is_first_seen_canceled_has_the_reason(store):
    await bring(store, har([exchange({"reason": "typo"}, canceled("a/b"), "/tasks/a%2Fb:cancel")]))
    [event] = await events_of(store, "a/b")
    assert event.payload["reason"] == "typo"


async def test_a_refused_cancel_lends_no_reason(store):
    for number, (name, capture) in enumerate(NOT_ACCEPTED.items()):
        t = f"t{number}"
        report = await bring(store, lines([task(t)]) + capture(t) + lines([canceled(t)]))
        ending = (await events_of(store, t))[-1]
        assert "wrong city" not in str(ending), name
        assert IDLE in warned(report)


async def test_a_cancel_request_alone_cancels_nothing(store):
    report = await bring(store, [task(), cancels()])
    assert (await states_of(store, "t"), warned(report)) == (["submitted"], {IDLE: ["line 2"]})


def test_a_cause_that_cannot_be_stored_is_found_before_anything_is():
    with pytest.raises(InvalidInputError, match=r"line 1: The superseding task id.*limit"):
        planned([cancels(metadata={"supersededBy": "x" * 300}), canceled("t")])


async def test_a_reason_that_comes_after_the_ending_was_imported_is_named(store):
    stream = [task(), status("canceled")]
    await bring(store, stream)
    report = await bring(store, [*stream, cancels()])
    assert warned(report) == {
        "cancel request for a task that is here as canceled without it": ["line 3"]
    }
