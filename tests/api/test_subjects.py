"""A token for one subject, in a context that two subjects share."""

import asyncio
import hashlib
import re

import pytest

from eventstore import errors
from eventstore.access.rules import Action, Role
from eventstore.access.subject_store import SubjectStore
from eventstore.access.tokens import create_token
from eventstore.model.events import Actor, Draft, EventType, Origin
from eventstore.store import open_log
from eventstore_api.v1.authorization import authorized_router, needs
from tests.support.api import problem, sse_events
from tests.support.archives import archive_all
from tests.support.cli import Cli
from tests.support.frames import (
    child,
    chunk,
    events_of,
    file_chunk,
    message,
    record,
    states_of,
    status,
    task,
)
from tests.support.postgres import all_that_is_stored

ANN, BOB = {"owner": "acme", "subject": "ann"}, {"owner": "acme", "subject": "bob"}
HER_FILE, HIS_FILE = b"her bytes", b"bob's bytes"
OPEN = {
    "list_contexts",
    "get_branches",
    "list_context_events",
    "list_files",
    "download_file",
    "list_tasks",
    "count_tasks",
    "get_task",
    "get_delegation_tree",
    "list_task_events",
    "stream_task",
    "append_events",
    "put_task",
    "cancel_task",
}


async def share_a_context(store):
    """All that is not Ann's says "bob" somewhere."""
    await record(store, task("bobs", "shared", ask="bob asks"), file_chunk(HIS_FILE, "bobs"), **BOB)
    await store.append(status("completed", "bobs"), **BOB)
    await store.append({"message": message("bob chats", contextId="shared")}, **BOB)
    await record(store, task("anns", "shared", ask="Ann asks"), file_chunk(HER_FILE, "anns"), **ANN)
    await store.append({"message": message("Ann chats", contextId="shared")}, **ANN)
    await store.append({"message": message("for bob?", "agent", contextId="shared")}, owner="acme")
    await store.append(child("bobs-child", "anns"), **BOB)
    await store.append(child("below-bobs", "bobs-child"), **ANN | {"subject": None})
    await store.append(child("anns-child", "anns", cascade=False), **ANN)
    await store.append(task("bobs-next", "shared", references=["anns"]), **BOB)
    await store.append(task("bobs-alone", "bobs-context"), **BOB)
    await store.append(task("anns", "shared", ask="bob's friend"), owner="rival", subject="ann")
    step = Draft(
        Origin("acme", "", Actor("agent"), "ann", {"step": "look", "key": "k", "request": "r"}),
        EventType.STEP_OBSERVED,
        "shared",
        "anns",
        {"step": "look", "result": "bob's salary"},
    )
    await (await open_log(store)).commit(step)
    await store.cancel("anns", owner="acme", superseded_by="bobs-next")
    await store.note("She is bob's boss", task_id="anns", owner="acme")
    await store.note("bob was here", context_id="shared", owner="acme")


async def ask(http, method, path, task_id, context_id, content):
    sha256 = hashlib.sha256(content).hexdigest()
    places = {"task_id": task_id, "context_id": context_id, "sha256": sha256}
    canceled = status("canceled", task_id)
    body = {
        ("post", "/v1/events"): canceled,
        ("put", "/v1/tasks/{task_id}"): {
            "id": task_id,
            "status": canceled["statusUpdate"]["status"],
        },
    }.get((method, path))
    return await http.request(method, path.format(**places, sequence=1, hold_id="h"), json=body)


@pytest.mark.parametrize("where", ["postgres", "archive"])
async def test_every_route_shows_only_their_own_or_is_closed(api, store, tmp_path, where):
    await share_a_context(store)
    if where == "archive":
        assert (await archive_all(store, tmp_path / "archive")).tasks
    before = [await events_of(store, name, owner="acme") for name in ("bobs", "bobs-next")]
    http, walked = await api.client("operator", **ANN), set()
    for path, operations in (await http.get("/openapi.json")).json()["paths"].items():
        for method, operation in operations.items():
            name = operation["operationId"]
            if path in ("/healthz", "/readyz"):
                continue
            own = await ask(http, method, path, "anns", "shared", HER_FILE)
            assert "bob" not in own.text, name
            assert operation.get("x-for-subjects", False) == (name in OPEN), name
            if name not in OPEN:
                assert problem(own) == (403, "forbidden"), name
                continue
            walked.add(name)
            assert own.is_success, (name, own.text)
            if "{" not in path and method == "get":
                continue
            for task_id in ("bobs", "bobs-next"):
                his = await ask(http, method, path, task_id, "bobs-context", HIS_FILE)
                assert his.status_code == 404, name
                # To put a task that does not exist is to make it.
                if method != "put":
                    unknown = await ask(http, method, path, "none", "nowhere", HIS_FILE)
                    said = re.sub("bobs-context", "nowhere", his.text).replace(task_id, "none")
                    assert said == unknown.text, name
    assert walked == OPEN
    assert [await events_of(store, n, owner="acme") for n in ("bobs", "bobs-next")] == before

    async def get(path):
        return (await http.get(f"/v1/{path}")).json()

    of_shared = (await get("contexts?contextId=shared"))["items"][0]
    first = (await events_of(store, "anns", owner="acme"))[0]
    counts = [of_shared[name] for name in ("title", "tasks", "completed", "canceled", "events")]
    assert counts == ["Ann asks", 1, 0, 1, 4]
    assert of_shared["createdAt"] == first.to_json()["recordedAt"]
    assert await get("reports/task-count") == {"tasks": 2}
    context = await get("contexts/shared/branches")
    [branch] = context["branches"]
    assert [one["taskId"] for one in branch["delegatedTo"]] == ["anns-child"]
    assert [node["taskId"] for node in context["delegations"]] == ["anns", "anns-child"]
    assert [one["message"]["parts"] for one in context["messages"]] == [[{"text": "Ann chats"}]]
    his_file = f"contexts/shared/files/{hashlib.sha256(HIS_FILE).hexdigest()}"
    assert (await get(his_file))["status"] == 404
    assert "bob" not in (await http.get("/v1/contexts/shared/events?format=csv")).text
    paged, cursor = [], "0"
    while cursor:
        page = await get(f"contexts/shared/events?limit=1&cursor={cursor}")
        paged, cursor = paged + page["items"], page["nextCursor"]
    assert paged == (await get("contexts/shared/events"))["items"]
    assert len(paged) == 4


async def test_no_hint_filter_or_reference_tells_of_another(api, store):
    await share_a_context(store)
    await store.append(task("anns-guess", "shared", references=["bobs", "none", "anns"]), **ANN)
    await store.append(child("anns-for-his", "bobs-alone"), **ANN)
    await store.cancel("bobs-alone", owner="acme", cascade=True)
    http, owners = await api.client("auditor", **ANN), await api.client("auditor", "acme")
    for path in ("tasks/BOBS-n", "contexts/BOBS-c/branches"):
        assert "bobs" in (await owners.get(f"/v1/{path}")).text
        assert "bobs" not in (await http.get(f"/v1/{path}")).text
    for path in ("tasks", "contexts", "reports/task-count"):
        assert problem(await http.get(f"/v1/{path}?subject=bob")) == (404, "not-found")
        assert problem(await http.get(f"/v1/{path}?mixed=true")) == (403, "forbidden")
    for narrowed in ("state=completed", "contextId=bobs-context"):
        assert (await http.get(f"/v1/contexts?{narrowed}")).json()["items"] == []
    guess = (await http.get("/v1/contexts/shared/branches")).json()["branches"][1]
    assert [one["found"] for one in guess["resolvedReferences"]] == ["unknown", "unknown", "here"]
    assert "bob" not in (await http.get("/v1/tasks/anns-for-his/tree")).text
    [branch] = (await http.get("/v1/contexts/of-anns-for-his/branches")).json()["branches"]
    assert (branch["delegatedFrom"]["found"], branch["cancellation"]["causedBy"]) == (False, None)


async def test_their_contexts_come_in_the_order_in_which_they_joined_them(api, store):
    await store.append(task("bobs", "joined last"), **BOB)
    await store.append(task("first", "with a task"), **ANN)
    await store.append({"message": message("Hello", contextId="only messages")}, **ANN)
    await store.append(task("last", "joined last"), **ANN)
    http, listed, page = await api.client("auditor", **ANN), [], {"nextCursor": ""}
    while page["nextCursor"] is not None:
        cursor = {"cursor": page["nextCursor"]} if listed else {}
        page = (await http.get("/v1/contexts", params={"limit": 1, **cursor})).json()
        listed += page["items"]
    assert [one["contextId"] for one in listed] == ["joined last", "only messages", "with a task"]
    early = await http.get("/v1/contexts", params={"createdBefore": listed[1]["createdAt"]})
    assert early.json()["items"] == listed[2:]


async def test_it_writes_only_as_its_subject_and_into_its_own_tasks(api, store):
    await store.append(task("bobs", name="working"), **BOB)
    await store.append(task("nobodys", name="working"), owner="acme")
    await store.append({"message": message("Ann is here too", contextId="c")}, **ANN)
    ann, bob = await api.client("writer", **ANN), await api.client("writer", **BOB)
    key = {"Idempotency-Key": "1"}
    assert (await bob.post("/v1/events", json=chunk("his", "bobs"), headers=key)).is_success
    for _ in range(2):
        frames = [task("anns"), chunk("hers", "anns"), child("anns-child", "anns")]
        assert (await ann.post("/v1/events", json=frames, headers=key)).is_success
    assert [event.subject for event in await events_of(store, "anns", owner="acme")] == ["ann"] * 2
    for frames in (
        chunk("x", "nobodys"),
        [task("new"), chunk("x", "bobs")],
        {"message": message("x", taskId="bobs")},
        child("new", "bobs"),
        child("new", "none"),
    ):
        assert problem(await ann.post("/v1/events", json=frames)) == (404, "task-not-found")
    assert problem(await ann.post("/v1/events?subject=bob", json=task("new"))) == (404, "not-found")
    assert problem(await ann.post("/v1/tasks/anns/cancel?cascade=true")) == (403, "forbidden")
    assert await store.count_tasks(owner="acme") == 4
    reader = await api.client("auditor", **ANN)
    assert problem(await reader.post("/v1/tasks/anns/cancel")) == (403, "forbidden")


@pytest.mark.parametrize("frame", [chunk("x"), task(name="failed"), status("canceled")])
async def test_postgres_refuses_a_write_to_a_task_that_began_after_the_check(store, frame):
    class Overtaken(SubjectStore):
        async def _permit(self, requests):
            await super()._permit(requests)
            await store.append(task(), **BOB)

    with pytest.raises(errors.TaskNotFoundError):
        await Overtaken(store, "ann").append(frame, owner="acme")
    assert len(await events_of(store, owner="acme")) == 1
    assert await states_of(store, "t", owner="acme") == ["submitted"]


async def test_it_cannot_enter_a_context_in_which_it_has_no_part(api, store):
    await store.append(task("his", "bobs"), **BOB)
    http = await api.client("writer", **ANN)
    for frame in (
        {"message": message("Hi", contextId="bobs")},
        task("a", "bobs"),
        task("bobs", ""),
    ):
        assert (await http.post("/v1/events", json=frame)).status_code == 404
    for frames in ([task("a", "hers"), chunk("x", "a")], task("b", "hers")):
        assert (await http.post("/v1/events", json=frames)).status_code == 200
    assert (await store.contexts(owner="acme", context_id="bobs")).items[0].events == 1


async def test_a_route_that_is_added_later_is_closed(api):
    router = authorized_router("New")
    router.get("/novel", openapi_extra=needs(Action.READ))(lambda: "all of it")
    api.app.include_router(router)
    assert (await (await api.client(owner="acme")).get("/v1/novel")).is_success
    assert problem(await (await api.client(**ANN)).get("/v1/novel")) == (403, "forbidden")


async def test_it_does_not_open_the_console(api):
    http, token = await api.client(None), await api.token(**ANN)
    assert (await http.post("/console/sign-in", data={"token": token})).status_code == 403
    http.headers["Cookie"] = f"eventstore_token={token}"
    assert (await http.get("/console/")).status_code == 403


@pytest.mark.parametrize("owner", ["acme", "ann-smith"])
async def test_erasing_the_subject_ends_the_token_and_takes_the_name(api, store, sql, owner):
    hers = {"owner": owner, "subject": "ann-smith"}
    await store.append(task(), **hers)
    await store.append(task("other", "d"), **BOB)
    http, his = await api.client("auditor", **hers), await api.client("auditor", **BOB)
    async with http.stream("GET", "/v1/tasks/t/stream") as stream:
        events = sse_events(stream)
        await anext(events)
        await store.note("Not for her", task_id="t", owner=owner)
        await store.append(status("completed"), **hers)
        assert [event["type"] async for _, event in events] == ["task.status"]
    await store.redact(**hers, reason="Asked for")
    assert problem(await http.get("/v1/tasks")) == (401, "unauthorized")
    assert (await his.get("/v1/tasks/other")).is_success

    # Also when the token is all that there is of them.
    http = await api.client("auditor", **hers)
    await store.redact(**hers, reason="Asked for")
    assert problem(await http.get("/v1/tasks")) == (401, "unauthorized")
    assert "ann-smith" not in all_that_is_stored(sql)
    assert (await store.verify()).problems == []


async def test_a_subject_is_one_owners(store, url):
    with pytest.raises(errors.InvalidInputError, match="Name the owner"):
        await create_token(store, Role.AUDITOR, None, None, subject="ann")
    await store.append(task(), **ANN)
    await store.append(task("u"), **BOB)
    await store.append(task(), owner="rival", subject="bob")
    cli = Cli(url)

    def create(*arguments, status=0):
        command = "token", "create", "--role", "auditor", *arguments
        return asyncio.to_thread(lambda: cli(*command, status=status).stderr)

    assert "of the owner 'acme'" in await create("--subject", "ann")
    assert "Name one with --owner" in await create("--subject", "bob", status=1)
    assert "--owner" in await create("--subject", "carl", status=1)
    assert "subject is empty" in await create("--subject", "", "--owner", "acme", status=1)
    [token] = cli.json("token", "list")
    assert (token["owner"], token["subject"]) == ("acme", "ann")
    [act] = (await store.acts(owner="acme")).items
    assert (act.type, act.subject) == ("token.created", "ann")
