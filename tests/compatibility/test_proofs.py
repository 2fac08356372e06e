"""Proofs that one release makes and another checks."""

import json
import shutil

from eventstore import EventStore, verify_history
from tests.support.customers import write_customers
from tests.support.frames import task
from tests.support.release import FIXTURES


async def test_old_code_verifies_new_bundles(release, store, key, tmp_path):
    await write_customers(store)
    await store.redact(subject="alice", owner="acme", reason="asked")
    await store.export("chat", owner="acme", key_file=key.file, output=tmp_path / "bundle")
    terms = "--bundle", tmp_path / "bundle", "--public-key", key.public, "--json"
    assert json.loads(release.python("-m", "eventstore", "verify", *terms))["authentic"]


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
