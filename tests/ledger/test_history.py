"""Whole histories: what they hold, and that each way of spoiling one is caught."""

import ast
import asyncio
import json
import shutil
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from psycopg.conninfo import make_conninfo

from eventstore import Actor, generate_key, verify_bundle, verify_history
from eventstore.errors import InvalidInputError, NotFoundError
from eventstore.ledger.sql import SQL
from eventstore.log import read_ledger
from tests.support import outside_verifier as outside
from tests.support.cli import Cli
from tests.support.customers import (
    OF_ALICE,
    finished,
    payloads_left,
    said,
    text_in,
    write_customers,
)
from tests.support.forgery import rehash, remove
from tests.support.frames import chunk, task
from tests.support.interleaving import before_each_read


@pytest.fixture
async def export(store, key, tmp_path):
    await write_customers(store)
    numbers = iter(range(100))

    async def export(owner="acme", subject=None, key_file=key.file, **options):
        folder = tmp_path / f"history-{next(numbers)}"
        await store.export_history(
            owner=owner, subject=subject, key_file=key_file, output=folder, **options
        )
        return folder

    return export


def file_of(folder, context_id):
    return next(folder.glob(f"*[0-9]-{context_id}.bundle.json"))


def edit(file, change):
    change(bundle := json.loads(file.read_text()))
    file.write_text(json.dumps(bundle))


def replace_in(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def shown_in(folder):
    bundles = [json.loads(file.read_text()) for file in folder.glob("*.bundle.json")]
    return {
        (bundle["contextId"], event["sequence"])
        for bundle in bundles
        for event in bundle["events"]
        if event["body"] is not None
    }


def stored(sql):
    return set(sql.execute("SELECT context_id, sequence, owner FROM eventstore.payloads"))


def test_the_outside_verifier_imports_nothing_of_the_product():
    nodes = list(ast.walk(ast.parse(Path(outside.__file__).read_text())))
    names = [n.module for n in nodes if isinstance(n, ast.ImportFrom)]
    names += [alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names]
    used = {name.split(".")[0] for name in names}
    assert used == {"base64", "cryptography", "datetime", "hashlib", "json"}


async def test_an_owners_history_has_all_its_contexts_and_no_others(store, export, key):
    await store.redact(subject="bob", owner="acme", reason="asked")
    folder = await export()
    found = verify_history(folder, public_key=key.public, owner="acme")
    assert (found.authentic, found.owner, found.subject, found.contexts) == (True, "acme", None, 5)
    assert (found.files, found.redactions > 4) == (1, True)
    expected = "acme", None, sorted([*OF_ALICE, "his"])
    assert outside.verify_history(folder, key.public) == expected
    assert "namesake" not in text_in(folder)
    assert verify_bundle(file_of(folder, "hers"), public_key=key.public).authentic
    assert not verify_history(folder).authentic
    index = (folder / "index.txt").read_text()
    for words in ("history of owner 'acme'", "Task a1, completed", "“ALICE asks”", "redacted"):
        assert words in index


async def test_a_subjects_history_is_what_erasing_them_removes(store, export, key, sql):
    folder = await export(subject="alice")
    assert outside.verify_history(folder, key.public) == ("acme", "alice", OF_ALICE)
    assert verify_history(folder, public_key=key.public, subject="alice").authentic
    assert verify_bundle(file_of(folder, "shared"), public_key=key.public).subject == "alice"
    everything = text_in(folder)
    assert ("OTHER" in everything, "bob" in everything, "ALICE reply 3" in everything) == (0, 0, 1)
    before = stored(sql)
    await store.redact(subject="alice", owner="acme", reason="asked")
    # His task, which she canceled, goes with her. His words in it are not for her to read.
    his = {("canceled-by-her", 1)}
    assert "BOB" not in everything
    assert shown_in(folder) == {place[:2] for place in before - stored(sql)} - his


async def test_what_may_be_for_someone_else_is_no_reply_to_the_subject(store, export, key, sql):
    async def say(text, role, context_id, **whose):
        await store.append(said(text, role, context_id), owner="acme", **whose)

    await say("ALICE", "user", "one", subject="alice")
    await finished(store, "between", "one", "OTHER", owner="acme", subject="bob")
    await say("FOR BOB", "agent", "one")
    await say("ALICE", "user", "two", subject="alice")
    await say("a stranger", "user", "two", agent="brief")
    await say("FOR A STRANGER", "agent", "two")
    await store.set_retention(owner="acme", agent="brief", redact_after=timedelta(0))
    await store.apply_retention(owner="acme")
    await store.append(task("his", "three", ask="FOR BOB"), owner="acme", subject="bob")
    await store.append(chunk("FOR BOB", "his"), owner="acme")
    await store.cancel("his", owner="acme", actor=Actor("client", "alice"))
    await store.append(task("hers", "three"), owner="acme", subject="alice")
    await store.cancel("hers", owner="acme", reason="FOR BOB", actor=Actor("client", "bob"))
    folder = await export(subject="alice")
    outside.verify_history(folder, key.public)
    assert not any("FOR " in file.read_text() for file in folder.iterdir())
    assert "Task hers, canceled" in (folder / "index.txt").read_text()
    await store.redact(subject="alice", owner="acme", reason="asked")
    assert payloads_left(sql).count('"text":"FOR ') == 2


async def test_every_checkpoint_of_a_folder_that_no_watcher_kept_needs_its_proof(
    store, export, key, tmp_path
):
    (kept := tmp_path / "kept").mkdir()
    for name in "ab":
        (kept / f"{name}.checkpoint").write_text(await store.checkpoint(key.file))
        await finished(store, name, name, "more")
    folder = await export()
    assert verify_history(folder, checkpoints=kept).ok
    proofs = folder / "consistency.jsonl"
    proofs.write_text(proofs.read_text().splitlines()[0])
    assert "(a.checkpoint) has no proof" in verify_history(folder, checkpoints=kept).problem.message
    proofs.write_text("Pay no heed to the rest")
    assert not verify_history(folder).ok


async def test_a_subject_is_found_under_every_owner_and_as_their_own(store, export, key):
    await finished(store, "early", "before", "no subject yet", owner="alice")
    await finished(store, "late", "after", "hers", owner="alice", subject="alice")
    folder = await export(None, "alice", all_owners=True)
    *whose, contexts = outside.verify_history(folder, key.public)
    assert (whose, sorted(contexts)) == (
        [None, "alice"],
        sorted([*OF_ALICE, "hers", "before", "after"]),
    )
    assert verify_history(folder, public_key=key.public).authentic
    assert len((await store.acts(owner=None, topic="export")).items) == 3


speakers = st.sampled_from([("ann", "user"), ("ben", "user"), (None, "user"), (None, "agent")])


async def test_export_and_erasure_agree_on_any_conversation(store, key, sql, tmp_path):
    loop, numbers = asyncio.get_running_loop(), iter(range(10_000))

    async def check(turns):
        owner = f"owner-{next(numbers)}"
        for subject, role in [("ann", "user"), *turns]:
            await store.append(said("words", role), owner=owner, subject=subject)
        terms = {"owner": owner, "subject": "ann"}
        await store.export_history(key_file=key.file, output=tmp_path / owner, **terms)
        outside.verify_history(tmp_path / owner, key.public)
        before = stored(sql)
        await store.redact(reason="asked", **terms)
        assert shown_in(tmp_path / owner) == {place[:2] for place in before - stored(sql)}

    @settings(max_examples=12)
    @given(st.lists(speakers, max_size=8))
    def holds(turns):
        asyncio.run_coroutine_threadsafe(check(turns), loop).result()

    await asyncio.to_thread(holds)
    assert (await store.verify()).ok


def _drop_reply(bundle):
    bundle["events"][2].update(body=None, salt=None)


def _cut_list(folder):
    lines = (folder / "contexts.jsonl").read_text().splitlines(keepends=True)
    (folder / "contexts.jsonl").write_text("".join(lines[:-1]))
    file_of(folder, "shared").unlink()


def _swap(folder):
    one, two = file_of(folder, "hers"), file_of(folder, "shared")
    first = one.read_text()
    one.write_text(two.read_text())
    two.write_text(first)


def _take(context_id, source, target=None):
    def spoil(folder, others):
        new = folder / target if target else file_of(folder, context_id)
        shutil.copy(file_of(others[source], context_id), new)

    return spoil


SPOILS = {
    "missing": (lambda f, _: file_of(f, "shared").unlink(), "'shared' is missing"),
    "missing from the list too": (lambda f, _: _cut_list(f), "contexts.jsonl is not the one"),
    "added": (_take("hers", "globex", "9-hers.bundle.json"), "was added"),
    "added under another name": (_take("hers", "globex", "notes.txt"), "was added"),
    "added as if it were litter": (_take("hers", "globex", "._9.bundle.json"), "was added"),
    "swapped": (lambda f, _: _swap(f), "swapped"),
    "another owner's": (_take("hers", "globex"), "swapped"),
    "older": (_take("shared", "older"), "older export"),
    "older and the same": (_take("hers", "older"), "older export"),
    "another key's": (_take("hers", "forged"), "not signed"),
    "changed": (lambda f, _: replace_in(file_of(f, "hers"), "ALICE asks", "x"), "payload is not"),
    "cut short": (lambda f, _: edit(file_of(f, "hers"), lambda b: b["events"].pop()), "last event"),
    "a reply withheld": (lambda f, _: edit(file_of(f, "chat"), _drop_reply), "chat.bundle.json"),
    "a file dropped": (lambda f, _: edit(file_of(f, "hers"), lambda b: b["files"].clear()), "file"),
    "the index": (lambda f, _: replace_in(f / "index.txt", "completed", "failed"), "index.txt"),
    "renamed": (lambda f, _: replace_in(f / "statement.txt", "acme", "globex"), "not signed"),
    "an older checkpoint": (
        lambda f, others: shutil.copy(others["older"] / "checkpoint.txt", f),
        "not the checkpoint",
    ),
}


@pytest.mark.parametrize("subject", [None, "alice"])
async def test_each_way_of_spoiling_a_history_is_refused(store, export, key, tmp_path, subject):
    generate_key(forged := tmp_path / "forged.key", name="example.com/log")
    others = {"older": await export(subject=subject), "globex": await export("globex", subject)}
    await finished(store, "later", "shared", "ALICE later", owner="acme", subject="alice")
    others["forged"] = await export(subject=subject, key_file=forged)
    whole = await export(subject=subject)
    for name, (spoil, problem) in SPOILS.items():
        folder = shutil.copytree(whole, tmp_path / name)
        spoil(folder, others)
        found = verify_history(folder, public_key=key.public)
        assert (found.ok, found.authentic) == (False, False), name
        assert problem in found.problem.message, name
        with pytest.raises(outside.Refused):
            outside.verify_history(folder, key.public)
    assert "not of owner 'globex'" in verify_history(whole, owner="globex").problem.message
    assert verify_history(whole, owner="acme", subject="bob").ok is False
    (whole / "statement.txt").unlink()
    with pytest.raises(InvalidInputError, match=r"statement\.txt"):
        verify_history(whole)


async def test_an_excerpt_cannot_be_given_anothers_content_or_name(export, key):
    whole, excerpt = (
        file_of(await export(), "shared"),
        file_of(await export(subject="alice"), "shared"),
    )
    full, saved = json.loads(whole.read_text()), excerpt.read_text()
    for change, problem in [
        (lambda b: b["events"].__setitem__(0, full["events"][0]), "not the subject's"),
        (lambda b: b.update(names=full["names"]), "none of its events uses"),
        (lambda b: b["events"][3].update(body=None, salt=None), "payload is missing"),
    ]:
        excerpt.write_text(saved)
        edit(excerpt, change)
        assert problem in verify_bundle(excerpt, public_key=key.public).problem.message


async def test_every_problem_of_a_history_is_reported(export, key):
    folder = await export()
    file_of(folder, "his").unlink()
    replace_in(file_of(folder, "chat"), "hello", "howdy")
    (folder / "extra.json").write_text("{}")
    found = verify_history(folder, public_key=key.public)
    assert (found.problem_count, [p.sequence for p in found.problems]) == (4, [2, 4, None, None])


async def test_a_history_is_held_to_a_kept_checkpoint(store, export, key, sql, tmp_path):
    earlier = await store.checkpoint(key.file)
    await finished(store, "later", "new", "more", owner="acme")
    folder = await export()
    found = verify_history(folder, public_key=key.public, checkpoints=earlier)
    assert (found.authentic, found.extends) == (True, int(earlier.split()[1]))
    outside.verify_history(folder, key.public, earlier)

    newer = await store.checkpoint(key.file)
    assert "older than a checkpoint" in verify_history(folder, checkpoints=newer).problem.message
    with pytest.raises(outside.Refused):
        outside.verify_history(folder, key.public, newer)

    proofs = (folder / "consistency.jsonl").read_text()
    (folder / "consistency.jsonl").write_text("")
    advice = verify_history(folder, checkpoints=earlier).problem.message
    old, new = map(int, advice.split("consistency ")[1].split("`")[0].split())
    proof = (await store.prove_consistency(old, new)).to_json()
    (folder / "consistency.jsonl").write_text(proofs + json.dumps(proof, indent=2))
    assert verify_history(folder, checkpoints=earlier).ok

    # Whoever has both the database and the key rewrites the log, and signs it anew.
    remove(sql, "context_id = 'his'")
    rehash(sql)
    sql.execute("UPDATE eventstore.checkpoints SET note = ''")
    key.file.with_suffix(".key.checkpoint").unlink()
    rewritten = await export()
    assert verify_history(rewritten, public_key=key.public).authentic
    found = verify_history(rewritten, public_key=key.public, checkpoints=earlier)
    assert "it was rewritten" in found.problem.message
    with pytest.raises(outside.Refused):
        outside.verify_history(rewritten, key.public, earlier)


async def test_a_history_passes_after_what_copying_does_to_it(export, key, tmp_path):
    folder = await export(subject="alice")
    for file in list(folder.iterdir()):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    outside.verify_history(folder, key.public)
    for litter in (".DS_Store", "Thumbs.db", "._1-chat.bundle.json"):
        (folder / litter).write_bytes(b"\0\5\x16\7")
    assert verify_history(folder, public_key=key.public).authentic
    archive = shutil.make_archive(tmp_path / "sent", "zip", tmp_path, folder.name)
    assert verify_history(archive, public_key=key.public).authentic
    with zipfile.ZipFile(archive, "a") as opened, pytest.warns(UserWarning, match="Duplicate"):
        opened.writestr(f"{folder.name}/index.txt", "another")
    with pytest.raises(InvalidInputError, match="two files of one name"):
        verify_history(archive)


async def test_the_log_is_read_once_with_progress(store, export, key, tmp_path, monkeypatch):
    size = int((await store.checkpoint(key.file)).split()[1])
    read, positions, steps = read_ledger._read, [], []

    async def counting(*arguments, **options):
        page = await read(*arguments, **options)
        positions.extend(entry.position for entry in page if "context_id" not in options)
        return page

    monkeypatch.setattr(read_ledger, "_read", counting)
    monkeypatch.setitem(read_ledger._PAGE, "count", 4)
    terms = {"key_file": key.file, "output": tmp_path / "f", "progress": lambda *s: steps.append(s)}
    await store.export_history(owner="acme", subject="alice", **terms)
    assert positions == list(range(size))
    assert {(size, size), (4, 4)} <= set(steps)
    assert outside.verify_history(tmp_path / "f", key.public)[2] == OF_ALICE


async def test_a_history_is_of_one_moment_while_others_write_and_erase(store, replica, export, key):
    async def meddle(_, query):
        if query == SQL["tasks_of_subject"] and not done:
            done.append(await replica.redact(subject="alice", owner="acme", reason="asked"))
            await finished(replica, "new", "new", "since", owner="acme", subject="alice")

    done = []
    async with before_each_read(store, meddle):
        folder = await export(subject="alice")
    assert (outside.verify_history(folder, key.public)[2], len(done)) == (OF_ALICE, 1)
    assert "ALICE asks" in file_of(folder, "hers").read_text()


async def test_an_erased_owners_history_is_exported_by_what_stands_for_it(store, export, key):
    await store.redact(whole_owner=True, owner="acme", reason="ended")
    [erased] = {c.owner for c in (await store.contexts(owner=None)).items} - {"globex"}
    folder = await export(erased)
    assert len(outside.verify_history(folder, key.public)[2]) == 5
    assert "ALICE" not in text_in(folder)


async def test_what_cannot_be_exported_leaves_nothing(store, export, key, tmp_path):
    await store.note("by staff", context_id="his", owner="acme", actor=Actor("operator", "carol"))
    for whose in (("nobody", None), ("acme", "nobody"), ("globex", "bob"), (None, "carol")):
        with pytest.raises(NotFoundError, match="no history"):
            await export(*whose)
    for whose in ((None, None), ("acme", "")):
        with pytest.raises(InvalidInputError):
            await export(*whose)
    with pytest.raises(InvalidInputError, match="exists already"):
        await store.export_history(owner="acme", key_file=key.file, output=tmp_path)
    assert {file.name for file in tmp_path.iterdir()} == {"signing.key", "signing.key.checkpoint"}
    assert (await store.acts(owner=None)).items == []


@pytest.mark.parametrize("what", [["c"], ["--whole-owner", "--owner", ""]])
async def test_an_export_that_cannot_be_recorded_is_refused_unless_asked_for(
    store, url, key, tmp_path, what
):
    await store.append(task())
    await store.checkpoint(key.file)
    cli = Cli(make_conninfo(url, options="-c default_transaction_read_only=on"))
    export = "export", *what, "--key", key.file, "-o", (output := tmp_path / "export")
    assert "Export from the primary, or pass --unrecorded" in cli(*export, status=1).stderr
    assert not output.exists()
    assert "is not on the ledger" in cli(*export, "--unrecorded").stderr
    assert (output.exists(), (await store.acts()).items) == (True, [])
