import asyncio
import base64
import os
import random
from urllib.parse import urlsplit

import psycopg
import pytest
from a2a.server.cluster import TaskVersion
from a2a.types import a2a_pb2 as pb

from eventstore import EventStore, errors
from eventstore.a2a import EventSourcedEventStream, EventSourcedTaskStore
from eventstore.log.files import FileStore
from eventstore.log.sql import SQL
from tests.support.cli import Cli
from tests.support.frames import events_of, file_chunk, record, status, task, types_of
from tests.support.interleaving import before_each_read
from tests.support.postgres import switch_guards_off, value
from tests.support.programs import free_ports
from tests.support.proxy import Proxy
from tests.support.sdk import ANYONE, play, proto

FILE = random.Random(1).randbytes(200_001)
COUNT = "SELECT count(*) FROM eventstore.files WHERE sha256 IS NOT NULL"


@pytest.fixture
def s3(running_s3, monkeypatch, sql):
    environment, client = running_s3
    for name, setting in environment.items():
        monkeypatch.setenv(name, setting)

    class Folder:
        url = f"s3://store/{sql.info.dbname}/"

        def objects(self):
            listed = client.list_objects_v2(Bucket="store", Prefix=f"{sql.info.dbname}/")
            return [entry["Key"] for entry in listed.get("Contents", ())]

        def get(self, key):
            return client.get_object(Bucket="store", Key=key)["Body"].read()

        def put(self, key, content):
            client.put_object(Bucket="store", Key=key, Body=content)

    return Folder()


@pytest.fixture(params=["postgres", "bucket"])
def folder(request, sql):
    return request.getfixturevalue("s3") if request.param == "bucket" else None


@pytest.fixture
async def writer(url, folder):
    async with EventStore(url, files_url=folder and folder.url) as store:
        store.folder = folder
        yield store


async def test_a_file_comes_back_unchanged_on_every_path(writer, replica, sql):
    manager = await play(EventSourcedTaskStore(writer), task(), file_chunk(FILE), status("failed"))
    assert max(event.payload_size for event in await events_of(replica)) < 500
    assert (await EventSourcedTaskStore(replica).get("t", ANYONE)).task == await manager.get_task()
    stream = EventSourcedEventStream(replica).subscribe("t", after=TaskVersion(1))
    assert [item.event async for item in stream] == [
        proto(file_chunk(FILE)),
        proto(status("failed")),
    ]
    [branch] = (await replica.branches("c")).branches
    assert base64.b64decode(branch.task.artifacts[0].parts[0].raw) == FILE
    assert (value(sql, "SELECT bytes FROM eventstore.files") is None) == bool(writer.folder)
    assert (await replica.verify()).files == 1


async def test_a_file_is_stored_once_per_owner(writer, sql):
    await asyncio.gather(
        *(
            record(writer, task(name), file_chunk(FILE, name), owner=owner)
            for name in "tuv"
            for owner in "ab"
        )
    )
    assert value(sql, COUNT) == 2
    if writer.folder:
        assert [writer.folder.get(key) for key in writer.folder.objects()] == [FILE, FILE]


async def test_a_file_of_100_mb_is_kept_and_a_larger_one_refused(writer, replica):
    content = random.Random(2).randbytes(1024) * 1024 * 100
    manager = await play(EventSourcedTaskStore(writer), task())

    def update(raw):
        artifact = pb.Artifact(artifact_id="a", parts=[pb.Part(raw=raw)])
        return pb.TaskArtifactUpdateEvent(task_id="t", context_id="c", artifact=artifact)

    with pytest.raises(errors.InvalidInputError, match="limit is 104,857,600"):
        await manager.process(update(content + b"x"))
    await manager.process(update(content))
    stored = await EventSourcedTaskStore(replica).get("t", ANYONE)
    assert (stored.version, stored.task.artifacts[0].parts[0].raw == content) == (
        TaskVersion(2),
        True,
    )


async def test_changed_bytes_are_noticed_when_read(writer, replica, sql):
    await record(writer, task(), file_chunk(FILE))
    if writer.folder:
        writer.folder.put(*writer.folder.objects(), FILE[::-1])
    else:
        with pytest.raises(psycopg.Error, match="append-only"):
            sql.execute("UPDATE eventstore.files SET bytes = 'other'")
        switch_guards_off(sql)
        sql.execute("UPDATE eventstore.files SET bytes = 'other'")
    with pytest.raises(errors.RecordDamagedError, match="does not have the bytes"):
        await replica.task("t")
    assert (await replica.verify()).problem.sequence == 2


async def test_redaction_removes_a_file_wherever_it_is(writer, replica, sql):
    await record(writer, task(), file_chunk(FILE), status("completed"))
    assert (await replica.redact(task_id="t", reason="why")).files == 1
    assert value(sql, "SELECT count(*) FROM eventstore.files") == 0
    assert not (writer.folder and writer.folder.objects())


async def test_redaction_removes_the_old_versions_that_a_bucket_keeps(url, s3, running_s3):
    _, client = running_s3
    client.create_bucket(Bucket="versioned")
    client.put_bucket_versioning(Bucket="versioned", VersioningConfiguration={"Status": "Enabled"})
    async with EventStore(url, files_url="s3://versioned") as store:
        await record(store, task(), file_chunk(FILE), status("completed"))
        assert len(client.list_object_versions(Bucket="versioned")["Versions"]) == 1
        await store.redact(task_id="t", reason="why")
    assert not {"Versions", "DeleteMarkers"} & set(client.list_object_versions(Bucket="versioned"))


async def test_a_file_that_is_redacted_under_a_writer_is_stored_again(writer, replica, monkeypatch):
    await record(writer, task(), file_chunk(FILE), status("completed"), task("u"))
    detach, dropped = FileStore.detach, []

    async def then_redact(*given):
        detached = await detach(*given)
        if not dropped:
            dropped.append((await replica.redact(task_id="t", reason="why")).files)
        return detached

    monkeypatch.setattr(FileStore, "detach", then_redact)
    await writer.append(file_chunk(FILE, "u"))
    assert dropped == [1]
    assert base64.b64decode((await replica.task("u")).task.artifacts[0].parts[0].raw) == FILE


@pytest.mark.parametrize(
    "spelled", [base64.urlsafe_b64encode(FILE + b"x").decode().rstrip("="), "+-" * 50_000]
)
async def test_base64_keeps_its_spelling_in_frames_and_snapshots(store, spelled):
    for raw in ("AAAA", spelled):
        sent = task(artifacts=[{"artifactId": "a", "parts": [{"raw": raw}]}])
        await store.append(sent)
    assert (await store.task("t")).task.to_json() == sent["task"]
    assert ((await events_of(store))[1].payload_size < 500) == ("+" not in spelled)


async def test_no_event_names_a_file_that_the_bucket_did_not_take(url, s3, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    async with EventStore(url, files_url=s3.url) as store:
        await store.append(task())
        with pytest.raises(errors.BucketError, match="s3://store"):
            await store.append(file_chunk(FILE))
        assert await types_of(store) == ["task.created"]
    with pytest.raises(errors.InvalidInputError, match="not a bucket's URL"):
        EventStore(url, files_url="https://example.com/bucket")


async def test_a_bucket_has_its_own_endpoint_region_and_credentials(url, s3, monkeypatch):
    endpoint = urlsplit(os.environ["AWS_ENDPOINT_URL"])
    [unused] = free_ports(1)
    async with Proxy(f"host=127.0.0.1 port={endpoint.port}") as relay:
        relay.sent = bytearray()
        own = {name: os.environ[f"AWS_{name}"] for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY")}
        own |= {"ENDPOINT": f"http://127.0.0.1:{relay.port}", "REGION": "auto"}
        for name, setting in own.items():
            monkeypatch.setenv(f"EVENTSTORE_BUCKET_{name}", setting)
        for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "SESSION_TOKEN", "DEFAULT_REGION"):
            monkeypatch.setenv(f"AWS_{name}", "the-agents")
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{unused}")
        async with EventStore(url, files_url=s3.url) as writer, EventStore(url) as reader:
            await record(writer, task(), file_chunk(FILE))
            assert base64.b64decode((await reader.task("t")).task.artifacts[0].parts[0].raw) == FILE
    sent = relay.sent.lower()
    wanted, unwanted = (b"/auto/s3/", b"content-md5"), (b"the-agents", b"checksum", b"trailer")
    assert [text for text in (*wanted, *unwanted) if text in sent] == list(wanted)


async def test_half_of_a_buckets_credentials_is_refused(url, s3, monkeypatch):
    monkeypatch.setenv("EVENTSTORE_BUCKET_ACCESS_KEY_ID", "alone")
    async with EventStore(url, files_url=s3.url) as store:
        with pytest.raises(errors.BucketError, match="Set both"):
            await record(store, task(), file_chunk(FILE))


async def test_checkpoints_can_go_to_a_bucket(store, url, s3, key):
    await store.append(task())
    Cli(url)("checkpoint", "--key", key.file, "--to", s3.url)
    [name] = s3.objects()
    assert name.endswith("Z-1.checkpoint")
    assert (await store.verify(checkpoints=[s3.get(name)], public_key=key.public)).authentic


async def test_an_export_outlasts_redactions_that_empty_the_bucket(url, s3, key, tmp_path):
    doomed = ["u", "t"]

    async def redact(_, query):
        if query == SQL["file"] and doomed:
            await writer.redact(task_id=doomed.pop(), reason="why")

    async with EventStore(url, files_url=s3.url) as writer, EventStore(url) as store:
        for name in "tuv":
            content = FILE + name.encode()
            await record(writer, task(name), file_chunk(content, name), status("failed", name))
        async with before_each_read(store, redact):
            found = await store.export("c", key_file=key.file, output=tmp_path / "bundle")
    assert (found.files, len(found.redactions)) == (1, 2)
