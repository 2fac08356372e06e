"""A backup is restored, and the redactions that came after it are made again."""

import subprocess
from contextlib import asynccontextmanager

import psycopg
import pytest

from eventstore import EventStore
from eventstore.errors import InvalidInputError
from eventstore.postgres.binaries import installations
from eventstore.store import open_log
from tests.support.citus import after_restoring
from tests.support.cli import Cli
from tests.support.customers import finished, payloads_left, said, write_customers
from tests.support.frames import child, chunk, record, states_of, status, task
from tests.support.postgres import all_that_is_stored, value


def run(program, *arguments, **options):
    folder, _ = max(installations(), key=lambda installation: installation[1])
    return subprocess.check_output([folder / program, *arguments], **options)


@pytest.fixture
async def restore(server, store, url, empty_url, tmp_path):
    """The backup is taken while a task is open. Later that is redacted, and alice erased."""
    await write_customers(store)
    await record(store, task("open", "his"), chunk("SECRET so far", "open"), owner="acme")
    await store.append(said("SECRET aside", context_id="aside"), owner="acme")
    await store.append(child("worker", "open"), owner="acme")
    await finished(store, "unowned", "unowned", "SECRET", subject="carol")
    dump = run("pg_dump", "--no-owner", "--schema=eventstore", "--dbname", url)
    await store.append(status("completed", "open"), owner="acme")
    await store.append(said("SECRET too", context_id="aside"), owner="acme")
    await finished(store, "newer", "newer", "ALICE later", owner="acme", subject="alice")
    for target in ({"task_id": "open"}, {"context_id": "aside"}, {"subject": "alice"}):
        await store.redact(owner="acme", reason="Ticket 1", with_delegated=False, **target)
    await store.redact(whole_owner=True, reason="Ticket 1")
    await store.save_redactions(file := tmp_path / "redactions.jsonl")

    @asynccontextmanager
    async def restore():
        run("psql", "-q", "-v", "ON_ERROR_STOP=1", "--dbname", empty_url, input=dump)
        await after_restoring(server, empty_url)
        async with EventStore(empty_url) as restored:
            with psycopg.connect(empty_url, autocommit=True) as sql:
                yield restored, sql

    restore.file = file
    return restore


async def test_what_a_restore_brought_back_goes_again(restore, store, sql, empty_url):
    saved = restore.file.read_text()
    assert not any(word in saved for word in ("ALICE", "SECRET", "alice", "acme"))
    assert (await store.reapply_redactions(restore.file)).redacted.payloads == 0
    others = payloads_left(sql).count("OTHER")
    async with restore() as (restored, there):
        await restored.append(said("written since", context_id="aside"), owner="acme")
        assert await restored.save_redactions(restore.file) == 0
        assert restore.file.read_text() == saved
        await (await open_log(restored)).sealer.drain()
        before = all_that_is_stored(there)
        plan = await restored.reapply_redactions(restore.file, dry_run=True)
        assert (plan.hidden, plan.redacted.names, plan.redacted.tasks) == (1, 2, 5)
        cli = Cli(empty_url)
        assert "hiding 1 task" in cli("redactions", "apply", restore.file, status=1).stderr
        assert all_that_is_stored(there) == before

        assert "1 file and 2 names" in cli("redactions", "apply", restore.file, "--yes").stdout
        left = payloads_left(there)
        assert ("ALICE" in left, "SECRET" in left, "written since" in left) == (False, False, True)
        assert left.count("OTHER") == others
        assert value(there, "SELECT count(*) FROM eventstore.names WHERE name = 'alice'") == 1
        assert "carol" not in all_that_is_stored(there)
        assert await states_of(restored, "worker", owner="acme") == ["working"]
        found = await restored.verify()
        assert (found.ok, found.leftovers) == (True, [])
        assert {redaction.reason for redaction in found.redactions} == {"Ticket 1"}
        assert "Nothing has come back" in cli("redactions", "apply", restore.file).stdout


async def test_a_hold_and_a_name_in_new_use_are_reported_and_left(restore):
    async with restore() as (restored, there):
        await restored.add_hold(context_id="his", owner="acme", reason="Case 1")
        await finished(restored, "back", "back", "she came back", owner="acme", subject="alice")
        report = await restored.reapply_redactions(restore.file)
        held, in_use = report.left
        assert ("Legal hold" in held, "written under since" in in_use) == (True, True)
        left = payloads_left(there)
        assert ("ALICE" in left, "she came back" in left, report.hidden) == (False, True, 0)


async def test_a_task_that_has_gone_on_since_the_restore_is_reported_and_left(restore):
    async with restore() as (restored, there):
        await restored.append(chunk("new work", "open"), owner="acme")
        [cause] = (await restored.reapply_redactions(restore.file)).left
        assert ("'open'" in cause, "new work" in payloads_left(there)) == (True, True)


async def test_a_file_that_is_not_whole_removes_nothing(restore, tmp_path):
    lines = restore.file.read_text().splitlines()
    async with restore() as (restored, there):
        before = payloads_left(there)
        for text, cause in [
            ("\n".join([*lines, lines[-1][:30]]), f"line {len(lines) + 1}"),
            ("\n".join(lines[1:]), "line 1"),
            ("", "line 1"),
            (lines[0].replace('"logId":"', '"logId":"00'), "another log"),
        ]:
            (bad := tmp_path / "bad").write_text(text)
            for use in (restored.reapply_redactions, restored.save_redactions):
                with pytest.raises(InvalidInputError, match=cause):
                    await use(bad)
            assert bad.read_text() == text
        assert payloads_left(there) == before
        restore.file.write_bytes("\ufeff".encode() + "\r\n\r\n".join(lines).encode())
        assert (await restored.reapply_redactions(restore.file)).redacted.names == 2
