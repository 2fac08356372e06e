import pytest

from eventstore.errors import InvalidInputError
from tests.importing.captures import bring, lines, rpc
from tests.support.frames import status, task


def page(*tasks):
    return [rpc({"tasks": [frame["task"] for frame in tasks]})]


async def test_a_bad_task_does_not_take_the_rest_of_its_page(store):
    frames = page(task("t"), task("u", name="sleeping"), task("v"))
    report = await bring(store, frames, skip_invalid=True)
    assert (report.tasks, report.skipped) == (2, {"invalid frame": 1})


async def test_a_page_is_stored_oldest_first(store):
    def at(day):
        return {"state": "completed", "timestamp": f"2025-01-0{day}T00:00:00Z"}

    await bring(store, page(task("new", status=at(2)), task("old", status=at(1))))
    assert [event.task_id async for event in store.context_events("c")] == ["old", "new"]


async def test_talk_with_a_model_in_a_log_is_not_traffic(store):
    others = [
        {"role": "user", "parts": [{"text": "a prompt"}]},
        {"role": "model", "parts": [{"text": "an answer"}]},
        {"role": "assistant", "content": [{"type": "text", "text": "an answer"}]},
        {"id": "span", "status": {"code": 200}},
    ]
    report = await bring(store, [*others, task(history=[])])
    assert (report.events, report.skipped) == (1, {"other JSON object": 4})


async def test_the_inside_of_a_cut_frame_is_not_a_frame(store):
    content = lines([status("working", says="inside"), status("completed")])
    content = content[content.index("WORKING") :]
    with pytest.raises(InvalidInputError, match="line 1: the beginning of this frame is missing"):
        await bring(store, content)
    report = await bring(store, content, skip_invalid=True)
    assert (list(report.contexts), report.skipped["invalid frame"]) == (["t"], 1)


async def test_a_capture_of_an_error_says_so(store):
    with pytest.raises(InvalidInputError, match=r"error frame \(1\), at line 1 \(code -32009\)"):
        await bring(store, [{"jsonrpc": "2.0", "id": 1, "error": {"code": -32009}}])
