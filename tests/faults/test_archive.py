"""The archive on a real S3 server that keeps old versions: through kills, outages and races."""

import asyncio
import io
import random
import signal
import subprocess
import time
from collections import Counter
from contextlib import suppress
from urllib.parse import urlsplit

import pyarrow.parquet as pq
import pytest

from eventstore import EventStore, errors, verify_bundle
from tests.support.archives import NOW, fill_tile, stream
from tests.support.cli import Cli
from tests.support.frames import file_chunk, status, texts_of
from tests.support.killed import killed_at
from tests.support.postgres import value
from tests.support.proxy import Proxy

ARCHIVER_WRITES = "begin_segment", "put events", "put payloads", "file_segment", "move_events"
ARCHIVER_WRITES += "move_file", "put files", "end_moves"
ERASER_WRITES = "redact", "file_segment", "put payloads", "delete_old_versions payloads"
ERASER_WRITES += "end_rewrite", "delete files"


class World:
    def __init__(self, store, s3):
        self.store, self._s3 = store, s3
        self.bucket = f"archive-{random.getrandbits(32)}"
        self.command = "archive", "--older-than=0s", "--yes", f"--to=s3://{self.bucket}/log"
        s3.create_bucket(Bucket=self.bucket)
        s3.put_bucket_versioning(Bucket=self.bucket, VersioningConfiguration={"Status": "Enabled"})
        self.kept, self.erased, self._number = {}, set(), 0

    async def write(self, chunks=5, *, with_file=True):
        """A task, whose id is in all of its content."""
        self._number += 1
        task_id, words = f"t{self._number}", [f"<t{self._number}>{n}" for n in range(chunks)]
        await stream(self.store, task_id, f"c{self._number % 7}", words, ends=None)
        if with_file:
            await self.store.append(
                file_chunk(f"<{task_id}>".encode() * 20_000, task_id, artifact="f")
            )
        await self.store.append(status("completed", task_id))
        self.kept[task_id] = words
        return task_id

    def assert_erased(self, task_ids):
        """From every version of every object."""
        for page in self._s3.get_paginator("list_object_versions").paginate(Bucket=self.bucket):
            for one in page.get("Versions", ()):
                with suppress(self._s3.exceptions.ClientError):
                    found = self._s3.get_object(
                        Bucket=self.bucket, Key=one["Key"], VersionId=one["VersionId"]
                    )
                    content = found["Body"].read()
                    if one["Key"].endswith(".parquet"):
                        content = str(
                            pq.ParquetFile(io.BytesIO(content)).read().to_pydict()
                        ).encode()
                    assert [task for task in task_ids if f"<{task}>".encode() in content] == [], one

    async def assert_whole(self, url, sql):
        async with EventStore(url) as store:
            await fill_tile(store)
            await store.archive(older_than=NOW, to=f"s3://{self.bucket}/log")
            assert (await store.verify()).problems == []
            for task_id, words in self.kept.items():
                assert (await texts_of(store, task_id))[: len(words)] == words
        self.assert_erased(self.erased)
        assert value(sql, "SELECT count(*) FROM eventstore.payloads WHERE body LIKE '%<t%'") == 0
        assert value(sql, "SELECT count(bytes) FROM eventstore.files") == 0


@pytest.fixture
def world(store, running_s3, monkeypatch):
    environment, s3 = running_s3
    for name, setting in environment.items():
        monkeypatch.setenv(name, setting)
    return World(store, s3)


async def stages_of(cli, tmp_path, rounds, expected, *arguments):
    """All that an undisturbed run comes to. The short form takes the two that leave most behind."""
    (file := tmp_path / "stages").write_text("")
    assert await asyncio.to_thread(killed_at, "", cli, *arguments, stages_file=file) == 0
    stages = list(dict.fromkeys(file.read_text().splitlines()))
    assert {f"after {write}" for write in expected} <= set(stages)
    return (
        stages
        if rounds > 1
        else ["after put payloads", "after put files"][: 1 + ("put files" in expected)]
    )


async def test_an_archiver_or_an_erasure_that_is_killed_at_any_stage_loses_and_leaves_nothing(
    world, url, sql, rounds, tmp_path
):
    cli, store = Cli(url), world.store

    async def more():
        doomed, _ = await world.write(), await world.write()
        await fill_tile(store)
        world.erased.add(doomed)
        del world.kept[doomed]
        return doomed

    async def erase(task_id):
        await store.redact(task_id=task_id, reason="Asked")
        world.assert_erased([task_id])
        if rounds > 1:
            assert (await store.verify()).problems == []

    doomed = await more()
    of_archiver = await stages_of(cli, tmp_path, rounds, ARCHIVER_WRITES, *world.command)
    of_eraser = await stages_of(
        cli, tmp_path, rounds, ERASER_WRITES, "redact", doomed, "--reason=Asked", "--yes"
    )
    for stage in of_archiver:
        doomed = await more()
        assert await asyncio.to_thread(killed_at, stage, cli, *world.command) == -signal.SIGKILL, (
            stage
        )
        await erase(doomed)
    for stage in of_eraser:
        doomed = await more()
        await store.archive(older_than=NOW, to=f"s3://{world.bucket}/log")
        asked = "redact", doomed, "--reason=Asked", "--yes"
        assert await asyncio.to_thread(killed_at, stage, cli, *asked) == -signal.SIGKILL, stage
        await erase(doomed)
    await world.assert_whole(url, sql)
    print(f"Killed at {len(of_archiver)} stages of archiving, and {len(of_eraser)} of an erasure.")


async def test_two_archivers_race_with_all_else_while_the_bucket_fails(
    world, url, sql, rounds, key, tmp_path, running_s3, monkeypatch
):
    chance, done, store = random.Random(1), Counter(), world.store
    deadline = time.monotonic() + (120 if rounds > 1 else 0)
    endpoint = urlsplit(running_s3[0]["AWS_ENDPOINT_URL"])

    async def write():
        await world.write(60 if rounds > 1 else 200, with_file=chance.random() < 0.3)

    async def read():
        task_id, words = chance.choice(list(world.kept.items()))
        found = await texts_of(store, task_id)
        assert found[: len(words)] == words or (found == [] and task_id not in world.kept)

    async def erase():
        if len(world.kept) > 1:
            world.kept.pop(task_id := chance.choice(list(world.kept)))
            world.erased.add(task_id)
            while True:
                with suppress(errors.BucketError):
                    await store.redact(task_id=task_id, reason="Asked")
                    break
                done["erasures that had to be run again"] += 1
            await asyncio.to_thread(world.assert_erased, [task_id])

    async def export():
        await store.export("c1", key_file=key.file, output=tmp_path / "bundle")
        assert verify_bundle(tmp_path / "bundle", public_key=key.public).authentic

    async def verify():
        found = await store.verify()
        # An erasure that the bucket has stopped is unfinished for a moment, and that is no lie.
        assert [problem for problem in found.problems if problem not in found.leftovers] == []

    async def outage():
        await asyncio.sleep(chance.uniform(0.5, 0.5 + rounds / 2))
        bucket.go_down()
        await asyncio.sleep(chance.uniform(0, rounds / 4))
        bucket.is_down = False

    async def archiver():
        async with EventStore(url) as other:
            await other.archive(older_than=NOW, to=f"s3://{world.bucket}/log")

    async def killed_archiver():
        quiet = {"stdout": subprocess.PIPE, "stderr": log}
        with Cli(url).start(*world.command, "--every=0.3s", **quiet) as process:
            try:
                await asyncio.sleep(chance.uniform(1.5, 1.5 + rounds / 2))
                assert process.poll() is None
            finally:
                process.kill()

    async def repeat(work):
        while time.monotonic() < deadline or value(sql, "SELECT eventstore.archived_size()") < 512:
            try:
                await work()
                done[work.__name__] += 1
            except errors.BucketError:
                assert work is not write
                done["reads that the bucket failed"] += 1
            await asyncio.sleep(0.2)

    await write()
    async with Proxy(f"host={endpoint.hostname} port={endpoint.port}") as bucket:
        monkeypatch.setenv("EVENTSTORE_BUCKET_ENDPOINT", f"http://127.0.0.1:{bucket.port}")
        with (tmp_path / "log").open("w") as log:
            async with asyncio.TaskGroup() as group:
                second = killed_archiver if rounds > 1 else archiver
                for work in (write, read, erase, export, verify, outage, archiver, second):
                    group.create_task(repeat(work))
        await world.assert_whole(url, sql)
    assert "Traceback" not in (tmp_path / "log").read_text()
    print(f"{dict(done)}; {value(sql, 'SELECT count(*) FROM eventstore.segments')} segments")
