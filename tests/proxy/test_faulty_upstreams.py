"""An upstream that hangs, dies, talks rubbish or cannot cancel gives a clear ending."""

import asyncio
import json

import pytest
from a2a.server.routes import create_agent_card_routes
from a2a.types import a2a_pb2 as pb
from a2a.utils import errors
from starlette.applications import Starlette
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from eventstore.proxy import follower, relay, transport
from tests.support.calls import on_record, recorded
from tests.support.frames import chunk, ending_of, eventually, message, states_of, status, texts_of
from tests.support.proxying import cancel_outcome, failure_text, ids_of, say
from tests.support.scripted import Stream, card, request

TASK = {"task": {"id": "t", "contextId": "c", "status": {"state": "TASK_STATE_WORKING"}}}
UNKNOWN = "The outcome of this task is unknown: the agent may have done the work."


def frames(*results, then_hangs=False):
    async def lines():
        for result in results:
            body = json.dumps({"jsonrpc": "2.0", "id": 1, "result": result})
            yield result if isinstance(result, str) else f"data: {body}\n\n"
        if then_hangs:
            await asyncio.Event().wait()

    return StreamingResponse(lines(), media_type="text/event-stream")


def error(code, text="no"):
    return JSONResponse({"jsonrpc": "2.0", "id": 1, "error": {"code": code, "message": text}})


@pytest.fixture(autouse=True)
def _few_misses(monkeypatch):
    monkeypatch.setattr(follower, "MOST_MISSES", 3)


async def answering(stage, *answers, **options):
    """A client of a proxy, whose upstream gives these answers to messages, and knows no task."""
    waiting = list(answers)

    async def rpc(request):
        is_message = "Message" in (await request.json())["method"]
        return waiting.pop(0) if is_message else error(-32001)

    def make_app(url):
        routes = create_agent_card_routes(card(("JSONRPC", url)))
        return Starlette(routes=[*routes, Route("/", rpc, methods=["POST"])])

    return await stage.client((await stage.proxy((await stage.app(make_app)).url, **options)).url)


RUBBISH = {
    "a web page": (lambda: Response("<html>", media_type="text/html"), "no valid A2A answer"),
    "an empty stream": (frames, "closed its stream without a valid answer"),
    "a task with no id": (lambda: frames({"task": {"id": ""}}), "without a valid answer"),
    "an endless id": (lambda: frames({"task": {"id": "x" * 300}}), "without a valid answer"),
    "an endless frame": (lambda: frames("data: " + "x" * 10**6, then_hangs=True), "no valid"),
    "a packed answer": (lambda: Response(b"x", headers={"content-encoding": "gzip"}), "no valid"),
    "silence at once": (lambda: frames(then_hangs=True), "no progress for"),
    "silence later": (lambda: frames(TASK, then_hangs=True), "no progress for"),
}


@pytest.mark.parametrize("kind", RUBBISH)
async def test_the_task_fails_and_says_that_its_outcome_is_unknown(stage, store, monkeypatch, kind):
    monkeypatch.setattr(transport, "MAX_FRAME_BYTES", 500_000)
    answer, cause = RUBBISH[kind]
    timeout = 1 if "silence" in kind else 60
    stream = say(await answering(stage, answer(), timeout=timeout))
    assert (await stream.closed())[-1] == "failed"
    assert failure_text(stream).startswith(UNKNOWN)
    assert cause in failure_text(stream)
    assert (await store.task(ids_of(stream)[0])).task.metadata == {
        "eventstore/outcomeUnknown": True
    }


async def test_a_stream_that_is_given_up_leaves_its_cause_on_record(stage, store, monkeypatch):
    monkeypatch.setattr(transport, "MAX_FRAME_BYTES", 500_000)
    stream = say(await answering(stage, frames(TASK, "data: " + "x" * 10**6, then_hangs=True)))
    assert (await stream.closed())[-1] == "failed"
    assert failure_text(stream) == f"{UNKNOWN} The upstream agent no longer knows this task."
    assert "500,000" in str((await on_record(store, "frame.skipped", ids_of(stream)[0])).payload)


ERRORS = {
    "a gateway's": (lambda: Response("oops", 502), "502"),
    "an internal one": (lambda: error(-32603, "out of memory"), "out of memory"),
    "one of its own": (lambda: error(-32050, "over quota"), "over quota"),
}


@pytest.mark.parametrize("kind", ERRORS)
async def test_an_error_is_passed_on_and_fails_no_task(stage, store, kind):
    answer, cause = ERRORS[kind]
    with pytest.raises(errors.A2AError, match=cause):
        await say(await answering(stage, answer())).closed()
    [context] = (await store.contexts()).items
    _, unanswered, failed = [event async for event in store.context_events(context.context_id)]
    assert unanswered.more["outcome"] == "unanswered"
    assert cause in failed.payload["error"]["message"]


ODD = {
    "an empty frame": ({}, "no Task, no Message"),
    "half a frame": ('data: {"json\n\n', "not JSON"),
    "another task's": (status("completed", "other"), "another task"),
    "an unknown state": (status("pondering"), "Unknown task state"),
    "two kinds of content": (message("x") | {"parts": [{"text": "", "url": ""}]}, "one kind"),
}


@pytest.mark.parametrize("kind", ODD)
async def test_a_frame_that_the_task_cannot_take_is_recorded_and_fails_nothing(stage, store, kind):
    odd, cause = ODD[kind]
    stream = say(await answering(stage, frames(TASK, odd, chunk("x"), status("completed"))))
    assert await stream.closed() == ["task working", "chunk x", "completed"]
    [skipped] = await recorded(store, "frame.skipped", ids_of(stream)[0])
    assert cause in skipped.payload["reason"]
    assert skipped.payload["text"]


async def test_what_comes_after_the_ending_or_a_reply_is_recorded(stage, store):
    reply = {"message": message("Done", "agent")}
    client = await answering(
        stage, frames(TASK, status("completed"), chunk("late")), frames(reply, chunk("later"))
    )
    await (stream := say(client)).closed()
    assert "late" in json.dumps(
        (await on_record(store, "write.refused", ids_of(stream)[0])).payload
    )
    assert await say(client, context_id="c").closed() == ["reply Done"]

    async def skipped():
        return [e async for e in store.context_events("c") if e.type == "frame.skipped"]

    assert "later" in (await eventually(skipped))[0].payload["text"]


async def test_a_task_that_the_upstream_forgets_while_it_works_has_an_unknown_outcome(stage, store):
    stream = say(await answering(stage, frames(TASK, chunk("x"))))
    assert await stream.closed() == ["task working", "chunk x"]
    ending = json.dumps((await ending_of(store, ids_of(stream)[0])).payload)
    assert f"{UNKNOWN} The upstream agent no longer knows this task." in ending


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
async def test_every_form_of_an_event_stream_is_read(stage, end):
    half = json.dumps({"result": chunk("half \ud83d, whole \ud83d\ude00, \\ud83d")}, indent=1)
    lines = ["\ufeffdata:" + json.dumps({"result": TASK}), "", ": ping", "id: 1", "event: message"]
    lines += [*(f"data: {line}" for line in half.splitlines()), ""]
    whole = end.join([*lines, "data: " + json.dumps({"result": status("completed")})])
    stream = say(
        await answering(stage, frames(*(whole[at : at + 5] for at in range(0, len(whole), 5))))
    )
    said = "chunk half \ufffd, whole \U0001f600, \\ud83d"
    assert await stream.closed() == ["task working", said, "completed"]


async def test_many_frames_may_add_up_to_more_than_the_limit_of_one(stage, monkeypatch):
    monkeypatch.setattr(transport, "MAX_FRAME_BYTES", 500_000)
    chunks = [chunk("x" * 100_000, append=True) for _ in range(10)]
    stream = say(await answering(stage, frames(TASK, *chunks, status("completed"))))
    assert (await stream.closed())[-1] == "completed"
    assert len(stream.words) == 12


@pytest.mark.parametrize("size", [7, 10_000])
async def test_a_time_without_a_zone_is_utc_and_content_that_looks_like_one_stays(
    stage, store, size
):
    when = {"state": "TASK_STATE_COMPLETED", "timestamp": "2026-12-01T09:30:00.250"}
    ending = {"statusUpdate": {"taskId": "t", "contextId": "c", "status": when}}
    lookalike = json.dumps({"error": {"code": 1}, "status": when})
    whole = "".join([line async for line in frames(TASK, chunk(lookalike), ending).body_iterator])
    pieces = [whole[at : at + size] for at in range(0, len(whole), size)]
    stream = say(await answering(stage, frames(*pieces)))
    assert (await stream.closed())[-1] == "completed"
    stored = (await store.task(ids_of(stream)[0])).task
    assert stored.status.timestamp == "2026-12-01T09:30:00.250Z"
    assert stored.artifacts[0].parts[0].text == lookalike


async def test_a_message_inside_a_stream_is_kept(stage, store):
    stream = say(await answering(stage, frames(TASK, {"message": message("Done", "agent")})))
    await stream.closed()
    assert stream.frames[1].status_update.status.message.parts[0].text == "Done"
    assert await recorded(store, "working", ids_of(stream)[0])


async def test_a_request_that_the_upstream_turns_down_makes_no_task(stage, store):
    with pytest.raises(errors.ContentTypeNotSupportedError, match="only text"):
        await say(await answering(stage, error(-32005, "only text"))).closed()
    [context] = (await store.contexts()).items
    kinds = [event.type async for event in store.context_events(context.context_id)]
    assert kinds == ["request.received", "execution.failed"]


@pytest.mark.parametrize("refusal", [Response(status_code=429), error(-32602)])
async def test_a_request_that_the_upstream_turned_down_runs_when_it_is_sent_again(stage, refusal):
    client = await answering(stage, refusal, frames(TASK, status("completed")))
    params = request("anything")
    with pytest.raises(errors.A2AError):
        await Stream(client.send_message(params)).closed()
    for _ in ("runs", "is joined"):
        assert (await Stream(client.send_message(params)).closed())[-1] == "completed"


async def test_a_follow_up_that_does_not_get_through_leaves_the_task_waiting(stage, store):
    upstream = await stage.agent(validate_input_modes=True)
    client = await stage.client((await stage.proxy(upstream.url)).url)
    first = say(client, "task", "input-required Which?")
    await first.closed()
    task_id, _ = ids_of(first)
    picture = pb.Message(message_id="m", task_id=task_id, role=pb.ROLE_USER)
    picture.parts.add(raw=b"x", media_type="image/png")
    with pytest.raises(errors.ContentTypeNotSupportedError):
        await anext(client.send_message(pb.SendMessageRequest(message=picture)))
    await upstream.stop()
    with pytest.raises(errors.InternalError, match="could not be reached"):
        await say(client, "completed", task_id=task_id).closed()
    assert await states_of(store, task_id) == ["input-required"]


@pytest.mark.parametrize("streaming", [True, False])
async def test_an_upstream_that_hangs_fails_the_task_and_is_canceled(stage, store, streaming):
    upstream = await stage.agent(streaming=streaming)
    client = await stage.client((await stage.proxy(upstream.url, timeout=1)).url)
    stream = say(client, "task", "chunk half", "hang")
    await stream.closed()
    assert failure_text(stream) == f"{UNKNOWN} The upstream agent made no progress for 1s."
    assert await cancel_outcome(store, ids_of(stream)[0]) == "canceled"
    assert await texts_of(store, ids_of(stream)[0]) == ["half"]


async def test_an_upstream_that_dies_fails_the_task_and_reads_go_on(stage, store):
    upstream = await stage.agent()
    client = await stage.client((await stage.proxy(upstream.url, timeout=2)).url)
    stream = await say(client, "task", "chunk half", "hang").until("chunk")
    await upstream.stop()
    await stream.closed()
    assert failure_text(stream) == f"{UNKNOWN} The upstream agent could not be reached."
    stored = await client.get_task(pb.GetTaskRequest(id=ids_of(stream)[0]))
    assert stored.artifacts[0].parts[0].text == "half"
    with pytest.raises(errors.InternalError, match="could not be reached"):
        await say(client, "task").closed()


async def test_what_an_upstream_sends_after_a_cancel_that_it_ignores_is_refused(stage, store):
    upstream = await stage.agent()
    may_answer = asyncio.Event()

    async def refuse(params, context):
        await may_answer.wait()
        raise errors.UnsupportedOperationError

    upstream.handler.on_cancel_task = refuse
    client = await stage.client((await stage.proxy(upstream.url)).url)
    stream = await say(client, "task", "chunk half", "wait go", "chunk late", "completed").until(
        "task"
    )
    task_id, _ = ids_of(stream)
    await eventually(lambda: texts_of(store, task_id))
    await client.cancel_task(pb.CancelTaskRequest(id=task_id))
    assert (await stream.closed())[-1] == "canceled"
    may_answer.set()
    assert await cancel_outcome(store, task_id) == "refused"
    upstream.agent.gates["go"].set()
    await on_record(store, "write.refused", task_id, times=2)
    refused = await recorded(store, "write.refused", task_id)
    assert [event.more["attempted"] for event in refused[:2]] == ["task.artifact", "task.status"]
    assert (await texts_of(store, task_id), await states_of(store, task_id)) == (
        ["half"],
        ["canceled"],
    )


@pytest.mark.parametrize(("pause", "outcome"), [("wait go", "canceled"), ("hang", "unanswered")])
async def test_a_cancel_before_the_upstream_has_named_its_task(
    stage, store, monkeypatch, pause, outcome
):
    monkeypatch.setattr(relay, "LISTEN_SECONDS", 0.2 if outcome == "unanswered" else 20)
    upstream = await stage.agent()
    stream = say(await stage.client((await stage.proxy(upstream.url)).url), pause, "task", "hang")
    await eventually(lambda: upstream.agent.happened)
    [header] = (await store.tasks()).items
    await store.cancel(header.task_id, reason="wrong market")
    assert await stream.closed() == ["task canceled"]
    await on_record(store, "execution.stopped", header.task_id)
    upstream.agent.gates["go"].set()
    assert await cancel_outcome(store, header.task_id) == outcome
    [notes] = upstream.agent.happened.values()
    assert ("cancel: wrong market" in notes) == (outcome == "canceled")


async def test_a_message_whose_fate_a_restart_hid_is_not_sent_twice(stage, store):
    upstream = await stage.agent()
    old = await stage.proxy(upstream.url, lease=0.5)
    say(await stage.client(old.url), "hang")
    await eventually(lambda: upstream.agent.happened)
    [header] = (await store.tasks()).items
    await old.stop()
    await stage.proxy(upstream.url, lease=0.5)
    ending = await ending_of(store, header.task_id)
    assert f"{UNKNOWN} The upstream agent had not answered when the proxy stopped" in json.dumps(
        ending.payload
    )
    assert list(upstream.agent.happened.values()) == [["started"]]


async def test_a_cancel_while_no_proxy_ran_is_sent_by_the_next(stage, store):
    upstream = await stage.agent()
    old = await stage.proxy(upstream.url)
    stream = await say(await stage.client(old.url), "task", "hang").until("task")
    await old.stop()
    await store.cancel(ids_of(stream)[0])
    await stage.proxy(upstream.url)
    assert await cancel_outcome(store, ids_of(stream)[0]) == "canceled"
