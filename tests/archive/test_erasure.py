"""A redaction reaches the files."""

import asyncio
import shutil
from datetime import UTC, datetime

import pytest

from eventstore import EventStore, errors
from eventstore.archiving import write
from eventstore.log.folder import Folder
from tests.support.archives import archive_all, bodies_in, files_in, stream
from tests.support.frames import chunk, eventually, file_chunk, message, record, status, task
from tests.support.postgres import value
from tests.support.spending import note


async def test_a_redaction_rewrites_the_payloads_and_never_the_envelopes(
    archived, folder, sql, key
):
    store, checkpoint = archived, await archived.checkpoint(key.file)
    [envelopes], [large] = files_in(folder, "events"), (folder / "files").iterdir()
    written = envelopes.stat().st_mtime_ns
    assert large.read_bytes() == b"file" * 20_000
    assert value(sql, "SELECT bytes IS NULL FROM eventstore.files")

    [hold] = await store.add_hold(subject="ann", reason="Case 1")
    with pytest.raises(errors.OnHoldError):
        await store.redact(task_id="a", reason="Asked")
    aged = await store.redact(older_than=datetime.now(UTC), reason="Old")
    assert (aged.held, aged.tasks, aged.files) == (1, 2, 1)
    assert [word in bodies_in(folder) for word in ("alpha", "beta", "market", "so far")] == [
        True,
        False,
        False,
        True,
    ]
    assert not large.exists()

    await store.release_hold(hold.id)
    report = await store.redact(subject="ann", reason="Asked")
    assert (report.payloads, report.names, "alpha" in bodies_in(folder)) == (5, 1, False)
    assert (await store.redact(task_id="a", reason="Again")).payloads == 0
    assert (await store.task("a")).task.metadata == {"eventstore/redacted": True}
    assert (await store.search("alpha")).items == []
    assert (files_in(folder, "events"), envelopes.stat().st_mtime_ns) == ([envelopes], written)
    assert (await store.verify(checkpoints=checkpoint, public_key=key.public)).authentic


async def test_what_postgres_still_has_is_erased_from_the_files_too(store, folder):
    await store.append({"message": message("loose words", contextId="c")})
    await stream(store, "t", words=["unfinished"], ends=None)
    await archive_all(store, folder)
    await store.cancel("t")
    await store.redact(context_id="c", reason="Asked")
    assert not {"loose", "unfinished"} & set(bodies_in(folder).replace('"', " ").split())
    assert (await store.verify()).ok


async def test_an_erasure_is_not_finished_while_the_archive_is_away(
    archived, folder, url, monkeypatch
):
    async def refuse(*_):
        raise errors.BucketError("Refused.")

    async with EventStore(url) as reader:
        await reader.feed_page()
        with monkeypatch.context() as patch:
            patch.setattr(Folder, "put", refuse)
            with pytest.raises(errors.BucketError, match="not finished"):
                await archived.redact(subject="ann", reason="Asked")
        assert "alpha" in bodies_in(folder)
        assert "alpha" not in str((await reader.feed_page()).to_json())
    name, payload = (leftover.message for leftover in (await archived.verify()).leftovers)
    assert "--subject=ann" in name
    assert str(folder) in payload

    assert (await archived.redact(subject="ann", reason="Asked")).names == 1
    assert "alpha" not in bodies_in(folder)
    assert (await archived.verify()).ok


async def test_a_redaction_reaches_a_segment_that_is_being_written(store, folder, sql, monkeypatch):
    await stream(store, "t", words=["secret"])
    read, erasing = write._write_files, []

    async def then_redact(*given):
        await read(*given)
        erasing.append(asyncio.create_task(store.redact(task_id="t", reason="Asked")))
        await eventually(lambda: value(sql, "SELECT count(*) FROM eventstore.rewrites_due"))

    monkeypatch.setattr(write, "_write_files", then_redact)
    await archive_all(store, folder)
    await erasing[0]
    assert "secret" not in bodies_in(folder)
    assert (await store.verify()).ok


async def test_an_erasure_finds_in_the_archive_a_task_that_only_got_a_message(store, folder):
    await record(store, task("parent"), task("other", "elsewhere"))
    link = {"delegatedTo": {"taskId": "other", "messageId": "m-the order", "agent": "b"}}
    await note(store, "delegation.requested", "parent", {}, agent="", context_id="c", links=link)
    await record(store, {"message": message("the order", taskId="other")}, chunk("x", "other"))
    await record(store, status("completed", "other"), status("completed", "parent"))
    before = await store.redact(task_id="parent", reason="Asked", dry_run=True)
    await archive_all(store, folder)
    assert before.delegated_left == ["other"]
    assert await store.redact(task_id="parent", reason="Asked", dry_run=True) == before


async def test_a_file_leaves_only_once_no_live_task_uses_it(store, folder, sql):
    content, in_postgres = b"same" * 20_000, "SELECT bytes IS NOT NULL FROM eventstore.files"
    await record(store, task("a"), file_chunk(content, "a"), status("completed", "a"))
    await record(store, task("b"), file_chunk(content, "b"))
    await archive_all(store, folder)
    assert value(sql, in_postgres)
    await store.cancel("b")
    await archive_all(store, folder)
    assert not value(sql, in_postgres)
    [file] = (await store.files("c")).items[:1]
    assert (await store.read_file("c", file.sha256))[1] == content

    await record(store, task("c"), file_chunk(content, "c"), status("completed", "c"))
    assert value(sql, in_postgres)
    await store.redact(context_id="c", reason="Asked")
    assert list((folder / "files").iterdir()) == []
    assert value(sql, "SELECT count(*) FROM eventstore.files") == 0


async def test_a_lost_file_holds_up_no_other_erasure(archived, folder, sql):
    store, [lost] = archived, files_in(folder, "events")
    await stream(store, "later", "d", words=["delta"])
    await archive_all(store, folder)
    await record(store, task("live", "e"), file_chunk(b"live" * 20_000, "live"))
    await store.cancel("live")
    lost.unlink()
    for task_id in ("a", "later", "live"):
        with pytest.raises(errors.RecordDamagedError, match=r"not finished.*is missing"):
            await store.redact(task_id=task_id, reason="Asked")
    assert "delta" not in bodies_in(folder)
    assert value(sql, "SELECT count(bytes) FROM eventstore.files") == 0


async def test_nor_does_a_file_that_cannot_be_replaced(archived, folder, monkeypatch):
    [first], put = files_in(folder, "payloads"), Folder.put
    await stream(archived, "later", "d", words=["delta"])
    await archive_all(archived, folder)

    async def refusing(place, name, pieces):
        if name.endswith(first.name):
            raise errors.BucketError("Not permitted.")
        await put(place, name, pieces)

    monkeypatch.setattr(Folder, "put", refusing)
    for task_id in ("a", "later"):
        with pytest.raises(errors.BucketError, match=f"not finished.*{first.name[:13]}"):
            await archived.redact(task_id=task_id, reason="Asked")
    assert "delta" not in bodies_in(folder)


async def test_a_place_that_went_after_a_failed_run_holds_up_only_what_was_written_there(
    archived, folder, tmp_path, monkeypatch
):
    store, other = archived, tmp_path / "other"
    await stream(store, "later", "d", words=["delta"])

    async def unmount(*_):
        shutil.rmtree(other)
        raise errors.BucketError("No space left.")

    with monkeypatch.context() as patch:
        patch.setattr(write, "_check", unmount)
        with pytest.raises(errors.BucketError, match="No space"):
            await archive_all(store, other)
    assert (await store.redact(task_id="a", reason="Asked")).complete
    assert "alpha" not in bodies_in(folder)
    with pytest.raises(errors.BucketError, match=r"not finished.*make an empty one"):
        await store.redact(task_id="later", reason="Asked")

    other.mkdir()
    assert (await store.redact(task_id="later", reason="Asked")).complete
    assert (await archive_all(store, folder)).events
    assert (await store.verify()).ok
