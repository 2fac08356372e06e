"""What a superuser can do without breaking a hash."""

import shutil
from datetime import UTC, datetime, timedelta

import pytest

from eventstore import generate_key, verify_history
from eventstore.errors import AmbiguousSubjectError, RecordDamagedError
from tests.support.customers import finished, payloads_left, write_customers
from tests.support.forgery import backdate, rehash, remove
from tests.support.frames import chunk, record, status, task
from tests.support.postgres import switch_guards_off

OWNER_ROW = "name = 'acme' AND scope = ''"


@pytest.fixture
async def customers(store, sql):
    await write_customers(store)
    switch_guards_off(sql)
    return store


def messages(found):
    return " ".join(problem.message for problem in found.problems)


@pytest.mark.parametrize(
    "hiding",
    [
        f"UPDATE eventstore.names SET scope = 'x' WHERE {OWNER_ROW}",
        f"UPDATE eventstore.names SET name = 'other' WHERE {OWNER_ROW}",
        f"UPDATE eventstore.names SET name = eventstore.erased_name(digest), salt = NULL WHERE {OWNER_ROW}",  # noqa: E501
        f"DELETE FROM eventstore.names WHERE {OWNER_ROW}",
    ],
)
async def test_a_forged_context_is_not_signed_under_a_second_digest(
    customers, replica, sql, key, tmp_path, hiding
):
    sql.execute(hiding)
    await finished(replica, "forged", "hers", "lovely", owner="acme", subject="alice")
    terms = {"owner": "acme", "key_file": key.file, "output": tmp_path / "out"}
    for export in (
        customers.export("hers", **terms),
        customers.export_history(**terms),
        customers.export_history(**terms | {"owner": None}, subject="alice", all_owners=True),
    ):
        with pytest.raises(RecordDamagedError, match="was written"):
            await export
    with pytest.raises((RecordDamagedError, AmbiguousSubjectError)):
        await customers.export_history(**terms | {"owner": None}, subject="alice")
    assert not (tmp_path / "out").exists()
    assert "name of its owner" in messages(await customers.verify())


async def test_a_second_digest_is_found_without_the_unique_index_or_under_a_new_id(
    customers, replica, sql, key, tmp_path
):
    sql.execute(f"UPDATE eventstore.names SET scope = 'x' WHERE {OWNER_ROW}")
    await finished(replica, "forged", "new", "lovely", owner="acme")
    with pytest.raises(RecordDamagedError, match="second digest"):
        await customers.export("new", owner="acme", key_file=key.file, output=tmp_path / "out")
    sql.execute("ALTER TABLE eventstore.names DROP CONSTRAINT names_name_scope_key")
    sql.execute("UPDATE eventstore.names SET scope = '' WHERE scope = 'x'")
    assert "'acme' has two digests" in messages(await customers.verify())


@pytest.mark.parametrize("scope", [r"'\x00'", "'x'", "''"])
async def test_a_subject_cannot_be_hidden_from_erasure(customers, sql, key, tmp_path, scope):
    acme = f"(SELECT digest FROM eventstore.names WHERE {OWNER_ROW})"
    sql.execute(
        f"UPDATE eventstore.names SET scope = {scope} WHERE (name, scope) = ('alice', {acme})"
    )
    for target in ({"subject": "alice", "owner": None}, {"whole_owner": True, "owner": "acme"}):
        with pytest.raises(RecordDamagedError, match="another scope"):
            await customers.redact(reason="asked", **target)
    assert "namesake" in payloads_left(sql)
    found = await customers.verify()
    assert (found.problem_count, "subject is filed in another scope" in messages(found)) == (1, 1)
    terms = {"owner": "acme", "subject": "alice", "key_file": key.file}
    assert (await customers.export_history(**terms, output=tmp_path / "out")).contexts == 4


async def test_events_that_are_added_with_earlier_times_are_caught(customers, sql, key, tmp_path):
    kept = await customers.checkpoint(key.file)
    await finished(customers, "forged", "alibi", "lovely", owner="acme")
    backdate(sql, "alibi", "-1 day")
    assert (await customers.verify()).ok
    for public_key in (key.public, None):
        found = await customers.verify(checkpoints=kept, public_key=public_key)
        assert [p.sequence for p in found.problems if "backdated" in p.message] == [1, 2, 3]
    assert (await customers.verify(checkpoints=kept, tolerance=timedelta(days=2))).ok
    await customers.export_history(owner="acme", key_file=key.file, output=tmp_path / "out")
    assert "backdated" in messages(verify_history(tmp_path / "out", checkpoints=kept))


async def test_a_signer_that_cannot_seal_claims_no_time_past_what_waits(customers, sql, key):
    await customers.checkpoint(key.file)
    sql.execute("REVOKE EXECUTE ON FUNCTION eventstore.seal FROM CURRENT_USER")
    await finished(customers, "waiting", "late", "unsealed", owner="acme")
    backdate(sql, "late", "-1 hour")
    found = await customers.verify(checkpoints=await customers.checkpoint(key.file))
    assert found.ok
    assert found.checkpoint_at < datetime.now(UTC) - timedelta(minutes=59)


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        ("DELETE FROM eventstore.search WHERE task_id = 'a2'", "task 'a2' is missing from"),
        ("DELETE FROM eventstore.search WHERE context_id = 'chat'", "context 'chat' is missing"),
        ("UPDATE eventstore.search SET words = ts_delete(words, 'again')", "without some"),
        ("UPDATE eventstore.search SET began_at = '-infinity' WHERE task_id = 'a2'", "missing"),
        ("UPDATE eventstore.search_progress SET indexed = 1000000", "ahead of the log"),
    ],
)
async def test_a_task_cannot_be_hidden_from_search(customers, sql, statement, problem):
    await customers.update_search_index()
    assert (await customers.verify()).ok
    sql.execute(statement)
    assert problem in messages(await customers.verify())
    assert (await customers.rebuild(check=True)).drifted == 1
    await customers.rebuild()
    assert len((await customers.search("again", owner="acme")).items) == 1
    assert (await customers.verify()).ok


async def test_an_index_that_is_only_behind_is_no_tampering(customers):
    await record(customers, task(), chunk("first half"), *[chunk("x ", append=True)] * 40)
    for frame in (chunk("un", append=True), chunk("done", append=True), chunk("replaced")):
        await customers.update_search_index()
        await customers.append(frame)
        assert (await customers.verify()).ok
    await customers.append(status("completed"))
    for target in ({"subject": "bob", "owner": "acme"}, {"task_id": "t"}):
        await customers.update_search_index()
        await customers.redact(reason="asked", **target)
        assert (await customers.verify()).ok


async def test_a_key_without_its_memory_does_not_sign_a_rollback_in_silence(
    customers, sql, key, caplog
):
    memory = key.file.with_suffix(".key.checkpoint")
    await customers.checkpoint(key.file)
    memory.unlink()
    caplog.clear()
    await customers.checkpoint(key.file)
    assert "HAS SIGNED BEFORE" in caplog.text
    assert [act.type for act in (await customers.acts(owner=None)).items] == ["key.restarted"]

    memory.unlink()
    remove(sql, "context_id = 'his'")
    rehash(sql)
    with pytest.raises(RecordDamagedError, match="Refusing to sign"):
        await customers.checkpoint(key.file)

    sql.execute("TRUNCATE eventstore.checkpoints")
    caplog.clear()
    await customers.checkpoint(key.file)
    assert "cannot tell whether the log was rolled back" in caplog.text
    caplog.clear()
    await customers.checkpoint(key.file)
    assert caplog.text == ""


async def test_a_rotated_key_goes_on_from_the_old_one(customers, sql, key, tmp_path):
    old = await customers.checkpoint(key.file)
    public = await customers.rotate_key(key.file, new_file := tmp_path / "new.key")
    new = await customers.checkpoint(new_file)
    (both := tmp_path / "keys").write_text(f"\ufeff{key.public}\r\n\r\n{public} \r\n")
    for keys in ([key.public, public], both, str(both), [both, public]):
        assert (await customers.verify(checkpoints=[old, new], public_key=keys)).authentic
    assert "not signed" in messages(
        await customers.verify(checkpoints=[old, new], public_key=public)
    )
    generate_key(tmp_path / "unrelated.key")
    await customers.checkpoint(tmp_path / "unrelated.key")
    added, rotated = (await customers.acts(owner=None, topic="key")).items
    assert (added.type, rotated.facts["publicKey"], rotated.facts["replaces"]) == (
        "key.added",
        public,
        key.public,
    )
    shutil.copy(new_file, tmp_path / "copy")
    remove(sql, "context_id = 'his'")
    rehash(sql)
    with pytest.raises(RecordDamagedError, match="Refusing to sign"):
        await customers.rotate_key(new_file, tmp_path / "third.key")
    assert not (tmp_path / "third.key").exists()


async def test_every_problem_is_reported_once(customers, sql, key):
    kept = await customers.checkpoint(key.file)
    sql.execute("UPDATE eventstore.payloads SET body = replace(body, 'hello', 'howdy')")
    sql.execute("UPDATE eventstore.names SET name = 'scapegoat' WHERE name = 'bob'")
    sql.execute(
        "UPDATE eventstore.events SET database_role = 'x' WHERE (task_id, version) = ('b3', 2)"
    )
    sql.execute("DELETE FROM eventstore.files")
    sql.execute("DELETE FROM eventstore.tasks WHERE task_id = 'g1'")
    found = await customers.verify(checkpoints=kept, public_key=key.public)
    assert [(p.context_id, p.sequence) for p in found.problems] == [
        *[("hers", 2), ("shared", 1), ("chat", 2), ("chat", 4), ("his", 2)],
        (None, None),
    ]
    assert (found.problem, found.problem_count) == (found.problems[0], 6)
    sql.execute("DELETE FROM eventstore.ledger WHERE position = 0")
    found = await customers.verify(checkpoints=kept)
    for problem in ("position 0 is missing", "not those of the checkpoint", "context 'his'"):
        assert problem in messages(found)
