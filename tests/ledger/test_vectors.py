"""The vectors that are published with the docs."""

import base64
import json
from datetime import UTC, datetime

import pytest

from eventstore import verify_history
from eventstore.ledger.signed_notes import Checkpoint, SigningKey
from tests.ledger.make_vectors import FOLDER
from tests.support import outside_verifier as outside

VECTORS = json.loads((FOLDER / "vectors.json").read_text(encoding="utf-8"))
KEPT = VECTORS["keptCheckpoint"]


@pytest.mark.parametrize(("name", "subject"), [("owner", None), ("subject", "user-1")])
def test_both_verifiers_accept_the_histories(name, subject):
    key = VECTORS["publicKey"]
    assert verify_history(FOLDER / name, public_key=key, checkpoints=KEPT["note"]).authentic
    assert outside.verify_history(FOLDER / name, key, KEPT["note"]) == (
        "acme",
        subject,
        ["c1", "c2"],
    )


def test_each_step_leads_to_the_next_and_to_the_signed_note():
    for step in VECTORS["events"]:
        assert outside.sha(bytes.fromhex(step["hashedBytes"])).hex() == step["event"]["hash"]
    assert "{}" in [step["event"]["body"] for step in VECTORS["events"]]
    one, two, three = (base64.b64decode(step["leaf"]) for step in VECTORS["events"][:3])
    key = SigningKey.parse(VECTORS["privateKey"])
    checkpoint = Checkpoint(key.verifier.name, 3, outside.node(outside.node(one, two), three))
    at = datetime.fromtimestamp(KEPT["time"], UTC)
    assert (checkpoint.text(), str(key.verifier)) == (KEPT["signedText"], VECTORS["publicKey"])
    assert key.sign_checkpoint(checkpoint, at) == KEPT["note"]
