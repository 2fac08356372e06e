import pytest

from eventstore.errors import InvalidInputError
from eventstore.model.limits import MAX_REFERENCES
from tests.importing.captures import asks, bring, rpc, said
from tests.support.frames import message, status, task


async def test_overlapping_rest_requests_stay_out_of_each_others_tasks(store):
    requests = [{"message": message(text)} for text in ("one", "two")]
    await bring(store, [*requests, task("t", ask="one"), task("u", ask="two")])
    assert (await said(store, "t"), await said(store, "u")) == (["one"], ["two"])


async def test_a_request_is_not_given_to_a_task_of_another_context(store):
    answers = [rpc(status("working", "u", contextId="d")), rpc(status("working", contextId="c"))]
    await bring(store, [asks("mine", contextId="c"), *answers])
    assert (await said(store, "t"), await said(store, "u")) == (["mine"], [])


async def test_a_guess_between_requests_is_named(store):
    report = await bring(store, [asks("one"), asks("two"), rpc(task(history=[]))])
    assert list(report.assumed) == ["Of requests that share an id, the latest got the answer"]


async def test_a_request_that_failed_does_not_join_the_next_task(store):
    error = {"jsonrpc": "2.0", "id": 1, "error": {"code": -32603, "message": "down"}}
    await bring(store, [asks("lost"), error, rpc(task(history=[]))])
    assert await said(store) == []


async def test_an_echoed_turn_is_one_message(store):
    echo = rpc({"message": message("yes", taskId="t", contextId="c")})
    await bring(store, [task(), asks("yes", taskId="t"), echo, status("completed")])
    assert await said(store) == ["do it", "yes"]


async def test_a_redacted_exchange_is_not_brought_back(store):
    frames = [asks("secret"), rpc({"message": message("noted", "agent", contextId="c")})]
    await bring(store, frames)
    await store.redact(context_id="c", reason="why")
    report = await bring(store, frames)
    assert (report.events, report.skipped) == (0, {"message in a redacted context": 2})


async def test_a_message_without_a_task_keeps_its_references(store):
    await bring(
        store, [{"message": message("see", "agent", contextId="c", referenceTaskIds=["t"])}]
    )
    assert [event.links async for event in store.context_events("c")] == [{"references": ["t"]}]


async def test_a_limit_that_only_request_and_answer_together_break_names_the_line(store):
    request = asks("go", referenceTaskIds=[f"r{n}" for n in range(MAX_REFERENCES)])
    answer = task(history=[message("on it", "agent", referenceTaskIds=["one more"])])
    with pytest.raises(InvalidInputError, match=r"capture, line 2: .*limit.*Part of this file"):
        await bring(store, [request, rpc(answer)])
