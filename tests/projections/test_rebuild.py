import asyncio

import pytest

from eventstore.errors import TaskFinishedError
from eventstore.projections import rebuild
from tests.support.frames import chunk, message, record, status, task
from tests.support.postgres import value


def projections(sql):
    return [
        sql.execute(f"SELECT r::text FROM eventstore.{table} r ORDER BY 1").fetchall()
        for table in ("tasks", "contexts")
    ]


@pytest.fixture
async def filled(store, monkeypatch):
    monkeypatch.setattr(rebuild, "_RANGE_EVENTS", 7)
    for n, ending in enumerate(["completed", "canceled", "failed", "rejected", "working"] * 2):
        name, owner = f"t{n}", "ab"[n % 2]
        frames = task(name, f"c{n % 4}"), chunk("x", name), status(ending, name)
        await record(store, *frames, owner=owner, subject="s")
    await store.append({"message": message("loose", contextId="only messages")})
    await store.append(task("no context", ""))
    await store.hide("t0", owner="a")
    with pytest.raises(TaskFinishedError):
        await store.append(chunk("late", "t1"), owner="b")
    return store


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        ("TRUNCATE eventstore.tasks, eventstore.contexts", "missing"),
        ("DELETE FROM eventstore.tasks WHERE task_id = 't3'", "missing"),
        ("UPDATE eventstore.tasks SET state = NULL, version = 99", "wrong state, version"),
        ("UPDATE eventstore.contexts SET canceled = 7", "wrong canceled"),
        ("UPDATE eventstore.tasks SET context_id = 'zzz' WHERE task_id = 't4'", "missing"),
        ("UPDATE eventstore.tasks SET task_id = 'ghost' WHERE task_id = 't4'", "not in the log"),
        ("UPDATE eventstore.contexts SET context_id = '~' || context_id", "not in the log"),
    ],
)
async def test_check_reports_damage_and_rebuild_repairs_it(filled, sql, damage, problem):
    live = projections(sql)
    sql.execute(damage)
    damaged = projections(sql)

    report = await filled.rebuild(check=True)
    assert problem in {drift.problem for drift in report.examples}
    assert projections(sql) == damaged != live

    assert (await filled.rebuild()).drifted > 0
    assert projections(sql) == live
    assert (await filled.rebuild(check=True)).drifted == 0


async def test_rebuild_needs_no_payload_and_reports_progress(filled, sql):
    live, steps = projections(sql), []
    sql.execute("ALTER TABLE eventstore.payloads DISABLE TRIGGER USER")
    sql.execute("TRUNCATE eventstore.payloads, eventstore.tasks, eventstore.contexts CASCADE")
    report = await filled.rebuild(progress=lambda *step: steps.append(step))
    assert projections(sql) == live
    assert report.events == value(sql, "SELECT count(*) FROM eventstore.events") == 34
    assert len(steps) > 2
    assert steps == sorted(steps)
    assert steps[-1] == (34, 34)


async def test_rebuild_runs_while_writers_write(filled, replica, sql):
    is_writing = True

    async def write(n):
        round_ = 0
        while is_writing:
            name = f"w{n}-{(round_ := round_ + 1)}"
            await record(
                replica, task(name, f"busy{n % 3}"), chunk("x", name), status("failed", name)
            )

    writers = [asyncio.create_task(write(n)) for n in range(6)]
    for _ in range(8):
        await asyncio.to_thread(sql.execute, "TRUNCATE eventstore.contexts, eventstore.tasks")
        await filled.rebuild()
        assert (await filled.rebuild(check=True)).drifted == 0
    is_writing = False
    await asyncio.gather(*writers)
    created = value(sql, "SELECT count(*) FROM eventstore.events WHERE version = 1")
    assert len((await filled.tasks(owner=None, limit=1000)).items) == created > 17
