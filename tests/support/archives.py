"""Filling a store until it can be archived, and looking into the files."""

from datetime import timedelta
from pathlib import Path

import pyarrow.parquet as pq

from eventstore.archiving import run, write
from eventstore.log.read_ledger import ledger_size
from eventstore.model.limits import MAX_BATCH_FRAMES
from eventstore.store import open_log
from tests.support.frames import chunk, message, status, task

NOW = timedelta(0)


def use_small_files(monkeypatch):
    """So that a short history spans several segments, and a context several row groups."""
    monkeypatch.setattr(run, "SEGMENT_EVENTS", 256)
    monkeypatch.setattr(write, "_GROUP_ROWS", 100)


async def fill_tile(store):
    """Only whole tiles are archived."""
    log = await open_log(store)
    await log.sealer.drain()
    if missing := -await ledger_size(log.db) % 256:
        await store.append_all([{"message": message("", contextId="-")}] * missing, owner="filler")


async def archive_all(store, to):
    await fill_tile(store)
    return await store.archive(older_than=NOW, to=to)


async def stream(
    store, task_id, context_id="c", words=("one ", "two ", "three"), *, ends="completed", **whose
):
    chunks = [chunk(word, task_id, append=number > 0) for number, word in enumerate(words)]
    ending = [status(ends, task_id)] if ends else []
    frames = [task(task_id, context_id, "working"), *chunks, *ending]
    for start in range(0, len(frames), MAX_BATCH_FRAMES):
        await store.append_all(frames[start : start + MAX_BATCH_FRAMES], **whose)


def files_in(folder, kind="*"):
    return sorted(Path(folder).glob(f"{kind}/*.parquet"))


def bodies_in(folder):
    """All the content that its payload files have."""
    tables = (pq.ParquetFile(file).read(use_threads=False) for file in files_in(folder, "payloads"))
    return " ".join(body for table in tables for body in table["body"].to_pylist() if body)
