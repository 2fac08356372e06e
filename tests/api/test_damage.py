"""A payload that does not parse spoils its own item, and nothing else."""

import pytest
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InternalError

from eventstore import errors
from eventstore.a2a import EventSourcedRequestHandler
from tests.support.api import problem, sse_events
from tests.support.cli import Cli
from tests.support.frames import chunk, record, status, task
from tests.support.postgres import switch_guards_off
from tests.support.scripted import ScriptedAgent, card
from tests.support.sdk import ANYONE

BODIES = {"cut short": '{"frame": {"ta', "no object": "[1]", "another shape": '{"frame": 1}'}


@pytest.fixture(params=BODIES)
async def damage(request, store, sql):
    for name in ("bad", "good"):
        await record(store, task(name, ask=f"find {name}"), chunk(f"{name} work", name))
        await store.cancel(name, reason=f"{name} reason")
        await store.note(f"{name} note", task_id=name)
    switch_guards_off(sql)
    changed = "UPDATE eventstore.payloads SET body = %s WHERE task_id = 'bad'"
    sql.execute(changed, [BODIES[request.param]])


async def test_the_api_marks_the_item_and_shows_the_rest(damage, http):
    async def get(path):
        response = await http.get(f"/v1/{path}")
        assert response.status_code == 200, (path, response.text)
        return response

    bad, good = (await get("contexts/c/branches")).json()["branches"]
    assert (bad["damaged"], bad["state"], bad["notes"][0]["damaged"]) == (True, good["state"], True)
    assert (good["damaged"], good["cancellation"]["reason"]) == (False, "good reason")
    events = (await get("contexts/c/events")).json()["items"]
    assert [event.get("damaged", False) for event in events] == [True] * 4 + [False] * 4
    assert (await get("contexts/c/events?format=csv")).text.count("(damaged)") == 4
    assert [hit["taskId"] for hit in (await get("search?q=find")).json()["items"]] == ["good"]
    reasons = (await get("reports/cancellations")).json()["byReason"]
    assert {reason["key"] for reason in reasons} == {"(damaged)", "good reason"}
    assert (await get("compare?left=bad&right=good")).json()["left"]["damaged"]
    for path in ("tasks", "contexts", "feed", "contexts/c/files", "tasks/good", "tasks/bad/tree"):
        await get(path)
    async with http.stream("GET", "/v1/tasks/bad/stream") as response:
        assert [data["damaged"] async for _, data in sse_events(response)] == [True] * 3
    for path in ("tasks/bad", "tasks/bad?version=1", "contexts/c/bundle"):
        assert problem(await http.get(f"/v1/{path}")) == (500, "record-damaged")


async def test_the_console_marks_the_item_and_shows_the_rest(damage, api):
    http = await api.client(None)
    await http.post("/console/sign-in", data={"token": await api.token()})
    pages = ["", "context?id=c", "context?id=c&report=1", "context?id=c&at=2", "task?id=bad"]
    pages += ["event?context=c&sequence=1", "compare?left=bad&right=good", "cancellations"]
    for page in pages:
        response = await http.get(f"/console/{page}")
        assert (response.status_code, "damaged" in response.text.lower()) == (200, True), page
        assert "(redacted)" not in response.text, page
    assert "good work" in (await http.get("/console/context?id=c")).text
    assert "not the one that" in (await http.get("/console/verification?id=c")).text


async def test_an_a2a_server_lists_the_rest(damage, store):
    handler = EventSourcedRequestHandler(ScriptedAgent(), store, card())
    listed = await handler.on_list_tasks(pb.ListTasksRequest(), ANYONE)
    assert {one.id: "eventstore/damaged" in one.metadata for one in listed.tasks} == {
        "bad": True,
        "good": False,
    }
    with pytest.raises(InternalError):
        await handler.on_get_task(pb.GetTaskRequest(id="bad"), ANYONE)
    await handler.aclose()


async def test_an_open_task_that_is_damaged_can_be_canceled_and_redacted(store, replica, sql):
    await record(store, task(), status("working"))
    switch_guards_off(sql)
    sql.execute("UPDATE eventstore.payloads SET body = '{' WHERE version = 1")
    with pytest.raises(errors.RecordDamagedError, match="'t'"):
        await replica.append(chunk("more"))
    assert (await replica.cancel("t")).version == 3
    await replica.redact(task_id="t", reason="Beyond repair")
    assert (await replica.verify()).ok


@pytest.mark.parametrize("damage", ["cut short"], indirect=True)
def test_commands_mark_the_item_and_show_the_rest(damage, url):
    cli = Cli(url)
    for arguments in (["branches", "c"], ["log", "c"]):
        shown = cli(*arguments).stdout
        assert ("damaged" in shown, "good work" in shown, "redacted" in shown) == (1, 1, 0)
    assert "verify" in cli("task", "bad", status=1).stderr
