"""Checkpoints, proofs and exports hold, and tampering shows, in the files and in what was kept."""

import shutil
from base64 import b64encode

import psycopg
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from eventstore import errors, verify_bundle, verify_history
from eventstore.ledger import merkle
from eventstore.ledger.entries import StoredTree
from eventstore.log.read_ledger import ledger_size
from eventstore.model import landmarks
from eventstore.model.events import EventType
from eventstore.store import open_log
from tests.support.archives import archive_all, files_in, fill_tile, stream
from tests.support.postgres import switch_guards_off, value


async def problems_of(store):
    return " ".join(problem.message for problem in (await store.verify()).problems)


def edit(file, column, change):
    table = pq.read_table(file)
    values = pa.array(map(change, table[column].to_pylist()), table[column].type)
    footer = pq.read_metadata(file).metadata
    table = table.set_column(table.schema.get_field_index(column), column, values)
    pq.write_table(table.replace_schema_metadata(footer), file)


async def test_proofs_and_exports_are_the_same_from_the_archive(store, folder, key, tmp_path):
    await stream(store, "a", owner="acme", subject="ann")
    early = await store.checkpoint(key.file)
    await stream(store, "b", owner="acme")
    await stream(store, "long", "d", words=["word"] * 2100)
    await fill_tile(store)
    await store.checkpoint(key.file)

    async def proofs():
        event = await store.prove_event("c", 3, owner="acme", key_file=key.file)
        return event, await store.prove_consistency(5, 300)

    before = await proofs()
    await archive_all(store, folder)
    assert await proofs() == before
    await store.export("c", owner="acme", key_file=key.file, output=tmp_path / "bundle")
    bundle = verify_bundle(tmp_path / "bundle", public_key=key.public)
    assert (bundle.authentic, bundle.events) == (True, 10)
    await store.export_history(
        owner="acme", subject="ann", key_file=key.file, output=tmp_path / "ann"
    )
    assert verify_history(tmp_path / "ann", public_key=key.public, checkpoints=early).authentic
    assert (await store.verify_context("c", owner="acme", key_file=key.file)).signed_events == 10


async def test_the_tree_gives_the_same_hashes_once_most_of_it_has_left(store, sql, folder, key):
    archive = (await open_log(store)).archive
    spans = [(start, end) for end in range(0, 3073, 256) for start in range(0, end, 256)]
    spans = [span for span in spans if [span] == list(merkle.complete_spans(*span))]
    for tiles in (3, 7, 2):
        await stream(store, f"t{tiles}", words=["word"] * (tiles * 256 - 10))
        await fill_tile(store)
        size = await ledger_size(archive.db)
        known = [span for span in spans if span[1] <= size]
        before = await StoredTree(archive).hashes(known)
        await archive_all(store, folder)
        assert await StoredTree(archive).hashes(known) == before
    assert value(sql, "SELECT count(*) FROM eventstore.tree") == 10 < len(known)
    await store.redact(task_id="t7", reason="Asked")
    signed = await store.checkpoint(key.file)
    assert await problems_of(store) == ""

    moved = folder.rename(folder.with_name("away"))
    await stream(store, "later", words=["word"] * 1100)
    assert await store.checkpoint(key.file) != signed
    assert await store.prove_event("c", 3500, key_file=key.file)
    moved.rename(folder)

    envelopes = files_in(folder, "events")[1]
    sound, tile = envelopes.read_bytes(), b64encode(before[known.index((1024, 1280))])
    envelopes.write_bytes(sound.replace(tile, b64encode(bytes(32))))
    archive.cache.clear()
    assert f"{envelopes.name} does not match the stored tree" in await problems_of(store)
    with pytest.raises(errors.RecordDamagedError, match=envelopes.name):
        await store.prove_consistency(1100, 3000)
    envelopes.write_bytes(sound)
    assert await store.prove_consistency(1100, 3000)

    for level, index in sql.execute("SELECT level, index FROM eventstore.tree").fetchall():
        with pytest.raises(psycopg.Error, match="append-only"):
            sql.execute(
                "DELETE FROM eventstore.tree WHERE (level, index) = (%s, %s)", (level, index)
            )
    switch_guards_off(sql)
    sql.execute("DELETE FROM eventstore.tree WHERE (level, index) = (10, 1)")
    problems = await problems_of(store)
    assert "The stored tree does not match" in problems
    assert "parquet does not match the stored tree" in problems


async def test_verify_fails_on_a_file_that_is_changed_missing_or_swapped(
    archived, folder, tmp_path
):
    store = archived
    await stream(store, "later", "d", owner="acme")
    await archive_all(store, folder)
    (events, later_events), (payloads, _) = files_in(folder, "events"), files_in(folder, "payloads")
    shutil.copytree(folder, sound := tmp_path / "sound")

    def flip(file):
        content = bytearray(file.read_bytes())
        content[30] ^= 1
        file.write_bytes(content)

    for damage, found in (
        (events.unlink, "is missing"),
        (payloads.unlink, "is missing"),
        (lambda: flip(events), "not the one that the ledger has"),
        (lambda: payloads.write_bytes(b"PAR1"), "cannot be read"),
        (lambda: shutil.copy(later_events, events), "not the one that the ledger has"),
        (lambda: edit(events, "agent", lambda _: "other"), "does not have the events"),
        (
            lambda: edit(payloads, "body", lambda b: b.replace("alpha", "omega")),
            "payload is not the one",
        ),
        (
            lambda: edit(payloads, "body", lambda b: None if "alpha" in b else b),
            "no redaction says so",
        ),
    ):
        damage()
        assert found in await problems_of(store)
        with pytest.raises(errors.RecordDamagedError):
            await store.task("a")
        shutil.copytree(sound, folder, dirs_exist_ok=True)

    shutil.copy(payloads, stray := payloads.with_name("more.parquet"))
    assert "no erasure reaches it" in await problems_of(store)
    with pytest.raises(errors.InvalidInputError, match=r"more\.parquet"):
        await archive_all(store, folder)
    stray.unlink()
    assert await problems_of(store) == ""


async def test_a_payload_file_from_a_backup_fails_until_it_is_redacted_again(
    archived, folder, tmp_path
):
    store, [payloads] = archived, files_in(folder, "payloads")
    backup = payloads.read_bytes()
    await store.redact(task_id="a", reason="Asked")
    payloads.write_bytes(backup)
    assert "put back" in await problems_of(store)
    assert "alpha" not in str((await store.branches("c")).to_json())
    await store.save_redactions(tmp_path / "saved")
    await store.reapply_redactions(tmp_path / "saved")
    assert await problems_of(store) == ""


async def test_verify_fails_on_a_change_to_what_postgres_has_kept(archived, sql):
    switch_guards_off(sql)
    for change, found in (
        ("UPDATE {}.moves SET payloads = 0 WHERE task_id = 'a'", "keeps in place"),
        ("UPDATE {}.events SET agent = 'x' WHERE task_id = 'f'", "different envelopes"),
        ("UPDATE {}.payloads SET body = '{{}}' WHERE task_id = 'open'", "payload is not"),
        ("DELETE FROM {}.payloads WHERE task_id = 'b'", "no redaction says so"),
        ("DELETE FROM {}.moves WHERE task_id = 'a'", "not one that may leave"),
        ("UPDATE {}.segment_contexts SET first_position = 1", "that the database lists"),
        ("DELETE FROM {}.segments", "missing from the database"),
    ):
        assert found not in await problems_of(archived)
        sql.execute(change.format("eventstore"))
        assert found in await problems_of(archived)


async def test_the_guards_allow_no_other_delete(archived, sql):
    await stream(archived, "new")
    move = """
        INSERT INTO {}.moves
        SELECT min(sequence), max(sequence), 0, 0, 0, 0, 0, owner, context_id, task_id, %s, '{{}}'
        FROM eventstore.events WHERE task_id = '%s' GROUP BY owner, context_id, task_id
    """
    for statement in (
        "DELETE FROM {}.events WHERE task_id = 'a'",
        "DELETE FROM {}.events WHERE task_id = 'open' AND version = 1",
        "DELETE FROM {}.events WHERE task_id IS NULL",
        "DELETE FROM {}.payloads WHERE task_id = 'b'",
        "DELETE FROM {}.payloads WHERE task_id = 'new'",
        "DELETE FROM {}.ledger WHERE position = 0",
        move % ("ARRAY[max(sequence)]", "open"),
        move % ("ARRAY[max(sequence)]", "new"),
        move % ("ARRAY[min(sequence)]", "a"),
        "DELETE FROM {}.moves",
        "DELETE FROM {}.segment_contexts",
        "DELETE FROM {}.segments",
        "UPDATE {}.segments SET end_position = 512",
        "UPDATE {}.segments SET stage = 'abandoned'",
        "UPDATE {}.files SET bytes = 'other'",
        "UPDATE {}.files SET segment = NULL",
    ):
        with pytest.raises(psycopg.Error) as refused:
            sql.execute(statement.format("eventstore"))
        assert refused.value.sqlstate == "ES001", statement


async def test_a_damaged_log_is_not_archived(store, sql, folder):
    await stream(store, "t")
    switch_guards_off(sql)
    sql.execute("UPDATE eventstore.payloads SET body = '{}' WHERE sequence = 2")
    with pytest.raises(errors.RecordDamagedError, match=r"Nothing was archived.*Event 2 "):
        await archive_all(store, folder)
    assert files_in(folder) == []


def test_landmarks_know_the_same_kinds_of_events_as_postgres(sql):
    for kind in ("sets_status", "opens_request", "closes_request", "tells_of_work"):
        theirs = {
            one for one in EventType if value(sql, f"SELECT eventstore.{kind}(%s)", one.value)
        }
        assert theirs == getattr(landmarks, kind.upper())
