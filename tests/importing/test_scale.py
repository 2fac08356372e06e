import io
import tracemalloc
from contextlib import nullcontext

from eventstore.importing import apply, read
from eventstore.importing.report import Report
from eventstore.importing.scratch import scratch_for
from tests.importing.captures import bring, lines
from tests.support.frames import status, task


async def test_a_poll_does_not_read_all_the_polls_before_it(store, monkeypatch):
    read_task, payloads = apply.read_task, []

    async def counting(*arguments, **options):
        found = await read_task(*arguments, **options)
        payloads.extend(found.payloads)
        return found

    monkeypatch.setattr(apply, "read_task", counting)
    await bring(store, [task(metadata={"progress": n}) for n in range(50)])
    assert (await store.task("t")).task.metadata == {"progress": 49}
    assert len(payloads) < 50


def test_reading_holds_neither_tasks_nor_their_early_endings_in_memory():
    frames = [status("completed", f"t{n}", final=False) for n in range(3000)]
    file = io.BytesIO(lines(frames).encode())
    with scratch_for("f") as scratch:
        tracemalloc.start()
        try:
            _, plan = read.read_plan(file, Report("f"), scratch, lambda *_: None)
            held, _ = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert plan.count == 3000
    assert held < 600_000


async def test_reading_and_storing_both_show_progress(store, monkeypatch):
    monkeypatch.setattr(read, "_FRAMES_PER_UPDATE", 1)
    content, shown = lines([task(), status("completed")]), {}

    def phase(name):
        return nullcontext(lambda *counts: shown.update({name: counts}))

    await bring(store, content, phase=phase)
    assert shown == {"Reading": (len(content), len(content)), "Importing": (2, 2)}
