"""The standing auditor, against a real server."""

import asyncio
import socket
import time
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from eventstore import generate_key, verify_history, watch
from eventstore.errors import (
    InvalidInputError,
    LogSilentError,
    RecordDamagedError,
    UnauthorizedError,
)
from eventstore.ledger.keys import read_key
from eventstore.ledger.signed_notes import Checkpoint
from tests.support import outside_verifier as outside
from tests.support.api import api_server
from tests.support.cli import Cli
from tests.support.customers import finished
from tests.support.forgery import backdate, rehash, remove
from tests.support.frames import eventually


@pytest.fixture
async def api(url, store, key):
    await finished(store, "first", "first", "one")
    async with api_server(url, key_file=key.file, checkpoint_every="1h") as running:
        await eventually(key.file.with_suffix(".key.checkpoint").exists)
        yield running


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "kept"


@pytest.fixture
async def look(api, store, key, folder):
    """One round, after the log's key has signed."""
    token = await api.token("auditor")

    async def look(*, signs=True, **options):
        if signs:
            await store.checkpoint(key.file)
        terms = {"public_key": key.public, "keep": folder, "token": token, "every": None}
        await asyncio.to_thread(partial(watch, options.pop("url", api.url), **terms | options))

    look.token = token
    return look


def sign_anew(sql, key):
    """As whoever has both the database and the key can."""
    sql.execute("TRUNCATE eventstore.checkpoints")
    key.file.with_suffix(".key.checkpoint").unlink()


def serve_instead(key, note):
    key.file.with_suffix(".key.checkpoint").write_text(note)


async def test_each_checkpoint_is_kept_with_a_cosignature_that_others_can_check(
    look, api, store, key, folder
):
    began = int(time.time())
    await look()
    await finished(store, "second", "second", "two")
    await look(url=f"{api.url}/v1/checkpoint")
    log_key, watcher = (folder / "public-keys.txt").read_text().split()
    files = sorted(folder.glob("*.checkpoint"))
    assert (log_key, len(files)) == (key.public, 2)
    for file in files:
        assert began <= outside.cosigned_time(file.read_text(), watcher) <= time.time()
    found = await store.verify(checkpoints=folder)
    assert (found.authentic, found.checkpoint_size) == (True, 7)
    files[0].write_text("".join(files[0].read_text().splitlines(keepends=True)[:-1]))
    assert "lacks the watcher's" in (await store.verify(checkpoints=folder)).problem.message


async def test_the_watchers_times_catch_events_that_are_dated_too_early_or_too_late(
    look, store, sql, key, folder, tmp_path
):
    await finished(store, "future", "future", "x")
    backdate(sql, "future", "1 day")
    await look()
    await finished(store, "past", "past", "x")
    backdate(sql, "past", "-1 day")
    await look()
    found = await store.verify(checkpoints=folder)
    seen = {(p.context_id, "backdated" in p.message) for p in found.problems}
    assert (seen, found.problem_count) == ({("future", False), ("past", True)}, 6)
    await store.export_history(key_file=key.file, output=tmp_path / "history")
    assert verify_history(tmp_path / "history", checkpoints=folder).problem_count == 2


async def test_a_history_is_held_to_a_folder_that_goes_on_growing(
    look, store, key, folder, tmp_path
):
    await look()
    await finished(store, "second", "second", "two")
    await store.export_history(key_file=key.file, output=(history := tmp_path / "history"))
    await look()
    found = verify_history(history, checkpoints=folder)
    assert (found.extends, found.authentic) == (4, True)
    statement = (history / "statement.txt").read_text()
    (history / "statement.txt").write_text(statement.replace('owner ""', "owner null"))
    assert "not signed" in verify_history(history, checkpoints=folder).problem.message
    (history / "statement.txt").write_text(statement)
    note = (history / "checkpoint.txt").read_text()
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    stale = read_key(key.file).sign_checkpoint(Checkpoint.parse(note), tomorrow)
    (history / "checkpoint.txt").write_text(stale)
    assert "older than" in verify_history(history, checkpoints=folder).problem.message


@pytest.mark.parametrize("alarm", ["FORK", "ROLLBACK", "ROLLBACK: the server no longer"])
async def test_a_rewritten_log_raises_the_alarm_and_the_evidence_is_kept(
    look, store, sql, key, folder, alarm
):
    await look()
    remove(sql, "context_id = 'first'")
    rehash(sql)
    if alarm == "FORK":
        for name in ("other", "more"):
            await finished(store, name, name, "lovely")
    if signs := alarm in ("FORK", "ROLLBACK"):
        sign_anew(sql, key)
    for _ in range(2):
        with pytest.raises(RecordDamagedError, match=alarm):
            await look(signs=signs)
    assert len(list(folder.glob("*.checkpoint"))) == 1
    assert outside.signed_lines(next(folder.glob("*.refused")).read_text(), key.public)


async def test_a_replica_that_lags_is_no_rollback(look, store, key):
    earlier = await store.checkpoint(key.file)
    await finished(store, "second", "second", "two")
    await look()
    serve_instead(key, earlier)
    with pytest.raises(LogSilentError, match="earlier checkpoint of the same log"):
        await look(signs=False)


async def test_a_checkpoint_cannot_be_made_fresh_by_taking_its_time_off(look, store, key):
    await look()
    serve_instead(key, "".join((await store.checkpoint(key.file)).splitlines(keepends=True)[:-1]))
    with pytest.raises(LogSilentError, match="no signed time"):
        await look(signs=False)


async def test_a_new_key_must_be_given(look, store, key, folder, tmp_path):
    await look()
    public = await store.rotate_key(key.file, tmp_path / "new.key")
    serve_instead(key, await store.checkpoint(tmp_path / "new.key"))
    with pytest.raises(RecordDamagedError, match="UNKNOWN KEY"):
        await look(signs=False)
    generate_key(own := tmp_path / "own.key", name="auditor.example")
    await look(signs=False, public_key=[key.public, public], key_file=own)
    assert (await store.verify(checkpoints=folder)).authentic


async def test_a_signer_that_has_stopped_or_a_server_that_is_gone_is_a_silence(look, store, key):
    signer, now = read_key(key.file), Checkpoint.parse(await store.checkpoint(key.file))
    serve_instead(key, signer.sign_checkpoint(now, datetime.now(UTC) - timedelta(hours=2)))
    with pytest.raises(LogSilentError, match="signed 2 h ago"):
        await look(signs=False, every=timedelta(minutes=1))
    brief = {"every": timedelta(seconds=0.02), "silence": timedelta(seconds=0.1)}
    with socket.socket() as ours, pytest.raises(LogSilentError, match="Cannot reach"):  # noqa: PT012
        ours.bind(("127.0.0.1", 0))
        await look(url=f"http://127.0.0.1:{ours.getsockname()[1]}", **brief)


async def test_mistakes_get_their_cause(look, key):
    for options, error, cause in [
        ({"token": None}, UnauthorizedError, "EVENTSTORE_TOKEN"),
        ({"url": "store.example.com"}, InvalidInputError, "not an address"),
        ({"key_file": key.file}, InvalidInputError, "key of its own"),
        ({"public_key": "log.pub"}, InvalidInputError, "neither a file"),
        ({"every": timedelta(hours=2)}, InvalidInputError, "under the silence"),
    ]:
        with pytest.raises(error, match=cause):
            await look(**options)


async def test_the_command_keeps_watching_until_the_log_forks(look, api, store, sql, key, folder):
    await store.checkpoint(key.file)
    auditor = Cli("postgresql:///?host=/nowhere", EVENTSTORE_TOKEN=look.token)
    arguments = "watch", api.url, "--public-key", key.public, "--keep", folder
    with auditor.running(*arguments, "--every", "0.05s") as process:
        for _ in range(2):
            assert (await asyncio.to_thread(process.stdout.readline)).endswith("-4.checkpoint\n")
        remove(sql, "context_id = 'first'")
        rehash(sql)
        await asyncio.to_thread(process.stdout.read)
        assert await asyncio.to_thread(process.wait) == 1
    assert len(list(folder.glob("*.checkpoint"))) <= 2
    done = await asyncio.to_thread(auditor, *arguments, "--once", status=1)
    assert "ROLLBACK" in done.stderr
