# ruff: noqa: E501
import asyncio

import pytest

from eventstore import generate_key
from eventstore.errors import InvalidInputError, RecordDamagedError
from eventstore.log import read_ledger
from tests.support.forgery import forge_event, rehash, remove
from tests.support.frames import chunk, record, status, task
from tests.support.postgres import switch_guards_off

FIFTH = "WHERE context_id = 'c' AND sequence = 5"
SWAP = (
    "UPDATE eventstore.{0} SET {1} = -{1} WHERE context_id = 'c' AND sequence IN (4, 5);"
    "UPDATE eventstore.{0} SET {1} = (SELECT -sum({1}) FROM eventstore.{0} WHERE {1} < 0) + {1} "
    "WHERE {1} < 0"
)


async def test_a_true_log_extends_every_checkpoint_that_was_taken(store, key):
    kept = [await store.checkpoint(key.file)]
    for round_ in range(3):
        await asyncio.gather(*(store.append(task(f"t{round_}-{n}", f"c{n}")) for n in range(400)))
        kept.append(await store.checkpoint(key.file))
    await store.append(task("after"))
    steps = []
    found = await store.verify(
        checkpoints=kept, public_key=key.public, progress=lambda *step: steps.append(step)
    )
    assert (found.ok, found.authentic, found.events, found.checkpoint_size) == (
        True,
        True,
        1201,
        1200,
    )
    assert steps[-1] == (1201, 1201)
    assert not (await store.verify(checkpoints=kept)).authentic


@pytest.mark.parametrize(
    ("statement", "sequence", "problem"),
    [
        (f"UPDATE eventstore.payloads SET body = replace(body, 'damning', 'lovely') {FIFTH}", 5, "payload is not"),
        (f"UPDATE eventstore.payloads SET version = NULL {FIFTH}", 5, "another version"),
        (f"DELETE FROM eventstore.payloads {FIFTH}", 5, "payload is missing, and no redaction"),
        (f"UPDATE eventstore.events SET agent = 'other' {FIFTH}", 5, "hash does not follow"),
        (f"UPDATE eventstore.events SET recorded_at = recorded_at - interval '1 us' {FIFTH}", 5, "hash does not"),
        (f"UPDATE eventstore.events SET hash = sha256('x') {FIFTH}", 5, "hash does not follow"),
        ("UPDATE eventstore.events SET links = NULL WHERE task_id = 'b'", 4, "hash does not follow"),
        (f"DELETE FROM eventstore.events {FIFTH}", 5, "missing from the log"),
        ("DELETE FROM eventstore.events WHERE task_id = 'b'", 4, "missing from the log"),
        ("DELETE FROM eventstore.events WHERE context_id = 'c'", 1, "missing from the log"),
        (SWAP.format("events", "sequence"), 4, "hash does not follow"),
        (SWAP.format("ledger", "position"), 5, "not before it in the ledger"),
        ("UPDATE eventstore.files SET bytes = overlay(bytes PLACING 'X' FROM 9)", 2, "does not have the bytes"),
        ("UPDATE eventstore.payloads SET files = NULL", 2, "filed with other files"),
        (f"ALTER TABLE eventstore.events DROP CONSTRAINT events_pkey; DROP INDEX eventstore.events_one_per_version; INSERT INTO eventstore.events SELECT * FROM eventstore.events {FIFTH}", 5, "two of it"),
        (f"ALTER TABLE eventstore.payloads DROP CONSTRAINT payloads_pkey, DROP CONSTRAINT payloads_idempotency_key; INSERT INTO eventstore.payloads SELECT * FROM eventstore.payloads {FIFTH}", 5, "two payloads"),
        ("DELETE FROM eventstore.files", 2, "is missing"),
        ("UPDATE eventstore.names SET name = 'scapegoat' WHERE name = 'canceler'", 6, "actor is missing or was changed"),
        ("UPDATE eventstore.names SET name = eventstore.erased_name(digest), salt = NULL WHERE name = 'canceler'", 6, "erased, and no redaction"),
        (f"INSERT INTO eventstore.payloads SELECT 9, 9, owner, context_id, task_id, salt, 'k', NULL, NULL, body FROM eventstore.payloads {FIFTH}", 9, "the event is not"),
    ],
)  # fmt: skip
async def test_tampering_is_caught_and_the_first_bad_event_named(
    history, sql, statement, sequence, problem
):
    switch_guards_off(sql)
    sql.execute(statement)
    found = await history.verify()
    assert not found.ok
    assert (found.problem.context_id, found.problem.sequence) == ("c", sequence)
    assert problem in found.problem.message


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        ("UPDATE eventstore.tree SET hash = sha256('x')", "stored tree"),
        ("UPDATE eventstore.log SET id = 'other'", "hash does not follow"),
        ("UPDATE eventstore.names SET scope = 'x' WHERE name = ''", "name of its owner"),
        ("UPDATE eventstore.tasks SET state = 'TASK_STATE_COMPLETED'", "projections do not match"),
        ("DELETE FROM eventstore.ledger WHERE position = 100", "position 100 is missing"),
        ("DELETE FROM eventstore.ledger WHERE context_id = 'last'", "neither in the ledger"),
    ],
)
async def test_tampering_around_the_events_is_caught(history, sql, statement, problem):
    switch_guards_off(sql)
    sql.execute(statement)
    assert problem in (await history.verify()).problem.message


@pytest.mark.parametrize("what", ["task_id = 'b'", "context_id = 'c'", "context_id = 'last'"])
async def test_a_removal_from_every_table_is_caught(history, sql, what):
    remove(sql, what)
    assert not (await history.verify()).ok


@pytest.mark.parametrize(
    ("forgery", "problem"),
    [
        ("task_id = 'b'", "events were removed"),
        ("context_id = 'c'", "events were removed"),
        ("context_id = 'last'", "events were removed"),
        ("task_id = 'b' and refill", "were rewritten"),
        ("edit", "were rewritten"),
    ],
)
async def test_a_rewrite_with_fresh_hashes_fails_only_against_a_checkpoint(
    history, sql, key, forgery, problem
):
    kept = await history.checkpoint(key.file)
    if forgery == "edit":
        switch_guards_off(sql)
        sql.execute("UPDATE eventstore.payloads SET body = replace(body, 'damning', 'lovely')")
    else:
        remove(sql, forgery.removesuffix(" and refill"))
    rehash(sql)
    if forgery.endswith("refill"):
        await record(history, *(task(f"filler{n}", "filler") for n in range(5)))

    assert (await history.verify()).ok
    found = await history.verify(checkpoints=[kept], public_key=key.public)
    assert (found.ok, found.authentic) == (False, False)
    assert problem in found.problem.message
    with pytest.raises(RecordDamagedError, match="Refusing to sign"):
        await history.checkpoint(key.file)
    assert key.file.with_suffix(".key.checkpoint").read_text() == kept


async def test_a_checkpoint_by_another_key_does_not_pass(history, key, tmp_path):
    forged = tmp_path / "forged.key"
    generate_key(forged, name="example.com/log")
    found = await history.verify(
        checkpoints=await history.checkpoint(forged), public_key=key.public
    )
    assert "not signed by that key" in found.problem.message


async def test_a_damaged_new_event_is_not_signed(history, sql, key):
    switch_guards_off(sql)
    sql.execute(f"UPDATE eventstore.events SET agent = 'other' {FIFTH}")
    with pytest.raises(RecordDamagedError, match="Event 5 of context 'c'"):
        await history.checkpoint(key.file)


async def test_a_checkpoint_reads_only_the_new_events(history, key, monkeypatch):
    await history.checkpoint(key.file)
    await record(history, task("new"), status("failed", "new"))
    read, seen = read_ledger._read, []

    async def counting(*arguments, **options):
        seen.extend(page := await read(*arguments, **options))
        return page

    monkeypatch.setattr(read_ledger, "_read", counting)
    kept = await history.checkpoint(key.file)
    assert [entry.envelope.task_id for entry in seen] == ["new", "new"]
    assert (await history.verify(checkpoints=[kept], public_key=key.public)).authentic


async def test_signing_and_verifying_run_while_others_write_and_redact(store, replica, key):
    is_writing = True

    async def write(writer):
        number = 0
        while is_writing:
            name = f"t{writer}-{(number := number + 1)}"
            await record(
                replica, task(name, f"c{writer}"), chunk("x", name), status("failed", name)
            )
            if writer == 0:
                await replica.redact(task_id=name, reason="routine")

    writers = [asyncio.create_task(write(n)) for n in range(4)]
    try:
        for _ in range(5):
            kept = await asyncio.gather(store.checkpoint(key.file), replica.checkpoint(key.file))
            found = await store.verify(checkpoints=kept, public_key=key.public)
            assert found.problem is None
    finally:
        is_writing = False
        await asyncio.gather(*writers)
    assert found.redactions


async def test_a_read_of_a_task_with_a_payload_removed_says_so(history, sql):
    switch_guards_off(sql)
    sql.execute(f"DELETE FROM eventstore.payloads {FIFTH}")
    with pytest.raises(RecordDamagedError, match="eventstore verify"):
        await history.task("b")
    branches = (await history.branches("c")).to_json()["branches"]
    assert [branch["taskId"] for branch in branches if branch.get("damaged")] == ["b"]


async def test_bad_keys_and_checkpoints_get_clear_errors(store, key, tmp_path):
    kept = await store.checkpoint(key.file)
    (tmp_path / "public").write_text(key.public)
    for call, cause in [
        (store.checkpoint(tmp_path / "absent"), "No such file"),
        (store.checkpoint(tmp_path / "public"), "not a private key"),
        (store.verify(checkpoints=["hello"]), "not a signed note"),
        (store.verify(checkpoints=[kept], public_key=key.public[:-2] + "AA"), "typing mistake"),
        (store.verify(checkpoints=[kept], public_key=key.file.read_text()), "a private key"),
        (store.verify(public_key=key.public), "Give one"),
    ]:
        with pytest.raises(InvalidInputError, match=cause):
            await call
    with pytest.raises(InvalidInputError, match="exists"):
        generate_key(tmp_path / "public")
    assert key.file.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("hiding_place", ["before the ledger", "behind another event"])
async def test_a_redaction_that_the_walk_does_not_meet_excuses_nothing(
    history, sql, key, hiding_place
):
    kept = await history.checkpoint(key.file)
    links = """'{"redacts": {"through": 6}}'"""
    changes = f"type = 'redaction', version = NULL, state = NULL, links = {links}"
    if hiding_place == "before the ledger":
        forge_event(sql, f"{changes}, sequence = 7", position=-1)
    else:
        sql.execute("ALTER TABLE eventstore.events DROP CONSTRAINT events_pkey")
        forge_event(sql, changes, position=None)
    sql.execute("DELETE FROM eventstore.payloads WHERE task_id = 'b' AND sequence <= 6")
    found = await history.verify(checkpoints=[kept], public_key=key.public)
    assert (found.problem.context_id, found.problem.task_id) == ("c", "b")


@pytest.mark.parametrize(
    ("changes", "position", "problem"),
    [
        ("version = 4, state = 'TASK_STATE_COMPLETED'", -1, "neither in the ledger"),
        ("version = 4, state = 'TASK_STATE_COMPLETED'", 308, "had ended as TASK_STATE_CANCELED"),
        ("version = 9", 308, "version"),
        ("version = NULL, type = 'note', recorded_at = '2000-01-01Z'", 308, "dated before"),
    ],
)
async def test_a_well_hashed_later_event_cannot_rewrite_the_past(
    history, sql, key, tmp_path, changes, position, problem
):
    kept = await history.checkpoint(key.file)
    forge_event(sql, f"{changes}, sequence = 7", position=position)
    assert problem in (await history.verify(checkpoints=[kept])).problem.message
    if position > 0:
        with pytest.raises(RecordDamagedError, match=problem):
            await history.export("c", key_file=key.file, output=tmp_path / "bundle")
