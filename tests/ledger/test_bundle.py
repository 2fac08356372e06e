import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventstore import Actor, generate_key, verify_bundle
from eventstore.errors import ContextNotFoundError, InvalidInputError, RecordDamagedError
from eventstore.ledger import entries, merkle
from eventstore.ledger.signed_notes import Checkpoint, Proof
from eventstore.store import open_log
from tests.support import outside_verifier
from tests.support.frames import record, status, task
from tests.support.postgres import switch_guards_off
from tests.support.repeats import repeats


@pytest.fixture
def export(history, key, tmp_path):
    async def export(context_id="c", key_file=key.file, **options):
        output = tmp_path / "bundle.json"
        await history.export(context_id, key_file=key_file, output=output, **options)
        return json.loads(output.read_text())

    return export


@pytest.fixture
def check(key, tmp_path):
    def check(bundle, public_key=key.public):
        file = tmp_path / "given.json"
        file.write_bytes(bundle if isinstance(bundle, bytes) else json.dumps(bundle).encode())
        return verify_bundle(file, public_key=public_key)

    return check


async def test_a_bundle_verifies_and_is_authentic_only_with_the_key(export, check):
    bundle = await export()
    found = check(bundle)
    assert (found.ok, found.authentic, found.events, found.files) == (True, True, 6, 1)
    assert check(bundle, None).ok
    assert not check(bundle, None).authentic
    assert "noise" not in json.dumps(bundle)
    assert '"last"' not in json.dumps(bundle)


async def test_a_bundle_can_be_checked_from_the_documentation_alone(export, key):
    assert outside_verifier.verify_bundle(await export(), key.public)[1] == "308"


def canceler(bundle):
    return bundle["events"][-1]["actor"]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda b: b["events"][4].update(body="{}"), "payload is not"),
        (lambda b: b["events"][4].update(body=None, salt=None), "no redaction says so"),
        (lambda b: b["events"][5].update(state="TASK_STATE_COMPLETED"), "hash does not follow"),
        (lambda b: b["events"][0].update(agent="\ud800"), "lone surrogate"),
        (lambda b: b["events"].pop(4), "before it is missing"),
        (lambda b: b["events"].pop(0), "before it is missing"),
        (lambda b: b["events"].reverse(), "before it is missing"),
        (lambda b: b["names"].pop(b["events"].pop()["actor"]), "not the one that its proof is for"),
        (lambda b: b.update(contextId="other"), "hash does not follow"),
        (lambda b: b["names"][canceler(b)].update(name="scapegoat"), "was changed"),
        (
            lambda b: b["names"][canceler(b)].update(name=f"[erased {canceler(b)}]", salt=None),
            "erased, and no redaction",
        ),
        (lambda b: b["files"].update(dict.fromkeys(b["files"], "AAAA")), "does not have the bytes"),
        (lambda b: b["files"].update(ab="AAAA"), "none of its events uses"),
    ],
)
async def test_a_changed_bundle_fails_even_without_a_key(export, check, change, problem):
    bundle = await export()
    change(bundle)
    assert problem in check(bundle, None).problem.message


async def test_an_old_head_with_a_new_checkpoint_cannot_hide_a_branch(history, export, check):
    old = await export()
    await record(history, task("hidden"), status("canceled", "hidden"))
    new = await export()
    note, index = Proof.parse(new["proof"]).checkpoint, Proof.parse(old["proof"]).index
    spans = merkle.inclusion_spans(index, Checkpoint.parse(note).size)
    path = await entries.StoredTree((await open_log(history)).archive).hashes(spans)
    old["proof"] = Proof(index, path, note).text()
    for statement in (old["head"], new["head"]):
        assert "Later events may have been" in check({**old, "head": statement}).problem.message


async def test_the_signer_does_not_take_the_databases_word_for_the_head(
    history, export, sql, key, tmp_path
):
    await history.checkpoint(key.file)
    switch_guards_off(sql)
    for table in ("ledger", "payloads", "events"):
        sql.execute(
            f"UPDATE eventstore.{table} SET context_id = 'aside' "
            "WHERE context_id = 'c' AND sequence > 3"
        )
    with pytest.raises(RecordDamagedError):
        await export()
    assert not (tmp_path / "bundle.json").exists()


async def test_a_damaged_context_is_not_exported(export, sql, tmp_path):
    switch_guards_off(sql)
    sql.execute("UPDATE eventstore.payloads SET body = replace(body, 'damning', 'lovely')")
    with pytest.raises(RecordDamagedError, match=r"No bundle was written\. Event 5"):
        await export()
    assert {file.name for file in tmp_path.iterdir()} == {"signing.key", "signing.key.checkpoint"}


async def test_a_bundle_by_another_key_of_the_same_name_fails(export, check, tmp_path):
    generate_key(tmp_path / "forged", name="example.com/log")
    forged = await export(key_file=tmp_path / "forged")
    assert "not signed by that key" in check(forged).problem.message


async def test_a_redacted_context_still_exports_and_verifies(history, export, check):
    await history.redact(subject="canceler", reason="asked to")
    await history.redact(task_id="a", reason="wrong file", actor=Actor("operator", "dpo"))
    found = check(bundle := await export())
    assert (found.authentic, found.files) == (True, 0)
    assert [(r.scope, r.actor) for r in found.redactions] == [
        *[("subject", "operator")] * 2,
        ("task", "dpo"),
    ]
    assert "canceler" not in json.dumps(bundle)


async def test_a_bundle_saved_again_gives_the_same_result(export, check):
    bundle = await export()
    text = json.dumps(bundle, indent=2, sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert check(text.encode(encoding)) == check(bundle)


async def test_what_is_no_bundle_gets_a_clear_error(export, check, history, key):
    bundle = await export()
    text = json.dumps(bundle).encode()
    for given_, cause in [
        (b"", "Expecting value"),
        (text[:-40], "Cannot read the bundle"),
        (b"[" * 100_000, "recursion"),
        (b'{"contextId": "other",' + text[1:], "a key twice"),
        ({**bundle, "summary": "all is well"}, "summary: Extra inputs"),
        ({**bundle, "events": []}, "events: List should have"),
        ({**bundle, "proof": "x"}, "tlog-proof"),
    ]:
        with pytest.raises(InvalidInputError, match=cause):
            check(given_)
    with pytest.raises(ContextNotFoundError):
        await export(owner="someone else")
    with pytest.raises(InvalidInputError, match="which signs it"):
        await history.export("c", key_file=key.file, output=key.file)


async def test_no_changed_value_passes_or_crashes(export, check):
    bundle = await export("last")
    others = st.none() | st.integers() | st.text(max_size=4) | st.sampled_from(["00", "{}", []])

    @settings(max_examples=repeats(300))
    @given(st.data())
    def attempt(data):
        changed = json.loads(json.dumps(bundle))
        holder = data.draw(
            st.sampled_from([changed, *changed["events"], *changed["names"].values()])
        )
        holder[data.draw(st.sampled_from(sorted(holder)))] = data.draw(others)
        try:
            assert check(changed).ok == (changed == bundle)
        except InvalidInputError:
            assert changed != bundle

    attempt()
