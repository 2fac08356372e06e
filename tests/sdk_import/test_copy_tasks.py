import hashlib
import sqlite3
from contextlib import closing

import psycopg
import pytest
from a2a.compat.v0_3.model_conversions import core_to_compat_task_model
from a2a.server.cluster import VersionedDatabaseTaskStore
from a2a.server.tasks import DatabaseTaskStore
from a2a.types import a2a_pb2 as pb

from eventstore import EventStore
from eventstore.a2a import EventSourcedTaskStore
from eventstore.sdk_import import copy_tasks
from tests.support.cli import Cli
from tests.support.frames import chunk, events_of, status, task, texts_of, types_of
from tests.support.sdk import ANYONE, caller, copy_of, play, proto, save, sdk_engine

WHEN = "2025-05-05T05:05:05Z"


@pytest.fixture
async def source(empty_url):
    async with sdk_engine(empty_url) as engine:
        tasks = VersionedDatabaseTaskStore(engine)
        await tasks.initialize()
        tasks.engine, tasks.url = engine, engine.url.render_as_string(hide_password=False)
        yield tasks


async def copy(store, source):
    return await copy_tasks.import_sdk(
        store, source.url, table="tasks", event_table="task_events", progress=lambda *_: None
    )


async def assert_same(store, source, task_id="t", context=ANYONE):
    ours = await EventSourcedTaskStore(store).get(task_id, context)
    assert ours.task == (await source.get(task_id, context)).task


async def test_both_protocol_versions_arrive_with_their_owners_and_events(source, url, empty_url):
    frames = task(), status("working", says="hm", at=WHEN), chunk("1"), chunk("2", append=True)
    await play(source, *frames, status("completed"), context=caller("acme"))
    old = DatabaseTaskStore(source.engine, core_to_model_conversion=core_to_compat_task_model)
    parts = [{"text": "x"}, {"data": {"n": 1}}, {"raw": "AAEC", "mediaType": "image/png"}]
    artifacts = [{"artifactId": "a", "parts": parts}]
    await old.save(proto(task("old", name="canceled", artifacts=artifacts)), ANYONE)
    with psycopg.connect(empty_url, autocommit=True) as sql:
        sql.execute(f"ALTER DATABASE {sql.info.dbname} SET default_transaction_read_only = on")

    done = Cli(url)("import-sdk", source.url, "--agent", "moved")
    assert "Imported 2 tasks in 6 events" in done.stdout
    assert "2/2" in done.stderr
    assert Cli(url).json("import-sdk", source.url, "--agent", "moved")["alreadyHere"] == 2
    assert "of agent 'moved'" in Cli(url)("import-sdk", source.url, status=1).stderr
    async with EventStore(url, agent="moved") as store:
        await assert_same(store, source, context=caller("acme"))
        await assert_same(store, source, "old")
        events = await events_of(store, owner="acme")
    assert [e.type[5:] for e in events] == ["created", "status", "artifact", "artifact", "status"]
    assert {event.actor.kind for event in events} == {"import"}
    assert events[1].to_json()["sourceAt"] == WHEN != events[1].to_json()["recordedAt"]


async def test_a_second_run_brings_only_what_is_new(source, store):
    manager = await play(source, task(), chunk("same"))
    await copy(store, source)
    assert (await copy(store, source)).events == 0
    await manager.process(proto(chunk("same", append=True)))
    assert (await copy(store, source)).events == 1
    assert await texts_of(store) == ["same", "same"]


async def test_an_interrupted_run_is_resumed(source, store, monkeypatch):
    await play(source, task(), chunk("0"), *(chunk(str(n), append=True) for n in range(1, 9)))
    append = copy_tasks._Copy._append

    async def dying(self, position, frame):
        if position == 5:
            raise ConnectionError
        await append(self, position, frame)

    with monkeypatch.context() as patch:
        patch.setattr(copy_tasks._Copy, "_append", dying)
        with pytest.raises(ConnectionError):
            await copy(store, source)
    assert (await copy(store, source)).events == 6
    assert len(await types_of(store)) == 10
    await assert_same(store, source)


async def test_a_task_that_has_lived_on_here_is_left_alone(source, store):
    await play(source, task(), chunk("there"))
    await copy(store, source)
    await store.append(chunk("here", append=True))
    assert (await copy(store, source)).already_here == 1
    assert await texts_of(store) == ["there", "here"]


async def test_a_log_with_gaps_and_a_reopened_task_ends_as_the_row_has_it(source, store):
    opening = proto(task(artifacts=[{"artifactId": "a", "parts": [{"text": "unlogged"}]}]))
    await save(source, opening)
    frames = chunk("x", append=True), status("completed"), status("working", says="back")
    manager = await play(source, *frames)
    canceled = copy_of(await manager.get_task(), pb.TASK_STATE_CANCELED)
    await save(source, canceled, manager.current_version)
    assert (await copy(store, source)).events_passed_over == 2
    await assert_same(store, source)


async def test_a_damaged_row_is_named_and_the_others_arrive(source, url, store, empty_url):
    for name in ("bad", "good"):
        await play(source, task(name), task_id=name)
    with psycopg.connect(empty_url, autocommit=True) as sql:
        sql.execute("""UPDATE tasks SET history = '[{"parts": 7}]' WHERE id = 'bad'""")
    assert "Task 'bad' was not imported" in Cli(url)("import-sdk", source.url, status=1).stderr
    assert [header.task_id for header in (await store.tasks()).items] == ["good"]


async def test_a_sqlite_file_from_before_owners_is_read_and_not_changed(url, store, tmp_path):
    file = tmp_path / "old tasks.db"
    with closing(sqlite3.connect(file)) as old, old:
        old.execute(
            "CREATE TABLE tasks (id TEXT, context_id TEXT, kind TEXT, "
            "status JSON, artifacts JSON, history JSON, metadata JSON)"
        )
        row = """('t', 'c', 'task', '{"state": "input-required"}', 'null', NULL, '{"a": "b"}')"""
        old.execute(f"INSERT INTO tasks VALUES {row}")
    digest = hashlib.sha256(file.read_bytes()).digest()
    Cli(url)("import-sdk", f"sqlite+aiosqlite:///{file}")
    found = (await store.task("t")).task
    assert (found.status.state, found.metadata) == ("TASK_STATE_INPUT_REQUIRED", {"a": "b"})
    assert hashlib.sha256(file.read_bytes()).digest() == digest


async def test_a_wrong_source_is_a_clear_error(source, url, tmp_path):
    for arguments, cause in [
        (["nonsense"], "Postgres or SQLite"),
        ([f"sqlite:///{tmp_path}/absent.db"], "Cannot read the source"),
        ([source.url, "--event-table", "typo"], "no table 'typo'"),
        ([source.url, "--table", "other"], "no table 'other'"),
    ]:
        assert cause in Cli(url)("import-sdk", *arguments, status=1).stderr
    assert not list(tmp_path.iterdir())


async def test_the_audit_shows_the_sources_times(source, store):
    await play(source, task(), status("working", at=WHEN), status("canceled", at=WHEN))
    await copy(store, source)
    [branch] = (await store.branches("c")).to_json()["branches"]
    assert branch["createdAt"] == branch["endedAt"] == branch["cancellation"]["at"] == WHEN
    assert branch["importedAt"] > WHEN
