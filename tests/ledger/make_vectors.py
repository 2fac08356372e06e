"""Writes docs/vectors anew: python -m tests.ledger.make_vectors

Other verifiers are tested against what is published, so do that only to add a format.
"""

import asyncio
import base64
import json
import shutil
import tempfile
from pathlib import Path

from eventstore import EventStore, generate_key
from tests.support import outside_verifier as outside
from tests.support.customers import finished, said
from tests.support.frames import chunk, record, task
from tests.support.postgres import postgres_server

FOLDER = Path(__file__).parents[2] / "docs/vectors"


async def write_log(store, key_file):
    await record(
        store, task("t1", "c1", ask="Grüße"), chunk("half", "t1"), owner="acme", subject="user-1"
    )
    await store.cancel("t1", owner="acme", reason="No longer needed")
    kept = await store.checkpoint(key_file)
    await finished(store, "t2", "c1", "to be erased", owner="acme", subject="user-2")
    await store.hide("t1", owner="acme")
    for subject in ("user-2", "user-1"):
        await store.append(said("a question", context_id="c2"), owner="acme", subject=subject)
        await store.append(said("a reply", "agent", "c2"), owner="acme")
    await finished(store, "t3", "c3", "another owner's", owner="other")
    await store.redact(subject="user-2", owner="acme", reason="Erasure request 1")
    return kept


def steps_of(bundle):
    previous = bundle["logId"]
    for event in bundle["events"]:
        whole = event | {"owner": bundle["owner"], "contextId": bundle["contextId"]}
        fields = [b"event", bytes.fromhex(previous)]
        fields += [None if whole[k] is None else f(whole[k]) for k, f in outside.ENVELOPE.items()]
        hashed = b"".join(b"\xff" * 4 if f is None else len(f).to_bytes(4) + f for f in fields)
        leaf = base64.b64encode(outside.sha(b"\0" + bytes.fromhex(event["hash"]))).decode()
        yield {"previous": previous, "event": whole, "hashedBytes": hashed.hex(), "leaf": leaf}
        previous = event["hash"]


async def main(url, key_file):
    public = generate_key(key_file, name="example.com/test-vectors")
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    async with EventStore(url) as store:
        kept = await write_log(store, key_file)
        for name, subject in (("owner", None), ("subject", "user-1")):
            terms = {"key_file": key_file, "output": FOLDER / name}
            await store.export_history(owner="acme", subject=subject, **terms)
    bundle = json.loads((FOLDER / "owner/1-c1.bundle.json").read_text())
    seconds = outside.cosigned_time(kept, public)
    text = kept.split("\n\n")[0] + "\n"
    vectors = {
        "privateKey": key_file.read_text().strip(),
        "publicKey": public,
        "names": bundle["names"],
        "events": list(steps_of(bundle)),
        "keptCheckpoint": {
            "about": "Its tree has the leaves of the first three events. Both histories extend it.",
            "note": kept,
            "signedText": text,
            "time": seconds,
            "cosignedText": f"cosignature/v1\ntime {seconds}\n{text}",
        },
    }
    (FOLDER / "vectors.json").write_text(json.dumps(vectors, indent=2, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    with postgres_server() as server, server.database() as url, tempfile.TemporaryDirectory() as at:
        asyncio.run(main(url, Path(at, "key")))
