"""An earlier release beside holds, administrators' events and this release's proofs."""

import json
import shutil

import pytest

from eventstore import EventStore, verify_history
from tests.support.customers import payloads_left, write_customers
from tests.support.frames import task
from tests.support.release import FIXTURES


@pytest.mark.parametrize("fixture", FIXTURES[:1], indirect=True)
async def test_old_code_verifies_new_bundles_and_is_stopped_by_holds(
    release, store, url, sql, key, tmp_path
):
    await write_customers(store)
    await store.redact(subject="alice", owner="acme", reason="asked")
    (kept := tmp_path / "kept").write_text(await store.checkpoint(key.file))
    await store.export("chat", owner="acme", key_file=key.file, output=tmp_path / "bundle")
    for source in (("--bundle", tmp_path / "bundle"), ("--checkpoint", kept)):
        found = release.cli(url, "verify", *source, "--public-key", key.public, "--json")
        assert json.loads(found)["authentic"]

    await store.add_hold(context_id="his", owner="acme", reason="Case 1")
    before = payloads_left(sql)
    for target in (["b3"], ["--subject", "bob"], ["--whole-owner"], ["--older-than", "0s"]):
        with pytest.raises(AssertionError, match="legal hold"):
            release.cli(url, "redact", *target, "--owner", "acme", "--reason", "r", "--yes")
        assert payloads_left(sql) == before or target[0] == "--older-than"
    assert "OTHER alone" in payloads_left(sql)

    release.cli(url, "token", "create", "--role", "writer", "--name", "old")
    release.cli(url, "checkpoint", "--key", key.file)
    [act] = (await store.acts(owner=None, topic="token")).items
    assert (act.facts["token"], (await store.verify()).ok) == ("old", True)


async def test_a_history_of_an_upgraded_store_is_held_to_its_old_checkpoint(
    fixture, old_url, kept, tmp_path
):
    for file in fixture.glob("test-only.key*"):
        shutil.copy(file, tmp_path)
    await EventStore(old_url).migrate()
    async with EventStore(old_url) as store:
        await store.append(task("since the upgrade", "new"))
        await store.export_history(key_file=tmp_path / "test-only.key", output=tmp_path / "history")
    # From schema 2 on, the store knows which checkpoints were handed out.
    last = fixture / f"{'test-only.key' if fixture == FIXTURES[0] else 'earlier'}.checkpoint"
    found = verify_history(tmp_path / "history", public_key=kept["publicKey"], checkpoints=last)
    assert found.problem is None
    assert found.authentic
