"""Servers and writers go on as before, with the archive and without it."""

import httpx
import pytest
from a2a.types import a2a_pb2 as pb
from a2a.utils.errors import InternalError, UnsupportedOperationError

from eventstore import EventStore, errors
from eventstore.store.monitoring import count_endings
from tests.importing.captures import bring
from tests.support.api import api_server
from tests.support.archives import archive_all, files_in, stream
from tests.support.calls import on_record, send, start
from tests.support.frames import (
    chunk,
    file_chunk,
    record,
    status,
    task,
    texts_of,
    types_of,
)
from tests.support.postgres import all_that_is_stored, value
from tests.support.scripted import ScriptedAgent, request
from tests.support.sdk import ANYONE
from tests.support.stepping import handlers


async def test_an_archived_task_is_final_and_its_context_goes_on(archived, url, sql):
    assert "alpha " not in all_that_is_stored(sql)
    async with EventStore(url) as store:
        for late in (status("working", "a"), task("a", ask="another")):
            with pytest.raises(errors.TaskFinishedError):
                await store.append(late)
        with pytest.raises(errors.InvalidInputError, match="not in context"):
            await store.append(task("a", "elsewhere"))
        await store.note("Seen", task_id="a", event=2)
        await record(store, task("next", references=["b"]), status("completed", "open"))

        assert (await types_of(store, "a"))[-4:] == ["task.status", *["write.refused"] * 2, "note"]
        branches = {one.task_id: one for one in (await store.branches("c")).branches}
        assert list(branches) == ["a", "b", "f", "open", "next"]
        assert branches["b"].cancellation.reason == "wrong market"
        assert sum(row[-1][-1] for row in await count_endings(store)) == 4
        assert (await store.verify()).ok


async def test_without_the_archive_live_work_goes_on_and_reads_say_what_they_need(
    archived, url, folder, key
):
    await archived.checkpoint(key.file)
    folder.rename(folder.with_name("away"))
    async with EventStore(url) as store, api_server(url) as api:
        await record(store, chunk(" on", "open", append=True), status("completed", "open"))
        await stream(store, "new", words=["gamma"])
        await record(store, task("g"), file_chunk(b"file" * 20_000, "g"))
        await store.note("Still possible", task_id="a")
        await store.note("On a live event", context_id="c", event=15)
        assert await texts_of(store, "open") == ["so far", " on"]
        assert (await store.task("g")).task.artifacts[0].parts[0].raw
        assert len((await store.tasks(reason="market")).items) == 1
        assert (await store.stats()).total.tasks == 6
        assert [hit.task_id for hit in (await store.search("gamma")).items] == ["new"]
        await stream(store, "gone", "other")
        assert (await store.redact(task_id="gone", reason="Asked")).payloads == 5
        assert await store.checkpoint(key.file)

        for read in (
            store.task("a"),
            store.branches("c"),
            store.search("alpha"),
            store.feed_page(),
            store.cancellations(),
            store.verify(),
        ):
            with pytest.raises(errors.BucketError, match="archive"):
                await read
        with pytest.raises(errors.BucketError, match="Mount it"):
            await archive_all(store, folder)
        answer = await (await api.client()).get("/v1/tasks/a")
        assert (answer.status_code, answer.json()["code"]) == (
            httpx.codes.SERVICE_UNAVAILABLE,
            "bucket-error",
        )


async def test_a_server_finds_its_archived_tasks(store, url, folder, receiver):
    asked = request(
        "task", "chunk one", "chunk two", "completed", metadata={"id": "t"}, context_id="c"
    )
    async with handlers(store) as make:
        first = await send(make(ScriptedAgent()), asked).closed()
    before = (await store.task("t")).to_json()
    await archive_all(store, folder)

    async with EventStore(url) as other, handlers(other) as make:
        webhooks = receiver.webhooks(other)
        handler = make(agent := ScriptedAgent(), webhooks=webhooks)
        found = await handler.on_get_task(pb.GetTaskRequest(id="t"), ANYONE)
        listed = await handler.on_list_tasks(pb.ListTasksRequest(include_artifacts=True), ANYONE)
        assert list(listed.tasks) == [found]
        assert [part.text for part in found.artifacts[0].parts] == ["one", "two"]
        assert (await send(handler, asked).closed())[-1] == first[-1]
        assert not agent.happened
        with pytest.raises(UnsupportedOperationError):
            await send(handler, request("completed", task_id="t")).closed()
        start(handler, "task", "completed", name="u", references=["t"])
        await on_record(other, "completed", "u")
        assert (await other.task("t")).to_json() == before

        folder.rename(folder.with_name("away"))
        start(handler, "task", "completed", name="v")
        await on_record(other, "completed", "v")
        with pytest.raises(InternalError, match="archive"):
            await handler.on_get_task(pb.GetTaskRequest(id="t"), ANYONE)


async def test_a_file_that_is_imported_again_doubles_nothing(store, sql, folder):
    capture = [task(), chunk("one"), chunk("two", append=True), status("completed")]
    await bring(store, capture)
    await archive_all(store, folder)
    size = value(sql, "SELECT max(position) FROM eventstore.ledger")
    report = await bring(store, capture)
    assert (report.events, report.already_here) == (0, 4)
    assert value(sql, "SELECT max(position) FROM eventstore.ledger") == size


async def test_what_postgres_keeps_does_not_grow_with_the_task(store, sql, folder):
    await stream(store, "short", "one")
    await stream(store, "long", "two", words=["word "] * 2100)
    await archive_all(store, folder)
    rows = "SELECT count(*) FROM eventstore.{} WHERE context_id = %s"
    for table in ("events", "payloads", "moves"):
        assert value(sql, rows.format(table), "two") == value(sql, rows.format(table), "one") <= 2
    flags = "SELECT DISTINCT context_id, archived FROM eventstore.audit_events WHERE owner = ''"
    assert dict(sql.execute(flags).fetchall()) == {"one": True, "two": True}
    assert value(sql, "SELECT min(position) FROM eventstore.ledger") == 2048
    assert len(await texts_of(store, "long")) == 2100
    tree = sql.execute("SELECT level, index FROM eventstore.tree").fetchall()
    assert sorted(tree) == [(8, 8), (11, 0)]
    await stream(store, "later", "one")
    assert (await store.verify()).ok


async def test_an_index_that_was_rebuilt_without_a_file_misses_nothing(archived, folder):
    [file] = files_in(folder, "payloads")
    away = file.rename(folder / "away")
    await archived.rebuild()
    with pytest.raises(errors.RecordDamagedError, match="is missing"):
        await archived.search("alpha")
    away.rename(file)
    assert [hit.task_id for hit in (await archived.search("alpha")).items] == ["a"]
    assert (await archived.verify()).ok
