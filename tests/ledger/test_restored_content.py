"""What a redaction removed, put back from a backup."""

import json
import re
import shlex

import pytest

from eventstore import verify_bundle
from eventstore.errors import RecordDamagedError
from eventstore.ledger.verify_contents import ContentVerifier
from tests.support.cli import Cli
from tests.support.frames import file_chunk, message, record, status, task
from tests.support.postgres import all_that_is_stored, switch_guards_off


@pytest.fixture
async def backed_up(store, sql):
    await record(store, task(), file_chunk(b"x" * 70_000), status("completed"), subject="patient")
    await store.append({"message": message("hello", contextId="c")}, subject="patient")
    for table in ("payloads", "files", "names"):
        sql.execute(f"CREATE TEMP TABLE {table} AS TABLE eventstore.{table}")
    return store


@pytest.mark.parametrize("sequence", [1, 3, 4])
async def test_a_payload_that_was_put_back_fails_until_it_is_redacted_again(
    backed_up, sql, key, tmp_path, sequence
):
    await backed_up.redact(context_id="c", reason="why")
    sql.execute(
        "INSERT INTO eventstore.payloads SELECT * FROM pg_temp.payloads WHERE sequence = %s",
        [sequence],
    )
    found = await backed_up.verify()
    assert (found.ok, found.problem.sequence) == (False, sequence)
    assert "has been put back" in found.problem.message
    with pytest.raises(RecordDamagedError, match="put back"):
        await backed_up.export("c", key_file=key.file, output=tmp_path / "bundle")

    assert (await backed_up.redact(context_id="c", reason="again")).payloads == 1
    assert (await backed_up.verify()).ok


async def test_a_payload_that_was_put_back_into_a_bundle_fails(backed_up, key, tmp_path):
    file = tmp_path / "bundle"
    await backed_up.export("c", key_file=key.file, output=file)
    before = json.loads(file.read_text())
    await backed_up.redact(task_id="t", reason="why")
    await backed_up.export("c", key_file=key.file, output=file)
    after = json.loads(file.read_text())
    after["events"][0] = before["events"][0]
    file.write_text(json.dumps(after))
    assert "put back" in verify_bundle(file, public_key=key.public).problem.message


async def test_a_redaction_after_a_page_was_read_is_no_alarm(backed_up, replica, monkeypatch):
    load = ContentVerifier.load

    async def after_a_redaction(self, page):
        await replica.redact(context_id="c", reason="meanwhile")
        await load(self, page)

    monkeypatch.setattr(ContentVerifier, "load", after_a_redaction)
    found = await backed_up.verify()
    assert (found.problem, found.leftovers, len(found.redactions)) == (None, [], 2)


@pytest.mark.parametrize("target", [{"subject": "patient"}, {"whole_owner": True}])
async def test_a_name_and_a_file_that_were_put_back_fail_until_the_erasure_is_finished(
    store, sql, url, target
):
    whose = {"owner": "-it's", "subject": "patient"}
    await record(
        store, task("-t"), file_chunk(b"x" * 70_000, "-t"), status("failed", "-t"), **whose
    )
    attached = message("hello", contextId="c", parts=[{"raw": "eHl6" * 30_000}])
    await store.append({"message": attached}, **whose)
    for table in ("files", "names"):
        sql.execute(f"CREATE TEMP TABLE {table} AS TABLE eventstore.{table}")
    await store.redact(owner="-it's", reason="why", **target)
    switch_guards_off(sql)
    cli = Cli(url)
    files = "INSERT INTO eventstore.files TABLE pg_temp.files"
    names = "UPDATE eventstore.names SET salt = %s, name = %s WHERE digest = %s"
    old_names = sql.execute("SELECT salt, name, digest FROM pg_temp.names").fetchall()
    for kind, which in (("file", 0), ("file", 1), ("name", 0)):
        assert (await store.verify()).ok
        if kind == "file":
            sql.execute(files)
        else:
            sql.cursor().executemany(names, old_names)
        said = cli("verify", status=1).stderr
        assert f"a {kind} that it used was erased, and is in the database" in said
        owner = (await store.tasks(owner=None)).items[0].owner
        assert kind in (await store.verify_context("c", owner=owner)).problem.message
        # Owners first, since that takes the names under them.
        command = sorted(re.findall("`eventstore (.*)`", said), reverse=True)[which]
        verb, *arguments = shlex.split(command)
        cli(verb, "--yes", *arguments)
    assert (await store.verify()).ok
    assert "patient" not in all_that_is_stored(sql)


@pytest.mark.parametrize("task_id", ["t", ""])
async def test_words_that_were_put_back_into_the_search_index_fail(backed_up, sql, task_id):
    await backed_up.update_search_index()
    sql.execute("CREATE TEMP TABLE search AS TABLE eventstore.search")
    await backed_up.redact(context_id="c", reason="why")
    await backed_up.update_search_index()
    sql.execute(
        "INSERT INTO eventstore.search AS s SELECT * FROM pg_temp.search WHERE task_id = %s "
        "ON CONFLICT (task_id, context_id, owner) DO UPDATE SET words = s.words || excluded.words",
        [task_id],
    )
    assert "with words that were erased" in (await backed_up.verify()).problem.message
    await backed_up.rebuild()
    await backed_up.update_search_index()
    assert (await backed_up.verify()).ok
