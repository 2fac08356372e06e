"""ListTasks and GetTask read what they return."""

import base64
import itertools
import random
from contextlib import suppress
from functools import partial

import pytest
from a2a.types import a2a_pb2 as pb
from a2a.utils.task import apply_history_length
from hypothesis import given, settings
from hypothesis import strategies as st

from eventstore.errors import InvalidInputError
from eventstore.log import read_excerpts
from tests.support import strategies
from tests.support.apps import visitor
from tests.support.calls import start
from tests.support.capped import MIB, agent_server, capped
from tests.support.frames import chunk, file_chunk, message, record, status, task
from tests.support.postgres import switch_guards_off
from tests.support.sdk import ANYONE

FILE = random.Random(1).randbytes(2 * MIB)
RAW = {"raw": base64.b64encode(FILE).decode()}
_names = (f"t{number}" for number in itertools.count())


def lets_anyone(caller, action, task):
    return True


async def listed(handler, **options):
    return (await handler.on_list_tasks(pb.ListTasksRequest(**options), ANYONE)).tasks


def got(handler, task_id="t", **options):
    return handler.on_get_task(pb.GetTaskRequest(id=task_id, **options), ANYONE)


async def agree(handler, task_id, context_id):
    """With the whole task, as the SDK would cut it."""
    whole = await got(handler, task_id)
    for length in (None, 0, 1, 2):
        asked = pb.GetTaskRequest(history_length=length)
        expected = pb.Task()
        expected.CopyFrom(apply_history_length(whole, asked))
        assert await got(handler, task_id, history_length=length) == expected
        ask = partial(listed, handler, context_id=context_id, history_length=length)
        assert await ask(include_artifacts=True) == [expected]
        expected.ClearField("artifacts")
        assert await ask() == [expected]


async def test_what_is_left_out_takes_no_memory(url, store):
    for name in (f"t{number}" for number in range(12)):
        first = task(name, ask="x" * 2 * MIB)
        first["task"]["history"][0]["parts"] += [RAW] * (12 if name == "t0" else 0)
        frames = [first, status("working", name, says="one"), file_chunk(FILE, name)]
        await store.append_all([*frames, status("completed", name, says="two")])
    async with capped(
        partial(agent_server, authorize=lets_anyone), url=url, megabytes=60
    ) as server:
        client = visitor(server.url).client
        for length in (0, 1):
            page = await client.list_tasks(pb.ListTasksRequest(history_length=length))
            said = {tuple(m.parts[0].text for m in one.history) for one in page.tasks}
            assert (len(page.tasks), said) == (12, {("one",) * length})
        found = await client.get_task(pb.GetTaskRequest(id="t0", history_length=0))
        assert (len(found.history), found.artifacts[0].parts[0].raw) == (0, FILE)


async def test_a_page_of_large_tasks_ends_early_and_the_next_goes_on(make, store):
    for number in range(7):
        await record(store, task(f"t{number}"), file_chunk(FILE, f"t{number}"))
    handler, asked, pages = make(), pb.ListTasksRequest(include_artifacts=True), []
    while asked.page_token or not pages:
        page = await handler.on_list_tasks(asked, ANYONE)
        assert {one.artifacts[0].parts[0].raw for one in page.tasks} == {FILE}
        pages.append([one.id for one in page.tasks])
        asked.page_token = page.next_page_token
    assert pages == [["t6", "t5", "t4", "t3"], ["t2", "t1", "t0"]]


async def test_chunks_stay_in_postgres_and_a_large_message_is_read_once(make, store, traffic):
    await record(store, task(ask="asked " * 20_000), chunk("answered"))
    handler = make()
    for name in ("working", "input-required", "completed"):
        await store.append(status(name, says=name))
        traffic.forget()
        [found] = await listed(handler, history_length=0)
        assert found.status.message.parts[0].text == name
        assert (traffic.times_read("asked") > 0, traffic.times_read("answered")) == (
            name == "working",
            0,
        )


async def test_a_snapshots_changes_to_what_is_left_out_need_none_of_it(make, store, traffic):
    frame = task(ask="asked " * 20_000, artifacts=[{"artifactId": "a", "parts": [{"text": "a"}]}])
    await store.append(frame)
    await listed(handler := make(), history_length=0)
    frame["task"]["artifacts"][0]["parts"][0]["text"] += "b"
    frame["task"]["history"].append(message("more"))
    frame["task"]["metadata"] = {"new": True}
    await store.append(frame)
    traffic.forget()
    [found] = await listed(handler, history_length=0)
    assert ("new" in found.metadata, traffic.times_read("asked")) == (True, 0)


async def test_what_is_remembered_does_not_outlive_a_redaction(make, store, replica):
    await record(store, task(ask="x" * 100_000), status("completed", says="s3cret"))
    handler = make()
    assert "s3cret" in str(await listed(handler, history_length=0))
    await replica.redact(task_id="t", reason="asked")
    [found] = await listed(handler, history_length=0)
    assert ("s3cret" in str(found), "eventstore/redacted" in found.metadata) == (False, True)


@pytest.mark.parametrize("lost", ["payloads WHERE version = 2", "files"])
async def test_a_task_that_has_lost_a_part_is_listed_as_damaged(make, store, sql, lost):
    await record(store, task(), file_chunk(FILE), status("completed"), task("sound"))
    switch_guards_off(sql)
    sql.execute(f"DELETE FROM eventstore.{lost}")
    found = await listed(make(), include_artifacts=True)
    assert {one.id: "eventstore/damaged" in one.metadata for one in found} == {
        "t": True,
        "sound": False,
    }


async def test_a_streamed_task_is_cut_as_the_sdk_would(make):
    handler = make(flush_interval=0.05)
    steps = "task", "working a", "chunks 20", "working b", "working c", "chunk z", "completed d"
    await start(handler, *steps).closed()
    await agree(handler, "t", "c")


async def test_a_file_in_a_kept_message_comes_back(make, store):
    last = message("last", "agent", metadata={"raw": RAW["raw"]})
    last["parts"].append(RAW)
    await record(store, task(), {"message": {**last, "taskId": "t"}})
    await agree(make(), "t", "c")


@pytest.fixture
def handler(make, monkeypatch):
    """It reads an event at a time, and remembers every task."""
    monkeypatch.setattr(read_excerpts, "_PAGE_BYTES", 1)
    monkeypatch.setattr(read_excerpts, "LONG_TASK", 1)
    return make()


_changes = st.one_of(
    st.tuples(st.just("task"), strategies.tasks),
    st.tuples(st.just("statusUpdate"), strategies.status_updates()),
    st.tuples(st.just("artifactUpdate"), strategies.artifact_updates),
    st.tuples(st.just("message"), strategies.messages),
)


@settings(max_examples=8)
@given(strategies.tasks, st.lists(st.lists(_changes, max_size=4), min_size=1, max_size=2))
async def test_any_task_is_cut_as_the_sdk_would(handler, store, first, rounds):
    name = next(_names)
    await store.append({"task": {**first, "id": name, "contextId": name}})
    for changes in rounds:
        for kind, body in changes:
            ids = {"id" if kind == "task" else "taskId": name, "contextId": name}
            with suppress(InvalidInputError):
                await store.append({kind: body | ids})
        await agree(handler, name, name)
