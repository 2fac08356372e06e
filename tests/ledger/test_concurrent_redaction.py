"""A redaction at any moment of an export or a verification is no damage, and hides none."""

import os
from contextlib import nullcontext
from functools import partial
from itertools import count

import pytest

from eventstore import Actor, errors, verify_bundle
from eventstore.capacity import budget
from eventstore.commands.erasure_record import ErasureRecord
from eventstore.commands.redact import Redactor
from eventstore.ledger import export_bundle, leftovers, verify_contents
from eventstore.ledger.sql import SQL as LEDGER
from eventstore.ledger.write_bundle import BundleWriter
from eventstore.log.sql import SQL as LOG
from eventstore.store import doing, open_log
from tests.support.api import api_server
from tests.support.frames import child, file_chunk, record, status, task
from tests.support.interleaving import before_each_read, interrupt
from tests.support.postgres import switch_guards_off

SCOPES = {
    "task": {"task_id": "t"},
    "context": {"context_id": "c"},
    "subject": {"subject": "patient"},
    "owner": {"whole_owner": True},
}


async def finished_task(store, task_id="t", context_id="c", content=None, **options):
    frames = task(task_id, context_id), file_chunk(content or os.urandom(66_000), task_id)
    await record(store, *frames, status("completed", task_id), **options)


async def begin_redaction(store, **target):
    """It is on record, has removed neither files nor names, and has not said that it ended."""
    clear_away = Redactor.clear_away

    async def crash(self, owners):
        if self.record:
            raise InterruptedError
        await clear_away(self, owners)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Redactor, "clear_away", crash)
        patch.setattr(ErasureRecord, "ending", lambda *_: nullcontext())
        with pytest.raises(InterruptedError):
            await store.redact(reason="why", **target)


@pytest.fixture
def export(store, key, tmp_path):
    async def export(owner=""):
        await store.export("c", owner=owner, key_file=key.file, output=tmp_path / "bundle")
        assert verify_bundle(tmp_path / "bundle", public_key=key.public).authentic

    return export


@pytest.fixture
async def stream(replica):
    """Before the reads that matter, it erases its last task's subject and writes another."""
    await finished_task(replica, "t0", subject="s0")
    numbers = count()

    async def step(_, query):
        if query not in (LOG["context_head"], LEDGER["names"]):
            return
        number = next(numbers)
        await replica.redact(subject=f"s{number}", reason="routine")
        await finished_task(replica, f"t{number + 1}", subject=f"s{number + 1}")

    return step


# A context goes as its tasks do.
@pytest.mark.parametrize("scope", ["task", "subject", "owner"])
async def test_an_export_gives_a_bundle_wherever_a_redaction_falls(store, replica, export, scope):
    # Before the first read, the owner is simply gone.
    for number in count(1):
        owner = f"owner {number}"
        await finished_task(replica, owner=owner, subject="patient")
        redact = partial(replica.redact, owner=owner, reason="why", **SCOPES[scope])
        if not await interrupt(store, partial(export, owner), number, redact):
            break
    assert number > 8


async def test_an_export_gives_a_bundle_wherever_an_earlier_erasure_ends(store, replica, export):
    for number in count(1):
        target = {"owner": f"owner {number}", "whole_owner": True}
        await finished_task(replica, owner=target["owner"], subject="patient")
        await begin_redaction(replica, **target)
        finish = partial(replica.redact, reason="why", **target)
        if not await interrupt(store, partial(export, target["owner"]), number, finish):
            break


async def test_a_tree_is_exported_whole_wherever_its_owner_is_erased(store, replica, key, tmp_path):
    async def export_tree():
        terms = {"owner": owner, "key_file": key.file, "output": tmp_path / owner}
        assert list(await store.export_tree("c", **terms)) == ["c", "of-u"]

    # The tree is read first, and then the first bundle begins.
    for number in range(1, 8):
        owner = f"owner {number}"
        frames = task(), child("u", "t"), status("completed", "u"), status("completed")
        await record(replica, *frames, owner=owner)
        erase = partial(replica.redact, owner=owner, whole_owner=True, reason="why")
        assert await interrupt(store, export_tree, number, erase)


async def test_an_export_finishes_in_a_stream_of_redactions(store, stream, export):
    async with before_each_read(store, stream):
        await export()


@pytest.mark.parametrize("table", ["payloads", "files"])
async def test_damage_is_refused_in_a_stream_of_redactions(store, replica, export, sql, table):
    await finished_task(replica)
    switch_guards_off(sql)
    sql.execute(f"DELETE FROM eventstore.{table}")

    async def redact_another(number, query):
        if query in (LOG["context_head"], LEDGER["names"]):
            await replica.append(task(f"t{number}", name="completed"))
            await replica.redact(task_id=f"t{number}", reason="routine")

    async with before_each_read(store, redact_another):
        with pytest.raises(errors.RecordDamagedError, match="is missing"):
            await export()
        for found in (await store.verify(), await store.verify_context("c")):
            assert (found.problem.task_id, "is missing" in found.problem.message) == ("t", True)


async def test_a_store_that_cannot_seal_sees_no_damage_in_an_unsealed_redaction(
    store, replica, export, monkeypatch
):
    async def as_an_auditor():
        pass

    await record(replica, task(), status("working"), status("completed"))
    await (await open_log(replica)).sealer.close()
    monkeypatch.setattr((await open_log(store)).sealer, "drain", as_an_auditor)
    await begin_redaction(store, task_id="t")
    found = await store.verify_context("c")
    assert (found.problem, found.events, found.redactions) == (None, 4, 1)
    monkeypatch.setattr(export_bundle, "_ATTEMPTS", 2)
    with pytest.raises(errors.RecordBusyError, match="could not finish"):
        await export()


@pytest.mark.parametrize("whole_log", [True, False])
async def test_a_verification_passes_wherever_redactions_fall(store, replica, key, whole_log):
    async def verify():
        if whole_log:
            found = await store.verify()
            assert found.leftovers == []
        else:
            found = await store.verify_context("c", owner=owner, key_file=key.file)
        assert found.problem is None

    async def redact():
        for scope in ("context", "subject", "owner"):
            await replica.redact(owner=owner, reason="why", **SCOPES[scope])

    for number in count(1):
        owner = f"owner {number}"
        await finished_task(replica, owner=owner, subject="patient")
        if not await interrupt(store, verify, number, redact):
            break
    assert number > 6


async def test_a_verification_finishes_in_a_stream_of_redactions(store, stream):
    async with before_each_read(store, stream):
        assert (await store.verify()).problem is None
        assert (await store.verify_context("c")).problem is None


async def test_a_redaction_does_not_excuse_a_file_that_another_task_needs(store, replica, sql):
    for task_id in "tu":
        await finished_task(replica, task_id, content=b"x" * 66_000)
    switch_guards_off(sql)
    sql.execute("DELETE FROM eventstore.files")

    async def redact(_, query):
        if query == LOG["file"]:
            await replica.redact(task_id="t", reason="why")

    async with before_each_read(store, redact):
        found = await store.verify()
    assert (found.ok, found.problem.task_id) == (False, "u")


async def test_a_late_redaction_is_checked_before_it_excuses_anything(store, replica, sql):
    switch_guards_off(sql)
    await finished_task(replica, subject="patient")
    pages = count(1)

    async def forge(_, query):
        # After the last page, which is the second, and before its names are read.
        if query == LEDGER["names"] and (page := next(pages)) <= 2:
            if page == 1:
                await finished_task(replica, "u", subject="other")
                return
            await replica.redact(subject="other", reason="why")
            sql.execute("UPDATE eventstore.events SET agent = 'other' WHERE type = 'redaction'")

    async with before_each_read(store, forge):
        assert "hash does not follow" in (await store.verify_context("c")).problem.message


async def test_a_redaction_that_is_under_way_leaves_no_leftovers(store, replica):
    await finished_task(replica, subject="patient")
    await begin_redaction(replica, subject="patient")
    looks = count(1)

    async def finish(_, query):
        if query == LEDGER["leftovers"] and next(looks) == 2:
            await replica.redact(subject="patient", reason="why")

    async with before_each_read(store, finish):
        assert (await store.verify()).problems == []


async def test_an_erasure_that_was_killed_fails_verification(store, monkeypatch):
    monkeypatch.setattr(leftovers, "STALLED_SECONDS", 0.3)
    await finished_task(store, subject="patient")
    await begin_redaction(store, subject="patient")
    assert [act.type for act in (await store.acts()).items] == ["erasure.begun"]
    found = await store.verify()
    assert (found.ok, len(found.leftovers)) == (False, 2)


async def test_a_verification_that_cannot_finish_says_so(url, replica, monkeypatch):
    numbers = count()

    async def erase_the_last_eraser(_, query):
        if query != LEDGER["names"]:
            return
        if number := next(numbers):
            actor = Actor("client", f"s{number + 1}")
            await replica.redact(subject=f"s{number}", reason="why", actor=actor)
        else:
            await finished_task(replica, "u", subject="s1")

    await finished_task(replica)
    monkeypatch.setattr(verify_contents, "_ROUNDS", 2)
    async with api_server(url) as api:
        http = await api.client(None)
        await http.post("/console/sign-in", data={"token": await api.token()})
        async with before_each_read(api.service.live, erase_the_last_eraser):
            response = await http.get("/console/verification?id=c")
            with pytest.raises(errors.RecordBusyError, match="could not finish"):
                await api.service.live.verify()
    assert (response.status_code, "could not finish" in response.text) == (503, True)
    assert (await replica.verify()).ok


async def test_an_export_holds_no_memory_while_it_waits_for_a_snapshot(
    store, replica, key, tmp_path, monkeypatch
):
    await finished_task(replica)
    monkeypatch.setattr(budget, "OWNER_BYTES", 0)
    monkeypatch.setattr(budget, "LARGE", 0)
    write_files, snapshot_of, was_free = BundleWriter._write_files, export_bundle.snapshot_of, []

    async def spoiled(*arguments):
        if not was_free:
            await replica.redact(task_id="t", reason="why")
        await write_files(*arguments)

    def looking(db):
        was_free.append(not budget._budget().oversize._held)
        return snapshot_of(db)

    monkeypatch.setattr(BundleWriter, "_write_files", spoiled)
    monkeypatch.setattr(export_bundle, "snapshot_of", looking)
    with budget.Work("a request") as work:
        await doing(store, work).export("c", key_file=key.file, output=tmp_path / "bundle")
    assert was_free == [True]
